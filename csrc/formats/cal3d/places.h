/* Translations with rotations, in a file's terms and in the document's. */
#pragma once

#include "base/vectors.h"
#include "formats/cal3d/attributes.h"
#include "formats/cal3d/records.h"
#include "model/document.h"

/* A node's attribute "stored": what it was built as, and what its file has. */
typedef struct {
    CalPlace built, local, space;
    int32_t id, parent;
} CalStored;

static inline CalPlace cal_place_of(const ObNode *node) {
    CalPlace place;
    memcpy(place.translation, node->translation, sizeof place.translation);
    memcpy(place.rotation, node->rotation, sizeof place.rotation);
    return place;
}

/* Between the file's rotations and the usual ones, either way. */
static inline CalPlace cal_conjugated(CalPlace place) {
    glm_vec3_negate(place.rotation);
    return place;
}

/* From a file: conjugated, and of unit length. */
static inline CalPlace cal_usual(CalPlace place) {
    place = cal_conjugated(place);
    if (!(fabsf(glm_vec4_norm2(place.rotation) - 1) < 1e-5F)) {
        glm_quat_normalize(place.rotation);
    }
    return place;
}

/* `inner`, seen from outside `outer`. */
static inline CalPlace cal_within(CalPlace outer, CalPlace inner) {
    CalPlace place;
    glm_quat_rotatev(outer.rotation, inner.translation, place.translation);
    glm_vec3_add(outer.translation, place.translation, place.translation);
    glm_quat_mul(outer.rotation, inner.rotation, place.rotation);
    glm_quat_normalize(place.rotation);
    return place;
}

static inline CalPlace cal_inverse(CalPlace place) {
    CalPlace inverse = cal_conjugated(place);
    glm_quat_rotatev(inverse.rotation, place.translation, inverse.translation);
    glm_vec3_negate(inverse.translation);
    return inverse;
}

/* Offsets multiply by scales and add up, which may overflow. */
static inline void cal_require_in_reach(ObJob *job, CalPlace place, const ObNode *node) {
    if (!glm_vec3_isvalid(place.translation)) {
        ob_fail_on(job, OB_CANT_HOLD, OB_CULPRIT(NODE, node->name),
                   "node \"%s\" is too far away for single precision", node->name);
    }
}

static inline bool cal_stored_in(const ObNode *node, CalStored *stored) {
    ObBytes bytes = ob_get_bytes(node->attributes, CAL_ATTR_STORED);
    ob_copy_bytes(stored, bytes.at, bytes.count == sizeof *stored ? sizeof *stored : 0);
    return bytes.count == sizeof *stored;
}
