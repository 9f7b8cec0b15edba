#include "mesh/pieces.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double place; /* This is along the axis that it is being sorted by. */
    int32_t index;
} Triangle;

typedef OB_ARRAY(Triangle) Triangles;

typedef struct {
    ObJob *job;
    const ObMesh *mesh;
    ObPieceLimits limits;
    int32_t *last_piece; /* This has the last piece that took each bone. */
    ObPieces pieces;
} Division;

static int by_place(const void *a, const void *b) {
    const Triangle *first = a;
    const Triangle *second = b;
    int order = (first->place > second->place) - (first->place < second->place);
    return order ? order : first->index - second->index;
}

static int by_index(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static double middle(const ObMesh *mesh, int32_t triangle, size_t axis) {
    double sum = 0;
    for (size_t corner = 0; corner < 3; corner++) {
        sum +=
            mesh->positions.at[3 * (size_t)mesh->corners.at[3 * (size_t)triangle + corner] + axis];
    }
    return sum / 3;
}

static void sort_lengthwise(const ObMesh *mesh, Triangles triangles) {
    size_t longest = 0;
    double length = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (size_t i = 0; i < triangles.count; i++) {
            double place = middle(mesh, triangles.at[i].index, axis);
            low = OB_MIN(low, place);
            high = OB_MAX(high, place);
        }
        longest = high - low > length ? axis : longest;
        length = OB_MAX(length, high - low);
    }
    for (size_t i = 0; i < triangles.count; i++) {
        triangles.at[i].place = middle(mesh, triangles.at[i].index, longest);
    }
    qsort(triangles.at, triangles.count, sizeof *triangles.at, by_place);
}

/* Adds a triangle's bones to the `count` of the next piece, or returns false if they don't fit. */
static bool take_bones(const Division *division, int32_t triangle, size_t *count, int32_t *added) {
    ObPieceLimits limits = division->limits;
    int32_t piece = (int32_t)division->pieces.count;
    size_t more = 0;
    for (size_t i = 0; i < 3 * limits.width; i++) {
        size_t vertex = (size_t)division->mesh->corners.at[3 * (size_t)triangle + i % 3];
        int32_t bone = limits.bones[limits.width * vertex + i / 3];
        if (bone != OB_NONE && division->last_piece[bone] != piece) {
            division->last_piece[bone] = piece;
            added[more++] = bone;
        }
    }
    bool fits = *count + more <= limits.most_bones;
    for (size_t i = 0; !fits && i < more; i++) {
        division->last_piece[added[i]] = OB_NONE;
    }
    *count += fits ? more : 0;
    return fits;
}

/* A piece takes the triangles from one end until it has all the bones that it may, and then any
 * others that need no more. */
static void divide_by_bones(Division *division, Triangles left) {
    int32_t *added = ob_scratch(division->job, 3 * division->limits.width, sizeof *added);
    do {
        ObInts piece = {0};
        size_t bone_count = 0;
        size_t passed = 0;
        for (size_t i = 0; i < left.count; i++) {
            if (take_bones(division, left.at[i].index, &bone_count, added)) {
                OB_PUSH(division->job, piece, left.at[i].index);
            } else {
                left.at[passed++] = left.at[i];
            }
        }
        if (piece.count > 1) {
            qsort(piece.at, piece.count, sizeof *piece.at, by_index);
        }
        OB_PUSH(division->job, division->pieces, piece);
        left.count = passed;
    } while (left.count > 0);
}

/* Cuts across the longest side, so that both halves need a whole number of even pieces. */
static void divide(Division *division, Triangles triangles) {
    size_t most = division->limits.most_triangles;
    size_t needed = (triangles.count + most - 1) / most;
    sort_lengthwise(division->mesh, triangles);
    if (needed <= 1) {
        divide_by_bones(division, triangles);
        return;
    }
    size_t half = (size_t)((uint64_t)triangles.count * (needed / 2) / needed);
    divide(division, (Triangles){triangles.at, half});
    divide(division, (Triangles){triangles.at + half, triangles.count - half});
}

ObPieces ob_divide_triangles(ObJob *job, const ObMesh *mesh, ObPieceLimits limits) {
    Triangles all = {ob_scratch(job, ob_face_count(mesh), sizeof(Triangle)), ob_face_count(mesh)};
    for (size_t i = 0; i < all.count; i++) {
        all.at[i].index = (int32_t)i;
    }
    Division division = {job, mesh, limits, ob_scratch_indices(job, limits.bone_count), {0}};
    divide(&division, all);
    return division.pieces;
}
