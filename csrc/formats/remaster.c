#include "formats/remaster.h"

#include "base/numbers.h"
#include "image/coverage.h"
#include "mesh/triangles.h"

static ObLook plain_look(const ObMaterial *material) {
    ObLook look = {material->name, .tint = {1, 1, 1, 1}, .blending = OB_BLENDED,
                   .is_two_sided = true, .has_vertex_colours = true};
    for (size_t slot = 0; slot < OB_MAP_COUNT; slot++) {
        look.maps[slot] = OB_NONE;
    }
    look.maps[OB_COLOUR_MAP] = material->images.count > 0 ? material->images.at[0] : OB_NONE;
    ObDoubles colour = ob_get_floats(material->attributes, OB_ATTR_COLOUR);
    for (size_t i = 0; material->images.count == 0 && i < OB_COUNT(look.tint); i++) {
        const float grey = 0.75F;
        look.tint[i] = i < colour.count ? ob_to_float(colour.at[i]) : i < 3 ? grey : 1;
    }
    look.is_variant = ob_get_int(material->attributes, OB_ATTR_VARIANT, 0);
    return look;
}

void ob_give_plain_looks(ObRemaster *remaster) {
    const ObModel *model = &remaster->model;
    remaster->looks = (ObLooks){0};
    for (size_t i = 0; i < OB_MAX(model->materials.count, 1); i++) {
        ObMaterial none = {.name = "untextured"};
        OB_PUSH(remaster->job, remaster->looks,
                plain_look(model->materials.count > 0 ? &model->materials.at[i] : &none));
    }
    for (size_t i = 0; i < model->materials.count; i++) {
        ObInts place = ob_get_ints(model->materials.at[i].attributes, OB_ATTR_MAP_OF);
        if (place.count == 2 && ob_in_range(place.at[0], model->materials.count) &&
            ob_in_range(place.at[1], OB_MAP_COUNT)) {
            remaster->looks.at[place.at[0]].maps[place.at[1]] =
                remaster->looks.at[i].maps[OB_COLOUR_MAP];
        }
    }
}

ObBytes ob_shown_pixels(const ObRemaster *remaster, int32_t image) {
    ObJob *job = remaster->job;
    const ObLook *looks = remaster->looks.at;
    bool is_variant = false;
    for (size_t i = 0; i < remaster->looks.count; i++) {
        is_variant = is_variant || (looks[i].is_variant && looks[i].maps[OB_COLOUR_MAP] == image);
    }
    ObFloats uvs = {0};
    for (size_t i = 0; i < remaster->model.meshes.count; i++) {
        const ObMesh *mesh = &remaster->model.meshes.at[i];
        ObTriangles triangles = ob_triangulate(job, mesh);
        for (size_t k = 0; mesh->uv_sets.count > 0 && k < 6 * triangles.count; k++) {
            const ObLook *look = &looks[ob_material_of(mesh, (size_t)triangles.faces[k / 6])];
            if (look->maps[OB_COLOUR_MAP] == image || (is_variant && look->is_variant)) {
                OB_PUSH(job, uvs,
                        mesh->uv_sets.at[0].uvs.at[2 * (size_t)triangles.corners[k / 2] + k % 2]);
            }
        }
    }
    return ob_covered_pixels(job, uvs, remaster->images.at[image].width,
                             remaster->images.at[image].height);
}

void ob_key_root_motion(ObRemaster *remaster, size_t clip, ObDoubles times, ObFloats offsets) {
    ObTrack track = ob_empty_track(OB_TRANSLATION, 0);
    track.times = times;
    track.values = offsets;
    OB_APPEND(remaster->job, remaster->model.clips.at[clip].tracks, track);
    const float *end = &offsets.at[offsets.count - 3];
    ob_extra_vector(remaster, ob_json_object(remaster->clip_extras.at[clip], "root_motion"),
                    "travel", (double[]){end[0], end[1], end[2]});
}

static void to_gltf_space(const ObRemaster *remaster, const double *vector, float *result) {
    double x = vector[0];
    double y = vector[1];
    for (int32_t turns = 0; turns < remaster->quarters; turns++) {
        double old = x;
        x = -y;
        y = old;
    }
    const double turned[] = {x, vector[2], -y};
    for (size_t axis = 0; axis < 3; axis++) {
        result[axis] = ob_to_float(turned[axis] * remaster->metres_per_unit);
    }
}

void ob_extra_vector(const ObRemaster *remaster, ObJson *extras, const char *key,
                     const double *vector) {
    float result[3];
    to_gltf_space(remaster, vector, result);
    ob_json_floats(extras, key, result, 3);
}

void ob_extra_box(const ObRemaster *remaster, ObJson *extras, const char *key, const double *box) {
    float corners[2][3];
    to_gltf_space(remaster, box, corners[0]);
    to_gltf_space(remaster, box + 3, corners[1]);
    ObJson *sides = ob_json_object(extras, key);
    for (size_t axis = 0; axis < 3; axis++) {
        ob_json_float(ob_json_list(sides, "min"), NULL, OB_MIN(corners[0][axis], corners[1][axis]));
        ob_json_float(ob_json_list(sides, "max"), NULL, OB_MAX(corners[0][axis], corners[1][axis]));
    }
}

void ob_extra_attribute(ObJson *extras, const ObAttribute *attribute) {
    if (!attribute || attribute->type == OB_BYTES) {
        return;
    }
    if (attribute->type == OB_TEXT) {
        ob_json_text(extras, attribute->name, attribute->text);
        return;
    }
    size_t count = attribute->type == OB_INTS ? attribute->ints.count : attribute->floats.count;
    ObJson *holder = count == 1 ? extras : ob_json_list(extras, attribute->name);
    const char *key = count == 1 ? attribute->name : NULL;
    for (size_t i = 0; i < count; i++) {
        if (attribute->type == OB_INTS) {
            ob_json_int(holder, key, attribute->ints.at[i]);
        } else {
            ob_json_float(holder, key, attribute->floats.at[i]);
        }
    }
}

ObJson *ob_extra_event(ObJson *extras, const ObEvent *event) {
    ObJson *json = ob_json_object(ob_json_list(extras, "events"), NULL);
    ob_json_text(json, "name", event->name);
    ob_json_float(json, "time", event->time);
    if (event->duration > 0) {
        ob_json_float(json, "duration", event->duration);
    }
    return json;
}
