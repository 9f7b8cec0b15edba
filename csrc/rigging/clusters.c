/* Each point starts as a cluster. Round by round, those neighbours merge that lose least by it. */
#include "rigging/clusters.h"

#include <stdlib.h>

#include "base/map.h"

/* Clusters of a few points are told apart well enough by so many blocks. */
enum { EARLY_BLOCKS = 4 };

typedef struct {
    ObBody body;
    float miss;        /* This sums the squared errors of its best moves. */
    int32_t first;     /* This is one of its points, from which `nexts` leads to the others. */
    int32_t unchanged; /* It had this number in the round before, or is new. */
} Cluster;

typedef struct {
    int32_t a, b;
    float miss; /* This is that of both as one, or below 0 while it is not known. */
    float cost;
} Pair;

typedef struct {
    ObTeam *team;
    const ObCloud *cloud;
    size_t count, blocks;
    int32_t *cluster_of, *nexts, *spare, *marks;
    Cluster *clusters;
    ObMoments *moments; /* Each cluster has `blocks` of these three. */
    ObFour *spreads;
    ObMove *moves;
    Pair *pairs, *old_pairs;
    size_t pair_count;
    int32_t *old_starts; /* A cluster's pairs of the round before start here. */
    float compactness;   /* This much of the distance between two clusters counts against them. */
} Merging;

static float miss_of(const ObBody *body, const ObMoments *moments, ObFour spread) {
    ObFour turn[4] = {0};
    ObFour agreement = ob_best_turn(moments, turn);
    return ob_sum_of(body->scales && body->spread > 1e-12F
                         ? spread - agreement * agreement / body->spread
                         : spread + body->spread - 2 * agreement);
}

static void sum_block(const Merging *merging, size_t index, size_t block) {
    const ObCloud *cloud = merging->cloud;
    Cluster *own = &merging->clusters[index];
    ObMoments sums = {0};
    ObFour spread = {0};
    for (int32_t point = own->first; point != OB_NONE; point = merging->nexts[point]) {
        for (size_t i = 0; i < 3; i++) {
            sums.mean.at[i] += ob_path_of(cloud, (size_t)point)[block].at[i] *
                               (cloud->masses[point] / own->body.mass);
        }
    }
    for (int32_t point = own->first; point != OB_NONE; point = merging->nexts[point]) {
        for (size_t i = 0; i < 3; i++) {
            ObFour offset = ob_path_of(cloud, (size_t)point)[block].at[i] - sums.mean.at[i];
            ObFour weighed = offset * cloud->masses[point];
            spread += weighed * offset;
            for (size_t j = 0; j < 3; j++) {
                sums.cross[i][j] += weighed * (cloud->rest[point][j] - own->body.centre[j]);
            }
        }
    }
    merging->moments[index * merging->blocks + block] = sums;
    merging->spreads[index * merging->blocks + block] = spread;
}

static void describe_cluster(const void *data, size_t index) {
    const Merging *merging = data;
    const ObCloud *cloud = merging->cloud;
    Cluster *own = &merging->clusters[index];
    ObBody body = {.scales = true};
    for (int32_t point = own->first; point != OB_NONE; point = merging->nexts[point]) {
        body.mass += cloud->masses[point];
        body.scales = body.scales && cloud->scales[point];
        glm_vec3_muladds(cloud->rest[point], cloud->masses[point], body.centre);
    }
    glm_vec3_divs(body.centre, body.mass, body.centre);
    for (int32_t point = own->first; point != OB_NONE; point = merging->nexts[point]) {
        body.spread += cloud->masses[point] * glm_vec3_distance2(cloud->rest[point], body.centre);
    }
    own->body = body;
    bool is_known = own->miss >= 0 || merging->nexts[own->first] == OB_NONE;
    own->miss = fmaxf(own->miss, 0);
    for (size_t block = 0, at = index * merging->blocks; block < merging->blocks; block++, at++) {
        sum_block(merging, index, block);
        own->miss += is_known ? 0 : miss_of(&body, &merging->moments[at], merging->spreads[at]);
    }
    own->miss = fmaxf(own->miss, 0);
}

static void describe_clusters(Merging *merging) {
    for (size_t i = 0; i < merging->count; i++) {
        merging->clusters[i].first = OB_NONE;
    }
    for (size_t point = 0; point < merging->cloud->count; point++) {
        Cluster *own = &merging->clusters[merging->cluster_of[point]];
        merging->nexts[point] = own->first;
        own->first = (int32_t)point;
    }
    ob_share(merging->team, describe_cluster, merging, merging->count);
}

static void forget_clusters(Merging *merging) {
    for (size_t i = 0; i < merging->count; i++) {
        merging->clusters[i] = (Cluster){.miss = -1, .unchanged = OB_NONE};
    }
}

static float miss_of_both(const Merging *merging, size_t a, size_t b) {
    ObBody *first = &merging->clusters[a].body;
    ObBody *second = &merging->clusters[b].body;
    float mass = first->mass * second->mass / (first->mass + second->mass);
    vec3 apart;
    glm_vec3_sub(first->centre, second->centre, apart);
    ObBody body = {.spread = first->spread + second->spread + mass * glm_vec3_norm2(apart),
                   .scales = first->scales && second->scales};
    float miss = 0;
    for (size_t block = 0; block < merging->blocks; block++) {
        size_t at[] = {a * merging->blocks + block, b * merging->blocks + block};
        const ObMoments *one = &merging->moments[at[0]];
        const ObMoments *other = &merging->moments[at[1]];
        ObFour spread = merging->spreads[at[0]] + merging->spreads[at[1]];
        ObMoments both;
        for (size_t i = 0; i < 3; i++) {
            ObFour gap = one->mean.at[i] - other->mean.at[i];
            spread += gap * gap * mass;
            for (size_t j = 0; j < 3; j++) {
                both.cross[i][j] = one->cross[i][j] + other->cross[i][j] + gap * (mass * apart[j]);
            }
        }
        miss += miss_of(&body, &both, spread);
    }
    return fmaxf(miss, 0);
}

static void price_pair(const void *data, size_t index) {
    const Merging *merging = data;
    Pair *pair = &merging->pairs[index];
    Cluster *a = &merging->clusters[pair->a];
    Cluster *b = &merging->clusters[pair->b];
    if (pair->miss < 0) {
        pair->miss = miss_of_both(merging, (size_t)pair->a, (size_t)pair->b);
    }
    float mass = a->body.mass * b->body.mass / (a->body.mass + b->body.mass);
    pair->cost = (pair->miss - a->miss - b->miss) / (float)(4 * merging->blocks) +
                 merging->compactness * mass * glm_vec3_distance2(a->body.centre, b->body.centre);
}

static float known_miss(const Merging *merging, int32_t a, int32_t b) {
    a = merging->clusters[a].unchanged;
    b = merging->clusters[b].unchanged;
    if (a == OB_NONE || b == OB_NONE) {
        return -1;
    }
    for (int32_t i = merging->old_starts[a]; i < merging->old_starts[a + 1]; i++) {
        if (merging->old_pairs[i].b == b) {
            return merging->old_pairs[i].miss;
        }
    }
    return -1;
}

static int compare_pairs(const void *a, const void *b) {
    const Pair *first = a;
    const Pair *second = b;
    int order = (first->cost > second->cost) - (first->cost < second->cost);
    order = order ? order : first->a - second->a;
    return order ? order : first->b - second->b;
}

/* Lists the clusters that touch, the cheapest to merge first. */
static void rank_pairs(Merging *merging) {
    const ObGraph *graph = &merging->cloud->graph;
    int32_t *starts = merging->spare;
    size_t count = 0;
    memset(merging->marks, 0, merging->count * sizeof(int32_t));
    for (int32_t a = 0; a < (int32_t)merging->count; a++) {
        starts[a] = (int32_t)count;
        for (int32_t p = merging->clusters[a].first; p != OB_NONE; p = merging->nexts[p]) {
            for (int32_t i = graph->starts[p]; i < graph->starts[p + 1]; i++) {
                int32_t b = merging->cluster_of[graph->others[i]];
                if (b > a && merging->marks[b] != a + 1) {
                    merging->marks[b] = a + 1;
                    merging->pairs[count++] = (Pair){a, b, known_miss(merging, a, b), 0};
                }
            }
        }
    }
    starts[merging->count] = (int32_t)count;
    merging->pair_count = count;
    ob_share(merging->team, price_pair, merging, count);
    ob_copy_bytes(merging->old_pairs, merging->pairs, count * sizeof(Pair));
    ob_copy_bytes(merging->old_starts, starts, (merging->count + 1) * sizeof *starts);
    qsort(merging->pairs, count, sizeof(Pair), compare_pairs);
}

/* Merges those of the first pairs that share no cluster. */
static void merge_pairs(Merging *merging, size_t tried, size_t most) {
    int32_t *sets = merging->spare;
    ob_separate_sets(sets, merging->count);
    ob_separate_sets(merging->marks, merging->count);
    for (const Pair *pair = merging->pairs; most > 0 && pair < merging->pairs + tried; pair++) {
        if (merging->marks[pair->a] != OB_NONE && merging->marks[pair->b] != OB_NONE) {
            merging->marks[pair->a] = merging->marks[pair->b] = OB_NONE;
            merging->clusters[pair->a].miss = merging->clusters[pair->b].miss = pair->miss;
            ob_unite_sets(sets, pair->a, pair->b);
            most--;
        }
    }
    size_t count = ob_number_sets(sets, merging->count);
    for (size_t i = 0; i < merging->count; i++) {
        merging->clusters[sets[i]] =
            (Cluster){.miss = merging->clusters[i].miss, .unchanged = merging->marks[i]};
    }
    for (size_t point = 0; point < merging->cloud->count; point++) {
        merging->cluster_of[point] = sets[merging->cluster_of[point]];
    }
    merging->count = count;
}

static void move_cluster(const void *data, size_t index) {
    const Merging *merging = data;
    for (size_t at = index * merging->blocks; at < (index + 1) * merging->blocks; at++) {
        merging->moves[at] = (ObMove){0};
        ob_best_move(&merging->clusters[index].body, &merging->moments[at], &merging->moves[at]);
    }
}

static float miss_in(const Merging *merging, size_t point, int32_t cluster) {
    return ob_miss(&merging->moves[(size_t)cluster * merging->blocks], merging->cloud->rest[point],
                   ob_path_of(merging->cloud, point), merging->blocks);
}

static void choose_cluster(const void *data, size_t point) {
    const Merging *merging = data;
    const ObGraph *graph = &merging->cloud->graph;
    int32_t own = merging->cluster_of[point];
    int32_t best = own;
    float least = miss_in(merging, point, own);
    for (int32_t i = graph->starts[point]; i < graph->starts[point + 1]; i++) {
        int32_t other = merging->cluster_of[graph->others[i]];
        float miss = other == own || other == best ? least : miss_in(merging, point, other);
        best = miss < least ? other : best;
        least = fminf(miss, least);
    }
    merging->spare[point] = best;
}

/* Lets points go over to a neighbour's cluster that suits them better. */
static void mend_borders(Merging *merging) {
    const ObCloud *cloud = merging->cloud;
    ob_share(merging->team, move_cluster, merging, merging->count);
    ob_share(merging->team, choose_cluster, merging, cloud->count);
    int32_t *sets = merging->marks;
    ob_separate_sets(sets, cloud->count);
    for (size_t point = 0; point < cloud->count; point++) {
        for (int32_t i = cloud->graph.starts[point]; i < cloud->graph.starts[point + 1]; i++) {
            if (merging->spare[cloud->graph.others[i]] == merging->spare[point]) {
                ob_unite_sets(sets, (int32_t)point, cloud->graph.others[i]);
            }
        }
    }
    merging->count = ob_number_sets(sets, cloud->count);
    ob_copy_bytes(merging->cluster_of, sets, cloud->count * sizeof *sets);
    forget_clusters(merging);
    describe_clusters(merging);
}

/* Returns about what any further cluster would gain by following noise alone. */
static float noise_of(const Merging *merging) {
    float miss = 0;
    float mass = 0;
    for (size_t i = 0; i < merging->count; i++) {
        miss += merging->clusters[i].miss / (float)(4 * merging->blocks);
        mass += merging->clusters[i].body.mass;
    }
    /* Each cluster hides the noise of about two points. */
    float free = fmaxf((float)merging->cloud->count - 2 * (float)merging->count, 1);
    return 3 * miss / free + 3e-11F * mass;
}

size_t ob_find_clusters(ObJob *job, ObTeam *team, const ObCloud *cloud, size_t most,
                        int32_t *cluster_of) {
    size_t points = cloud->count;
    size_t edges = (size_t)cloud->graph.starts[points] / 2;
    Merging merging = {
        .team = team,
        .cloud = cloud,
        .count = points,
        .blocks = OB_MIN(cloud->key_blocks, EARLY_BLOCKS),
        .cluster_of = cluster_of,
        .nexts = ob_scratch(job, points, sizeof(int32_t)),
        .spare = ob_scratch(job, points + 1, sizeof(int32_t)),
        .marks = ob_scratch(job, points, sizeof(int32_t)),
        .clusters = ob_scratch(job, points, sizeof(Cluster)),
        .moments = ob_scratch(job, points * cloud->key_blocks, sizeof(ObMoments)),
        .spreads = ob_scratch(job, points * cloud->key_blocks, sizeof(ObFour)),
        .pairs = ob_scratch(job, edges, sizeof(Pair)),
        .old_pairs = ob_scratch(job, edges, sizeof(Pair)),
        .old_starts = ob_scratch(job, points + 1, sizeof(int32_t)),
    };
    size_t mended_at = 3 * OB_MAX(most, 16);
    merging.moves = ob_scratch(job, mended_at * cloud->key_blocks, sizeof(ObMove));
    ob_separate_sets(cluster_of, points);
    forget_clusters(&merging);
    while (merging.count > 1) {
        bool mends = merging.count <= mended_at;
        if (mends && merging.blocks < cloud->key_blocks) {
            merging.blocks = cloud->key_blocks;
            forget_clusters(&merging);
        }
        describe_clusters(&merging);
        if (mends) {
            mended_at = merging.count * 7 / 10;
            mend_borders(&merging);
        }
        size_t excess = merging.count - OB_MIN(most, merging.count);
        merging.compactness = excess > 0 ? 3e-4F : 0;
        rank_pairs(&merging);
        if (excess == 0 && merging.pairs->cost > noise_of(&merging)) {
            break;
        }
        size_t wanted = 1 + excess / 4;
        merge_pairs(&merging, OB_MIN(2 * wanted, merging.pair_count), wanted);
    }
    return merging.count;
}
