/* Finds where the walkable faces of a tile fail to meet each other, or the tile's border. */
#include <stdlib.h>

#include "base/map.h"
#include "base/vectors.h"
#include "formats/nwn/checks/floor.h"

/* Faces may overlap by so many metres, and edges that are so close are meant to be one. */
#define SLACK 0.01F

/* Only a mesh that is far past the game's limits has more pairs that lie side by side. */
enum { MOST_PAIRS = 20000000 };

/* A shape is a face or an edge, which has its second point twice. */
typedef struct {
    const float *points[3];
    float low[2], high[2];
} Shape;

typedef OB_ARRAY(Shape) Shapes;

static Shape shape_of(const float *a, const float *b, const float *c) {
    return (Shape){{a, b, c},
                   {fminf(fminf(a[0], b[0]), c[0]), fminf(fminf(a[1], b[1]), c[1])},
                   {fmaxf(fmaxf(a[0], b[0]), c[0]), fmaxf(fmaxf(a[1], b[1]), c[1])}};
}

/* Shapes that start alike keep their order, so that all platforms find the same place. */
static int compare_shapes(const void *a, const void *b) {
    const Shape *first = a;
    const Shape *second = b;
    return first->low[0] != second->low[0]
               ? (first->low[0] > second->low[0]) - (first->low[0] < second->low[0])
               : (first->points[0] > second->points[0]) - (first->points[0] < second->points[0]);
}

/* Sweeps along X for two shapes that are at fault, and gives the middle of their common box. */
static bool find_pair(Shapes shapes, bool (*at_fault)(const Shape *, const Shape *), float *place) {
    qsort(shapes.at, shapes.count, sizeof(Shape), compare_shapes);
    const Shape *end = shapes.at + shapes.count;
    size_t pairs = 0;
    for (const Shape *a = shapes.at; a < end && pairs < MOST_PAIRS; a++) {
        for (const Shape *b = a + 1; b < end && b->low[0] <= a->high[0] + SLACK; b++, pairs++) {
            if (b->low[1] <= a->high[1] + SLACK && a->low[1] <= b->high[1] + SLACK &&
                at_fault(a, b)) {
                for (size_t i = 0; i < 2; i++) {
                    place[i] = (fmaxf(a->low[i], b->low[i]) + fminf(a->high[i], b->high[i])) / 2;
                }
                return true;
            }
        }
    }
    return false;
}

/* Returns whether, from above, all of one face lies outside an edge of the other. */
static bool is_outside(const Shape *face, const Shape *other) {
    for (size_t i = 0; i < 3; i++) {
        const float *from = other->points[i];
        vec2 along;
        glm_vec2_sub((float *)other->points[(i + 1) % 3], (float *)from, along);
        float deepest = -INFINITY;
        for (size_t k = 0; k < 3; k++) {
            vec2 offset;
            glm_vec2_sub((float *)face->points[k], (float *)from, offset);
            deepest = fmaxf(deepest, glm_vec2_cross(along, offset));
        }
        if (deepest <= SLACK * glm_vec2_norm(along)) {
            return true;
        }
    }
    return false;
}

static bool overlap(const Shape *a, const Shape *b) {
    return !is_outside(a, b) && !is_outside(b, a);
}

bool nwn_find_overlap(ObJob *job, NwnFloor ground, float *place) {
    Shapes faces = {ob_scratch(job, ground.count, sizeof(Shape)), ground.count};
    for (size_t i = 0; i < ground.count; i++) {
        const NwnFloorFace *face = &ground.at[i];
        faces.at[i] = shape_of(face->corners[0], face->corners[1], face->corners[2]);
    }
    return find_pair(faces, overlap, place);
}

/* Returns the edges that only one face has. The server welds vertices that are exactly equal. */
static Shapes open_edges(ObJob *job, NwnFloor ground) {
    size_t count = 3 * ground.count;
    ObMap welded = ob_map_new(job, count);
    ObMap uses = ob_map_new(job, count);
    int32_t *vertices = ob_scratch(job, count, sizeof *vertices);
    int32_t **counters = ob_scratch(job, count, sizeof *counters);
    for (size_t i = 0; i < count; i++) {
        ObKey key = {{0}};
        memcpy(&key, ground.at[i / 3].corners[i % 3], sizeof(vec3));
        int32_t *vertex = ob_map_slot(&welded, key);
        vertices[i] = *vertex = *vertex == OB_NONE ? (int32_t)i : *vertex;
    }
    for (size_t i = 0; i < count; i++) {
        int32_t next = vertices[i - i % 3 + (i + 1) % 3];
        counters[i] =
            ob_map_slot(&uses, (ObKey){{OB_MIN(vertices[i], next), OB_MAX(vertices[i], next)}});
        *counters[i] = OB_MAX(*counters[i], 0) + 1;
    }
    Shapes edges = {ob_scratch(job, count, sizeof(Shape)), 0};
    for (size_t i = 0; i < count; i++) {
        const float *to = ground.at[i / 3].corners[(i + 1) % 3];
        if (*counters[i] == 1) {
            edges.at[edges.count++] = shape_of(ground.at[i / 3].corners[i % 3], to, to);
        }
    }
    return edges;
}

/* Returns whether the second edge runs back along the first, for a stretch worth walking over. */
static bool runs_along(const Shape *a, const Shape *b) {
    vec3 along;
    glm_vec3_sub((float *)a->points[1], (float *)a->points[0], along);
    float length = glm_vec3_norm(along);
    glm_vec3_normalize(along);
    float at[2];
    for (size_t i = 0; i < 2; i++) {
        vec3 offset;
        vec3 aside;
        glm_vec3_sub((float *)b->points[i], (float *)a->points[0], offset);
        glm_vec3_cross(along, offset, aside);
        if (glm_vec3_norm(aside) > SLACK) {
            return false;
        }
        at[i] = glm_vec3_dot(along, offset);
    }
    return fminf(at[0], length) - fmaxf(at[1], 0) > 10 * SLACK;
}

static bool touch(const Shape *a, const Shape *b) {
    /* The two sides of one thin face are no crack. */
    bool of_one_face = a->points[1] == b->points[0] || a->points[0] == b->points[1];
    return !of_one_face && (runs_along(a, b) || runs_along(b, a));
}

bool nwn_find_crack(ObJob *job, NwnFloor ground, float *place) {
    return find_pair(open_edges(job, ground), touch, place);
}

bool nwn_find_short_edge(ObJob *job, NwnFloor ground, float *place) {
    Shapes edges = open_edges(job, ground);
    for (size_t i = 0; i < 2 * edges.count; i++) {
        const Shape *edge = &edges.at[i / 2];
        size_t axis = i % 2;
        float border = copysignf(NWN_BORDER, edge->low[axis]);
        float misses[] = {fabsf(edge->points[0][axis] - border),
                          fabsf(edge->points[1][axis] - border)};
        float worst = fmaxf(misses[0], misses[1]);
        if (worst > 0 && worst <= NWN_NEAR_BORDER &&
            edge->high[1 - axis] - edge->low[1 - axis] > 2 * NWN_NEAR_BORDER) {
            glm_vec2_copy((float *)edge->points[misses[1] > misses[0]], place);
            return true;
        }
    }
    return false;
}
