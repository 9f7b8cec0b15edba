#include "formats/picotron/layers.h"

#include <math.h>

#include "anim/sample.h"
#include "base/numbers.h"
#include "base/text.h"
#include "formats/picotron/attributes.h"

enum { MOST_LAYERS = 1024 };

static const float layer_gap = 1.0F / 16;

void pico_add_layers(ObJob *job, ObModel *model, size_t count) {
    if (count > MOST_LAYERS) {
        ob_fail(job, OB_OVER_LIMIT, "a frame passes the limit of 1,024 sprites");
    }
    for (size_t i = model->nodes.count; i < count; i++) {
        ObNode node = ob_plain_node(ob_print(job, "layer %zu", i + 1), OB_NONE);
        node.origin = (int32_t)i;
        node.translation[1] = -layer_gap * (float)i;
        ob_add_floats(job, &node.attributes, PICO_ATTR_SPRITE, &(double){OB_NONE}, 1);
        OB_PUSH(job, model->nodes, node);
    }
}

static void add_tracks(ObJob *job, ObClip *clip, size_t layer, PicoFrames frames, ObDoubles times) {
    ObTrack translation = {OB_TRANSLATION, (int32_t)layer, 0, "", OB_STEP, 3, times, {0}};
    ObTrack number = {OB_PROPERTY, (int32_t)layer, 0, "sprite", OB_STEP, 1, times, {0}};
    OB_NEW(job, translation.values, 3 * frames.count);
    OB_NEW(job, number.values, frames.count);
    for (size_t i = 0; i < frames.count; i++) {
        PicoFrame frame = frames.at[i];
        PicoSprite sprite = layer < frame.count ? frame.at[layer] : (PicoSprite){OB_NONE, 0, 0};
        translation.values.at[3 * i] = ob_to_float(sprite.x);
        translation.values.at[3 * i + 1] = -layer_gap * (float)layer;
        translation.values.at[3 * i + 2] = ob_to_float(0 - sprite.y);
        number.values.at[i] = (float)sprite.number;
    }
    OB_PUSH(job, clip->tracks, translation);
    OB_PUSH(job, clip->tracks, number);
}

void pico_add_clip(ObJob *job, ObModel *model, ObClip clip, PicoFrames frames, ObDoubles times) {
    size_t bank_size = ob_get_ints(model->attributes, PICO_ATTR_SPRITE_FLAGS).count;
    size_t layers = frames.count > 0;
    for (size_t i = 0; i < frames.count; i++) {
        layers = OB_MAX(layers, frames.at[i].count);
        for (size_t k = 0; bank_size > 0 && k < frames.at[i].count; k++) {
            if (!ob_in_range(frames.at[i].at[k].number, bank_size)) {
                ob_warn_on(job, "sprite-missing", OB_CULPRIT(CLIP, clip.name),
                           "animation \"%s\", frame %zu: the .gfx has no sprite %d", clip.name,
                           i + 1, frames.at[i].at[k].number);
            }
        }
    }
    pico_add_layers(job, model, layers);
    for (size_t layer = 0; layer < layers; layer++) {
        add_tracks(job, &clip, layer, frames, times);
    }
    clip.origin = (int32_t)model->clips.count;
    clip.inherited = "";
    OB_PUSH(job, model->clips, clip);
}

static bool picks_sprite(const ObTrack *track) {
    return track->channel == OB_PROPERTY && track->width == 1 &&
           strcmp(track->property, "sprite") == 0;
}

typedef struct {
    float translation[3], number;
} Layer;

static Layer *layers_at(ObJob *job, const ObModel *model, const ObClip *clip, double seconds,
                        double slack) {
    Layer *layers = ob_scratch(job, model->nodes.count, sizeof *layers);
    for (size_t i = 0; i < model->nodes.count; i++) {
        ObDoubles rest = ob_get_floats(model->nodes.at[i].attributes, PICO_ATTR_SPRITE);
        memcpy(layers[i].translation, model->nodes.at[i].translation, sizeof layers->translation);
        layers[i].number = rest.count > 0 ? ob_to_float(rest.at[0]) : OB_NONE;
    }
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        /* Blender's single precision may leave a jump a little late. */
        double time = seconds + (track->interpolation == OB_STEP ? slack : 1e-5);
        if (track->channel == OB_TRANSLATION) {
            ob_sample_track(track, (ObDoubles){&time, 1}, layers[track->target].translation);
        } else if (picks_sprite(track)) {
            ob_sample_track(track, (ObDoubles){&time, 1}, &layers[track->target].number);
        }
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        int32_t parent = model->nodes.at[i].parent;
        for (size_t axis = 0; parent != OB_NONE && axis < 3; axis++) {
            layers[i].translation[axis] += layers[parent].translation[axis];
        }
    }
    return layers;
}

PicoFrame pico_frame_at(ObJob *job, const ObModel *model, const ObClip *clip, double seconds,
                        double slack) {
    const Layer *layers = layers_at(job, model, clip, seconds, slack);
    float *depths = ob_scratch(job, model->nodes.count, sizeof *depths);
    PicoFrame frame = {ob_scratch(job, model->nodes.count, sizeof *frame.at), 0};
    for (size_t i = 0; i < model->nodes.count; i++) {
        Layer layer = layers[i];
        int32_t number = ob_to_int(floor(layer.number + 0.5));
        if (number < 0) {
            continue;
        }
        size_t index = frame.count++;
        for (; index > 0 && depths[index - 1] < layer.translation[1]; index--) {
            depths[index] = depths[index - 1];
            frame.at[index] = frame.at[index - 1];
        }
        depths[index] = layer.translation[1];
        frame.at[index] = (PicoSprite){number, layer.translation[0], -layer.translation[2]};
    }
    return frame;
}

double pico_pixel(double now, double before) {
    return fabs(now - before) < 1e-3 || now == ob_to_float(before) ? before : round(now);
}

static bool rotates_or_scales(const ObTrack *track) {
    bool changes = false;
    for (size_t key = 0; key < track->times.count; key++) {
        const float *value = &track->values.at[key * ob_key_size(track)];
        for (size_t axis = 0; axis < 3; axis++) {
            changes |= track->channel == OB_ROTATION && fabsf(value[axis]) > 1e-3F;
            changes |= track->channel == OB_SCALE && fabsf(value[axis] - 1) > 1e-3F;
        }
    }
    return changes;
}

void pico_warn_of_the_rest(ObJob *job, const ObModel *model) {
    for (size_t i = 0; i < model->meshes.count; i++) {
        if (ob_layer_values(&model->meshes.at[i], "sprite", OB_PER_FACE).count == 0) {
            ob_warn_on(job, "mesh-lost", OB_CULPRIT(MESH, model->meshes.at[i].name),
                       "the mesh \"%s\" is no sprite, and is left out", model->meshes.at[i].name);
        }
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        const ObClip *clip = &model->clips.at[i];
        for (size_t k = 0; k < clip->tracks.count; k++) {
            if (rotates_or_scales(&clip->tracks.at[k])) {
                ob_warn_on(job, "keys-lost", OB_CULPRIT(CLIP, clip->name),
                           "clip \"%s\" rotates or scales \"%s\", but a sprite can only move",
                           clip->name, model->nodes.at[clip->tracks.at[k].target].name);
            }
        }
    }
}
