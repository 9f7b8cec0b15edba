/* Blends vertex frames, and keeps each clip's frames in one run of its mesh's list. */
#pragma once

#include "model/document.h"

/* Computes the positions that the tracks give a mesh at one time. Other tracks are ignored. */
void ob_shape_at(const ObMesh *mesh, int32_t mesh_index, ObTracks tracks, double seconds,
                 float *positions);

/* Returns the mesh's shape at each of the times. Where one frame shows alone, the result is that
 * frame itself. */
ObFrames ob_sample_frames(ObJob *job, const ObMesh *mesh, int32_t mesh_index, ObTracks tracks,
                          ObDoubles at);

/* Does the same, but takes no frame to show alone that only nearly does. */
ObFrames ob_sample_frames_exactly(ObJob *job, const ObMesh *mesh, int32_t mesh_index,
                                  ObTracks tracks, ObDoubles at);

/* Returns a frame's UVs, or the mesh's if it has none of its own. */
ObFloats ob_uvs_shown(const ObMesh *mesh, const ObFrame *frame);

/* Returns the frame at each key of an OB_FRAME track. */
ObFrames ob_frames_of(ObJob *job, const ObMesh *mesh, const ObTrack *track);

/* Puts `frames` where those that only this clip showed were, or last, and renumbers the model's
 * other clips. Returns the clip's new track, which shows the frames at `times`.
 * The model must own its lists of meshes and clips. */
ObTrack ob_replace_frames(ObJob *job, ObModel *model, size_t clip_index, int32_t mesh_index,
                          ObFrames frames, ObDoubles times);

/* Returns the clip's name with the frame's number, counted from 1. */
const char *ob_frame_name(ObJob *job, const char *clip_name, size_t index, size_t count);

/* Adds OB_ATTR_FRAME_NAMES to the attributes if the clip shows frames, so that those can be made
 * again under their names. */
void ob_note_frame_names(ObJob *job, const ObModel *model, const ObClip *clip,
                         ObAttributes *attributes);

/* Returns a name for each of the clip's `count` frames: those noted if they are as many. */
ObTexts ob_frame_names(ObJob *job, const ObClip *clip, size_t count);

/* Returns the names that the clip has as OB_ATTR_FRAME_NAMES, which may be none. */
ObTexts ob_noted_frame_names(ObJob *job, const ObClip *clip);

/* Appends one OB_WEIGHT track for each frame that an OB_FRAME track shows. */
void ob_frames_to_weights(ObJob *job, const ObMesh *mesh, const ObTrack *track, ObTracks *weights);
