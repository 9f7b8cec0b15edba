#include "formats/tomb/remaster.h"

#include "anim/sample.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/vectors.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/to_document.h"

/* These are further blend modes of a .wad2. The first games filter no textures. */
enum { SCREEN = 9, LIGHTEN = 10, ALPHA_BLEND = 11, LAST_UNFILTERED_GAME = 2, SECTOR = 1024 };

static void describe_materials(ObRemaster *remaster) {
    const ObModel *model = &remaster->model;
    ObJson *of_mode[ALPHA_BLEND + 1] = {0};
    for (size_t i = 0; i < model->materials.count; i++) {
        ObAttributes attributes = model->materials.at[i].attributes;
        ObLook *look = &remaster->looks.at[i];
        int32_t mode = ob_get_int(attributes, TOMB_ATTR_BLEND_MODE, TOMB_OPAQUE);
        bool adds = mode == TOMB_ADDITIVE || mode == SCREEN || mode == LIGHTEN;
        look->blending = adds ? OB_ADDITIVE : mode == ALPHA_BLEND ? OB_BLENDED : OB_CUT_OUT;
        look->is_two_sided = ob_get_int(attributes, TOMB_ATTR_TWO_SIDED, 0);
        look->has_vertex_colours = ob_get_int(attributes, TOMB_ATTR_SHADED, 0);
        look->is_pixelated =
            ob_get_int(model->attributes, TOMB_ATTR_GAME, TOMB_TR4) <= LAST_UNFILTERED_GAME;
        look->is_on_page = true;
        if (mode > TOMB_ADDITIVE && mode <= ALPHA_BLEND) {
            if (!of_mode[mode]) {
                of_mode[mode] = ob_json_new_object(remaster->job);
                ob_json_int(of_mode[mode], "blend_mode", mode);
            }
            look->extras = of_mode[mode];
        }
    }
}

/* Returns the model with its own meshes, which the game collides with even if it draws others. */
static const ObModel *unassembled(const ObRemaster *remaster) {
    const ObDocument *whole = remaster->request->whole;
    const ObModel *model = whole->models.at;
    while (model->name != remaster->model.name || model->origin != remaster->model.origin) {
        model++;
    }
    return model;
}

/* A sphere that an artist has given a node comes after its meshes, and replaces theirs. */
static void describe_spheres(ObRemaster *remaster) {
    const ObModel *model = unassembled(remaster);
    int32_t added_nodes = (int32_t)(remaster->model.nodes.count - model->nodes.count);
    bool *has_sphere = ob_scratch(remaster->job, model->nodes.count + 1, sizeof *has_sphere);
    for (size_t i = model->meshes.count; i-- > 0;) {
        const ObMesh *mesh = &model->meshes.at[i];
        ObDoubles sphere = ob_get_floats(mesh->attributes, TOMB_ATTR_SPHERE);
        float *ends = mesh->positions.at;
        double given[4];
        if (ob_get_int(mesh->attributes, TOMB_ATTR_IS_SPHERE, 0) && ob_vertex_count(mesh) == 2) {
            memcpy(given, (double[]){ends[0], ends[1], ends[2], glm_vec3_distance(ends, ends + 3)},
                   sizeof given);
            sphere = (ObDoubles){given, OB_COUNT(given)};
        }
        int32_t node = OB_MAX(mesh->node + added_nodes, 0);
        if (sphere.count == 4 && mesh->skin.nodes.count == 0 && !has_sphere[node]) {
            ObJson *json = ob_json_object(remaster->node_extras.at[node], "sphere");
            ob_extra_vector(remaster, json, "centre", sphere.at);
            ob_json_float(json, "radius", sphere.at[3] * remaster->metres_per_unit);
            has_sphere[node] = true;
        }
    }
}

/* A mesh that is lit by its colours has no normals, and would look rounded with smooth ones. */
static void flatten_shaded_meshes(ObJob *job, ObModel *model) {
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        if (ob_layer_floats(mesh, "normal", OB_PER_CORNER, 3).count == 0 &&
            ob_layer_floats(mesh, "colour", OB_PER_VERTEX, 4).count > 0 &&
            ob_layer_values(mesh, "smoothing", OB_PER_FACE).count == 0) {
            ObLayer flat = {.name = "smoothing", .domain = OB_PER_FACE};
            OB_NEW(job, flat.values, ob_face_count(mesh));
            OB_APPEND(job, mesh->layers, flat);
        }
    }
}

static void describe_model(ObRemaster *remaster) {
    ObModel *model = &remaster->model;
    ObJson *extras = remaster->node_extras.at[0];
    ob_extra_attribute(extras, OB_FIND_ATTRIBUTE(model->attributes, TOMB_ATTR_SLOT));
    ob_json_bool(extras, "static", ob_get_int(model->attributes, TOMB_ATTR_STATIC, 0));
    const ObFloatsName boxes[] = {TOMB_ATTR_COLLISION, TOMB_ATTR_VISIBILITY};
    for (size_t i = 0; i < OB_COUNT(boxes); i++) {
        ObDoubles box = ob_get_floats(model->attributes, boxes[i]);
        if (box.count == 6) {
            ob_extra_box(remaster, extras, boxes[i].name, box.at);
        }
    }
    ObDoubles lights = ob_get_floats(model->attributes, TOMB_ATTR_LIGHTS);
    for (size_t i = 0; i + TOMB_LIGHT_ROW <= lights.count; i += TOMB_LIGHT_ROW) {
        ObNode node = ob_plain_node("light", 0);
        for (size_t axis = 0; axis < 3; axis++) {
            node.translation[axis] = ob_to_float(lights.at[i + axis]);
        }
        OB_PUSH(remaster->job, remaster->lights,
                (ObLight){(int32_t)model->nodes.count,
                          {1, 1, 1},
                          ob_to_float(lights.at[i + 4]),
                          ob_to_float(lights.at[i + 3] * SECTOR)});
        OB_APPEND(remaster->job, model->nodes, node);
    }
}

static void halve(float *rotation) {
    ob_slerp(GLM_QUAT_IDENTITY, rotation, 0.5, rotation);
}

/* Adds a twin of the node that turns half as far, and returns its index. */
static int32_t add_half_bone(ObJob *job, ObModel *model, int32_t limb) {
    int32_t index = (int32_t)model->nodes.count;
    ObNode node = model->nodes.at[limb];
    node.name = ob_print(job, "%s_joint", node.name);
    halve(node.rotation);
    OB_APPEND(job, model->nodes, node);
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        for (size_t i = clip->tracks.count; i-- > 0;) {
            ObTrack track = clip->tracks.at[i];
            if (track.target == limb && track.channel <= OB_SCALE) {
                track.target = index;
                OB_UNSHARE(job, track.values);
                for (size_t k = 0; track.channel == OB_ROTATION && k < track.times.count; k++) {
                    halve(&track.values.at[k * ob_key_size(&track)]);
                }
                OB_APPEND(job, clip->tracks, track);
            }
        }
    }
    return index;
}

/* The game turns the middle ring of Lara's knees and elbows by half the bend, where a blend of two
 * bones would pinch. So each such ring gets a bone of its own. */
static void give_rings_bones(ObJob *job, ObModel *model, ObSkin *skin) {
    ObSkin old = *skin;
    int32_t *slot_of = ob_scratch_indices(job, old.nodes.count);
    skin->starts = skin->slots = (ObInts){0};
    skin->weights = (ObFloats){0};
    OB_PUSH(job, skin->starts, 0);
    for (size_t vertex = 0; vertex + 1 < old.starts.count; vertex++) {
        int32_t count = old.starts.at[vertex + 1] - old.starts.at[vertex];
        int32_t slot = count > 0 ? old.slots.at[old.starts.at[vertex]] : 0;
        if (count > 1 && slot_of[slot] == OB_NONE) {
            slot_of[slot] = (int32_t)skin->nodes.count;
            int32_t bone = add_half_bone(job, model, old.nodes.at[slot]);
            OB_APPEND(job, skin->nodes, bone);
            for (size_t i = 0; i < 16; i++) {
                OB_APPEND(job, skin->inverse_binds, old.inverse_binds.at[16 * (size_t)slot + i]);
            }
        }
        OB_PUSH(job, skin->slots, count > 1 ? slot_of[slot] : slot);
        OB_PUSH(job, skin->weights, 1);
        OB_PUSH(job, skin->starts, (int32_t)skin->slots.count);
    }
}

void tomb_remaster(ObRemaster *remaster) {
    ObModel *model = &remaster->model;
    describe_materials(remaster);
    describe_spheres(remaster);
    flatten_shaded_meshes(remaster->job, model);
    describe_model(remaster);
    for (size_t i = 0; i < model->clips.count; i++) {
        tomb_remaster_clip(remaster, i);
    }
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        if (ob_get_int(mesh->attributes, OB_ATTR_KEEPS_VOLUME, 0) &&
            OB_FIND_ATTRIBUTE(mesh->attributes, OB_ATTR_BORROWED)) {
            give_rings_bones(remaster->job, model, &mesh->skin);
        }
    }
}
