#include "retarget/transfer.h"

/* Returns a limb's upper or lower part, as the way from its one joint to the next. */
static vec3s part_of(const ObBody *body, ObStance stance, size_t limb, bool is_lower) {
    ObLimb own = body->limbs[limb];
    return is_lower ? glms_vec3_sub(ob_tip_in(body, stance, limb), stance.places[own.lower])
                    : glms_vec3_sub(stance.places[own.lower], stance.places[own.upper]);
}

static vec3s part_at_rest(const ObBody *body, size_t limb, bool is_lower) {
    return part_of(body, (ObStance){body->places, NULL}, limb, is_lower);
}

/* Returns the rotation, swung so that it makes one vector point as the other does. */
static versors aimed(versors rotation, vec3s from, vec3s to) {
    return glms_quat_mul(ob_swing(glms_quat_rotatev(rotation, from), to), rotation);
}

/* A limb is swung into the source's rest, and takes along what hangs on it but for a foot. */
static void align(ObTransfer *transfer) {
    const ObBody *target = transfer->target;
    for (int32_t i = 0; i < target->skeleton->count; i++) {
        int32_t parent = ob_parent_of(target->skeleton, i);
        versors alignment =
            parent == OB_NONE ? ob_unrotated : transfer->followers[parent].alignment;
        for (size_t limb = 0; limb < OB_LIMB_COUNT; limb++) {
            ObLimb own = target->limbs[limb];
            if (i == own.upper || i == own.lower) {
                alignment = aimed(alignment, part_at_rest(target, limb, i == own.lower),
                                  part_at_rest(transfer->source, limb, i == own.lower));
            } else if (i == own.end && limb >= OB_LEFT_LEG && target->has_legs) {
                alignment = glms_quat_mul(transfer->source->soles[limb - OB_LEFT_LEG],
                                          glms_quat_conjugate(target->soles[limb - OB_LEFT_LEG]));
            }
        }
        transfer->followers[i].alignment = alignment;
    }
}

/* Lets the matched bones of the spine stand for those of the source's that none follows. */
static void cover_spine(ObJob *job, ObTransfer *transfer, ObInts spine) {
    const ObBody *source = transfer->source;
    bool has_arms =
        source->limbs[OB_LEFT_ARM].upper != OB_NONE && source->limbs[OB_RIGHT_ARM].upper != OB_NONE;
    ObFollower *before = NULL;
    for (size_t i = 0; has_arms && i < spine.count; i++) {
        ObFollower *own = &transfer->followers[spine.at[i]];
        ObInts covered = own->source == OB_NONE
                             ? (ObInts){0}
                             : ob_branch_to(job, source->skeleton, own->source,
                                            before ? before->source : source->hips);
        if (covered.count > 0) {
            vec3s shoulders = ob_between_limbs(source->places, source->limbs, OB_LEFT_ARM);
            own->first_source = covered.count > 1 ? covered.at[0] : OB_NONE;
            own->reach = glms_vec3_sub(shoulders, source->places[own->source]);
            if (before) {
                before->reach =
                    glms_vec3_sub(source->places[covered.at[0]], source->places[before->source]);
            }
            before = own;
        }
    }
}

/* Lets the unmatched bones of a chain share the bend. Those that carry that limb stay stiff. */
static void share_bend(ObTransfer *transfer, ObInts chain, ObLimb limb) {
    int32_t next = OB_NONE;
    float between = 0;
    for (size_t i = chain.count; i-- > 0;) {
        ObFollower *own = &transfer->followers[chain.at[i]];
        if (own->source != OB_NONE) {
            next = chain.at[i];
            between = 0;
        } else if (next != OB_NONE &&
                   !ob_is_within(transfer->target->skeleton->model, limb.upper, chain.at[i])) {
            between++;
            own->next = next;
            own->share = 1 / (between + 1);
            own->is_keyed = true;
        }
    }
}

/* The body is carried by the lowest node that holds all of it, or by a parent that lies about
 * there. A skeleton of several trees is carried by each of their roots. */
static void choose_carriers(ObTransfer *transfer, bool moves_root) {
    const ObSkeleton *skeleton = transfer->target->skeleton;
    int32_t top = transfer->target->hips;
    for (int32_t i = 0; i < skeleton->count; i++) {
        top = transfer->followers[i].source == OB_NONE ? top : ob_common_ancestor(skeleton, top, i);
    }
    for (int32_t i = 0; i < skeleton->count; i++) {
        int32_t carrier = top == OB_NONE ? i : top;
        while (ob_parent_of(skeleton, carrier) != OB_NONE &&
               (top == OB_NONE || moves_root ||
                ob_distance_of(skeleton, top, ob_parent_of(skeleton, carrier)) <
                    0.25F * transfer->target->size)) {
            carrier = ob_parent_of(skeleton, carrier);
        }
        if (transfer->followers[i].source != OB_NONE) {
            transfer->followers[carrier].moves = transfer->followers[carrier].is_keyed = true;
        }
    }
}

ObTransfer ob_plan_transfer(ObJob *job, const ObBody *target, const ObBody *source,
                            const ObHumanoid *humanoid, ObInts sources, bool moves_root) {
    ObTransfer transfer = {target, source, ob_scratch(job, sources.count, sizeof(ObFollower)),
                           target->size / source->size};
    for (size_t i = 0; i < sources.count; i++) {
        transfer.followers[i] = (ObFollower){sources.at[i], .first_source = OB_NONE,
                                             .next = OB_NONE, .is_keyed = sources.at[i] != OB_NONE};
    }
    align(&transfer);
    choose_carriers(&transfer, moves_root);
    if (humanoid->is_found) {
        ObInts spine = ob_branch_to(job, target->skeleton, humanoid->chest, humanoid->hips);
        cover_spine(job, &transfer, spine);
        share_bend(&transfer, spine, humanoid->limbs[OB_LEFT_LEG]);
    }
    if (humanoid->is_found && humanoid->head != OB_NONE) {
        share_bend(&transfer, ob_branch_to(job, target->skeleton, humanoid->head, humanoid->chest),
                   humanoid->limbs[OB_LEFT_ARM]);
    }
    return transfer;
}

/* Returns the height that heights are counted from. For legs that is the ankles'. An animal may
 * stand in any way, so there it is that of its hips. */
static float base_height(const ObBody *body) {
    return body->standing +
           (body->has_legs ? 0 : body->places[body->hips].z - ob_lowest_at_rest(body));
}

vec3s ob_on_target(const ObTransfer *transfer, vec3s point) {
    const ObBody *target = transfer->target;
    const ObBody *source = transfer->source;
    vec3s from_rest = glms_vec3_sub(point, ob_centre_of(source, source->places));
    vec3s found = ob_along(ob_centre_of(target, target->places), from_rest, transfer->scale);
    float ours = base_height(target);
    float theirs = base_height(source);
    found.z = ours + transfer->scale * (point.z - theirs);
    /* Someone with high ankles who sits down would otherwise take the other through the floor. */
    if (target->has_legs && point.z < theirs && point.z > 0 && ours > 0) {
        found.z = fmaxf(found.z, ours * point.z / theirs);
    }
    return found;
}

static versors rotation_of(const ObTransfer *transfer, ObStance source, const ObFollower *own) {
    versors rotation = source.rotations[own->source];
    if (own->first_source != OB_NONE) {
        const vec3s *rest = transfer->source->places;
        vec3s at_rest = glms_vec3_sub(rest[own->source], rest[own->first_source]);
        vec3s now = glms_vec3_sub(source.places[own->source], source.places[own->first_source]);
        rotation = aimed(rotation, glms_vec3_add(at_rest, own->reach),
                         glms_vec3_add(now, glms_quat_rotatev(rotation, own->reach)));
    }
    return glms_quat_mul(rotation, own->alignment);
}

void ob_transfer_stance(const ObTransfer *transfer, ObStance source, ObStance target) {
    const ObBody *body = transfer->target;
    for (int32_t i = 0; i < body->skeleton->count; i++) {
        if (transfer->followers[i].source != OB_NONE) {
            target.rotations[i] = rotation_of(transfer, source, &transfer->followers[i]);
        }
    }
    /* The source's joints may slide, or lie between further bones, so the limbs are aimed anew. */
    for (size_t i = 0; i < 2 * (size_t)OB_LIMB_COUNT; i++) {
        int32_t node = i % 2 ? body->limbs[i / 2].lower : body->limbs[i / 2].upper;
        if (node != OB_NONE) {
            target.rotations[node] = aimed(target.rotations[node], part_at_rest(body, i / 2, i % 2),
                                           part_of(transfer->source, source, i / 2, i % 2));
        }
    }
    ob_settle_stance(transfer, target,
                     ob_on_target(transfer, ob_centre_of(transfer->source, source.places)));
}

void ob_settle_stance(const ObTransfer *transfer, ObStance stance, vec3s centre) {
    const ObBody *body = transfer->target;
    const ObSkeleton *skeleton = body->skeleton;
    versors of_hips = stance.rotations[body->hips];
    for (int32_t i = 0; i < skeleton->count; i++) {
        const ObFollower *own = &transfer->followers[i];
        int32_t parent = own->moves ? OB_NONE : ob_parent_of(skeleton, i);
        versors above = own->moves ? of_hips : ob_unrotated;
        above = parent == OB_NONE ? above : stance.rotations[parent];
        if (own->source == OB_NONE) {
            stance.rotations[i] = own->next == OB_NONE
                                      ? above
                                      : ob_blended(above, stance.rotations[own->next], own->share);
        }
        vec3s offset =
            glms_vec3_sub(body->places[i], body->places[parent == OB_NONE ? body->hips : parent]);
        stance.places[i] = glms_vec3_add(parent == OB_NONE ? GLMS_VEC3_ZERO : stance.places[parent],
                                         glms_quat_rotatev(above, offset));
    }
    vec3s shift = glms_vec3_sub(centre, ob_centre_of(body, stance.places));
    for (int32_t i = 0; i < skeleton->count; i++) {
        stance.places[i] = glms_vec3_add(stance.places[i], shift);
    }
}
