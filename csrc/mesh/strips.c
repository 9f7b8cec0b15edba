#include "mesh/strips.h"

#include "base/map.h"

/* Bounds the search; longer strips would save almost nothing. */
enum { LONGEST = 64 };

typedef struct {
    ObInts points;
    ObMap edges;         /* This maps two points to a corner where that edge starts. */
    int32_t *next_alike; /* This maps a corner to another that starts the same edge. */
    /* This maps a triangle to the last trial that used it, or to SIZE_MAX once it is drawn. */
    size_t *taken_by;
    size_t trial;
} Builder;

typedef struct {
    bool fan;
    size_t count;
    int32_t corners[LONGEST];
} Trial;

static int32_t rotated(int32_t corner, int32_t steps) {
    return corner - corner % 3 + (corner + steps) % 3;
}

static int32_t *edge_from(Builder *builder, int32_t start, int32_t end) {
    return ob_map_slot(&builder->edges,
                       (ObKey){{builder->points.at[start], builder->points.at[end]}});
}

/* Returns the far corner of a free triangle that has the edge, or OB_NONE. */
static int32_t take_neighbour(Builder *builder, int32_t start, int32_t end) {
    int32_t *first = edge_from(builder, start, end);
    while (*first != OB_NONE && builder->next_alike[*first] != OB_NONE &&
           builder->taken_by[*first / 3] == SIZE_MAX) {
        *first = builder->next_alike[*first];
    }
    for (int32_t corner = *first; corner != OB_NONE; corner = builder->next_alike[corner]) {
        if (builder->taken_by[corner / 3] < builder->trial) {
            builder->taken_by[corner / 3] = builder->trial;
            return rotated(corner, 2);
        }
    }
    return OB_NONE;
}

static Trial try_from(Builder *builder, int32_t corner, bool fan) {
    Trial trial = {fan, 3, {corner, rotated(corner, 1), rotated(corner, 2)}};
    builder->taken_by[corner / 3] = ++builder->trial;
    while (trial.count < LONGEST) {
        int32_t last = trial.corners[trial.count - 1];
        int32_t other = trial.corners[fan ? 0 : trial.count - 2];
        bool flipped = !fan && trial.count % 2 == 1;
        int32_t next = take_neighbour(builder, flipped ? last : other, flipped ? other : last);
        if (next == OB_NONE) {
            break;
        }
        trial.corners[trial.count++] = next;
    }
    return trial;
}

ObStrips ob_build_strips(ObJob *job, ObInts points) {
    Builder builder = {points, ob_map_new(job, points.count), ob_scratch_indices(job, points.count),
                       ob_scratch(job, points.count / 3, sizeof(size_t)), 0};
    for (int32_t corner = (int32_t)points.count - 1; corner >= 0; corner--) {
        int32_t *first = edge_from(&builder, corner, rotated(corner, 1));
        builder.next_alike[corner] = *first;
        *first = corner;
    }
    ObStrips strips = {0};
    for (int32_t first = 0; first < (int32_t)points.count; first += 3) {
        if (builder.taken_by[first / 3] == SIZE_MAX) {
            continue;
        }
        Trial best = {0};
        for (int32_t way = 0; way < 6; way++) {
            Trial trial = try_from(&builder, first + way % 3, way >= 3);
            best = trial.count > best.count ? trial : best;
        }
        for (size_t i = 2; i < best.count; i++) {
            builder.taken_by[best.corners[i] / 3] = SIZE_MAX;
        }
        OB_PUSH(job, strips,
                (ObStrip){best.fan,
                          {ob_clone(job, best.corners, best.count, sizeof(int32_t)), best.count}});
    }
    return strips;
}
