#include "formats/nwn/remaster.h"

#include "base/map.h"
#include "base/numbers.h"
#include "base/text.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/converting.h"
#include "formats/nwn/keywords.h"
#include "formats/nwn/kinds.h"
#include "image/keywords.h"

/* The game hangs things on a creature's nodes of these names. */
static const char creature_hooks[] =
    " rhand lhand lforearm head impact wings tail headconjure handconjure ";

/* The game repeats these clips for as long as an effect lasts or a projectile flies. */
static const char repeated_effects[] = " duration travel01 ";

/* Reads a setting of `count` numbers, each of which is `fallback` where it is absent. */
static void read_setting(ObAttributes list, ObFloatsName name, float fallback, float *values,
                         size_t count) {
    ObDoubles own = ob_get_floats(list, name);
    for (size_t i = 0; i < count; i++) {
        values[i] = i < own.count ? ob_to_float(own.at[i]) : fallback;
    }
}

static void add_settings(ObJson *extras, ObAttributes attributes, NwnType type) {
    NWN_EACH_SETTING (keyword) {
        if (nwn_applies(keyword, type) &&
            (type == NWN_MATERIAL || !nwn_applies(keyword, NWN_MATERIAL))) {
            ob_extra_attribute(ob_json_object(extras, "settings"),
                               ob_attribute_named(attributes, nwn_attribute_name(keyword)));
        }
    }
}

/* A texture's TXI file says how it is drawn. */
static void describe_material(ObJob *job, const ObMaterial *material, ObLook *look) {
    ObTextPairs hints = ob_texture_keywords(job, ob_get_bytes(material->attributes, NWN_ATTR_TXI));
    const char *blending = ob_value_for(hints, "blending", "");
    const char *reflection = ob_value_for(hints, "envmaptexture", NULL);
    look->blending = strcmp(blending, "additive") == 0       ? OB_ADDITIVE
                     : reflection                            ? OB_OPAQUE
                     : strcmp(blending, "punchthrough") == 0 ? OB_CUT_OUT
                                                             : OB_BLENDED;
    look->is_two_sided = look->has_vertex_colours = false;
    look->is_clamped = strcmp(ob_value_for(hints, "clamp", ""), "3") == 0;
    look->is_pixelated = strcmp(ob_value_for(hints, "filter", ""), "0") == 0;
    if (!OB_FIND_ATTRIBUTE(material->attributes, OB_ATTR_COLOUR) || material->images.count > 0) {
        read_setting(material->attributes, NWN_ATTR_DIFFUSE, 1, look->tint, 3);
    }
    look->extras = ob_json_new_object(job);
    ob_json_text(look->extras, "texture", material->texture);
    if (reflection) {
        ob_json_text(look->extras, "envmaptexture", reflection);
    }
    add_settings(look->extras, material->attributes, NWN_MATERIAL);
}

/* Returns the greatest alpha that any clip gives a node. */
static float keyed_alpha(const ObModel *model, int32_t node) {
    float most = 0;
    for (size_t i = 0; i < model->clips.count; i++) {
        const ObClip *clip = &model->clips.at[i];
        for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
             track++) {
            bool is_alpha = track->channel == OB_PROPERTY && track->target == node &&
                            strcmp(track->property, "alpha") == 0;
            for (size_t key = 0; is_alpha && key < track->times.count; key++) {
                size_t stride = track->values.count / track->times.count;
                most = OB_MAX(most, track->values.at[key * stride]);
            }
        }
    }
    return most;
}

/* A node has the alpha and the glow of its mesh, so that may need a look of its own. */
static void give_own_looks(ObRemaster *remaster, ObMesh *mesh, ObMap *known) {
    ObAttributes attributes = remaster->model.nodes.at[OB_MAX(mesh->node, 0)].attributes;
    float own[4];
    read_setting(attributes, NWN_ATTR_SELFILLUMCOLOR, 0, own, 3);
    read_setting(attributes, NWN_ATTR_ALPHA, 1, &own[3], 1);
    /* glTF can't key it, so a mesh that only clips fade in would never show. */
    own[3] = own[3] > 0 ? own[3] : keyed_alpha(&remaster->model, mesh->node);
    if (own[0] <= 0 && own[1] <= 0 && own[2] <= 0 && own[3] >= 1) {
        return;
    }
    int32_t levels = 0;
    for (size_t i = 0; i < 4; i++) {
        uint8_t level = (uint8_t)(own[i] > 0 ? OB_MIN(own[i], 1) * UINT8_MAX : 0);
        memcpy((uint8_t *)&levels + i, &level, 1);
    }
    ObInts looks;
    OB_NEW(remaster->job, looks, ob_face_count(mesh));
    for (size_t face = 0; face < looks.count; face++) {
        int32_t *index = ob_map_slot(known, (ObKey){{ob_material_of(mesh, face), levels}});
        if (*index == OB_NONE) {
            ObLook look = remaster->looks.at[ob_material_of(mesh, face)];
            memcpy(look.glow, own, sizeof look.glow);
            look.tint[3] = own[3];
            *index = (int32_t)remaster->looks.count;
            OB_PUSH(remaster->job, remaster->looks, look);
        }
        looks.at[face] = *index;
    }
    mesh->face_materials = looks;
}

static bool is_hook(ObJob *job, const ObModel *model, const char *name) {
    bool is = ob_holds_ignoring_case(creature_hooks, ob_print(job, " %s ", name));
    for (size_t i = 0; !is && i < nwn_hook_count; i++) {
        is = strcmp(nwn_hooks[i].kind, "TILE") != 0 &&
             ob_same_name(name, nwn_hook_name(job, &nwn_hooks[i], model->name));
    }
    return is;
}

static void describe_node(ObRemaster *remaster, size_t index) {
    const ObNode *node = &remaster->model.nodes.at[index];
    ObJson *extras = remaster->node_extras.at[index];
    NwnType type = nwn_type_named(ob_get_text(node->attributes, NWN_ATTR_NODE_TYPE, ""));
    if (type != NWN_DUMMY) {
        ob_json_text(extras, "type", nwn_type_names[type]);
    }
    if (type == NWN_REFERENCE ||
        (type == NWN_DUMMY && is_hook(remaster->job, &remaster->model, node->name))) {
        ob_json_bool(extras, "attachment", true);
    }
    add_settings(extras, node->attributes, type);
    if (type == NWN_EMITTER) {
        ob_warn_on(remaster->job, "emitter-described", OB_CULPRIT(NODE, node->name),
                   "glTF has no particles, so the emitter \"%s\" is only described in its extras, "
                   "without its texture",
                   node->name);
    }
    if (type == NWN_LIGHT) {
        ObLight light = {.node = (int32_t)index};
        read_setting(node->attributes, NWN_ATTR_COLOR, 1, light.colour, 3);
        read_setting(node->attributes, NWN_ATTR_MULTIPLIER, 1, &light.intensity, 1);
        read_setting(node->attributes, NWN_ATTR_RADIUS, 0, &light.range, 1);
        /* Without a radius it lights nothing, but in glTF it would light everything. */
        light.intensity = light.range > 0 ? light.intensity : 0;
        OB_PUSH(remaster->job, remaster->lights, light);
    }
}

void nwn_remaster(ObRemaster *remaster) {
    ObJob *job = remaster->job;
    ObModel *model = &remaster->model;
    *model = nwn_with_drawn_meshes(job, model);
    for (size_t i = 0; i < model->materials.count; i++) {
        describe_material(job, &model->materials.at[i], &remaster->looks.at[i]);
    }
    size_t faces = 0;
    for (size_t i = 0; i < model->meshes.count; i++) {
        faces += OB_MIN(ob_face_count(&model->meshes.at[i]), remaster->looks.count);
    }
    ObMap known = ob_map_new(job, faces);
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        give_own_looks(remaster, mesh, &known);
        OB_UNSHARE(job, mesh->layers);
        for (ObLayer *layer = mesh->layers.at; layer < mesh->layers.at + mesh->layers.count;
             layer++) {
            layer->name = strcmp(layer->name, "constraints") == 0 ? "sway" : layer->name;
        }
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        describe_node(remaster, i);
    }
    add_settings(remaster->node_extras.at[0], model->attributes, NWN_MODEL);
    ob_extra_attribute(ob_json_object(remaster->node_extras.at[0], "settings"),
                       OB_FIND_ATTRIBUTE(model->attributes, NWN_ATTR_SUPERMODEL));
    for (size_t i = 0; i < model->clips.count; i++) {
        if (ob_holds_ignoring_case(repeated_effects,
                                   ob_print(job, " %s ", model->clips.at[i].name))) {
            ob_json_bool(remaster->clip_extras.at[i], "loop", true);
        }
        float blend = 0;
        read_setting(model->clips.at[i].attributes, NWN_ATTR_TRANSTIME,
                     nwn_keywords[NWN_TRANSTIME].fallback, &blend, 1);
        ob_json_float(remaster->clip_extras.at[i], "blend_in", blend);
        ob_extra_attribute(remaster->clip_extras.at[i],
                           OB_FIND_ATTRIBUTE(model->clips.at[i].attributes, NWN_ATTR_ANIMROOT));
    }
}
