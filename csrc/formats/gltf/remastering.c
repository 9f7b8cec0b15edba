#include "formats/gltf/remastering.h"

#include "anim/root_motion.h"
#include "anim/rotations.h"
#include "base/numbers.h"
#include "base/text.h"
#include "convert/picks.h"

/* A clip that carries its root less far than this many metres stays in its place. */
static const double least_motion = 0.001;

/* Returns whether the first node can stand for the whole model, as Neverwinter Nights' does. */
static bool has_own_root(const ObModel *model) {
    const ObNode plain = ob_plain_node("", OB_NONE);
    const ObNode *first = model->nodes.at;
    bool has = model->nodes.count > 0 && ob_same_name(first->name, model->name);
    for (size_t i = 0; has && i < 3; i++) {
        has = first->translation[i] == 0 && first->rotation[i] == 0 &&
              first->scale[i] == plain.scale[i];
    }
    for (size_t i = 1; i < model->nodes.count; i++) {
        has = has && model->nodes.at[i].parent != OB_NONE;
    }
    for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
         clip++) {
        for (size_t i = 0; has && i < clip->tracks.count; i++) {
            has = clip->tracks.at[i].channel > OB_SCALE || clip->tracks.at[i].target != 0;
        }
    }
    return has;
}

static ObModel with_root(ObJob *job, const ObModel *model, bool has_own) {
    ObInts picks = {0};
    for (int32_t i = has_own ? 0 : OB_NONE; i < (int32_t)model->nodes.count; i++) {
        OB_PUSH(job, picks, i);
    }
    return ob_pick_nodes(job, model, picks);
}

/* Renames those of `count` records that need it, each of which starts with its name. In a file of
 * several models, the model's name tells namesakes apart. */
static void settle_names(GltfWriter *writer, GltfNames *names, const ObModel *model, void *records,
                         size_t count, size_t size) {
    ObJob *job = writer->job;
    bool *is_free = ob_scratch(job, count, sizeof *is_free);
    for (size_t step = 0; step < 2 * count; step++) {
        const char **name = (const char **)((char *)records + step % count * size);
        if (step < count) {
            is_free[step] = gltf_take_name(job, names, *name);
        } else if (!is_free[step % count]) {
            bool is_alone = writer->request->document->models.count == 1;
            *name = gltf_unique_name(job, names, *name,
                                     is_alone ? *name : ob_print(job, "%s_%s", model->name, *name));
        }
    }
}

/* A root that we add gives way to the model's own nodes. */
static void name_parts(GltfWriter *writer, ObModel *model, bool has_own_root) {
    size_t first = !has_own_root;
    settle_names(writer, &writer->node_names, model, model->nodes.at + first,
                 model->nodes.count - first, sizeof(ObNode));
    if (!has_own_root) {
        model->nodes.at[0].name = gltf_unique_name(writer->job, &writer->node_names, model->name,
                                                   ob_print(writer->job, "%s_root", model->name));
    }
    settle_names(writer, &writer->clip_names, model, model->clips.at, model->clips.count,
                 sizeof(ObClip));
}

/* glTF keys nothing but places and morph weights, unless an engine has a rare extension. */
static void describe_track(const ObModel *model, const ObTrack *track, ObJson *extras) {
    static const char *const blends[] = {
        [OB_STEP] = "STEP", [OB_LINEAR] = "LINEAR", [OB_SLERP] = "LINEAR", [OB_BEZIER] = "BEZIER"};
    ObJson *json = ob_json_object(ob_json_list(extras, "tracks"), NULL);
    ob_json_text(json, "node", model->nodes.at[track->target].name);
    ob_json_text(json, "property", track->property);
    ob_json_text(json, "interpolation", blends[track->interpolation]);
    for (size_t i = 0; i < track->times.count; i++) {
        ob_json_float(ob_json_list(json, "times"), NULL, track->times.at[i]);
    }
    ob_json_floats(json, "values", track->values.at, track->values.count);
}

static ObJson *describe_clip(const ObRemaster *remaster, const ObClip *clip) {
    const ObModel *model = &remaster->model;
    ObJson *extras = ob_json_new_object(remaster->job);
    ob_json_bool(extras, "loop", clip->loop);
    if (ob_is_inherited(clip)) {
        ob_json_text(extras, "inherited_from", clip->inherited);
    }
    ObRootMotion motion = ob_root_motion(remaster->job, model, clip);
    if (ob_length(motion.way) * remaster->metres_per_unit >= least_motion) {
        ObJson *json = ob_json_object(extras, "root_motion");
        ob_json_text(json, "node", model->nodes.at[motion.node].name);
        ob_extra_vector(remaster, json, "offset", motion.way);
    }
    for (size_t i = 0; i < clip->tracks.count; i++) {
        if (clip->tracks.at[i].channel == OB_PROPERTY) {
            describe_track(model, &clip->tracks.at[i], extras);
        }
    }
    return extras;
}

static void give_extras(ObRemaster *remaster, const ObFormat *source) {
    ObJob *job = remaster->job;
    for (size_t i = 0; i < remaster->model.nodes.count; i++) {
        OB_PUSH(job, remaster->node_extras, ob_json_new_object(job));
    }
    for (size_t i = 0; i < remaster->model.clips.count; i++) {
        OB_PUSH(job, remaster->clip_extras, describe_clip(remaster, &remaster->model.clips.at[i]));
    }
    if (source) {
        ob_json_text(remaster->node_extras.at[0], "format", source->name);
        ob_json_float(remaster->node_extras.at[0], "metres_per_unit", remaster->metres_per_unit);
    }
}

ObRemaster *gltf_remaster(GltfWriter *writer, const ObModel *model) {
    ObJob *job = writer->job;
    const ObDocument *document = writer->request->document;
    const ObFormat *source = *document->format ? ob_format_named(job, document->format) : NULL;
    int32_t facing = ob_get_int(writer->request->options, OB_OPT_FACING,
                                source ? source->facing : OB_FACING_MINUS_Y);
    ObRemaster *remaster = ob_alloc(job, 1, sizeof *remaster);
    *remaster = (ObRemaster){job,
                             writer->request,
                             *model,
                             document->images,
                             .quarters = (OB_FACING_MINUS_Y - facing % 4) % 4,
                             .metres_per_unit = ob_to_float(document->metres_per_unit)};
    if (source && !source->remaster && source->to_common) {
        remaster->model = source->to_common(job, &remaster->images, model);
    }
    bool has_root = has_own_root(&remaster->model);
    remaster->model = with_root(job, &remaster->model, has_root);
    name_parts(writer, &remaster->model, has_root);
    give_extras(remaster, source);
    ob_give_plain_looks(remaster);
    if (source && source->remaster) {
        source->remaster(remaster);
    }
    ObModel *result = &remaster->model;
    size_t named = remaster->node_extras.count;
    settle_names(writer, &writer->node_names, result, result->nodes.at + named,
                 result->nodes.count - named, sizeof(ObNode));
    for (size_t i = 0; i < result->clips.count; i++) {
        for (size_t k = 0; k < result->clips.at[i].events.count; k++) {
            ob_extra_event(remaster->clip_extras.at[i], &result->clips.at[i].events.at[k]);
        }
    }
    return remaster;
}
