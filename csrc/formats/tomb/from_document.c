#include "formats/tomb/from_document.h"

#include "base/numbers.h"
#include "formats/renumbering.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/dividing.h"
#include "formats/tomb/face_rules.h"
#include "formats/tomb/outfit.h"
#include "formats/tomb/slot_choice.h"
#include "formats/tomb/to_document.h"
#include "formats/tomb/tomb.h"
#include "formats/tomb/wad2_contents.h"

const char *tomb_stored_name(const TombDraft *draft, const char *name, const char *old_name,
                             const char *old_stored) {
    const ObFormat *format = draft->exporter->wad.format;
    if (format == &ob_wad_format || format == &ob_trw_format) {
        return NULL;
    }
    return draft->exporter->keeps_bytes && old_name && strcmp(name, old_name) == 0 ? old_stored
                                                                                   : name;
}

/* An image takes the place of its origin if it has the same size, since faces count in pixels. */
static void number_images(TombExporter *exporter, const TombWad *layout) {
    ObJob *job = exporter->job;
    const ObDocument *document = exporter->request->document;
    size_t own = layout ? layout->images.count : 0;
    exporter->wad.images.count = 0;
    for (size_t i = 0; i < own; i++) {
        OB_PUSH(job, exporter->wad.images, layout->images.at[i]);
    }
    bool *claimed = ob_scratch(job, own, sizeof *claimed);
    exporter->image_of = ob_scratch(job, document->images.count, sizeof(int32_t));
    for (size_t i = 0; i < document->images.count; i++) {
        const ObImage *image = &document->images.at[i];
        int32_t origin = exporter->keeps_bytes ? image->origin : OB_NONE;
        ObImage *old = ob_in_range(origin, own) ? &exporter->wad.images.at[origin] : NULL;
        if (old && !claimed[origin] && old->width == image->width && old->height == image->height) {
            claimed[origin] = true;
            *old = *image;
            exporter->image_of[i] = origin;
        } else {
            exporter->image_of[i] = (int32_t)exporter->wad.images.count;
            OB_PUSH(job, exporter->wad.images, *image);
        }
    }
}

static const TombBone *old_bone(const TombDraft *draft, size_t index) {
    int32_t node = draft->rig.limbs.at[index].node;
    int32_t origin = node == OB_NONE ? OB_NONE : draft->model->nodes.at[node].origin;
    return draft->old && ob_in_range(origin, draft->old_model->nodes.count)
               ? &draft->old->bones.at[origin]
               : NULL;
}

static TombBone export_bone(TombDraft *draft, size_t index) {
    const TombLimb *limb = &draft->rig.limbs.at[index];
    const TombBone *old = old_bone(draft, index);
    size_t origin = old ? (size_t)(old - draft->old->bones.at) : 0;
    TombBone bone = {.parent = limb->parent, .mesh = tomb_mesh_from_document(draft, limb, false)};
    bone.name = tomb_stored_name(draft,
                                 limb->node == OB_NONE ? (index == 0 ? "root" : limb->mesh.name)
                                                       : draft->model->nodes.at[limb->node].name,
                                 old ? draft->old_model->nodes.at[origin].name : NULL,
                                 old ? old->name : NULL);
    if (index > 0) {
        tomb_swap_axes(limb->offset, bone.offset);
    }
    bool in_place = old && origin == index && old->parent == bone.parent;
    bool unmoved =
        in_place && (index == 0 || glm_vec3_distance(bone.offset, (float *)old->offset) < 0.01F);
    if (unmoved) {
        glm_vec3_copy((float *)old->offset, bone.offset);
    }
    if (old && origin != index) {
        ob_warn_on(
            draft->job, "meshes-renumbered",
            OB_CULPRIT(NODE, draft->model->nodes.at[limb->node].name),
            "%s: the bone \"%s\" is now mesh %zu, not %zu; the game knows some meshes by number",
            draft->model->name, draft->model->nodes.at[limb->node].name, index, origin);
    }
    bone.operation = old ? old->operation : 0;
    bone.source = tomb_source_from(draft, old ? &old->source : NULL,
                                   unmoved && (!bone.name || bone.name == old->name));
    draft->object.same_tree &= in_place;
    draft->reshaped |= !unmoved && !draft->object.is_static;
    return bone;
}

static bool fits_closely(TombBox box, TombBox around) {
    const float slack = 4;
    return glm_vec3_distance(box.low, around.low) < slack &&
           glm_vec3_distance(box.high, around.high) < slack;
}

/* A box that was left alone follows a changed mesh, unless it was made to differ from the mesh. */
static TombBox static_box(const TombDraft *draft, ObFloatsName name, const TombBox *old,
                          bool always_follows) {
    ObDoubles numbers = ob_get_floats(draft->model->attributes, name);
    TombBox around = tomb_box_around(draft->object.bones.at[0].mesh.positions);
    if (numbers.count != 6) {
        return around;
    }
    TombBox box;
    for (size_t i = 0; i < 3; i++) {
        box.low[i] = (float)fmax(-1e9, fmin(numbers.at[i], 1e9));
        box.high[i] = (float)fmax(-1e9, fmin(numbers.at[3 + i], 1e9));
    }
    if (!old || !ob_same_attribute(OB_FIND_ATTRIBUTE(draft->model->attributes, name),
                                   OB_FIND_ATTRIBUTE(draft->old_model->attributes, name))) {
        return tomb_swapped_box(box);
    }
    bool follows = always_follows ||
                   fits_closely(*old, tomb_box_around(draft->old->bones.at[0].mesh.positions));
    return draft->reshaped && follows ? around : *old;
}

static TombStaticSettings static_settings(const TombDraft *draft) {
    ObAttributes attributes = draft->model->attributes;
    TombStaticSettings settings = {ob_get_int(attributes, TOMB_ATTR_SHATTER, OB_NONE),
                                   ob_get_int(attributes, TOMB_ATTR_SHATTER_SOUND, OB_NONE),
                                   ob_get_int(attributes, TOMB_ATTR_AMBIENT_LIGHT, OB_NONE),
                                   {0}};
    ObDoubles rows = ob_get_floats(attributes, TOMB_ATTR_LIGHTS);
    for (size_t i = 0; i + TOMB_LIGHT_ROW <= rows.count; i += TOMB_LIGHT_ROW) {
        const double *row = &rows.at[i];
        TombLight light = {.radius = ob_to_float(row[3]), .intensity = ob_to_float(row[4])};
        tomb_swap_axes((vec3){ob_to_float(row[0]), ob_to_float(row[1]), ob_to_float(row[2])},
                       light.position);
        OB_PUSH(draft->job, settings.lights, light);
    }
    if (draft->old &&
        ob_same_attribute(OB_FIND_ATTRIBUTE(attributes, TOMB_ATTR_LIGHTS),
                          OB_FIND_ATTRIBUTE(draft->old_model->attributes, TOMB_ATTR_LIGHTS))) {
        settings.lights = draft->old->settings.lights;
    }
    if (draft->exporter->wad.format == &ob_wad_format &&
        (settings.shatter > 0 || settings.lights.count > 0)) {
        ob_warn(draft->job, "static-settings-lost",
                "%s: a .wad holds neither a static's lights nor whether it shatters",
                draft->model->name);
    }
    return settings;
}

static void export_static(TombDraft *draft) {
    const int32_t usual_flags = 2;
    const TombObject *old = draft->old;
    TombObject *object = &draft->object;
    object->visibility =
        static_box(draft, TOMB_ATTR_VISIBILITY, old ? &old->visibility : NULL, true);
    object->collision = static_box(draft, TOMB_ATTR_COLLISION, old ? &old->collision : NULL, false);
    object->flags = ob_get_int(draft->model->attributes, TOMB_ATTR_STATIC_FLAGS, usual_flags);
    object->settings = static_settings(draft);
    if (draft->model->clips.count > 0) {
        ob_warn(draft->job, "clips-lost", "%s is a static, so its clips are left out",
                draft->model->name);
    }
}

static TombSkinning skinning_of(const TombWad *wad) {
    if (wad->format != &ob_wad2_format) {
        return TOMB_DROPS_SKIN;
    }
    return wad->game == TOMB_ENGINE ? TOMB_MAKES_SKIN : TOMB_KEEPS_SKIN;
}

static void export_skin(TombDraft *draft) {
    if (draft->rig.skin) {
        TombMesh skin = tomb_mesh_from_document(draft, &(TombLimb){.mesh = *draft->rig.skin}, true);
        draft->object.skin = ob_clone(draft->job, &skin, 1, sizeof skin);
    } else if (draft->old && draft->old->bones.count == 0 && draft->exporter->keeps_bytes) {
        draft->object.skin = draft->old->skin; /* Without bones the document could not hold it. */
    }
}

static TombObject export_object(TombExporter *exporter, const ObModel *model,
                                TombSlotChoice choice) {
    ObJob *job = exporter->job;
    job->current_model = model->name;
    TombDraft draft = {.job = job,
                       .exporter = exporter,
                       .model = model,
                       .rig =
                           tomb_fit_rig(job, model, choice.is_static, skinning_of(&exporter->wad)),
                       .object = {.slot = choice.slot, .is_static = choice.is_static},
                       .plain_image = ob_scratch_indices(job, model->materials.count + 1)};
    const TombWad *base = exporter->base;
    if (base && ob_in_range(model->origin, base->objects.count) &&
        base->objects.at[model->origin].is_static == choice.is_static) {
        draft.old = &base->objects.at[model->origin];
        draft.old_model = &exporter->request->base->models.at[model->origin];
    }
    if (exporter->request->is_converted && exporter->wad.game != TOMB_ENGINE && !choice.is_static &&
        !exporter->wad.format->is_only_clip &&
        !tomb_has_fixed_meshes(job, exporter->wad.game, choice.slot)) {
        tomb_divide_large_limbs(job, &draft.rig);
    }
    /* Blender and the fit give even a moveable with no meshes a root. */
    bool boneless = draft.old && draft.old->bones.count == 0 && model->meshes.count == 0;
    TombObject *object = &draft.object;
    OB_NEW(job, object->bones, boneless ? 0 : draft.rig.limbs.count);
    object->same_tree = draft.old && draft.old->bones.count == object->bones.count;
    for (size_t i = 0; i < object->bones.count; i++) {
        object->bones.at[i] = export_bone(&draft, i);
    }
    export_skin(&draft);
    if (!object->same_tree) {
        tomb_find_operations(job, object);
        draft.reshaped = draft.reshaped || !choice.is_static;
    }
    if (choice.is_static) {
        export_static(&draft);
    } else {
        tomb_clips_from_document(&draft);
    }
    if (!choice.is_static && !exporter->wad.format->is_only_clip) {
        ob_report_moved_clips(job, exporter->request, model,
                              "links follow, but the engine starts some by number, such as deaths");
    }
    job->current_model = NULL;
    object->source = tomb_source_from(&draft, draft.old ? &draft.old->source : NULL, false);
    object->before = exporter->keeps_bytes ? draft.old : NULL;
    object->original = draft.old;
    return *object;
}

static void report_extras(ObJob *job, const TombWad *base) {
    for (size_t i = 0; i < base->extras.count; i++) {
        ob_warn(job, "extras-lost", "%s also holds these, which are left out: %s", base->file.name,
                base->extras.at[i]);
    }
}

/* Sprites and notes belong to the whole wad, so they go along only where all of it does. */
static void export_contents(TombExporter *exporter, TombObjects objects, const TombWad *layout) {
    const ObWriteRequest *request = exporter->request;
    const ObFormat *format = exporter->wad.format;
    ObAttributes contents = request->document->attributes;
    bool whole = exporter->keeps_bytes || !(OB_FIND_ATTRIBUTE(request->options, OB_OPT_INTO) ||
                                            OB_FIND_ATTRIBUTE(request->options, OB_OPT_MODELS));
    if (format == &ob_wad2_format) {
        wad2_take_contents(exporter->job, request->document, exporter->image_of, whole, objects,
                           &exporter->wad);
    }
    if (layout || format->is_only_clip || (whole && format == &ob_wad2_format)) {
        return;
    }
    const struct {
        bool is_lost;
        const char *what;
    } kinds[] = {
        {ob_get_ints(contents, TOMB_ATTR_SPRITES).count > 0, "sprites"},
        {*ob_get_text(contents, TOMB_ATTR_NOTES, "") != 0, "notes"},
        {format != &ob_wad2_format &&
             OB_FIND_ATTRIBUTE(contents, OB_NUMBERED(exporter->job, TOMB_ATTR_SET_NAME, 0)),
         "animated textures"}};
    for (size_t i = 0; i < OB_COUNT(kinds); i++) {
        if (kinds[i].is_lost) {
            ob_warn(exporter->job, "extras-lost",
                    "its file also holds these, which are left out: %s", kinds[i].what);
        }
    }
}

/* A fresh encoding has no base to ask. */
static void report_unread(ObJob *job, const ObModel *model) {
    const char *extras = ob_get_text(model->attributes, TOMB_ATTR_EXTRAS, NULL);
    if (extras) {
        ob_warn(job, "extras-lost", "its file also holds these, which are left out: %s", extras);
    }
}

int32_t tomb_target_game(const ObWriteRequest *request, const ObFormat *format,
                         const TombWad *layout) {
    if (layout) {
        return layout->game;
    }
    const ObDocument *document = request->document;
    int32_t own = document->models.count > 0
                      ? ob_get_int(document->models.at[0].attributes, TOMB_ATTR_GAME, TOMB_TR4)
                      : TOMB_TR4;
    /* Only a .wad of TRNG's version gets that version unasked. */
    if (format == &ob_wad_format && strcmp(document->format, format->name) != 0) {
        own = TOMB_TR4;
    }
    return format->is_only_clip ? own : ob_get_int(request->options, TOMB_ATTR_GAME, own);
}

TombWad tomb_from_document(ObJob *job, const ObWriteRequest *request, const ObFormat *format,
                           const TombWad *base, const TombWad *layout) {
    const ObDocument *document = request->document;
    TombExporter exporter = {job, request, base, base && base == layout, {0}, NULL};
    if (layout) {
        exporter.wad = *layout;
    }
    exporter.wad.game = tomb_target_game(request, format, layout);
    exporter.wad.format = format;
    if (base && !layout && (base->format != format || format != &ob_wad_format) &&
        format->is_only_clip == base->format->is_only_clip) {
        report_extras(job, base);
    }
    if (!base && document->models.count > 0 && !format->is_only_clip) {
        report_unread(job, document->models.at);
    }
    if (base && base->format == &ob_wad2_format && format == &ob_wad_format) {
        ob_note(job, "names-lost", OB_NO_CULPRIT,
                "a .wad holds no names of bones, meshes or animations");
    }
    number_images(&exporter, layout);
    TombObjects others = layout && layout != base ? layout->objects : (TombObjects){0};
    const TombSlotChoice *choices =
        format->is_only_clip ? ob_scratch(job, document->models.count, sizeof *choices)
                             : tomb_choose_slots(job, document, exporter.wad.game, others);
    TombObjects objects;
    OB_NEW(job, objects, document->models.count);
    for (size_t i = 0; i < objects.count; i++) {
        objects.at[i] = export_object(&exporter, &document->models.at[i], choices[i]);
    }
    if (!format->is_only_clip) {
        tomb_keep_numbered_vertices(job, objects, exporter.wad.game, base, layout);
    }
    if (format == &ob_wad2_format) {
        tomb_apply_face_rules(job, objects, &exporter.wad);
    } else if (format == &ob_wad_format) {
        tomb_report_links(job, tomb_used_images(job, objects, exporter.wad.images.count),
                          exporter.wad.images);
    }
    export_contents(&exporter, objects, layout);
    exporter.wad.objects = tomb_arrange(job, objects, others);
    if (!format->is_only_clip) {
        tomb_weld_joints(job, &exporter.wad, base, layout);
    }
    return exporter.wad;
}
