#include "formats/convert.h"

#include "base/numbers.h"
#include "base/text.h"
#include "convert/picks.h"
#include "convert/reorient.h"
#include "mesh/colours.h"

static ObInts validated_picks(ObJob *job, ObAttributes options, ObIntsName name, size_t count) {
    ObInts picks = ob_get_ints(options, name);
    for (size_t i = 0; i < picks.count; i++) {
        if (!ob_in_range(picks.at[i], count)) {
            ob_fail(job, OB_BAD_ARGUMENT, "there is no number %d among the %s", picks.at[i],
                    name.name);
        }
    }
    return picks;
}

/* A companion model goes with the first, and only within its game. */
static void pick_models(ObJob *job, ObDocument *document, ObAttributes options, bool foreign) {
    ObDocument all = *document;
    ObInts picks = validated_picks(job, options, OB_OPT_MODELS, all.models.count);
    document->models.count = 0;
    for (size_t i = 0; i < picks.count; i++) {
        OB_PUSH(job, document->models, all.models.at[picks.at[i]]);
    }
    for (const ObModel *model = all.models.at; model < all.models.at + all.models.count; model++) {
        bool wanted = picks.count == 0 || (model->is_companion && picks.at[0] == 0);
        if (wanted && model->is_companion && foreign) {
            ob_warn(job, "walkmesh-lost",
                    "%s is a walkmesh, which other games don't have, so it is left out",
                    model->name);
        } else if (wanted) {
            OB_PUSH(job, document->models, *model);
        }
    }
}

static void require_one_model(ObJob *job, const ObDocument *document, const ObFormat *target) {
    if (document->models.count == 1) {
        return;
    }
    const char *names = "";
    for (size_t i = 0; i < OB_MIN(document->models.count, 12); i++) {
        names = ob_print(job, "%s%s%s", names, i > 0 ? ", " : ", such as ",
                         document->models.at[i].name);
    }
    ob_fail(job, OB_CANT_HOLD, "%s holds one model, but there are %zu; choose one%s", target->title,
            document->models.count, names);
}

static void require_rigs(ObJob *job, const ObDocument *document) {
    for (size_t i = 0; i < document->models.count; i++) {
        if (ob_get_int(document->models.at[i].attributes, OB_ATTR_NEEDS_RIG, 0)) {
            ob_fail(
                job, OB_CANT_HOLD,
                "an animation alone has no meshes to convert; import it onto its rig in Blender");
        }
    }
}

static void forget_mesh(ObJob *job, ObMesh *mesh) {
    ObMesh old = *mesh;
    mesh->origin = OB_NONE;
    ObAttribute *volume = (ObAttribute *)OB_FIND_ATTRIBUTE(old.attributes, OB_ATTR_KEEPS_VOLUME);
    mesh->attributes = (ObAttributes){volume, volume != NULL};
    mesh->layers.count = 0;
    for (size_t i = 0; i < old.layers.count; i++) {
        if (strstr(" normal colour smoothing ", ob_print(job, " %s ", old.layers.at[i].name))) {
            OB_PUSH(job, mesh->layers, old.layers.at[i]);
        }
    }
}

static void forget_clip(ObJob *job, ObClip *clip) {
    ObClip old = *clip;
    *clip = (ObClip){old.name, OB_NONE, OB_MAX(old.seconds, 0), 0, old.loop, "", {0}, {0}, {0}};
    for (size_t i = 0; i < old.tracks.count; i++) {
        if (old.tracks.at[i].channel != OB_PROPERTY) {
            OB_PUSH(job, clip->tracks, old.tracks.at[i]);
        }
    }
    for (size_t i = 0; i < old.events.count; i++) {
        if (old.events.at[i].attributes.count == 0) {
            OB_PUSH(job, clip->events, old.events.at[i]);
        }
    }
}

/* Takes off all that only its own game knows, which that game's `to_common` has reported. */
static void forget_game(ObJob *job, ObModel *model) {
    model->origin = OB_NONE;
    model->attributes = (ObAttributes){0};
    OB_UNSHARE(job, model->nodes);
    for (size_t i = 0; i < model->nodes.count; i++) {
        model->nodes.at[i].origin = OB_NONE;
        model->nodes.at[i].attributes = (ObAttributes){0};
    }
    OB_UNSHARE(job, model->meshes);
    for (size_t i = 0; i < model->meshes.count; i++) {
        forget_mesh(job, &model->meshes.at[i]);
    }
    OB_UNSHARE(job, model->materials);
    for (ObMaterial *each = model->materials.at;
         each < model->materials.at + model->materials.count; each++) {
        ObAttribute *colour = (ObAttribute *)OB_FIND_ATTRIBUTE(each->attributes, OB_ATTR_COLOUR);
        each->attributes = (ObAttributes){colour, colour != NULL};
        each->origin = OB_NONE;
        each->texture = "";
    }
    OB_UNSHARE(job, model->clips);
    for (size_t i = 0; i < model->clips.count; i++) {
        forget_clip(job, &model->clips.at[i]);
    }
}

/* A map that an artist has given a material is not the old game's, and so is kept. */
static void restore_maps(ObJob *job, ObModel *model, const ObModel *old) {
    for (size_t i = 0; model->materials.count == old->materials.count && i < old->materials.count;
         i++) {
        ObInts place = ob_get_ints(old->materials.at[i].attributes, OB_ATTR_MAP_OF);
        if (place.count > 0) {
            ob_set_ints(job, &model->materials.at[i].attributes, OB_ATTR_MAP_OF, place);
        }
    }
}

static void change_game(ObJob *job, const ObWriteRequest *request, const ObFormat *source,
                        const ObFormat *target, ObDocument *document) {
    int32_t facing =
        ob_get_int(request->options, OB_OPT_FACING, source ? source->facing : OB_FACING_MINUS_Y);
    float scale = ob_to_float(document->metres_per_unit / target->metres_per_unit);
    for (ObModel *model = document->models.at; model < document->models.at + document->models.count;
         model++) {
        if (source) {
            ObModel old = *model;
            *model = source->to_common(job, &document->images, model);
            forget_game(job, model);
            restore_maps(job, model, &old);
        }
        *model = ob_reoriented_model(job, model, target->facing - facing % 4, scale);
        *model = target->from_common(job, request, &document->images, model);
    }
    document->format = target->name;
    document->metres_per_unit = target->metres_per_unit;
}

static void forget_origins(ObJob *job, ObModel *model) {
    model->origin = OB_NONE;
    OB_UNSHARE(job, model->nodes);
    for (size_t i = 0; i < model->nodes.count; i++) {
        model->nodes.at[i].origin = OB_NONE;
    }
    OB_UNSHARE(job, model->meshes);
    for (size_t i = 0; i < model->meshes.count; i++) {
        forget_mesh(job, &model->meshes.at[i]);
    }
    OB_UNSHARE(job, model->materials);
    for (size_t i = 0; i < model->materials.count; i++) {
        model->materials.at[i].origin = OB_NONE;
    }
    OB_UNSHARE(job, model->clips);
    for (size_t i = 0; i < model->clips.count; i++) {
        model->clips.at[i].origin = OB_NONE;
    }
}

static void change_to_kin(ObJob *job, const ObWriteRequest *request, const ObFormat *source,
                          const ObFormat *target, ObDocument *document) {
    require_rigs(job, document);
    require_one_model(job, document, target);
    ObModel *model = document->models.at;
    *model = source->to_kin ? source->to_kin(job, &document->images, model) : *model;
    forget_origins(job, model);
    float scale = ob_to_float(document->metres_per_unit / target->metres_per_unit);
    *model = scale == 1 ? *model : ob_reoriented_model(job, model, 0, scale);
    *model = target->from_common(job, request, &document->images, model);
    document->format = target->name;
    document->metres_per_unit = target->metres_per_unit;
    ob_validate_document(job, document);
}

const ObDocument *ob_fit_new_parts(ObJob *job, const ObWriteRequest *request) {
    ObDocument *document = ob_clone(job, request->document, 1, sizeof *document);
    const ObFormat *format = ob_format_named(job, document->format);
    OB_UNSHARE(job, document->models);
    for (ObModel *model = document->models.at; model < document->models.at + document->models.count;
         model++) {
        *model = format->from_common(job, request, &document->images, model);
    }
    ob_validate_document(job, document);
    return document;
}

ObWriteRequest ob_convert(ObJob *job, const ObWriteRequest *request, const ObFormat *target) {
    const ObDocument *given = request->document;
    const ObFormat *source = *given->format ? ob_format_named(job, given->format) : NULL;
    bool foreign = !source || strcmp(source->game, target->game) != 0;
    ObDocument *document = ob_clone(job, given, 1, sizeof *given);
    pick_models(job, document, request->options, foreign);
    if (foreign && !target->holds_many && !target->remasters) {
        require_one_model(job, document, target);
    }
    for (size_t i = 0; foreign && source && source->assemble && i < document->models.count; i++) {
        document->models.at[i] = source->assemble(job, given, &document->models.at[i]);
    }
    for (size_t i = 0; target->vertex_frames != OB_ALL_VERTEX_FRAMES && i < document->models.count;
         i++) {
        ob_give_vertices_colours(job, &document->models.at[i]);
    }
    bool has_model = document->models.count > 0;
    ObModel *first = document->models.at;
    ObInts clips =
        validated_picks(job, request->options, OB_OPT_CLIPS, has_model ? first->clips.count : 0);
    if (has_model && clips.count > 0 && !target->is_only_clip) {
        *first = ob_pick_clips(job, first, clips);
    }
    if (has_model && target->arrange) {
        *first = target->arrange(job, request, first);
    }
    ObWriteRequest converted = *request;
    converted.document = document;
    converted.whole = given;
    if (foreign) {
        require_rigs(job, document);
        converted.base = NULL;
        converted.is_converted = true;
    }
    if (foreign && !target->remasters) {
        document->attributes = (ObAttributes){0};
        ObWriteRequest changing = *request;
        changing.is_converted = true;
        changing.whole = given;
        change_game(job, &changing, source, target, document);
        ob_validate_document(job, document);
    } else if (has_model && !target->remasters &&
               ob_get_int(first->attributes, OB_ATTR_REBUILT, 0)) {
        *first = target->from_common(job, request, &document->images, first);
        ob_validate_document(job, document);
    }
    if (!foreign && source != target && (source->replaces || target->replaces)) {
        converted.base = NULL;
        converted.is_converted = converted.is_from_kin = true;
        change_to_kin(job, &converted, source, target, document);
    }
    return converted;
}
