#include "formats/quake/md5/converting.h"

#include "base/vectors.h"
#include "convert/picks.h"
#include "formats/quake/attributes.h"
#include "formats/quake/kinds.h"
#include "formats/quake/md5/skins.h"
#include "formats/quake/one_skin.h"
#include "formats/quake/remaster.h"
#include "mesh/join.h"

void md5_warn_of_frames(ObJob *job, const ObModel *model) {
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        if (mesh->frames.count > 0) {
            ob_warn_on(job, "vertex-frames-lost", OB_CULPRIT(MESH, mesh->name),
                       "an MD5 has no vertex frames, so \"%s\" only follows its bones", mesh->name);
        }
    }
}

static ObModel without_empty_meshes(ObJob *job, const ObModel *model) {
    ObInts drawn = {0};
    for (size_t i = 0; i < model->meshes.count; i++) {
        if (ob_face_count(&model->meshes.at[i]) > 0) {
            OB_PUSH(job, drawn, (int32_t)i);
        }
    }
    return ob_pick_meshes(job, model, drawn);
}

/* Marks the skins of the first shader that has several, since other formats have one list. */
static void mark_variants(ObJob *job, ObModel *model) {
    const bool *is_shown = md5_shown_materials(job, model);
    const char *chosen = NULL;
    for (size_t i = 0; !chosen && i < model->materials.count; i++) {
        chosen = is_shown[i]
                     ? NULL
                     : ob_get_text(model->materials.at[i].attributes, QUAKE_ATTR_MD5_SHADER, NULL);
    }
    OB_UNSHARE(job, model->materials);
    for (size_t i = 0; chosen && i < model->materials.count; i++) {
        ObAttributes *attributes = &model->materials.at[i].attributes;
        const char *shader = ob_get_text(*attributes, QUAKE_ATTR_MD5_SHADER, NULL);
        if (shader && strcmp(shader, chosen) == 0) {
            ob_set_ints(job, attributes, OB_ATTR_VARIANT,
                        (ObInts){ob_clone(job, &(int32_t){1}, 1, sizeof(int32_t)), 1});
        }
    }
}

void md5_drop_other_rates(ObJob *job, ObModel *model) {
    OB_UNSHARE(job, model->clips);
    for (size_t i = 0; i < model->clips.count; i++) {
        model->clips.at[i].rate = model->clips.at[i].rate == QUAKE_FPS ? QUAKE_FPS : 0;
    }
}

ObModel md5_to_kin(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
    ObModel kin = without_empty_meshes(job, model);
    mark_variants(job, &kin);
    md5_drop_other_rates(job, &kin);
    return kin;
}

ObModel md5_to_common(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
    const bool *is_shown = md5_shown_materials(job, model);
    bool has_spare = false;
    for (size_t i = 0; i < model->materials.count; i++) {
        has_spare |= !is_shown[i] &&
                     OB_FIND_ATTRIBUTE(model->materials.at[i].attributes, QUAKE_ATTR_MD5_SHADER);
    }
    if (has_spare) {
        ob_warn(job, "skins-lost", "only the first skin is kept");
    }
    return without_empty_meshes(job, model);
}

void md5_remaster(ObRemaster *remaster) {
    remaster->model = without_empty_meshes(remaster->job, &remaster->model);
    mark_variants(remaster->job, &remaster->model);
    ob_give_plain_looks(remaster);
    for (size_t i = 0; i < remaster->looks.count; i++) {
        ObLook *look = &remaster->looks.at[i];
        int32_t image = look->maps[OB_COLOUR_MAP];
        look->is_two_sided = false;
        if (image != OB_NONE && remaster->images.at[image].palette.count > 0 &&
            !*remaster->model.materials.at[OB_MIN(i, remaster->model.materials.count - 1)]
                  .texture) {
            look->is_pixelated = true;
            quake_add_glow(remaster, look);
        }
    }
}

static bool needs_root(const ObModel *model) {
    size_t roots = 0;
    for (size_t i = 0; i < model->nodes.count; i++) {
        roots += model->nodes.at[i].parent == OB_NONE;
    }
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        for (size_t k = 0; mesh->node == OB_NONE && k < ob_vertex_count(mesh); k++) {
            if (mesh->skin.nodes.count == 0 ||
                mesh->skin.starts.at[k] == mesh->skin.starts.at[k + 1]) {
                return true;
            }
        }
    }
    return roots != 1;
}

/* Doom 3 takes only one root, and a vertex without a bone needs one that stays still. */
static void give_root(ObJob *job, ObModel *model) {
    if (!needs_root(model)) {
        return;
    }
    ObNameMap taken = {0};
    ObInts picks = {0};
    OB_PUSH(job, picks, OB_NONE);
    for (size_t i = 0; i < model->nodes.count; i++) {
        OB_PUSH(job, picks, (int32_t)i);
        ob_add_name(job, &taken, model->nodes.at[i].name, 0);
    }
    *model = ob_pick_nodes(job, model, picks);
    model->nodes.at[0].name = "origin";
    for (size_t number = 2; !ob_add_name(job, &taken, model->nodes.at[0].name, 0); number++) {
        model->nodes.at[0].name = ob_print(job, "origin_%zu", number);
    }
}

static void move_root(ObJob *job, ObModel *model, float *offset) {
    glm_vec3_add(model->nodes.at[0].translation, offset, model->nodes.at[0].translation);
    for (size_t i = 0; i < model->clips.count; i++) {
        ObTracks *tracks = &model->clips.at[i].tracks;
        OB_UNSHARE(job, *tracks);
        for (size_t k = 0; k < tracks->count; k++) {
            ObTrack *track = &tracks->at[k];
            if (track->channel == OB_TRANSLATION && track->target == 0) {
                OB_UNSHARE(job, track->values);
                for (size_t n = 0; n < track->values.count; n++) {
                    track->values.at[n] += offset[n % 3];
                }
            }
        }
    }
}

/* The writer leaves out weights of 0, and makes the others add up to 1. */
static void limit_weights(ObJob *job, ObMesh *mesh) {
    ObSkin *skin = &mesh->skin;
    size_t limited = 0;
    OB_UNSHARE(job, skin->weights);
    for (size_t vertex = 0; skin->nodes.count > 0 && vertex < ob_vertex_count(mesh); vertex++) {
        float *weights = &skin->weights.at[skin->starts.at[vertex]];
        size_t count = (size_t)(skin->starts.at[vertex + 1] - skin->starts.at[vertex]);
        size_t heaviest[MD5_MOST_WEIGHTS];
        float kept[MD5_MOST_WEIGHTS];
        for (size_t rank = 0; count > MD5_MOST_WEIGHTS && rank < MD5_MOST_WEIGHTS; rank++) {
            heaviest[rank] = 0;
            for (size_t i = 1; i < count; i++) {
                heaviest[rank] = weights[i] > weights[heaviest[rank]] ? i : heaviest[rank];
            }
            kept[rank] = weights[heaviest[rank]];
            weights[heaviest[rank]] = -INFINITY;
        }
        bool has_more = false;
        for (size_t i = 0; count > MD5_MOST_WEIGHTS && i < count; i++) {
            has_more = has_more || weights[i] > 0;
            weights[i] = 0;
        }
        for (size_t rank = 0; count > MD5_MOST_WEIGHTS && rank < MD5_MOST_WEIGHTS; rank++) {
            weights[heaviest[rank]] = kept[rank];
        }
        limited += has_more;
    }
    if (limited > 0) {
        ob_warn_on(
            job, "weights-dropped", OB_CULPRIT(MESH, mesh->name),
            "%zu vertices of \"%s\" have more than four weights, so they keep the largest four",
            limited, mesh->name);
    }
}

/* Quake II shows one image on all meshes, so their materials are drawn into one. */
static void give_one_skin(ObJob *job, const ObWriteRequest *request, ObImages *images,
                          ObModel *model) {
    const bool *is_shown = md5_shown_materials(job, model);
    size_t shown = 0;
    for (size_t i = 0; i < model->materials.count; i++) {
        shown += is_shown[i];
    }
    if (shown < 2) {
        return;
    }
    ObWriteRequest large = *request;
    ob_set_ints(job, &large.options, QUAKE_OPT_LARGEST_SKIN, (ObInts){(int32_t[]){2048, 2048}, 2});
    ObMesh whole = ob_join_meshes(job, model->meshes.at, model->meshes.count);
    ObModel joined = *model;
    joined.meshes.at = &whole;
    joined.meshes.count = 1;
    quake_give_one_skin(job, &large, true, images, &joined);
    model->materials = joined.materials;
    float *uvs = joined.meshes.at->uv_sets.at[0].uvs.at;
    for (size_t i = 0; i < model->meshes.count; i++) {
        ObMesh *mesh = &model->meshes.at[i];
        OB_NEW(job, mesh->uv_sets, 1);
        mesh->uv_sets.at[0] = (ObUvSet){"UVMap", {uvs, 2 * mesh->corners.count}};
        mesh->face_materials = (ObInts){0};
        uvs += 2 * mesh->corners.count;
    }
}

static void report_layers(ObJob *job, const ObMesh *mesh) {
    if (ob_layer_floats(mesh, "colour", OB_PER_VERTEX, 4).count > 0) {
        ob_warn(job, "vertex-colours-lost", "Quake's formats hold no vertex colours");
    }
    if (mesh->uv_sets.count > 1) {
        ob_warn_on(job, "uv-maps-lost", OB_CULPRIT(MESH, mesh->name),
                   "\"%s\" keeps only its first UV map", mesh->name);
    }
    if (mesh->frames.count > 0 && mesh->frames.at[0].uvs.count > 0) {
        ob_warn_on(job, "moving-uvs-lost", OB_CULPRIT(MESH, mesh->name),
                   "the moving UVs of \"%s\" are left out", mesh->name);
    }
}

ObModel md5_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model) {
    if (!request->is_converted) {
        return *model;
    }
    bool is_for_quake = md5_is_for_quake(job, request);
    ObModel converted = without_empty_meshes(job, model);
    OB_UNSHARE(job, converted.nodes);
    for (size_t i = 0; i < converted.meshes.count; i++) {
        report_layers(job, &converted.meshes.at[i]);
    }
    md5_settle_frames(job, request, &converted);
    md5_give_skeleton(job, request, &converted);
    float offset[3];
    quake_place_replacement(job, request, &converted, offset);
    md5_rest_as_bound(job, &converted);
    give_root(job, &converted);
    move_root(job, &converted, offset);
    for (size_t i = 0; is_for_quake && i < converted.meshes.count; i++) {
        limit_weights(job, &converted.meshes.at[i]);
    }
    if (md5_loses_scales(job, request, &converted)) {
        md5_carry_scales(job, &converted);
    }
    OB_UNSHARE(job, converted.materials);
    for (size_t i = 0; is_for_quake && i < converted.materials.count; i++) {
        ObMaterial *material = &converted.materials.at[i];
        material->texture = material->images.count > 0 ? "" : material->texture;
    }
    QuakeOriginal original = quake_original_of(job, request->name, request->companions);
    if (md5_is_in_quake2(&original)) {
        give_one_skin(job, request, images, &converted);
    }
    return converted;
}
