#include "convert/axes.h"

/* Each axis takes the value of the axis `from`, times its sign. */
typedef struct {
    size_t from[3];
    float signs[3];
} Swizzle;

static const Swizzle from_file[OB_AXES_COUNT] = {
    [OB_Z_UP] = {{0, 1, 2}, {1, 1, 1}},
    [OB_Y_UP_FACING_MINUS_Z] = {{0, 2, 1}, {-1, 1, 1}},
    [OB_Y_UP_FACING_Z] = {{0, 2, 1}, {1, -1, 1}},
};

/* Returns the swizzle that undoes `before`, and then does `after`. */
static Swizzle between(Swizzle before, Swizzle after) {
    Swizzle change = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t old = 0; old < 3; old++) {
            if (before.from[old] == after.from[axis]) {
                change.from[axis] = old;
                change.signs[axis] = before.signs[old] * after.signs[axis];
            }
        }
    }
    return change;
}

static void swizzle(Swizzle change, float *vector, size_t stride, bool is_scale) {
    float old[3] = {vector[0], vector[stride], vector[2 * stride]};
    for (size_t axis = 0; axis < 3; axis++) {
        vector[axis * stride] = old[change.from[axis]] * (is_scale ? 1 : change.signs[axis]);
    }
}

static void swizzle_rows(ObJob *job, Swizzle change, ObFloats *rows, size_t width, bool is_scale) {
    OB_UNSHARE(job, *rows);
    for (size_t i = 0; i < rows->count; i += width) {
        swizzle(change, &rows->at[i], 1, is_scale);
    }
}

static void swizzle_mesh(ObJob *job, Swizzle change, ObMesh *mesh) {
    swizzle_rows(job, change, &mesh->positions, 3, false);
    OB_UNSHARE(job, mesh->frames);
    for (size_t i = 0; i < mesh->frames.count; i++) {
        swizzle_rows(job, change, &mesh->frames.at[i].positions, 3, false);
        swizzle_rows(job, change, &mesh->frames.at[i].normals, 3, false);
    }
    OB_UNSHARE(job, mesh->layers);
    for (size_t i = 0; i < mesh->layers.count; i++) {
        ObLayer *layer = &mesh->layers.at[i];
        if ((layer->width == 3 && strcmp(layer->name, "normal") == 0) ||
            (layer->width == 4 && strcmp(layer->name, "tangent") == 0)) {
            swizzle_rows(job, change, &layer->floats, (size_t)layer->width, false);
        }
    }
    /* Both of a bind's spaces rotate, so its columns change and then its rows. */
    swizzle_rows(job, change, &mesh->skin.inverse_binds, 4, false);
    for (size_t row = 0; row < 4 * mesh->skin.nodes.count; row++) {
        swizzle(change, &mesh->skin.inverse_binds.at[16 * (row / 4) + row % 4], 4, false);
    }
}

static void swizzle_clip(ObJob *job, Swizzle change, ObClip *clip) {
    OB_UNSHARE(job, clip->tracks);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        ObTrack *track = &clip->tracks.at[i];
        if (track->channel <= OB_SCALE) {
            swizzle_rows(job, change, &track->values, (size_t)track->width,
                         track->channel == OB_SCALE);
        }
    }
}

ObModel ob_with_file_axes(ObJob *job, const ObModel *model, int32_t axes) {
    int32_t before = ob_get_int(model->attributes, OB_ATTR_AXES, OB_Z_UP);
    if (!ob_in_range(before, OB_AXES_COUNT) || !ob_in_range(axes, OB_AXES_COUNT)) {
        ob_fail(job, OB_BAD_ARGUMENT, "expected axes from 0 to %d", OB_AXES_COUNT - 1);
    }
    ObModel rotated = *model;
    if (before == axes) {
        return rotated;
    }
    Swizzle change = between(from_file[before], from_file[axes]);
    ob_set_ints(job, &rotated.attributes, OB_ATTR_AXES,
                (ObInts){ob_clone(job, &axes, 1, sizeof axes), 1});
    OB_UNSHARE(job, rotated.nodes);
    for (size_t i = 0; i < rotated.nodes.count; i++) {
        swizzle(change, rotated.nodes.at[i].translation, 1, false);
        swizzle(change, rotated.nodes.at[i].rotation, 1, false);
        swizzle(change, rotated.nodes.at[i].scale, 1, true);
    }
    OB_UNSHARE(job, rotated.meshes);
    for (size_t i = 0; i < rotated.meshes.count; i++) {
        swizzle_mesh(job, change, &rotated.meshes.at[i]);
    }
    OB_UNSHARE(job, rotated.clips);
    for (size_t i = 0; i < rotated.clips.count; i++) {
        swizzle_clip(job, change, &rotated.clips.at[i]);
    }
    return rotated;
}
