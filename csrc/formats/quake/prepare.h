/* Makes a document ready for either writer, and compares it with its base. */
#pragma once

#include "formats/format.h"
#include "formats/quake/clips.h"
#include "formats/quake/poses.h"
#include "mesh/triangles.h"

typedef struct {
    ObJob *job;
    const ObWriteRequest *request;
    ObModel model; /* Each clip is one run of frames. */
    const ObMesh *mesh;
    ObTriangles triangles;

    /* These describe a base in the format being written. Without one they are NULL, and no part has
     * an origin. */
    const ObModel *base_model;
    const ObMesh *base;
    QuakePackedPoses base_poses;
    int32_t *vertex_origins;
    int32_t *triangle_origins; /* Only triangles that still join the same vertices have one. */
    bool *refaced;             /* This marks the vertices that gained or lost a triangle. */
    bool same_triangles;       /* The triangles are the base's, on the same vertex numbers. */
} QuakePrepared;

/* The model's own file comes first, and then those of its other parts. */
typedef OB_ARRAY(QuakePrepared) QuakeFigure;

/* Returns the request's model ready to be written. `base_poses` is NULL if the request has no base
 * in this format. */
QuakeFigure quake_prepare(ObJob *job, const ObWriteRequest *request, const ObFormat *format,
                          const QuakePackedPoses *base_poses);

/* Returns the model with its frames as a writer would number them, whatever edits its clips have
 * had. */
ObModel quake_as_written(ObJob *job, const ObModel *model);

/* Returns the frames that a clip shows. */
QuakeFrameRun quake_run_of(const ObClip *clip);

/* Returns the shortest time for which a clip shows a frame, or 0 if it shows all alike. */
double quake_shortest_uneven_step(const ObClip *clip);

/* Warns of each clip that would not read back as one of `runs`. */
void quake_report_runs(const QuakePrepared *prepared, QuakeFrameRuns runs);

/* Computes the texel under each of a triangle's corners, in the file's winding. */
void quake_texels(const QuakePrepared *prepared, size_t triangle, QuakeTexel skin_size,
                  int32_t largest, QuakeTexel *texels);

/* Returns whether the triangle has the base's vertices and UVs. */
bool quake_keeps_uvs(const QuakePrepared *prepared, size_t triangle);

/* Returns the model's `skin_size` attribute, or zeros. */
QuakeTexel quake_skin_size(const ObModel *model);

/* Warns of bytes that followed the model in the other format. */
void quake_report_trailer(ObJob *job, ObAttributes attributes, ObBytesName name);
