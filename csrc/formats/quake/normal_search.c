/* Quake's normals mirror across each axis, so a search needs only those of one octant. That is a
 * triangle, and a grid over it has the answer for most directions. */
#include "formats/quake/normal_search.h"

#include "base/vectors.h"

enum { CELLS = 96, UNDECIDED = UINT8_MAX, AT_ONCE = 32 };

/* A cell is decided if one normal leads by this much at its corners, which rounding can't undo. */
static const float safe_lead = 1e-4F;

struct QuakeNormalSearch {
    size_t count;
    uint8_t mirrors[QUAKE_NORMALS][8]; /* The signs of x, y and z choose the column. */
    /* The shares that x and y have in a direction's sum of sizes choose the cell. It has a row of
     * `mirrors`, or is UNDECIDED. */
    uint8_t cells[CELLS + 1][CELLS + 1];
};

/* These directions of the first octant are compared with all of its normals together. */
typedef struct {
    float sizes[3][AT_ONCE];
    int32_t nearest[AT_ONCE];
    float leads[AT_ONCE]; /* The nearest one's product is so much above the next one's. */
} Batch;

static size_t signs_of(const float *vector) {
    return (size_t)(vector[0] < 0) | (size_t)(vector[1] < 0) << 1 | (size_t)(vector[2] < 0) << 2;
}

static void find_mirrors(QuakeNormalSearch *search) {
    for (size_t i = 0; i < QUAKE_NORMALS; i++) {
        if (signs_of(quake_normals[i]) != 0) {
            continue;
        }
        for (size_t other = 0; other < QUAKE_NORMALS; other++) {
            const float *mirror = quake_normals[other];
            vec3 size;
            glm_vec3_abs((float *)mirror, size);
            for (size_t signs = 0; glm_vec3_eqv(size, (float *)quake_normals[i]) && signs < 8;
                 signs++) {
                vec3 flipped = {signs & 1 ? -size[0] : size[0], signs & 2 ? -size[1] : size[1],
                                signs & 4 ? -size[2] : size[2]};
                if (glm_vec3_eqv(flipped, (float *)mirror)) {
                    search->mirrors[search->count][signs] = (uint8_t)other;
                }
            }
        }
        search->count++;
    }
}

/* The inner loop runs across the directions, so that compilers make it vector instructions. */
static inline void compare_all(const QuakeNormalSearch *search, Batch *batch, bool finds_leads) {
    float best[AT_ONCE] = {0};
    float second[AT_ONCE] = {0};
    int32_t nearest[AT_ONCE] = {0};
    for (int32_t i = 0; i < (int32_t)search->count; i++) {
        const float *normal = quake_normals[search->mirrors[i][0]];
        for (size_t k = 0; k < AT_ONCE; k++) {
            float dot = batch->sizes[0][k] * normal[0] + batch->sizes[1][k] * normal[1] +
                        batch->sizes[2][k] * normal[2];
            float lesser = dot < best[k] ? dot : best[k];
            second[k] = lesser > second[k] ? lesser : second[k];
            nearest[k] += -(int32_t)(dot > best[k]) & (i - nearest[k]);
            best[k] = dot > best[k] ? dot : best[k];
        }
    }
    memcpy(batch->nearest, nearest, sizeof nearest);
    for (size_t k = 0; finds_leads && k < AT_ONCE; k++) {
        batch->leads[k] = best[k] - second[k];
    }
}

/* The directions that are nearest to one normal make a convex region, so a cell lies in the region
 * that all of its corners do. */
static void decide_cells(QuakeNormalSearch *search) {
    uint8_t corners[CELLS + 2][CELLS + 2];
    memset(corners, UNDECIDED, sizeof corners);
    for (size_t x = 0; x <= CELLS; x++) {
        for (size_t first = 0; x + first <= CELLS; first += AT_ONCE) {
            Batch batch;
            for (size_t k = 0; k < AT_ONCE; k++) {
                batch.sizes[0][k] = (float)x / CELLS;
                batch.sizes[1][k] = (float)(first + k) / CELLS;
                batch.sizes[2][k] = 1 - batch.sizes[0][k] - batch.sizes[1][k];
            }
            compare_all(search, &batch, true);
            for (size_t k = 0; k < AT_ONCE && x + first + k <= CELLS + 1; k++) {
                corners[x][first + k] =
                    batch.leads[k] > safe_lead ? (uint8_t)batch.nearest[k] : UNDECIDED;
            }
        }
    }
    for (size_t x = 0; x <= CELLS; x++) {
        for (size_t y = 0; y <= CELLS; y++) {
            uint8_t row = corners[x][y];
            bool agree = corners[x][y + 1] == row && corners[x + 1][y] == row &&
                         corners[x + 1][y + 1] == row;
            search->cells[x][y] = agree ? row : UNDECIDED;
        }
    }
}

const QuakeNormalSearch *quake_begin_normal_search(ObJob *job) {
    QuakeNormalSearch *search = ob_scratch(job, 1, sizeof *search);
    find_mirrors(search);
    decide_cells(search);
    return search;
}

static uint8_t row_from_grid(const QuakeNormalSearch *search, const float *direction) {
    /* Products of smaller or larger numbers are too coarse for the safe lead. */
    const float smallest = 1e-18F;
    const float largest = 1e18F;
    float sum = fabsf(direction[0]) + fabsf(direction[1]) + fabsf(direction[2]);
    if (!(sum > smallest && sum < largest)) {
        return UNDECIDED;
    }
    float factor = CELLS / sum;
    return search
        ->cells[(int32_t)(fabsf(direction[0]) * factor)][(int32_t)(fabsf(direction[1]) * factor)];
}

static void decide_rest(const QuakeNormalSearch *search, const float *directions,
                        const size_t *waiting, size_t count, uint8_t *indices) {
    Batch batch = {0};
    for (size_t k = 0; k < count; k++) {
        for (size_t axis = 0; axis < 3; axis++) {
            batch.sizes[axis][k] = fabsf(directions[3 * waiting[k] + axis]);
        }
    }
    compare_all(search, &batch, false);
    for (size_t k = 0; k < count; k++) {
        indices[waiting[k]] =
            search->mirrors[batch.nearest[k]][signs_of(&directions[3 * waiting[k]])];
    }
}

void quake_nearest_normals(const QuakeNormalSearch *search, ObFloats directions, uint8_t *indices) {
    size_t waiting[AT_ONCE] = {0};
    size_t count = 0;
    for (size_t i = 0; 3 * i < directions.count; i++) {
        const float *direction = &directions.at[3 * i];
        uint8_t row = row_from_grid(search, direction);
        /* Both outcomes are stored, since a processor can't foresee which it is. */
        indices[i] = search->mirrors[row % QUAKE_NORMALS][signs_of(direction)];
        waiting[count] = i;
        count += row == UNDECIDED;
        if (count == AT_ONCE) {
            decide_rest(search, directions.at, waiting, count, indices);
            count = 0;
        }
    }
    decide_rest(search, directions.at, waiting, count, indices);
}
