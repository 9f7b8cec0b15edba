/* Quantizes frames into bytes, and reuses the base's for each vertex that did not move. */
#pragma once

#include "base/buffer.h"
#include "formats/quake/normal_search.h"
#include "formats/quake/prepare.h"
#include "mesh/frame_normals.h"

typedef struct {
    float low[3], high[3];
} QuakeExtent;

typedef struct {
    const QuakePrepared *prepared;
    const QuakeNormalSearch *search;
    ObFrameNormals *turned; /* Only a converted model with normals of its own has these. */
    uint8_t *nearest;
    float *normals;
    bool *moved, *relit;
    double worst_error; /* This is only measured for a converted model. */
    const char *worst_frame;
    /* The next fields describe the current frame. */
    const ObFrame *frame;
    const QuakePackedPose *before; /* It is NULL if the frame is new. */
    size_t moved_count;
} QuakeQuantizer;

QuakeQuantizer quake_begin_quantizing(const QuakePrepared *prepared);

/* Makes a frame the current one, and finds which of its vertices moved. */
void quake_take_frame(QuakeQuantizer *quantizer, size_t index);

void quake_put_frame_name(const QuakeQuantizer *quantizer, ObBuffer *out);

/* Writes four bytes a vertex, and if `fine` is not NULL three more there. */
void quake_quantize_vertices(QuakeQuantizer *quantizer, const QuakeBox *box, uint8_t *packed,
                             int8_t *fine);

/* Says how far rounding moved the vertices of a converted model. */
void quake_report_rounding(const QuakeQuantizer *quantizer);

QuakeExtent quake_extent_of(const ObFrame *frames, size_t count);

/* Returns the smallest box around the extent, but with each axis of `old` that still holds it. */
QuakeBox quake_fit_box(ObJob *job, QuakeExtent extent, const QuakeBox *old);
