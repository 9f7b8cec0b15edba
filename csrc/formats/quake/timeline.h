/* Lays a model's animation out as the one list of frames that a replacement has. */
#pragma once

#include "formats/quake/original.h"

/* A frame shows what ob_pose gives for this clip and time. The clip is NULL for the rest pose. */
typedef struct {
    const ObClip *clip;
    double seconds;
    const char *name;
    bool is_loose; /* None of the model's own clips shows it. */
} QuakeMoment;

typedef struct {
    OB_ARRAY(QuakeMoment) frames; /* There is at least one. */
    QuakeSpans spans;             /* They rise, and loose frames may lie between them. */
} QuakeTimeline;

/* Returns the frames to write, with warnings of all that changes on the way.
 *
 * A Quake model of vertex frames keeps their order, also of those that no clip shows. Any other has
 * its clips one after the other, at their own rates or else at the game's. If a converted model has
 * clips of the original at the target, they are put and stretched to that one's numbers. */
QuakeTimeline quake_timeline(ObJob *job, const ObWriteRequest *request, const ObModel *model);

/* Returns the clips one after the other, at their own rates or else at `fps`. */
QuakeTimeline quake_clips_in_turn(ObJob *job, const ObModel *model, double fps);

/* Returns the moment that shows one of a mesh's frames, and that of any mesh with as many. */
QuakeMoment quake_loose_frame(ObJob *job, const ObModel *model, size_t mesh, size_t frame);

/* Implements ObFormat.to_kin for MDL and MD2. Their frames are settled, and each material is marked
 * as a variant, since it is a skin. */
ObModel quake_to_kin(ObJob *job, ObImages *images, const ObModel *model);
