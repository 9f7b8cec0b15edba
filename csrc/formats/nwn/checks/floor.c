#include "formats/nwn/checks/floor.h"

#include "anim/pose.h"
#include "base/vectors.h"
#include "formats/nwn/surfaces.h"

/* The server moves a coordinate that lies this near to a whole number onto it. */
static float snapped(float coordinate) {
    return fabsf(coordinate - roundf(coordinate)) < 1.0F / 1024 ? roundf(coordinate) + 0.0F
                                                                : coordinate;
}

NwnFloor nwn_floor_faces(ObJob *job, const ObModel *model, const ObMesh *mesh) {
    mat4 matrix = GLM_MAT4_IDENTITY_INIT;
    if (mesh->node != OB_NONE) {
        memcpy(matrix, &ob_rest_matrices(job, model).at[16 * (size_t)mesh->node], sizeof matrix);
    }
    ObInts surfaces = ob_layer_values(mesh, "surface", OB_PER_FACE);
    NwnFloor floor = {ob_scratch(job, ob_face_count(mesh), sizeof(NwnFloorFace)), 0};
    for (size_t i = 0; i < ob_face_count(mesh); i++) {
        NwnFloorFace *face = &floor.at[floor.count];
        bool is_finite = true;
        face->surface = surfaces.count > 0 ? surfaces.at[i] : 1;
        for (size_t corner = 0; corner < 3; corner++) {
            size_t vertex = (size_t)mesh->corners.at[(size_t)mesh->face_starts.at[i] + corner];
            glm_mat4_mulv3(matrix, &mesh->positions.at[3 * vertex], 1, face->corners[corner]);
            for (size_t axis = 0; axis < 3; axis++) {
                face->corners[corner][axis] = snapped(face->corners[corner][axis]);
                is_finite &= isfinite(face->corners[corner][axis]) != 0;
            }
        }
        floor.count += is_finite;
    }
    return floor;
}

/* The normal is twice as long as the face is large. */
static void normal_of(const NwnFloorFace *face, vec3 normal) {
    vec3 sides[2];
    glm_vec3_sub((float *)face->corners[1], (float *)face->corners[0], sides[0]);
    glm_vec3_sub((float *)face->corners[2], (float *)face->corners[0], sides[1]);
    glm_vec3_cross(sides[0], sides[1], normal);
}

/* Adds up each surface's area, and that times its middle. The last row has the unknown ones. */
static void add_moments(NwnFloor floor, double sign, double sums[NWN_SURFACE_COUNT + 1][4]) {
    for (const NwnFloorFace *face = floor.at; face < floor.at + floor.count; face++) {
        vec3 normal;
        normal_of(face, normal);
        double area = sign * glm_vec3_norm(normal) / 2;
        double *row =
            sums[ob_in_range(face->surface, NWN_SURFACE_COUNT) ? face->surface : NWN_SURFACE_COUNT];
        row[3] += area;
        for (size_t i = 0; i < 9; i++) {
            row[i % 3] += area * face->corners[i / 3][i % 3] / 3;
        }
    }
}

bool nwn_same_floor(NwnFloor a, NwnFloor b) {
    double sums[NWN_SURFACE_COUNT + 1][4] = {{0}};
    add_moments(a, 1, sums);
    add_moments(b, -1, sums);
    bool same = true;
    for (size_t i = 0; i < 4 * OB_COUNT(sums); i++) {
        same &= fabs(sums[i / 4][i % 4]) < 0.02;
    }
    return same;
}

static bool is_collapsed(const NwnFloorFace *face) {
    bool is = false;
    for (size_t i = 0; i < 3; i++) {
        is |= glm_vec3_eqv((float *)face->corners[i], (float *)face->corners[(i + 1) % 3]);
    }
    return is;
}

static float reach_of(const NwnFloorFace *face) {
    float reach = 0;
    for (size_t i = 0; i < 6; i++) {
        reach = fmaxf(reach, fabsf(face->corners[i / 2][i % 2]));
    }
    return reach;
}

/* Checks each face by itself, and returns those that a creature can stand on. */
static NwnFloor check_faces(ObChecker *checker, const ObMesh *mesh, NwnFloor floor) {
    ObPartIndex culprit = nwn_of_mesh(checker->model, mesh);
    NwnFloor ground = {ob_scratch(checker->job, floor.count, sizeof(NwnFloorFace)), 0};
    const NwnFloorFace *unknown = NULL;
    size_t collapsed = 0;
    size_t down = 0;
    float reach = 0;
    for (const NwnFloorFace *face = floor.at; face < floor.at + floor.count; face++) {
        vec3 normal;
        normal_of(face, normal);
        unknown = ob_in_range(face->surface, NWN_SURFACE_COUNT) ? unknown : face;
        collapsed += is_collapsed(face);
        reach = fmaxf(reach, reach_of(face));
        down += nwn_is_walkable(face->surface) && normal[2] < -1e-3F;
        if (nwn_is_walkable(face->surface) && normal[2] > 0) {
            ground.at[ground.count++] = *face;
        }
    }
    if (unknown) {
        ob_add_finding(checker, OB_WARNING, "surface", culprit,
                       "\"%s\" has faces of surface %d, which the game's surfacemat.2da lacks, so "
                       "nobody walks there; choose a listed surface",
                       mesh->name, unknown->surface);
    }
    if (collapsed > 0) {
        ob_add_finding(checker, OB_WARNING, "walkmesh-collapsed", culprit,
                       "\"%s\" has faces with two corners in one place, which the game deletes, "
                       "so its tree of boxes leads to the wrong ones; delete them",
                       mesh->name);
    }
    if (reach > NWN_BORDER + NWN_NEAR_BORDER) {
        ob_add_finding(checker, OB_WARNING, "walkmesh-outside", culprit,
                       "\"%s\" reaches %.3g m from the middle, outside its tile, where nothing "
                       "connects to it; keep it within 5 m in X and Y",
                       mesh->name, reach);
    }
    if (down > 0) {
        ob_add_finding(checker, OB_WARNING, "walkmesh-down", culprit,
                       "\"%s\" has walkable faces that point down, so nobody can stand on them; "
                       "flip them",
                       mesh->name);
    }
    return ground;
}

void nwn_check_floor(ObChecker *checker, const ObMesh *mesh, NwnFloor floor) {
    ObPartIndex culprit = nwn_of_mesh(checker->model, mesh);
    NwnFloor ground = check_faces(checker, mesh, floor);
    float place[2];
    if (nwn_find_overlap(checker->job, ground, place)) {
        ob_add_finding(checker, OB_WARNING, "walkmesh-overlap", culprit,
                       "walkable faces of \"%s\" lie over each other near x %.1f, y %.1f, so "
                       "creatures jump between them; keep one floor there",
                       mesh->name, place[0], place[1]);
    }
    if (nwn_find_short_edge(checker->job, ground, place)) {
        ob_add_finding(checker, OB_WARNING, "walkmesh-edge", culprit,
                       "\"%s\" just misses the tile's edge at x %.3f, y %.3f, so nobody crosses "
                       "there; move those vertices onto 5 m exactly",
                       mesh->name, place[0], place[1]);
    }
    if (nwn_find_crack(checker->job, ground, place)) {
        ob_add_finding(checker, OB_WARNING, "walkmesh-crack", culprit,
                       "walkable faces of \"%s\" touch near x %.1f, y %.1f without sharing an "
                       "edge, which is a wall to creatures; merge their vertices",
                       mesh->name, place[0], place[1]);
    }
}
