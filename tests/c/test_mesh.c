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
