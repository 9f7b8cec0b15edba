/* Makes a character's parts from a model. The same values always give the same parts, so the
 * base's model tells what was not edited. */
#pragma once

#include "formats/cal3d/attributes.h"
#include "formats/cal3d/to_document.h"

/* What was asked for. */
typedef struct {
    int32_t xml;          /* or OB_NONE for each part's own */
    int32_t version;      /* or 0 */
    int32_t most_weights; /* a vertex, or 0 */
    int32_t only_kind;    /* the only kind to write, or OB_NONE for a .cfg */
} CalOptions;

typedef struct {
    ObJob *job;
    const ObModel *model;
    CalOptions options;
    CalParts parts;
    /* By node: its bone id, its rest in the file, the scale at and above it, and its matrix. */
    int32_t *ids;
    CalTransform *rests;
    vec3 *sizes;
    ObFloats matrices;
    int32_t *threads;                /* by material */
    int32_t *mesh_files, *submeshes; /* by mesh, as in CalBuilder */
} CalExporter;

CalParts cal_from_document(ObJob *job, const ObModel *model, const char *name, CalOptions options);
void cal_meshes_from_document(CalExporter *exporter);
void cal_clips_from_document(CalExporter *exporter);

/* Of triangles with one material. It has a morph for each of the mesh's frames. */
CalSubmesh cal_submesh_from_document(const CalExporter *exporter, const ObMesh *mesh,
                                     CalLayout layout);

/* With no pieces yet. It has the file and layout that `cal_describe` noted, or else is new. */
CalPart cal_new_part(const CalExporter *exporter, CalKind kind, ObAttributes attributes,
                     CalFileNote note, const char *stem);

/* Takes the folder that the material was read from off the path of one of its maps. */
const char *cal_map_as_written(const ObMaterial *material, const char *path);

static inline bool cal_wants(const CalExporter *exporter, CalKind kind) {
    return exporter->options.only_kind == OB_NONE || exporter->options.only_kind == (int32_t)kind;
}
