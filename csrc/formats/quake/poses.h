/* Describes how both formats pack vertices and UVs. */
#pragma once

#include "model/document.h"

enum { QUAKE_POSE_NAME_SIZE = 16, QUAKE_PACKED_VERTEX_SIZE = 4 };

/* A position is its byte times `scale`, plus `translate`. */
typedef struct {
    float scale[3], translate[3];
} QuakeBox;

typedef struct {
    QuakeBox box;
    const uint8_t *name;
    const uint8_t *vertices; /* Each has x, y, z and its normal's index. */
    const int8_t *fine;      /* Only HD has these, which are 256ths of a step to add. */
} QuakePackedPose;

typedef OB_ARRAY(QuakePackedPose) QuakePackedPoses;

/* A texel is counted from the skin's top left. */
typedef struct {
    int32_t s, t;
} QuakeTexel;

/* Maps a triangle's corner between the document's winding and the files', which is clockwise. */
static inline size_t quake_other_winding(size_t corner) {
    return (3 - corner) % 3;
}

/* Computes the UV of a texel. That is its centre, as in id's GL renderers. */
static inline void quake_texel_to_uv(QuakeTexel texel, QuakeTexel skin_size, float *uv) {
    uv[0] = (float)((texel.s + 0.5) / OB_MAX(skin_size.s, 1));
    uv[1] = (float)(1 - (texel.t + 0.5) / OB_MAX(skin_size.t, 1));
}
