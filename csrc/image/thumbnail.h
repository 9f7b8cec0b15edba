/* Draws a small picture of a model, without a graphics card. */
#pragma once

#include "model/document.h"

enum { OB_LARGEST_THUMBNAIL = 1024 };

typedef struct {
    const ObClip *clip; /* The model stands as this starts, or at rest if it is NULL. */
    int32_t facing;     /* The model looks this many quarter turns from +X. */
    int32_t size;       /* The picture has this many pixels a side. */
} ObSitting;

/* Returns the model as seen from in front, a little to one side and above. It fills the picture,
 * whose RGBA pixels are clear around it. Dark textures are brightened. */
ObImage ob_thumbnail(ObJob *job, ObImages images, const ObModel *model, ObSitting sitting);
