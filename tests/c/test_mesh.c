#include "mesh/creases.h"
#include "mesh/split.h"
#include "mesh/strips.h"
#include "support.h"

/* Returns few vertices with many triangles, so that many repeat a vertex or each other. */
static ObMesh tangle(size_t vertex_count, size_t triangle_count) {
    ObMesh mesh = {.name = "tangle", .node = OB_NONE};
    for (size_t i = 0; i < 3 * vertex_count; i++) {
        OB_PUSH(job, mesh.positions, next_random());
    }
    for (size_t i = 0; i <= triangle_count; i++) {
        OB_PUSH(job, mesh.face_starts, (int32_t)(3 * i));
    }
    for (size_t i = 0; i < 3 * triangle_count; i++) {
        OB_PUSH(job, mesh.corners, (int32_t)((next_random() + 1) / 2 * (float)vertex_count));
    }
    return mesh;
}

static size_t shared_vertices(const int32_t *a, const int32_t *b) {
    size_t count = 0;
    for (size_t i = 0; i < 9; i++) {
        count += a[i / 3] == b[i % 3];
    }
    return count;
}

TEST(splitting_leaves_no_repeats_and_welding_undoes_it) {
    ObMesh mesh = tangle(6, 200);
    ObMesh split = ob_split_mesh(job, &mesh);
    ob_validate_mesh(job, &split);
    for (size_t a = 0; a < split.corners.count; a += 3) {
        ck_assert_uint_eq(shared_vertices(&split.corners.at[a], &split.corners.at[a]), 3);
        for (size_t b = 0; b < a; b += 3) {
            ck_assert_uint_lt(shared_vertices(&split.corners.at[a], &split.corners.at[b]), 3);
        }
    }
    ObMesh welded = ob_weld_mesh(job, &split);
    ck_assert(OB_SAME(welded.corners, mesh.corners));
    ck_assert(OB_SAME(welded.positions, mesh.positions));
}

TEST(a_copy_that_was_moved_stays_apart) {
    ObMesh mesh = tangle(6, 50);
    ObMesh split = ob_split_mesh(job, &mesh);
    split.positions.at[split.positions.count - 1] += 1;
    ObMesh welded = ob_weld_mesh(job, &split);
    ck_assert_uint_eq(ob_vertex_count(&welded), 7);
}

static bool same_winding(const int32_t *a, const int32_t *b) {
    for (size_t shift = 0; shift < 3; shift++) {
        if (a[0] == b[shift] && a[1] == b[(shift + 1) % 3] && a[2] == b[(shift + 2) % 3]) {
            return true;
        }
    }
    return false;
}

TEST(strips_draw_each_triangle_once_with_its_winding) {
    enum { TRIANGLES = 500 };
    ObInts points = tangle(20, TRIANGLES).corners;
    ObStrips strips = ob_build_strips(job, points);
    int drawn[TRIANGLES] = {0};
    for (const ObStrip *strip = strips.at; strip < strips.at + strips.count; strip++) {
        const int32_t *corners = strip->corners.at;
        for (size_t i = 0; i + 2 < strip->corners.count; i++) {
            size_t odd = !strip->fan && i % 2;
            int32_t triangle[] = {points.at[corners[strip->fan ? 0 : i + odd]],
                                  points.at[corners[i + 1 - odd]], points.at[corners[i + 2]]};
            size_t source = (size_t)corners[i + 2] / 3;
            ck_assert(same_winding(triangle, &points.at[3 * source]));
            drawn[source]++;
        }
    }
    for (size_t i = 0; i < TRIANGLES; i++) {
        ck_assert_int_eq(drawn[i], 1);
    }
    ck_assert_uint_lt(strips.count, TRIANGLES / 2);
}

enum { ROOF_VERTICES = 7, ROOF_CORNERS = 6 };

/* Returns two flat triangles that meet at a right angle, with one frame. Each has its own copy of
 * the ridge, so vertex 3 lies on 1 and 4 on 0. No face has vertex 6. */
static ObMesh roof(void) {
    static const float places[ROOF_VERTICES][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0},
                                                   {0, 0, 0}, {0, 0, 1}, {5, 5, 5}};
    ObMesh mesh = {.name = "roof", .node = OB_NONE};
    ObFrame frame = {.name = "doubled", .origin = OB_NONE};
    for (size_t i = 0; i < sizeof places / sizeof(float); i++) {
        OB_PUSH(job, mesh.positions, places[i / 3][i % 3]);
        OB_PUSH(job, frame.positions, 2 * places[i / 3][i % 3]);
    }
    ObLayer normals = {.name = "normal", .domain = OB_PER_CORNER, .width = 3};
    OB_NEW(job, normals.floats, 3 * (size_t)ROOF_CORNERS);
    for (int32_t corner = 0; corner < ROOF_CORNERS; corner++) {
        OB_PUSH(job, mesh.corners, corner);
        normals.floats.at[3 * corner + (corner < 3 ? 2 : 1)] = 1;
    }
    for (int32_t start = 0; start <= ROOF_CORNERS; start += 3) {
        OB_PUSH(job, mesh.face_starts, start);
    }
    OB_PUSH(job, mesh.layers, normals);
    OB_PUSH(job, mesh.frames, frame);
    return mesh;
}

static const bool unmarked[ROOF_VERTICES];

typedef struct {
    float least_cosine;
    const bool *unwelded, *kept;
} Marks;

/* Creases the mesh, and requires that no corner has moved, at rest or in the frame. */
static ObMesh creased(const ObMesh *mesh, Marks marks, size_t vertex_count) {
    const int32_t *places = ob_find_places(job, mesh, marks.unwelded);
    ObMesh result =
        ob_creased_mesh(job, mesh, (ObCreasing){marks.least_cosine, places, marks.kept});
    ob_validate_mesh(job, &result);
    ck_assert_uint_eq(ob_vertex_count(&result), vertex_count);
    for (size_t i = 0; i < 3 * mesh->corners.count; i++) {
        size_t before = 3 * (size_t)mesh->corners.at[i / 3] + i % 3;
        size_t after = 3 * (size_t)result.corners.at[i / 3] + i % 3;
        ck_assert_float_eq(result.positions.at[after], mesh->positions.at[before]);
        ck_assert_float_eq(result.frames.at[0].positions.at[after],
                           mesh->frames.at[0].positions.at[before]);
    }
    return result;
}

TEST(creasing_splits_an_edge_that_is_sharper_than_the_limit) {
    ObMesh mesh = roof();
    mesh.corners.at[3] = 1;
    mesh.corners.at[4] = 0;
    creased(&mesh, (Marks){-0.1F, unmarked, unmarked}, 4);
    creased(&mesh, (Marks){-1, unmarked, unmarked}, 4);
    ObMesh split = creased(&mesh, (Marks){0.1F, unmarked, unmarked}, 6);
    const int32_t origins[] = {0, 1, 2, 5, OB_NONE, OB_NONE};
    ck_assert_mem_eq(split.vertex_origins.at, origins, sizeof origins);
}

TEST(creasing_welds_what_agrees_in_its_normal_and_in_every_frame) {
    const Marks exact = {1, unmarked, unmarked};
    ObMesh mesh = roof();
    creased(&mesh, exact, 6);
    float *normals = mesh.layers.at[0].floats.at;
    memcpy(&normals[9], normals, 9 * sizeof *normals);
    creased(&mesh, exact, 4);
    mesh.frames.at[0].positions.at[9] += 0.01F;
    creased(&mesh, exact, 5);
}

TEST(creasing_spares_the_marked_vertices) {
    const bool unwelded[ROOF_VERTICES] = {[3] = true};
    const bool kept[ROOF_VERTICES] = {[6] = true};
    ObMesh mesh = roof();
    ObMesh spared = creased(&mesh, (Marks){-0.1F, unwelded, kept}, 6);
    const int32_t origins[] = {0, 1, 2, 3, 5, 6};
    ck_assert_mem_eq(spared.vertex_origins.at, origins, sizeof origins);
}
