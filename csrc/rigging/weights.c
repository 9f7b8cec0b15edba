#include "rigging/weights.h"

enum { MOST_SEEN = 24, MOST_TRIED = 7, MOST_STEPS = 24 };

typedef struct {
    int32_t bone;
    float weight;
    float around; /* This is its mean weight among the neighbours. */
} Candidate;

typedef struct {
    Candidate at[MOST_SEEN];
    size_t count;
    /* The cost of weights w is w times this matrix times w. */
    float costs[MOST_TRIED][MOST_TRIED];
} Choice;

static void add_candidate(Choice *choice, Candidate added) {
    for (Candidate *each = choice->at; each < choice->at + choice->count; each++) {
        if (each->bone == added.bone) {
            each->around += added.around;
            return;
        }
    }
    if (choice->count < MOST_SEEN) {
        choice->at[choice->count++] = added;
    }
}

static void sort_candidates(Choice *choice, float share_of_around) {
    for (size_t i = 1; i < choice->count; i++) {
        Candidate own = choice->at[i];
        size_t place = i;
        for (; place > 0 && choice->at[place - 1].weight - own.weight <
                                share_of_around * (own.around - choice->at[place - 1].around);
             place--) {
            choice->at[place] = choice->at[place - 1];
        }
        choice->at[place] = own;
    }
}

static void gather(const ObSkinning *skinning, size_t point, const bool *is_allowed,
                   Choice *choice) {
    const ObCloud *cloud = skinning->cloud;
    const ObWeights *own = &skinning->weights[point];
    for (size_t k = 0; k < OB_MOST_WEIGHTS && own->weights[k] > 0; k++) {
        add_candidate(choice, (Candidate){own->bones[k], own->weights[k], 1e-3F * own->weights[k]});
    }
    for (int32_t i = cloud->graph.starts[point]; i < cloud->graph.starts[point + 1]; i++) {
        const ObWeights *other = &skinning->weights[cloud->graph.others[i]];
        bool is_edge = cloud->part_of[cloud->graph.others[i]] == cloud->part_of[point];
        for (size_t k = 0; is_edge && k < OB_MOST_WEIGHTS && other->weights[k] > 0.05F; k++) {
            if (is_allowed[other->bones[k]]) {
                add_candidate(choice, (Candidate){other->bones[k], 0, other->weights[k]});
            }
        }
    }
    sort_candidates(choice, 1);
    choice->count = OB_MIN(choice->count, MOST_TRIED);
    float weight = 0;
    float around = 0;
    for (size_t i = 0; i < choice->count; i++) {
        weight += choice->at[i].weight;
        around += choice->at[i].around;
    }
    for (size_t i = 0; i < choice->count; i++) {
        choice->at[i].weight = weight > 0 ? choice->at[i].weight / weight : (float)(i == 0);
        choice->at[i].around /= around;
    }
}

static void price(const ObSkinning *skinning, size_t point, size_t blocks, Choice *choice) {
    const ObSpot *path = ob_path_of(skinning->cloud, point);
    size_t count = choice->count;
    ObFour sums[MOST_TRIED][MOST_TRIED] = {0};
    for (size_t block = 0; block < blocks; block++) {
        ObFour gaps[MOST_TRIED][3];
        for (size_t i = 0; i < count; i++) {
            const ObMove *move = &ob_moves_of(skinning, (size_t)choice->at[i].bone)[block];
            ObFour *gap = gaps[i];
            for (size_t axis = 0; axis < 3; axis++) {
                gap[axis] =
                    ob_moved_along(move, axis, skinning->rest[point]) - path[block].at[axis];
            }
            for (size_t j = 0; j <= i; j++) {
                sums[i][j] += gap[0] * gaps[j][0] + gap[1] * gaps[j][1] + gap[2] * gaps[j][2];
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j <= i; j++) {
            float roughness = (float)(i == j) - choice->at[i].around - choice->at[j].around;
            choice->costs[i][j] = choice->costs[j][i] =
                ob_sum_of(sums[i][j]) / (float)(4 * blocks) + skinning->smoothness * roughness;
        }
    }
}

/* Shifts weight from the dearest bone to the cheapest, again and again. */
static void settle(Choice *choice, const bool *is_out) {
    float slopes[MOST_TRIED] = {0};
    for (size_t i = 0; i < choice->count; i++) {
        for (size_t j = 0; j < choice->count; j++) {
            slopes[i] += choice->costs[i][j] * choice->at[j].weight;
        }
    }
    for (size_t step = 0; step < MOST_STEPS; step++) {
        size_t from = 0;
        size_t to = 0;
        float most = -INFINITY;
        float least = INFINITY;
        for (size_t i = 0; i < choice->count; i++) {
            if (choice->at[i].weight > 0 && slopes[i] > most) {
                most = slopes[from = i];
            }
            if (!is_out[i] && slopes[i] < least) {
                least = slopes[to = i];
            }
        }
        float bend =
            choice->costs[from][from] + choice->costs[to][to] - 2 * choice->costs[from][to];
        if (!(bend > 0 && most - least > 1e-3F * bend)) {
            return;
        }
        float shift = fminf((most - least) / bend, choice->at[from].weight);
        choice->at[from].weight -= shift;
        choice->at[to].weight += shift;
        for (size_t i = 0; i < choice->count; i++) {
            slopes[i] += shift * (choice->costs[i][to] - choice->costs[i][from]);
        }
    }
}

/* Takes out the lightest bone if it is one too many or too light to matter. Returns whether so. */
static bool drop_lightest(Choice *choice, bool *is_out) {
    const float least_weight = 0.02F;
    size_t used = 0;
    Candidate *lightest = NULL;
    for (Candidate *each = choice->at; each < choice->at + choice->count; each++) {
        used += each->weight > 0;
        if (each->weight > 0 && (!lightest || each->weight < lightest->weight)) {
            lightest = each;
        }
    }
    if (!lightest || (used <= OB_MOST_WEIGHTS && lightest->weight >= least_weight)) {
        return false;
    }
    float left = 1 - lightest->weight;
    lightest->weight = 0;
    for (size_t i = 0; i < choice->count; i++) {
        choice->at[i].weight /= left;
        is_out[i] = choice->at[i].weight == 0;
    }
    return true;
}

ObWeights ob_best_weights(const ObSkinning *skinning, size_t point, size_t blocks,
                          const bool *is_allowed) {
    Choice choice;
    choice.count = 0;
    gather(skinning, point, is_allowed, &choice);
    if (choice.count > 1) {
        bool is_out[MOST_TRIED] = {0};
        price(skinning, point, blocks, &choice);
        do {
            settle(&choice, is_out);
        } while (drop_lightest(&choice, is_out));
    }
    sort_candidates(&choice, 0);
    ObWeights best = {0};
    for (size_t k = 0; k < OB_MIN(choice.count, OB_MOST_WEIGHTS); k++) {
        best.bones[k] = choice.at[k].bone;
        best.weights[k] = choice.at[k].weight;
    }
    return best;
}
