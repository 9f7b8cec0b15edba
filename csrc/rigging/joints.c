#include "rigging/joints.h"

#include "anim/frame_time.h"

static void weigh_bones(ObArmature *armature) {
    const ObSkinning *skinning = armature->skinning;
    float *leads = ob_scratch(armature->job, armature->count, sizeof *leads);
    for (size_t point = 0; point < skinning->cloud->count; point++) {
        const ObWeights *own = &skinning->weights[point];
        const float *at = skinning->rest[point];
        float rest[] = {at[0], at[1], at[2], 1};
        for (size_t k = 0; k < OB_MOST_WEIGHTS && own->weights[k] > 0; k++) {
            ObBone *bone = &armature->bones[own->bones[k]];
            float weight = own->weights[k] * own->weights[k];
            bone->mass += weight;
            for (size_t i = 0; i < 4; i++) {
                glm_vec4_muladds(rest, weight * rest[i], bone->square[i]);
            }
            /* A running vote finds the part that has most of the weight. */
            float *lead = &leads[own->bones[k]];
            *lead += bone->part == skinning->cloud->part_of[point] ? weight : -weight;
            bone->part = *lead < 0 ? skinning->cloud->part_of[point] : bone->part;
            *lead = fabsf(*lead);
        }
    }
    for (ObBone *bone = armature->bones; bone < armature->bones + armature->count; bone++) {
        glm_mat4_scale(bone->square, 1 / bone->mass);
        glm_vec3_copy(bone->square[3], bone->centre);
    }
}

static void follow_bone(ObArmature *armature, size_t index, int32_t facing) {
    const ObMove *moves = ob_moves_of(armature->skinning, index);
    ObBone *bone = &armature->bones[index];
    ObDoubles places = {.count = 4 * armature->skinning->cloud->blocks};
    places.at = ob_scratch(armature->job, places.count, sizeof(double));
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < places.count; i++) {
            places.at[i] = ob_moved_along(&moves[i / 4], axis, bone->centre)[i % 4];
        }
        ob_sort_times(places);
        bone->usual[axis] = (float)places.at[places.count / 2];
    }
    float least = 1;
    float most = 1;
    for (size_t i = 0; i < places.count; i++) {
        least = fminf(least, moves[i / 4].scale[i % 4]);
        most = fmaxf(most, moves[i / 4].scale[i % 4]);
    }
    bone->scales = least < most;
    bone->grows = most > 2;
    bone->hides = 4 * least < most;
    for (int32_t turn = 0; turn < facing % 4; turn++) {
        glm_vec3_copy((vec3){bone->usual[1], -bone->usual[0], bone->usual[2]}, bone->usual);
    }
}

static void add_edge(ObArmature *armature, size_t point, size_t other) {
    const ObSkinning *skinning = armature->skinning;
    const ObWeights *a = &skinning->weights[point];
    const ObWeights *b = &skinning->weights[other];
    bool is_edge = skinning->cloud->part_of[point] == skinning->cloud->part_of[other];
    vec3 middle;
    glm_vec3_center(skinning->rest[point], skinning->rest[other], middle);
    for (size_t i = 0; i < OB_MOST_WEIGHTS && a->weights[i] > 0; i++) {
        for (size_t j = 0; j < OB_MOST_WEIGHTS && b->weights[j] > 0; j++) {
            float strength = a->weights[i] * b->weights[j] * (is_edge ? 1 : 0.1F);
            for (size_t way = 0; way < 2; way++) {
                ObBorder *border = way ? ob_border(armature, a->bones[i], b->bones[j])
                                       : ob_border(armature, b->bones[j], a->bones[i]);
                border->strength += strength;
                border->has_edges = border->has_edges || is_edge;
                glm_vec3_lerp(border->centre, middle, strength / border->strength, border->centre);
            }
        }
    }
}

ObArmature ob_loose_bones(ObJob *job, const ObSkinning *skinning, int32_t facing) {
    size_t count = skinning->bone_count;
    ObArmature armature = {job,
                           skinning,
                           count,
                           ob_scratch(job, count, sizeof(ObBone)),
                           ob_scratch(job, count * count, sizeof(ObBorder)),
                           0};
    weigh_bones(&armature);
    for (size_t i = 0; i < count; i++) {
        follow_bone(&armature, i, facing);
        armature.bones[i].aim = OB_NONE;
    }
    const ObGraph *graph = &skinning->cloud->graph;
    for (size_t point = 0; point < skinning->cloud->count; point++) {
        for (int32_t i = graph->starts[point]; i < graph->starts[point + 1]; i++) {
            if ((size_t)graph->others[i] > point) {
                add_edge(&armature, point, (size_t)graph->others[i]);
            }
        }
    }
    return armature;
}

/* Computes the matrix that gives a point's mean squared gap between the two bones' moves. */
static void compare_moves(const ObArmature *armature, int32_t a, int32_t b, mat4 gaps) {
    const ObMove *first = ob_moves_of(armature->skinning, (size_t)a);
    const ObMove *second = ob_moves_of(armature->skinning, (size_t)b);
    size_t blocks = armature->skinning->cloud->key_blocks;
    ObFour sums[4][4] = {0};
    for (size_t at = 0; at < 3 * blocks; at++) {
        const ObFour *one = first[at / 3].rows[at % 3];
        const ObFour *other = second[at / 3].rows[at % 3];
        for (size_t i = 0; i < 4; i++) {
            for (size_t j = 0; j <= i; j++) {
                sums[i][j] += (one[i] - other[i]) * (one[j] - other[j]);
            }
        }
    }
    for (size_t i = 0; i < 4; i++) {
        for (size_t j = 0; j <= i; j++) {
            gaps[i][j] = gaps[j][i] = ob_sum_of(sums[i][j]) / (float)(4 * blocks);
        }
    }
}

ObJoint ob_joint_between(const ObArmature *armature, int32_t a, int32_t b) {
    mat4 gaps;
    compare_moves(armature, a, b, gaps);
    ObBorder border = *ob_border(armature, a, b);
    if (border.strength == 0) {
        glm_vec3_center(armature->bones[a].centre, armature->bones[b].centre, border.centre);
    }
    /* A hinge turns on a whole line, and a stiff joint on any point. The border then decides. */
    double pull = 0.005 + 0.05 * (gaps[0][0] + gaps[1][1] + gaps[2][2]);
    double rows[3][4];
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++) {
            rows[i][j] = gaps[i][j] + (i == j ? pull : 0);
        }
        rows[i][3] = pull * border.centre[i] - gaps[i][3];
    }
    ObJoint joint;
    ob_solve_three(rows, joint.place);
    /* A part that flies off turns on no point, and the best one may be far from it. */
    const float farthest = 0.08F;
    float away = glm_vec3_distance(border.centre, joint.place);
    glm_vec3_lerp(border.centre, joint.place, farthest / fmaxf(away, farthest), joint.place);
    vec4 place = {joint.place[0], joint.place[1], joint.place[2], 1};
    vec4 product;
    glm_mat4_mulv(gaps, place, product);
    joint.slip = sqrtf(fmaxf(glm_vec4_dot(place, product), 0));
    return joint;
}

float ob_miss_with(const ObArmature *armature, int32_t bone, int32_t other) {
    mat4 gaps;
    compare_moves(armature, bone, other, gaps);
    float miss = 0;
    for (size_t i = 0; i < 4; i++) {
        miss += glm_vec4_dot(gaps[i], armature->bones[bone].square[i]);
    }
    return fmaxf(miss, 0);
}

static float cost_of_joint(const ObArmature *armature, int32_t parent, int32_t child) {
    const ObBorder *border = ob_border(armature, parent, child);
    ObBone *bones = armature->bones;
    if (border->strength == 0) {
        return 1e6F * (1 + glm_vec3_distance(bones[parent].centre, bones[child].centre));
    }
    float cost = (ob_joint_between(armature, parent, child).slip + 0.004F) /
                 sqrtf(fminf(border->strength, 12));
    return cost * (bones[parent].scales && !bones[child].scales ? 100.0F : 1.0F);
}

void ob_grow_tree(ObArmature *armature, int32_t root) {
    /* So much of the cost of its way to the root counts against a parent. */
    const float share_of_way = 0.3F;
    int32_t count = (int32_t)armature->count;
    float *costs = ob_scratch(armature->job, armature->count, sizeof *costs);
    bool *is_hung = ob_scratch(armature->job, armature->count, sizeof *is_hung);
    for (int32_t i = 0; i < count; i++) {
        armature->bones[i].parent = OB_NONE;
    }
    armature->root = root;
    for (int32_t last = root, next = OB_NONE; last != OB_NONE; last = next, next = OB_NONE) {
        is_hung[last] = true;
        for (int32_t i = 0; i < count; i++) {
            if (is_hung[i]) {
                continue;
            }
            float cost = cost_of_joint(armature, last, i) + share_of_way * costs[last];
            if (last == root || cost < costs[i]) {
                costs[i] = cost;
                armature->bones[i].parent = last;
            }
            next = next == OB_NONE || costs[i] < costs[next] ? i : next;
        }
    }
}

bool ob_hangs_on(const ObArmature *armature, int32_t bone, int32_t above) {
    while (bone != OB_NONE && bone != above) {
        bone = armature->bones[bone].parent;
    }
    return bone != OB_NONE;
}

void ob_find_tip(const ObArmature *armature, int32_t bone, const float *head, float *tip) {
    ObBone *own = &armature->bones[bone];
    vec3 way;
    glm_vec3_sub(own->centre, (float *)head, way);
    if (glm_vec3_norm(way) < 1e-3F) {
        glm_vec3_copy(GLM_ZUP, way);
    }
    glm_vec3_normalize(way);
    float middle = glm_vec3_dot(way, own->centre);
    float variance = -middle * middle;
    for (size_t i = 0; i < 3; i++) {
        variance += way[i] * glm_vec3_dot(own->square[i], way);
    }
    glm_vec3_copy(own->centre, tip);
    glm_vec3_muladds(way, fmaxf(1.5F * sqrtf(fmaxf(variance, 0)), 0.015F), tip);
}

void ob_place_bones(ObArmature *armature) {
    ObBone *bones = armature->bones;
    for (int32_t i = 0; i < (int32_t)armature->count; i++) {
        if (bones[i].grows) {
            /* Any distance from its head would grow too, and its keys would have to undo that. */
            glm_vec3_copy(bones[i].centre, bones[i].head);
        } else if (i != armature->root) {
            glm_vec3_copy(ob_joint_between(armature, bones[i].parent, i).place, bones[i].head);
        }
    }
    for (int32_t i = 0; i < (int32_t)armature->count; i++) {
        int32_t aim = bones[i].aim;
        if (aim != OB_NONE && glm_vec3_distance(bones[aim].head, bones[i].head) > 0.015F) {
            glm_vec3_copy(bones[aim].head, bones[i].tail);
        } else {
            ob_find_tip(armature, i, bones[i].head, bones[i].tail);
        }
    }
}
