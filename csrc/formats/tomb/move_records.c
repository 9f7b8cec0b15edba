/* Changes key boxes, states and spheres where the classic engines have a rule in their code, and
 * TombEngine goes by the wad. */
#include "anim/pose.h"
#include "base/vectors.h"
#include "formats/tomb/moves.h"
#include "formats/tomb/slots.h"

enum { X, Y, Z };

static const char without_collision[] =
    "ANIMATING12 ANIMATING13 ANIMATING14 ANIMATING15 ANIMATING16 FIREROPE";
static const char thinner[] = "TWOBLOCK_PLATFORM *FALLING_BLOCK *TRAPDOOR";
static const char walked_on[] = "*BRIDGE *TRAPDOOR *RAISING_BLOCK TWOBLOCK_PLATFORM";
static const float thinning = 0.8F;

typedef void BoxChange(TombBox *box);

static void empty(TombBox *box) {
    *box = (TombBox){0};
}

static void square(TombBox *box) {
    box->low[X] = box->low[Z] = -256;
    box->high[X] = box->high[Z] = 256;
}

static void thin(TombBox *box) {
    box->high[Y] *= thinning;
}

static void thicken(TombBox *box) {
    box->high[Y] /= thinning;
}

/* Of two that are as near, the larger is taken. */
static float nearest_power_of_two(float number) {
    float size = truncf(fabsf(number));
    float upper = 1;
    while (upper < size) {
        upper *= 2;
    }
    bool is_lower = size > 1 && size - upper / 2 < upper - size;
    return number == 0 ? 0 : copysignf(is_lower ? upper / 2 : upper, number);
}

static void snap(TombBox *box) {
    for (size_t axis = X; axis <= Z; axis += 2) {
        box->low[axis] = nearest_power_of_two(box->low[axis]);
        box->high[axis] = nearest_power_of_two(box->high[axis]);
    }
}

/* Changes the boxes of the first animations, and returns whether any differs for it. */
static bool change_boxes(TombObject *object, size_t animations, BoxChange *change) {
    bool differs = false;
    for (size_t i = 0; i < OB_MIN(animations, object->animations.count); i++) {
        for (size_t k = 0; k < object->animations.at[i].keys.count; k++) {
            TombBox *box = &object->animations.at[i].keys.at[k].box;
            TombBox old = *box;
            change(box);
            differs |= !glm_vec3_eqv(old.low, box->low) || !glm_vec3_eqv(old.high, box->high);
        }
    }
    return differs;
}

/* The classic engines draw a model only while its box is in view. */
static bool fill_empty_boxes(ObJob *job, const ObModel *model, TombObject *object) {
    bool filled = false;
    for (size_t i = 0; i < OB_MIN(object->animations.count, model->clips.count); i++) {
        TombAnimation *animation = &object->animations.at[i];
        ObClip once = model->clips.at[i];
        once.loop = false;
        for (size_t k = 0; k < animation->keys.count; k++) {
            TombBox *box = &animation->keys.at[k].box;
            if (!glm_vec3_eq(box->low, 0) || !glm_vec3_eq(box->high, 0)) {
                continue;
            }
            ObJobMark mark = ob_mark(job);
            ObPose pose =
                ob_pose(job, model, &once, (double)k * OB_MAX(animation->rate, 1) / TOMB_TICKS);
            ob_rewind(job, mark);
            glm_vec3_copy(pose.low, box->low);
            glm_vec3_copy(pose.high, box->high);
            *box = tomb_swapped_box(*box);
            filled |= !glm_vec3_eqv(box->low, box->high);
        }
    }
    return filled;
}

/* A switch rests in animations of one key. TombEngine wants state 1 in the first of those. */
static bool swap_switch_states(TombObject *object) {
    bool swaps = false;
    for (size_t i = 0; i < object->animations.count; i++) {
        TombAnimation *animation = &object->animations.at[i];
        if (animation->keys.count != 1) {
            continue;
        }
        if (!swaps && animation->state != 0) {
            return false;
        }
        swaps = true;
        if (animation->state == 0 || animation->state == 1) {
            for (size_t k = 0; k < animation->changes.count; k++) {
                int32_t *goal = &animation->changes.at[k].goal;
                *goal = *goal == 1 - animation->state ? animation->state : *goal;
            }
            animation->state = 1 - animation->state;
        }
    }
    return swaps;
}

static void move_to_engine(ObJob *job, const TombMove *move, const ObModel *model,
                           TombObject *object) {
    if (move->from == TOMB_TR4 && tomb_moves_as(move, without_collision) &&
        change_boxes(object, SIZE_MAX, empty)) {
        tomb_report_change(job, move, model,
                           "its boxes are empty, so that it still has no collision");
    }
    if (move->from == TOMB_TR4 && tomb_moves_as(move, "TURN_SWITCH") &&
        change_boxes(object, SIZE_MAX, square)) {
        tomb_report_change(job, move, model, "its boxes are half a sector wide");
    }
    if (move->from == TOMB_TR5 && tomb_moves_as(move, "LASERHEAD") && object->bones.count > 0) {
        TombMesh *mesh = &object->bones.at[0].mesh;
        glm_vec3_copy((vec3){0, -100, -70}, mesh->centre);
        mesh->radius = 340;
        tomb_report_change(job, move, model, "its first mesh has the sphere that the game gave it");
    }
    if (tomb_moves_as(move, "*SWITCH_TYPE") && swap_switch_states(object)) {
        tomb_report_change(job, move, model, "states 0 and 1 of its still clips change places");
    }
    if (tomb_moves_as(move, thinner) && change_boxes(object, 1, thin)) {
        tomb_report_change(job, move, model, "the boxes of its first clip are thinner");
    }
    bool is_floor = tomb_moves_as(move, walked_on) ||
                    (move->from <= TOMB_TR3 && tomb_moves_as(move, "*PUSHABLE"));
    if (is_floor && change_boxes(object, 1, snap)) {
        tomb_report_change(job, move, model, "the boxes of its first clip end at powers of two");
    }
}

void tomb_move_records(ObJob *job, const TombMove *move, const ObModel *model, TombObject *object) {
    if (move->to == TOMB_ENGINE) {
        move_to_engine(job, move, model, object);
    } else if (move->from == TOMB_ENGINE) {
        if (tomb_moves_as(move, without_collision) && fill_empty_boxes(job, model, object)) {
            tomb_report_change(job, move, model, "its empty boxes go round its meshes");
        }
        if (tomb_moves_as(move, thinner) && change_boxes(object, 1, thicken)) {
            tomb_report_change(job, move, model, "the boxes of its first clip are thicker");
        }
    }
}
