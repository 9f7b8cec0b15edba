/* A document made ready for either writer, and compared with its base. */
#pragma once

#include "formats/format.h"
#include "formats/quake/clips.h"
#include "formats/quake/poses.h"
#include "mesh/triangles.h"

typedef struct {
    ObJob *job;
    const ObWriteRequest *request;
    ObModel model; /* each clip is one run of frames */
    const ObMesh *mesh;
    ObTriangles triangles;

    /* Of a base in the format being written; else NULL, and no part has an origin. */
    const ObModel *base_model;
    const ObMesh *base;
    ObPackedPoses base_poses;
    int32_t *vertex_origins;
    int32_t *triangle_origins; /* only of those that still join the same vertices */
    bool *refaced;             /* vertices that gained or lost a triangle */
    bool same_triangles;       /* the base's, on the same vertex numbers */
} ObDraft;

/* `base_poses` is NULL if the request has no base in this format. */
ObDraft ob_quake_draft(ObJob *job, const ObWriteRequest *request, const ObFormat *format,
                       const ObPackedPoses *base_poses);

/* The model with its frames as a writer would number them, whatever edits its clips have had. */
ObModel ob_quake_as_written(ObJob *job, const ObModel *model);

/* The frames that a clip shows. */
ObFrameRun ob_quake_run_of(const ObClip *clip);

/* Warns of each clip that would not read back as one of `runs`. */
void ob_quake_check_runs(const ObDraft *draft, ObFrameRuns runs);

/* The texel under each of a triangle's corners, in the file's winding. */
void ob_quake_texels(const ObDraft *draft, size_t triangle, ObTexel skin_size, int32_t largest,
                     ObTexel *texels);

/* Whether the triangle has the base's vertices and UVs. */
bool ob_quake_keeps_uvs(const ObDraft *draft, size_t triangle);

/* The model's `skin_size` attribute, or zeros. */
ObTexel ob_quake_skin_size(const ObModel *model);

/* Warns of bytes that followed the model in the other format. */
void ob_quake_report_trailer(ObJob *job, ObAttributes attributes, ObBytesName name);
