#include "rigging/binding.h"

#include "base/vectors.h"
#include "mesh/boxes.h"
#include "mesh/triangles.h"

enum { MOST_PASSES = 12 };

typedef struct {
    ObSurface old, fine;
    const ObFloats *poses;
    size_t pose_count;
    float size;
    vec3 *face_normals, *normals; /* These are the old triangles' and the new points'. */
    ObBoxTree tree;
    ObGraph graph;
    ObBinding *bindings;
    vec3 *places; /* Each point's binding is here in each pose, and last at rest. */
} Binder;

void ob_bound_place(const ObBinding *binding, ObInts triangles, ObFloats positions, float *place) {
    glm_vec3_zero(place);
    for (size_t k = 0; k < 3; k++) {
        size_t corner = (size_t)triangles.at[3 * (size_t)binding->triangle + k];
        glm_vec3_muladds(&positions.at[3 * corner], binding->shares[k], place);
    }
}

/* The nearest place is the point's foot on the triangle's plane, or else lies on a side. */
static ObBinding nearest_on(const Binder *binder, int32_t triangle, float *point) {
    float *corners[3];
    for (size_t k = 0; k < 3; k++) {
        size_t corner = (size_t)binder->old.triangles.at[3 * (size_t)triangle + k];
        corners[k] = &binder->old.positions.at[3 * corner];
    }
    ObBinding best = {triangle, {1, 0, 0}, INFINITY};
    ObBinding foot = {.triangle = triangle};
    for (size_t k = 0; k < 3; k++) {
        vec3 side;
        vec3 offset;
        vec3 cross;
        glm_vec3_sub(corners[(k + 1) % 3], corners[k], side);
        glm_vec3_sub(point, corners[k], offset);
        glm_vec3_cross(side, offset, cross);
        foot.shares[(k + 2) % 3] = glm_vec3_dot(cross, binder->face_normals[triangle]);
        foot.distance = fabsf(glm_vec3_dot(offset, binder->face_normals[triangle]));
        float along =
            glm_clamp_zo(glm_vec3_dot(offset, side) / fmaxf(glm_vec3_norm2(side), 1e-30F));
        glm_vec3_muladds(side, -along, offset);
        if (glm_vec3_norm(offset) < best.distance) {
            best = (ObBinding){triangle, .distance = glm_vec3_norm(offset)};
            best.shares[k] = 1 - along;
            best.shares[(k + 1) % 3] = along;
        }
    }
    if (glm_vec3_min(foot.shares) > 0) {
        glm_vec3_divs(foot.shares, foot.shares[0] + foot.shares[1] + foot.shares[2], foot.shares);
        return foot;
    }
    return best;
}

/* A face that looks away counts as further off, unless the point lies right on it. */
static float cost_of(const Binder *binder, size_t point, const ObBinding *binding) {
    float agreement = glm_vec3_dot(binder->normals[point], binder->face_normals[binding->triangle]);
    float most = fminf(0.06F * binder->size, 1000 * binding->distance);
    return binding->distance + most * fmaxf(0.3F - agreement, 0);
}

static float distance_to_box(const ObTreeBox *box, const float *point) {
    vec3 gap;
    for (size_t axis = 0; axis < 3; axis++) {
        gap[axis] = OB_MAX(box->low[axis] - point[axis], point[axis] - box->high[axis]);
        gap[axis] = OB_MAX(gap[axis], 0);
    }
    return glm_vec3_norm(gap);
}

static void search(Binder *binder, size_t point, const ObTreeBox *box, size_t count, float *least) {
    float *position = &binder->fine.positions.at[3 * point];
    if (distance_to_box(box, position) >= *least) {
        return;
    }
    if (count == 1) {
        ObBinding found = nearest_on(binder, box->triangle, position);
        float cost = cost_of(binder, point, &found);
        binder->bindings[point] = cost < *least ? found : binder->bindings[point];
        *least = fminf(cost, *least);
        return;
    }
    const ObTreeBox *halves[] = {box + 1, box + count / 2 * 2};
    const size_t counts[] = {count / 2, count - count / 2};
    size_t first = distance_to_box(halves[1], position) < distance_to_box(halves[0], position);
    search(binder, point, halves[first], counts[first], least);
    search(binder, point, halves[1 - first], counts[1 - first], least);
}

static void follow(const Binder *binder, const ObBinding *binding, vec3 *places) {
    for (size_t i = 0; i <= binder->pose_count; i++) {
        ob_bound_place(binding, binder->old.triangles,
                       i < binder->pose_count ? binder->poses[i] : binder->old.positions,
                       places[i]);
    }
}

/* Returns by how much the point's edges would stretch in the worst pose, on average. */
static float strain_of(const Binder *binder, size_t point, vec3 *places) {
    const int32_t *starts = &binder->graph.starts[point];
    float sum = 0;
    for (int32_t i = starts[0]; i < starts[1]; i++) {
        size_t other = (size_t)binder->graph.others[i];
        vec3 *theirs = &binder->places[other * (binder->pose_count + 1)];
        float most = 0;
        for (size_t pose = 0; pose <= binder->pose_count; pose++) {
            float square = glm_vec3_distance2(places[pose], theirs[pose]);
            most = OB_MAX(most, square);
        }
        float length = glm_vec3_distance(&binder->fine.positions.at[3 * point],
                                         &binder->fine.positions.at[3 * other]);
        sum += fmaxf(sqrtf(most) - 2 * length, 0);
    }
    return sum / (float)OB_MAX(starts[1] - starts[0], 1);
}

/* Tries the neighbours' triangles for a point that tears away from them. Returns whether it took
 * one. */
static bool mend(Binder *binder, size_t point, vec3 *spare) {
    ObBinding *own = &binder->bindings[point];
    vec3 *places = &binder->places[point * (binder->pose_count + 1)];
    float strain = strain_of(binder, point, places);
    float least = cost_of(binder, point, own) + strain;
    bool changes = false;
    for (int32_t i = binder->graph.starts[point];
         strain > 1e-3F * binder->size && i < binder->graph.starts[point + 1]; i++) {
        ObBinding tried = nearest_on(binder, binder->bindings[binder->graph.others[i]].triangle,
                                     &binder->fine.positions.at[3 * point]);
        /* A point on the old surface stays there, since that may itself stretch. */
        if (own->distance < 1e-5F * binder->size && tried.distance > 1e-5F * binder->size) {
            continue;
        }
        follow(binder, &tried, spare);
        float cost = cost_of(binder, point, &tried) + strain_of(binder, point, spare);
        if (cost < least - 1e-4F * binder->size) {
            least = cost;
            *own = tried;
            follow(binder, own, places);
            changes = true;
        }
    }
    return changes;
}

static void find_normals(ObJob *job, Binder *binder) {
    size_t count = binder->old.triangles.count / 3;
    binder->face_normals = ob_scratch(job, count, sizeof(vec3));
    for (size_t i = 0; i < count; i++) {
        float *normal = binder->face_normals[i];
        ob_cross_sides(&binder->old.triangles.at[3 * i], binder->old.positions, normal);
        glm_vec3_divs(normal, fmaxf(glm_vec3_norm(normal), 1e-30F), normal);
    }
    ObInts fine = binder->fine.triangles;
    binder->normals = ob_scratch(job, binder->fine.positions.count / 3, sizeof(vec3));
    ob_sum_normals((ObTriangles){fine.count / 3, .vertices = fine.at}, binder->fine.positions,
                   binder->normals[0]);
    for (size_t point = 0; point < binder->fine.positions.count / 3; point++) {
        glm_vec3_normalize(binder->normals[point]);
    }
}

ObBinding *ob_bind(ObJob *job, ObSurface old, const ObFloats *poses, size_t pose_count,
                   ObSurface fine, float size) {
    size_t count = fine.positions.count / 3;
    Binder binder = {old,
                     fine,
                     poses,
                     pose_count,
                     size,
                     .tree = ob_box_tree(job, old.positions, old.triangles),
                     .graph = ob_graph_of(job, count, ob_sides_of(job, fine.triangles)),
                     .bindings = ob_scratch(job, count, sizeof(ObBinding)),
                     .places = ob_scratch(job, (count + 1) * (pose_count + 1), sizeof(vec3))};
    find_normals(job, &binder);
    for (size_t point = 0; point < count; point++) {
        search(&binder, point, binder.tree.at, old.triangles.count / 3, &(float){INFINITY});
        follow(&binder, &binder.bindings[point], &binder.places[point * (pose_count + 1)]);
    }
    bool changes = true;
    for (size_t pass = 0; changes && pass < MOST_PASSES; pass++) {
        changes = false;
        for (size_t point = 0; point < count; point++) {
            changes |= mend(&binder, point, &binder.places[count * (pose_count + 1)]);
        }
    }
    return binder.bindings;
}
