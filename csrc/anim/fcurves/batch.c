#include "anim/fcurves/batch.h"

static void copy_keys(const ObCurve *from, ObCurve *to, size_t start) {
    size_t size = from->points.count * sizeof(float);
    ob_copy_bytes(&to->points.at[2 * start], from->points.at, size);
    if (from->left_handles.count > 0) {
        ob_copy_bytes(&to->left_handles.at[2 * start], from->left_handles.at, size);
        ob_copy_bytes(&to->right_handles.at[2 * start], from->right_handles.at, size);
    }
    ob_copy_bytes(&to->interpolations.at[start], from->interpolations.at, from->kinds.count);
    ob_copy_bytes(&to->kinds.at[start], from->kinds.at, from->kinds.count);
}

ObCurveBatch ob_batch_of(ObJob *job, ObCurveSets sets) {
    ObInts starts = {0};
    size_t count = 0;
    bool handles = false;
    for (size_t i = 0; i < sets.count; i++) {
        for (int32_t k = 0; k < sets.at[i].width; k++) {
            OB_PUSH(job, starts, (int32_t)count);
            count += sets.at[i].curves[k].kinds.count;
            handles = handles || sets.at[i].curves[k].left_handles.count > 0;
        }
    }
    OB_PUSH(job, starts, (int32_t)count);
    ObCurve keys;
    OB_NEW(job, keys.points, 2 * count);
    OB_NEW(job, keys.left_handles, handles ? 2 * count : 0);
    OB_NEW(job, keys.right_handles, keys.left_handles.count);
    OB_NEW(job, keys.interpolations, count);
    OB_NEW(job, keys.kinds, count);
    const int32_t *start = starts.at;
    for (size_t i = 0; i < sets.count; i++) {
        for (int32_t k = 0; k < sets.at[i].width; k++) {
            copy_keys(&sets.at[i].curves[k], &keys, (size_t)*start++);
        }
    }
    return (ObCurveBatch){sets, {starts, keys}};
}

static ObCurve curve_in(ObJob *job, const ObCurves *curves, size_t index) {
    const ObCurve *keys = &curves->keys;
    const int32_t *starts = curves->starts.at;
    if (index + 1 >= curves->starts.count || starts[index] < 0 ||
        starts[index] >= starts[index + 1] || (size_t)starts[index + 1] > keys->kinds.count) {
        ob_fail(job, OB_BAD_ARGUMENT, "curve %zu has no keys", index);
    }
    size_t start = (size_t)starts[index];
    size_t count = (size_t)starts[index + 1] - start;
    ObCurve curve = {.points = {&keys->points.at[2 * start], 2 * count},
                     .interpolations = {&keys->interpolations.at[start], count},
                     .kinds = {&keys->kinds.at[start], count}};
    if (keys->left_handles.count > 0) {
        curve.left_handles = (ObFloats){&keys->left_handles.at[2 * start], 2 * count};
        curve.right_handles = (ObFloats){&keys->right_handles.at[2 * start], 2 * count};
    }
    return curve;
}

ObCurveSets ob_sets_of(ObJob *job, const ObCurveBatch *batch) {
    const ObCurve *keys = &batch->curves.keys;
    size_t handles = keys->left_handles.count;
    if (keys->points.count != 2 * keys->kinds.count ||
        keys->interpolations.count != keys->kinds.count || keys->right_handles.count != handles ||
        (handles > 0 && handles != keys->points.count)) {
        ob_fail(job, OB_BAD_ARGUMENT, "the curves' arrays differ in length");
    }
    ObCurveSets sets = batch->sets;
    OB_UNSHARE(job, sets);
    size_t next = 0;
    for (size_t i = 0; i < sets.count; i++) {
        ObCurveSet *set = &sets.at[i];
        set->curves = ob_alloc(job, (size_t)set->width, sizeof *set->curves);
        for (int32_t k = 0; k < set->width; k++) {
            set->curves[k] = curve_in(job, &batch->curves, next++);
        }
    }
    return sets;
}
