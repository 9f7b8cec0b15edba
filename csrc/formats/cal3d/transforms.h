/* Converts translations with rotations between a file's terms and the document's. */
#pragma once

#include "base/vectors.h"
#include "formats/cal3d/attributes.h"
#include "formats/cal3d/records.h"
#include "model/document.h"

/* A node's attribute "stored" holds what the node was built as, and what its file has. */
typedef struct {
    CalTransform built, local, space;
    int32_t id, parent;
} CalStored;

static inline CalTransform cal_transform_of(const ObNode *node) {
    CalTransform transform;
    memcpy(transform.translation, node->translation, sizeof transform.translation);
    memcpy(transform.rotation, node->rotation, sizeof transform.rotation);
    return transform;
}

/* Converts between the file's rotations and the usual ones, in either direction. */
static inline CalTransform cal_conjugated(CalTransform transform) {
    glm_vec3_negate(transform.rotation);
    return transform;
}

/* Converts a file's transform to the usual kind, whose rotation is conjugated and of unit
 * length. */
static inline CalTransform cal_usual(CalTransform transform) {
    transform = cal_conjugated(transform);
    if (!(fabsf(glm_vec4_norm2(transform.rotation) - 1) < 1e-5F)) {
        glm_quat_normalize(transform.rotation);
    }
    return transform;
}

/* Returns `inner` as it is seen from outside `outer`. */
static inline CalTransform cal_within(CalTransform outer, CalTransform inner) {
    CalTransform transform;
    glm_quat_rotatev(outer.rotation, inner.translation, transform.translation);
    glm_vec3_add(outer.translation, transform.translation, transform.translation);
    glm_quat_mul(outer.rotation, inner.rotation, transform.rotation);
    glm_quat_normalize(transform.rotation);
    return transform;
}

static inline CalTransform cal_inverse(CalTransform transform) {
    CalTransform inverse = cal_conjugated(transform);
    glm_quat_rotatev(inverse.rotation, transform.translation, inverse.translation);
    glm_vec3_negate(inverse.translation);
    return inverse;
}

/* Returns where a bone is in the model's space when the skin is bound to it. */
static inline CalTransform cal_bound_place(const CalBone *bone) {
    return cal_inverse(cal_usual(bone->space));
}

/* Fails if a node's offset has overflowed, as it may when offsets multiply by scales and add up. */
static inline void cal_require_in_reach(ObJob *job, CalTransform transform, const ObNode *node) {
    if (!glm_vec3_isvalid(transform.translation)) {
        ob_fail_on(job, OB_CANT_HOLD, OB_CULPRIT(NODE, node->name),
                   "node \"%s\" is too far away for single precision", node->name);
    }
}

static inline bool cal_stored_in(const ObNode *node, CalStored *stored) {
    ObBytes bytes = ob_get_bytes(node->attributes, CAL_ATTR_STORED);
    ob_copy_bytes(stored, bytes.at, bytes.count == sizeof *stored ? sizeof *stored : 0);
    return bytes.count == sizeof *stored;
}
