/* Makes a character's parts from a model. The same values always give the same parts, so the
 * base's model tells what was not edited. */
#pragma once

#include "formats/cal3d/attributes.h"
#include "formats/cal3d/build.h"

/* What was asked for. */
typedef struct {
    int32_t xml;          /* or OB_NONE for each part's own */
    int32_t version;      /* or 0 */
    int32_t most_weights; /* a vertex, or 0 */
    int32_t alone;        /* the only kind to write, or OB_NONE for a .cfg */
} CalWishes;

typedef struct {
    ObJob *job;
    const ObModel *model;
    CalWishes wishes;
    CalParts parts;
    /* By node: its bone id, its rest in the file, the scale at and above it, and its matrix. */
    int32_t *ids;
    CalPlace *rests;
    vec3 *sizes;
    ObFloats matrices;
    int32_t *threads;                /* by material */
    int32_t *mesh_files, *submeshes; /* by mesh, as in CalBuilder */
} CalLowering;

CalParts cal_lower(ObJob *job, const ObModel *model, const char *name, CalWishes wishes);
void cal_lower_meshes(CalLowering *lowering);
void cal_lower_clips(CalLowering *lowering);

/* Of triangles with one material. It has a morph for each of the mesh's frames. */
CalSubmesh cal_lower_submesh(const CalLowering *lowering, const ObMesh *mesh, CalLayout layout);

/* With no pieces yet. It has the file and layout that `cal_describe` noted, or else is new. */
CalPart cal_new_part(const CalLowering *lowering, CalKind kind, ObAttributes attributes,
                     CalFileNote note, const char *stem);

/* Takes the folder that the material was read from off the path of one of its maps. */
const char *cal_map_as_written(const ObMaterial *material, const char *path);

static inline bool cal_wants(const CalLowering *lowering, CalKind kind) {
    return lowering->wishes.alone == OB_NONE || lowering->wishes.alone == (int32_t)kind;
}
