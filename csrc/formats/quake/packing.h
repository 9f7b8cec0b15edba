/* Packs frames into bytes, reusing the base's for each vertex that did not move. */
#pragma once

#include "base/buffer.h"
#include "formats/quake/draft.h"
#include "formats/quake/tables.h"

typedef struct {
    float low[3], high[3];
} ObExtent;

/* Quake's normals mirror across each axis, so a search needs only those of one octant. */
typedef struct {
    size_t count;
    uint8_t mirrors[OB_QUAKE_NORMALS][8]; /* by the signs of x, y and z */
} ObOctant;

typedef struct {
    const ObDraft *draft;
    ObOctant octant;
    float *normals;
    bool *moved, *relit;
    double worst_error; /* of a converted model */
    const char *worst_frame;
    /* Of the frame in hand: */
    const ObFrame *frame;
    const ObPackedPose *before; /* NULL if it is new */
    size_t moved_count;
} ObPacker;

ObPacker ob_begin_packing(const ObDraft *draft);

/* Takes up a frame, and finds which of its vertices moved. */
void ob_take_frame(ObPacker *packer, size_t index);

void ob_put_frame_name(const ObPacker *packer, ObBuffer *out);

/* Writes four bytes a vertex, and if `fine` is not NULL three more there. */
void ob_pack_vertices(ObPacker *packer, const ObBox *box, uint8_t *packed, int8_t *fine);

/* Says how far rounding moved the vertices of a converted model. */
void ob_report_packing(const ObPacker *packer);

ObExtent ob_extent_of(const ObFrame *frames, size_t count);

/* The smallest box around the extent, but with each axis of `old` that still holds it. */
ObBox ob_fit_box(ObJob *job, ObExtent extent, const ObBox *old);

ObOctant ob_quake_octant(void);

enum { OB_NORMALS_AT_ONCE = 32 };

/* For up to OB_NORMALS_AT_ONCE directions. */
void ob_nearest_normals(const ObOctant *octant, const float *directions, size_t count,
                        uint8_t *indices);
