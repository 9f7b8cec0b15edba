/* Makes a character's parts from a model. The same values always give the same parts, so the
 * base's model tells what was not edited. */
#pragma once

#include "formats/cal3d/attributes.h"
#include "formats/cal3d/to_document.h"

/* These are what the caller asked for. */
typedef struct {
    int32_t xml;          /* With OB_NONE each part keeps its own encoding. */
    int32_t version;      /* With 0 each part keeps its own. */
    int32_t most_weights; /* A vertex may have this many, or any number if it is 0. */
    int32_t only_kind;    /* Only this kind of part is written, or a .cfg if it is OB_NONE. */
} CalOptions;

typedef struct {
    ObJob *job;
    const ObModel *model;
    CalOptions options;
    CalParts parts;
    /* These have each node's bone id, its rest in the file, the scale at and above it, and its
     * matrix. */
    int32_t *ids;
    CalTransform *rests;
    vec3 *sizes;
    ObFloats matrices;
    int32_t *threads;    /* Each material has one. */
    int32_t *mesh_files; /* Each mesh has one, as in CalBuilder. */
    ObInts *submeshes;   /* Each mesh has the indices of those that it became in its file. */
    ObInts *morph_ids;   /* Each mesh has the library's number for each of its frames. */
    bool names_morphs;   /* The meshes are for a library that finds morphs by name. */
} CalExporter;

CalParts cal_from_document(ObJob *job, const ObModel *model, const char *name, CalOptions options);
void cal_meshes_from_document(CalExporter *exporter);
void cal_clips_from_document(CalExporter *exporter);

/* Makes a submesh from triangles of one material. It has a morph for each of the mesh's frames. */
CalSubmesh cal_submesh_from_document(const CalExporter *exporter, const ObMesh *mesh,
                                     CalLayout layout);

/* Returns a part with no pieces yet. It has the file and layout that cal_describe noted, or else is
 * new. */
CalPart cal_new_part(const CalExporter *exporter, CalKind kind, ObAttributes attributes,
                     CalFileNote note, const char *stem);

/* Takes the folder that the material was read from off the path of one of its maps. */
const char *cal_map_as_written(const ObMaterial *material, const char *path);

static inline bool cal_wants(const CalExporter *exporter, CalKind kind) {
    return exporter->options.only_kind == OB_NONE || exporter->options.only_kind == (int32_t)kind;
}
