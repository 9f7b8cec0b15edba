#include "rigging/cloud.h"

enum { KEY_BLOCKS = 12, MOST_PROBES = 512, MOST_GAUGES = 512 };

typedef struct {
    ObJob *job;
    ObCloud cloud;
    ObShapes shapes;
    int32_t *vertex_of; /* This has one vertex of each point. */
    ObInts ends;
    size_t part_count;
} Making;

static void locate(const Making *making, size_t frame, size_t point, float *place) {
    const float *own = &making->shapes.at[frame].at[3 * (size_t)making->vertex_of[point]];
    for (size_t axis = 0; axis < 3; axis++) {
        place[axis] =
            (float)(((double)own[axis] - making->cloud.middle[axis]) / making->cloud.size);
    }
}

/* The size is the first frame's diagonal, unless the model starts far smaller than it gets. */
static void measure(Making *making) {
    const float largest = 1e12F;
    ObCloud *cloud = &making->cloud;
    for (size_t frame = 0; frame < making->shapes.count; frame++) {
        ObFloats shape = making->shapes.at[frame];
        vec3 low = {INFINITY, INFINITY, INFINITY};
        vec3 high = {-INFINITY, -INFINITY, -INFINITY};
        for (size_t i = 0; i < shape.count; i += 3) {
            glm_vec3_minv(low, &shape.at[i], low);
            glm_vec3_maxv(high, &shape.at[i], high);
        }
        if (!(glm_vec3_norm(low) < largest && glm_vec3_norm(high) < largest)) {
            ob_fail(making->job, OB_OVER_LIMIT, "a vertex lies over %g units away", largest);
        }
        if (frame == 0) {
            glm_vec3_center(low, high, cloud->middle);
        }
        float reach = fmaxf(glm_vec3_distance(low, high) / (frame == 0 ? 1.0F : 8.0F),
                            glm_vec3_distance(low, cloud->middle) / 100);
        cloud->size = fmaxf(cloud->size, fmaxf(reach, 1e-9F));
    }
}

static size_t number_parts(const Making *making, int32_t *parts) {
    ob_separate_sets(parts, making->cloud.count);
    for (size_t i = 0; i < making->ends.count; i += 2) {
        ob_unite_sets(parts, making->ends.at[i], making->ends.at[i + 1]);
    }
    return ob_number_sets(parts, making->cloud.count);
}

/* Links each group of points to those that stay closest to it. Returns whether there were any. */
static bool link_groups(Making *making, const ObSpot *spots) {
    ObJob *job = making->job;
    size_t count = making->cloud.count;
    int32_t *groups = ob_scratch(job, count, sizeof *groups);
    size_t group_count = number_parts(making, groups);
    int32_t *nearest = ob_scratch_indices(job, count);
    float *gaps = ob_scratch(job, count, sizeof *gaps);
    int32_t *closest = ob_scratch_indices(job, group_count);
    for (size_t point = 0; group_count > 1 && point < count; point++) {
        int32_t *best = &closest[groups[point]];
        if (*best != OB_NONE && point % (1 + count / MOST_PROBES) != 0) {
            continue;
        }
        float least = INFINITY;
        for (size_t other = 0; other < count; other++) {
            if (groups[other] == groups[point]) {
                continue;
            }
            ObFour square = {0};
            for (size_t axis = 0; axis < 3; axis++) {
                ObFour gap = spots[point].at[axis] - spots[other].at[axis];
                square += gap * gap;
            }
            if (ob_sum_of(square) < least) {
                least = ob_sum_of(square);
                nearest[point] = (int32_t)other;
            }
        }
        gaps[point] = sqrtf(least / 4);
        *best = *best == OB_NONE || gaps[point] < gaps[*best] ? (int32_t)point : *best;
    }
    for (size_t point = 0; point < count; point++) {
        if (nearest[point] != OB_NONE && gaps[point] <= gaps[closest[groups[point]]] + 0.015F) {
            OB_PUSH(job, making->ends, (int32_t)point);
            OB_PUSH(job, making->ends, nearest[point]);
        }
    }
    return group_count > 1;
}

static void link_parts(Making *making) {
    ObSpot *spots = ob_scratch(making->job, making->cloud.count, sizeof *spots);
    for (size_t i = 0; i < 4 * making->cloud.count; i++) {
        vec3 place;
        locate(making, i % 4 * making->shapes.count / 4, i / 4, place);
        for (size_t axis = 0; axis < 3; axis++) {
            spots[i / 4].at[axis][i % 4] = place[axis];
        }
    }
    while (link_groups(making, spots)) {
    }
}

/* Returns for each frame the lengths of some edges and links, which tell its pose. */
static ObFour *gauge_poses(const Making *making, size_t fours) {
    ObFour *lengths = ob_scratch(making->job, making->shapes.count * fours, sizeof *lengths);
    for (size_t i = 0; i < 4 * fours; i++) {
        const int32_t *ends = &making->ends.at[i * (making->ends.count / 2) / (4 * fours) * 2];
        size_t a = 3 * (size_t)making->vertex_of[ends[0]];
        size_t b = 3 * (size_t)making->vertex_of[ends[1]];
        for (size_t frame = 0; frame < making->shapes.count; frame++) {
            float *shape = making->shapes.at[frame].at;
            lengths[frame * fours + i / 4][i % 4] = glm_vec3_distance(&shape[a], &shape[b]);
        }
    }
    return lengths;
}

/* Places the frames. The key blocks get the most unusual poses, and then evenly spread ones. */
static void order_frames(Making *making) {
    size_t count = making->shapes.count;
    size_t keys = OB_MIN(4 * (size_t)KEY_BLOCKS, count);
    size_t fours = OB_MIN(making->ends.count / 2, MOST_GAUGES) / 4;
    const ObFour *lengths = gauge_poses(making, fours);
    int32_t *places = making->cloud.place_of = ob_scratch_indices(making->job, count);
    float *novelty = ob_scratch(making->job, count, sizeof *novelty);
    size_t placed = 0;
    for (size_t next = 0; placed < keys / 3;) {
        const ObFour *last = &lengths[next * fours];
        places[next] = (int32_t)placed++;
        for (size_t frame = 0; frame < count; frame++) {
            ObFour square = {0};
            for (size_t i = 0; i < fours; i++) {
                ObFour gap = lengths[frame * fours + i] - last[i];
                square += gap * gap;
            }
            novelty[frame] = fminf(placed > 1 ? novelty[frame] : INFINITY, ob_sum_of(square));
            if (places[frame] == OB_NONE &&
                (places[next] != OB_NONE || novelty[frame] > novelty[next])) {
                next = frame;
            }
        }
    }
    for (size_t frame = 0, left = count - placed, wanted = keys - placed, seen = 0; frame < count;
         frame++) {
        if (places[frame] == OB_NONE && seen++ * wanted % left < wanted) {
            places[frame] = (int32_t)placed++;
        }
    }
    for (size_t frame = 0; frame < count; frame++) {
        places[frame] = places[frame] == OB_NONE ? (int32_t)placed++ : places[frame];
    }
}

static void fill_spots(Making *making) {
    ObCloud *cloud = &making->cloud;
    size_t count = making->shapes.count;
    cloud->blocks = (count + 3) / 4;
    cloud->key_blocks = OB_MIN(cloud->blocks, KEY_BLOCKS);
    cloud->spots = ob_scratch(making->job, cloud->count * cloud->blocks, sizeof(ObSpot));
    for (size_t point = 0; point < cloud->count; point++) {
        ObSpot *path = &cloud->spots[point * cloud->blocks];
        for (size_t frame = 0; frame < count; frame++) {
            vec3 own;
            locate(making, frame, point, own);
            /* The last block is filled up with frames from the first. */
            for (size_t at = (size_t)cloud->place_of[frame]; at < 4 * cloud->blocks; at += count) {
                for (size_t axis = 0; axis < 3; axis++) {
                    path[at / 4].at[axis][at % 4] = own[axis];
                }
            }
        }
        locate(making, 0, point, cloud->rest[point]);
    }
}

/* This tells how large a part is in each frame, by its edges, which bending leaves alone. */
typedef struct {
    float edges, first, least, most;
    size_t largest_at; /* This is a place among the spots. */
    vec3 shift;
    float points;
} Growth;

static Growth *measure_growth(const Making *making) {
    const ObCloud *cloud = &making->cloud;
    Growth *parts = ob_scratch(making->job, making->part_count, sizeof *parts);
    ObFour *sums = ob_scratch(making->job, making->part_count * cloud->blocks, sizeof *sums);
    for (size_t point = 0; point < cloud->count; point++) {
        size_t part = (size_t)cloud->part_of[point];
        for (int32_t i = cloud->graph.starts[point]; i < cloud->graph.starts[point + 1]; i++) {
            size_t other = (size_t)cloud->graph.others[i];
            if (other < point || cloud->part_of[other] != (int32_t)part) {
                continue;
            }
            parts[part].edges++;
            for (size_t block = 0; block < cloud->blocks; block++) {
                for (size_t axis = 0; axis < 3; axis++) {
                    ObFour gap = ob_path_of(cloud, point)[block].at[axis] -
                                 ob_path_of(cloud, other)[block].at[axis];
                    sums[part * cloud->blocks + block] += gap * gap;
                }
            }
        }
    }
    for (size_t part = 0; part < making->part_count; part++) {
        Growth *own = &parts[part];
        for (size_t at = 0; own->edges > 0 && at < 4 * cloud->blocks; at++) {
            float size = sqrtf(sums[part * cloud->blocks + at / 4][at % 4] / own->edges);
            own->first = at == (size_t)cloud->place_of[0] ? size : own->first;
            own->least = at == 0 ? size : fminf(own->least, size);
            own->largest_at = size > own->most ? at : own->largest_at;
            own->most = fmaxf(own->most, size);
        }
    }
    return parts;
}

/* A part that is shrunk away in the first frame has no shape there, so it rests at its largest. */
static void find_scaling_parts(Making *making, bool may_scale) {
    ObCloud *cloud = &making->cloud;
    Growth *parts = measure_growth(making);
    for (size_t point = 0; point < cloud->count; point++) {
        Growth *own = &parts[cloud->part_of[point]];
        cloud->scales[point] =
            may_scale && own->least < 0.7F * own->most && own->most - own->least > 0.01F;
        if (cloud->scales[point] && own->first < 0.5F * own->most) {
            const ObSpot *spot = &ob_path_of(cloud, point)[own->largest_at / 4];
            for (size_t axis = 0; axis < 3; axis++) {
                own->shift[axis] += cloud->rest[point][axis] - spot->at[axis][own->largest_at % 4];
                cloud->rest[point][axis] = spot->at[axis][own->largest_at % 4];
            }
        }
        own->points++;
    }
    for (size_t point = 0; point < cloud->count; point++) {
        Growth *own = &parts[cloud->part_of[point]];
        glm_vec3_muladds(own->shift, 1 / own->points, cloud->rest[point]);
    }
}

ObCloud ob_cloud_of(ObJob *job, ObShapes shapes, ObInts triangles, bool may_scale) {
    Making making = {.job = job, .shapes = shapes};
    ObCloud *cloud = &making.cloud;
    size_t vertices = shapes.at->count / 3;
    measure(&making);
    cloud->point_of = ob_scratch(job, vertices, sizeof(int32_t));
    cloud->count = ob_weld_points(job, shapes.at, shapes.count, cloud->point_of);
    cloud->masses = ob_scratch(job, cloud->count, sizeof(float));
    cloud->rest = ob_scratch(job, cloud->count, sizeof(vec3));
    cloud->scales = ob_scratch(job, cloud->count, sizeof(bool));
    cloud->part_of = ob_scratch(job, cloud->count, sizeof(int32_t));
    making.vertex_of = ob_scratch(job, cloud->count, sizeof(int32_t));
    for (size_t vertex = 0; vertex < vertices; vertex++) {
        making.vertex_of[cloud->point_of[vertex]] = (int32_t)vertex;
        cloud->masses[cloud->point_of[vertex]]++;
    }
    making.ends = ob_sides_of(job, triangles);
    ob_renumber(making.ends, cloud->point_of);
    making.part_count = number_parts(&making, cloud->part_of);
    link_parts(&making);
    cloud->graph = ob_graph_of(job, cloud->count, making.ends);
    order_frames(&making);
    fill_spots(&making);
    find_scaling_parts(&making, may_scale);
    return *cloud;
}
