/* Takes each model of a document through the writer's steps. */
#include "base/text.h"
#include "convert/axes.h"
#include "convert/reorient.h"
#include "formats/gltf/animations.h"
#include "formats/gltf/attributes.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/nodes.h"
#include "formats/gltf/pages.h"
#include "formats/gltf/remastering.h"
#include "formats/gltf/skins.h"
#include "formats/gltf/textures.h"

ObJson *gltf_add(GltfWriter *writer, const char *list, int32_t *index) {
    ObJson *all = ob_json_list(writer->root, list);
    *index = ob_json_last(all) + 1;
    return ob_json_object(all, NULL);
}

static void note_extension(GltfWriter *writer, const char *list, const char *name) {
    ObJson *names = ob_json_list(writer->root, list);
    for (size_t i = 0; i < names->members.count; i++) {
        if (strcmp(names->members.at[i].text, name) == 0) {
            return;
        }
    }
    ob_json_text(names, NULL, name);
}

ObJson *gltf_extension(GltfWriter *writer, ObJson *owner, const char *name) {
    note_extension(writer, "extensionsUsed", name);
    return ob_json_object(ob_json_object(owner, "extensions"), name);
}

const char *gltf_uri(ObJob *job, const char *path) {
    ObBuffer uri = {.job = job};
    for (const char *letter = path; *letter; letter++) {
        int lower = ob_lower(*letter);
        if (ob_is_digit(*letter) || (lower >= 'a' && lower <= 'z') || strchr("/-._~", *letter)) {
            ob_put(&uri, letter, 1);
        } else {
            ob_put_text(&uri, ob_print(job, "%%%02X", (unsigned)(uint8_t)*letter));
        }
    }
    ob_put_u8(&uri, 0);
    return (const char *)uri.bytes.at;
}

static void add_model(GltfWriter *writer, const ObModel *given, ObJson *scene) {
    ObJob *job = writer->job;
    ObRemaster *remaster = gltf_remaster(writer, given);
    gltf_cut_pages(remaster);
    GltfModel model = {writer, remaster, .model = remaster->model};
    /* It is taken to have been stood up from glTF's axes, and so is laid down into them. */
    model.model.attributes = (ObAttributes){0};
    ob_add_int(job, &model.model.attributes, OB_ATTR_AXES, OB_Y_UP_FACING_Z);
    model.model =
        ob_reoriented_model(job, &model.model, remaster->quarters, remaster->metres_per_unit);
    model.model = ob_with_file_axes(job, &model.model, OB_Z_UP);
    model.model = gltf_with_shared_skins(job, &model.model,
                                         ob_get_int(writer->request->options, GLTF_OPT_JOIN, 0));
    gltf_add_materials(&model);
    gltf_add_nodes(&model, scene);
    gltf_add_animations(&model);
}

GltfWriter *gltf_from_document(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                               bool is_binary) {
    GltfWriter *writer = ob_alloc(job, 1, sizeof *writer);
    *writer = (GltfWriter){job,
                           request,
                           companions,
                           is_binary,
                           ob_get_int(request->options, GLTF_OPT_QUANTIZE, 0),
                           ob_json_new_object(job),
                           gltf_new_buffer(job),
                           .images = gltf_new_images(job)};
    ObJson *asset = ob_json_object(writer->root, "asset");
    ob_json_text(asset, "version", "2.0");
    ob_json_text(asset, "generator", "oldbones");
    ob_json_int(writer->root, "scene", 0);
    ObJson *scene = gltf_add(writer, "scenes", &(int32_t){0});
    ob_json_text(scene, "name", ob_file_stem(job, request->name));
    const ObDocument *document = request->document;
    for (size_t i = 0; i < document->models.count; i++) {
        job->current_model = document->models.count > 1 ? document->models.at[i].name : NULL;
        add_model(writer, &document->models.at[i], ob_json_list(scene, "nodes"));
    }
    job->current_model = NULL;
    if (writer->quantizes && ob_json_list(writer->root, "meshes")->members.count > 0) {
        note_extension(writer, "extensionsUsed", "KHR_mesh_quantization");
        note_extension(writer, "extensionsRequired", "KHR_mesh_quantization");
    }
    return writer;
}
