/* Turns a model's vertex frames into a skeleton, a skin and keys. */
#pragma once

#include "model/document.h"

enum { OB_USUAL_BONES = 32, OB_MOST_FITTED_BONES = 256 };

typedef struct {
    int32_t bones;  /* It gets at most so many. */
    int32_t facing; /* It faces so many quarter turns from +X, which tells left from right. */
    bool may_scale; /* A loose part that grows or hides, such as a muzzle flash, gets scale keys. */
    size_t threads; /* With 0 there is one for each core. The result is the same for any. */
} ObFitOptions;

typedef struct {
    ObModel model;
    /* These are the root of the mean square of the vertices' errors in all frames, the largest one,
     * and the diagonal of the first frame, in the model's units. */
    double error, worst, size;
} ObFit;

/* Returns the model with bones after its own nodes, and with meshes that have the same vertices, a
 * skin of at most four weights and no frames. Each clip keeps its timing, and has a key for each of
 * its frames, and their names as OB_ATTR_FRAME_NAMES. A model without clips gets one of all frames.
 * It fails if the model has no frames, or has a skin. */
ObFit ob_fit_skeleton(ObJob *job, const ObModel *model, ObFitOptions options);
