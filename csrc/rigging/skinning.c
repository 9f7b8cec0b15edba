/* Starts from rigid clusters, and then improves the moves, the weights and the rest by turns. */
#include "rigging/skinning.h"

#include "rigging/clusters.h"
#include "rigging/weights.h"

/* So many rounds work on the key blocks, and so many more on all. */
enum { KEY_ROUNDS = 10, FULL_ROUNDS = 2 };

static const float usual_hold = 0.1F;

/* This is a point that a bone moves, as (x, y, z, 1) at rest times how much it counts. */
typedef struct {
    ObFour rest;
    size_t point;
} Member;

typedef struct {
    ObSkinning skinning;
    ObTeam *team;
    size_t first_block, blocks; /* The work is on the blocks from the one up to the other. */
    int32_t *cluster_of;
    bool *touches;  /* This tells for each two clusters whether an edge joins them. */
    ObBody *bodies; /* Each bone has one. */
    /* Each two bones have the sum of rest times rest over the points that they share. */
    ObFour (*shared)[4];
    Member *members;
    size_t *starts, *ends; /* These bound each bone's members. */
    ObWeights *next;
} Fitting;

static void add_square(ObFour *sums, ObFour rest, float factor) {
    for (size_t i = 0; i < 4; i++) {
        sums[i] += rest * (rest[i] * factor);
    }
}

/* With `hold`, each bone must also follow its points alone. Otherwise bones that share their points
 * drift apart in ways that cancel only in the old frames. */
static void sum_weights(Fitting *fitting, float blend, float hold) {
    const ObSkinning *skinning = &fitting->skinning;
    const ObCloud *cloud = skinning->cloud;
    size_t bones = skinning->bone_count;
    memset(fitting->shared, 0, bones * bones * sizeof *fitting->shared);
    memset(fitting->ends, 0, bones * sizeof(size_t));
    for (const ObWeights *own = skinning->weights; own < skinning->weights + cloud->count; own++) {
        for (size_t k = 0; k < OB_MOST_WEIGHTS && own->weights[k] > 0; k++) {
            fitting->ends[own->bones[k]]++;
        }
    }
    for (size_t bone = 0, total = 0; bone < bones; bone++) {
        fitting->starts[bone] = total;
        total += fitting->ends[bone];
        fitting->ends[bone] = fitting->starts[bone];
    }
    for (size_t point = 0; point < cloud->count; point++) {
        const ObWeights *own = &skinning->weights[point];
        const float *at = skinning->rest[point];
        ObFour rest = {at[0], at[1], at[2], 1};
        for (size_t k = 0; k < OB_MOST_WEIGHTS && own->weights[k] > 0; k++) {
            size_t bone = (size_t)own->bones[k];
            float weight = cloud->masses[point] * own->weights[k];
            float held = hold * weight * own->weights[k];
            fitting->members[fitting->ends[bone]++] =
                (Member){rest * (blend * weight + held), point};
            for (size_t j = 0; j < OB_MOST_WEIGHTS && own->weights[j] > 0; j++) {
                add_square(fitting->shared[bone * bones + (size_t)own->bones[j]], rest,
                           blend * weight * own->weights[j] + (j == k ? held : 0));
            }
        }
    }
    for (size_t bone = 0; bone < bones; bone++) {
        const ObFour *sums = fitting->shared[bone * bones + bone];
        ObBody *body = &fitting->bodies[bone];
        body->mass = sums[3][3];
        body->spread = 0;
        for (size_t i = 0; body->mass > 0 && i < 3; i++) {
            body->centre[i] = sums[3][i] / body->mass;
            body->spread += sums[i][i] - sums[3][i] * body->centre[i];
        }
    }
}

/* This sums place times rest over a bone's members. */
typedef struct {
    ObFour rows[3][4];
} Pull;

/* Moves a bone to where its points need it, given what the other bones do for them. */
static void move_bone(const Fitting *fitting, size_t bone, size_t block, Pull pull) {
    const ObSkinning *skinning = &fitting->skinning;
    for (size_t other = 0; other < skinning->bone_count; other++) {
        const ObFour *shared = fitting->shared[bone * skinning->bone_count + other];
        if (other == bone || shared[3][3] == 0) {
            continue;
        }
        const ObMove *move = &ob_moves_of(skinning, other)[block];
        for (size_t j = 0; j < 4; j++) {
            ObFour by = shared[j];
            for (size_t i = 0; i < 3; i++) {
                const ObFour *row = move->rows[i];
                pull.rows[i][j] -=
                    row[0] * by[0] + row[1] * by[1] + row[2] * by[2] + row[3] * by[3];
            }
        }
    }
    const ObBody *body = &fitting->bodies[bone];
    ObMoments moments;
    for (size_t i = 0; i < 3; i++) {
        moments.mean.at[i] = pull.rows[i][3] / body->mass;
        for (size_t j = 0; j < 3; j++) {
            moments.cross[i][j] = pull.rows[i][j] - pull.rows[i][3] * body->centre[j];
        }
    }
    ob_best_move(body, &moments, &ob_moves_of(skinning, bone)[block]);
}

static void move_bones_in_block(const void *data, size_t index) {
    const Fitting *fitting = data;
    size_t block = fitting->first_block + index;
    for (size_t bone = 0; bone < fitting->skinning.bone_count; bone++) {
        Pull pull = {0};
        for (size_t at = fitting->starts[bone]; at < fitting->ends[bone]; at++) {
            const Member *member = &fitting->members[at];
            const ObSpot *spot = &ob_path_of(fitting->skinning.cloud, member->point)[block];
            for (size_t j = 0; j < 4; j++) {
                for (size_t i = 0; i < 3; i++) {
                    pull.rows[i][j] += spot->at[i] * member->rest[j];
                }
            }
        }
        if (fitting->bodies[bone].mass > 0) {
            move_bone(fitting, bone, block, pull);
        }
    }
}

static void move_bones(Fitting *fitting, float blend, float hold, size_t sweeps) {
    sum_weights(fitting, blend, hold);
    for (size_t i = 0; i < sweeps; i++) {
        ob_share(fitting->team, move_bones_in_block, fitting,
                 fitting->blocks - fitting->first_block);
    }
}

/* Moves a point's rest to where its weights make the most of it, but not far from the cloud's. */
static void settle_rest(const Fitting *fitting, size_t point) {
    const double stiffness = 0.05;
    const ObSkinning *skinning = &fitting->skinning;
    const ObWeights *own = &fitting->next[point];
    ObFour sums[3][4] = {0};
    for (size_t block = 0; block < fitting->blocks; block++) {
        for (size_t axis = 0; axis < 3; axis++) {
            ObFour row[4] = {[3] = -ob_path_of(skinning->cloud, point)[block].at[axis]};
            for (size_t k = 0; k < OB_MOST_WEIGHTS && own->weights[k] > 0; k++) {
                const ObMove *move = &ob_moves_of(skinning, (size_t)own->bones[k])[block];
                for (size_t j = 0; j < 4; j++) {
                    row[j] += move->rows[axis][j] * own->weights[k];
                }
            }
            for (size_t i = 0; i < 3; i++) {
                for (size_t j = i; j < 4; j++) {
                    sums[i][j] += row[i] * row[j];
                }
            }
        }
    }
    double rows[3][4];
    double pull = stiffness * 4 * (double)fitting->blocks;
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++) {
            rows[i][j] = ob_sum_of(sums[OB_MIN(i, j)][OB_MAX(i, j)]) + (i == j ? pull : 0);
        }
        rows[i][3] = pull * skinning->cloud->rest[point][i] - ob_sum_of(sums[i][3]);
    }
    ob_solve_three(rows, skinning->rest[point]);
}

static void weigh_point(const void *data, size_t point) {
    const Fitting *fitting = data;
    size_t row = (size_t)fitting->cluster_of[point] * fitting->skinning.bone_count;
    fitting->next[point] =
        ob_best_weights(&fitting->skinning, point, fitting->blocks, &fitting->touches[row]);
    settle_rest(fitting, point);
}

static void improve(Fitting *fitting, size_t rounds) {
    for (size_t round = 0; round < rounds; round++) {
        ob_share(fitting->team, weigh_point, fitting, fitting->skinning.cloud->count);
        ObWeights *last = fitting->skinning.weights;
        fitting->skinning.weights = fitting->next;
        fitting->next = last;
        move_bones(fitting, 1, usual_hold, 1);
    }
}

static void start_rigid(Fitting *fitting) {
    ObSkinning *skinning = &fitting->skinning;
    const ObCloud *cloud = skinning->cloud;
    for (size_t bone = 0; bone < skinning->bone_count; bone++) {
        fitting->bodies[bone].scales = true;
    }
    for (size_t point = 0; point < cloud->count; point++) {
        int32_t own = fitting->cluster_of[point];
        skinning->weights[point] = (ObWeights){{own}, {1}};
        glm_vec3_copy(cloud->rest[point], skinning->rest[point]);
        fitting->bodies[own].scales &= cloud->scales[point];
        for (int32_t i = cloud->graph.starts[point]; i < cloud->graph.starts[point + 1]; i++) {
            size_t other = (size_t)fitting->cluster_of[cloud->graph.others[i]];
            fitting->touches[(size_t)own * skinning->bone_count + other] |=
                cloud->part_of[cloud->graph.others[i]] == cloud->part_of[point];
        }
    }
    move_bones(fitting, 1, 0, 1);
    float miss = 0;
    for (size_t point = 0; point < cloud->count; point++) {
        miss += ob_miss(ob_moves_of(skinning, (size_t)fitting->cluster_of[point]),
                        cloud->rest[point], ob_path_of(cloud, point), fitting->blocks);
    }
    skinning->smoothness = miss / (float)(4 * fitting->blocks * cloud->count) + 1e-9F;
}

static void drop_idle_bones(ObJob *job, Fitting *fitting) {
    ObSkinning *skinning = &fitting->skinning;
    int32_t *numbers = ob_scratch(job, skinning->bone_count, sizeof *numbers);
    size_t kept = 0;
    for (size_t bone = 0; bone < skinning->bone_count; bone++) {
        if (fitting->bodies[bone].mass > 0) {
            memmove(ob_moves_of(skinning, kept), ob_moves_of(skinning, bone),
                    skinning->cloud->blocks * sizeof(ObMove));
            numbers[bone] = (int32_t)kept++;
        }
    }
    skinning->bone_count = kept;
    for (size_t point = 0; point < skinning->cloud->count; point++) {
        for (size_t k = 0; k < OB_MOST_WEIGHTS; k++) {
            skinning->weights[point].bones[k] = numbers[skinning->weights[point].bones[k]];
        }
    }
}

ObSkinning ob_fit_skin(ObJob *job, ObTeam *team, const ObCloud *cloud, size_t bones) {
    size_t points = cloud->count;
    int32_t *cluster_of = ob_scratch(job, points, sizeof *cluster_of);
    bones = ob_find_clusters(job, team, cloud, bones, cluster_of);
    Fitting fitting = {
        .skinning = {cloud, bones, ob_scratch(job, bones * cloud->blocks, sizeof(ObMove)),
                     ob_scratch(job, points, sizeof(ObWeights)),
                     ob_scratch(job, points, sizeof(vec3)), 0},
        .team = team,
        .blocks = cloud->key_blocks,
        .cluster_of = cluster_of,
        .touches = ob_scratch(job, bones * bones, sizeof(bool)),
        .bodies = ob_scratch(job, bones, sizeof(ObBody)),
        .shared = ob_scratch(job, bones * bones, 4 * sizeof(ObFour)),
        .members = ob_scratch(job, OB_MOST_WEIGHTS * points, sizeof(Member)),
        .starts = ob_scratch(job, bones, sizeof(size_t)),
        .ends = ob_scratch(job, bones, sizeof(size_t)),
        .next = ob_scratch(job, points, sizeof(ObWeights)),
    };
    start_rigid(&fitting);
    improve(&fitting, KEY_ROUNDS);
    fitting.first_block = cloud->key_blocks;
    fitting.blocks = cloud->blocks;
    move_bones(&fitting, 0, 1, 1);
    move_bones(&fitting, 1, usual_hold, 2);
    fitting.first_block = 0;
    improve(&fitting, FULL_ROUNDS);
    drop_idle_bones(job, &fitting);
    return fitting.skinning;
}
