#include "formats/cal3d/to_document.h"

#include "anim/sample.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/cal3d/attributes.h"

void cal_describe(ObJob *job, ObAttributes *attributes, CalFileNote note, const CalPart *part) {
    int32_t numbers[1 + sizeof(CalLayout) / sizeof(int32_t)] = {part->origin};
    memcpy(&numbers[1], &part->layout, sizeof part->layout);
    ob_add_text(job, attributes, note.file, part->file);
    ob_add_ints(job, attributes, note.layout, numbers, OB_COUNT(numbers));
}

size_t cal_bones_needed(const CalPart *part) {
    int32_t highest = OB_NONE;
    for (size_t i = 0; i < part->pieces.count; i++) {
        const CalPiece *piece = &part->pieces.at[i];
        highest = part->kind == CAL_ANIMATION ? OB_MAX(highest, piece->id) : highest;
        for (size_t v = 0; v < piece->submesh.vertices.count; v++) {
            const CalVertex *vertex = &piece->submesh.vertices.at[v];
            for (size_t k = 0; k < vertex->influences.count; k++) {
                highest = OB_MAX(highest, vertex->influences.at[k].bone);
            }
        }
    }
    return (size_t)highest + 1;
}

static void add_bone(CalBuilder *builder, const CalPart *skeleton, int32_t id, size_t depth) {
    const CalPiece *piece = &skeleton->pieces.at[id];
    const CalBone *bone = &piece->bone;
    if (depth > OB_MAX_DEPTH) {
        ob_fail_on(
            builder->job, OB_DAMAGED, OB_CULPRIT(NODE, piece->name),
            "%s: the bone \"%s\" is its own ancestor, or passes the limit of 1,024 levels of "
            "nesting",
            skeleton->file, piece->name);
    }
    if (bone->parent != OB_NONE && builder->nodes.at[bone->parent] == OB_NONE) {
        add_bone(builder, skeleton, bone->parent, depth + 1);
    }
    int32_t index = (int32_t)builder->model->nodes.count;
    int32_t parent = bone->parent == OB_NONE ? OB_NONE : builder->nodes.at[bone->parent];
    ObNode node = {piece->name, index, parent, .scale = {1, 1, 1}};
    if (bone->light || glm_vec3_norm2((float *)bone->light_colour) > 0) {
        const float *colour = bone->light_colour;
        ob_add_floats(builder->job, &node.attributes, CAL_ATTR_BONE_LIGHT,
                      (double[]){bone->light, colour[0], colour[1], colour[2]}, 4);
    }
    builder->nodes.at[id] = index;
    builder->bones[index] =
        (CalStored){cal_usual(bone->local), bone->local, bone->space, id, bone->parent};
    builder->reach = fmaxf(builder->reach, glm_vec3_norm((float *)bone->space.translation));
    OB_PUSH(builder->job, builder->model->nodes, node);
}

/* Blender binds a skin at rest. So where a bone's space is not its rest pose, the node rests in
 * that space, and each clip that does not move it holds it at the file's rest. */
static void rest_as_bound(CalBuilder *builder) {
    ObModel *model = builder->model;
    CalTransform *worlds = ob_scratch(builder->job, model->nodes.count, sizeof *worlds);
    for (size_t i = 0; i < model->nodes.count; i++) {
        ObNode *node = &model->nodes.at[i];
        CalStored *bone = &builder->bones[i];
        CalTransform above =
            node->parent == OB_NONE ? (CalTransform){.rotation[3] = 1} : worlds[node->parent];
        CalTransform bound = cal_inverse(cal_usual(bone->space));
        worlds[i] = cal_within(above, bone->built);
        if (glm_vec3_distance(bound.translation, worlds[i].translation) > 2e-4F * builder->reach ||
            ob_angle_between(bound.rotation, worlds[i].rotation) > 1e-3) {
            bone->built = cal_within(cal_inverse(above), bound);
            worlds[i] = bound;
        }
        memcpy(node->translation, bone->built.translation, sizeof node->translation);
        memcpy(node->rotation, bone->built.rotation, sizeof node->rotation);
        ob_add_bytes(builder->job, &node->attributes, CAL_ATTR_STORED,
                     (ObBytes){(uint8_t *)bone, sizeof *bone});
    }
}

/* Adds bones that only stand for their ids. */
static CalPart stand_in(CalBuilder *builder) {
    CalPart skeleton = {.file = ""};
    OB_NEW(builder->job, skeleton.pieces, cal_bones_needed(builder->parts.at));
    for (size_t i = 0; i < skeleton.pieces.count; i++) {
        skeleton.pieces.at[i] =
            (CalPiece){.name = ob_print(builder->job, "bone %zu", i),
                       .bone = {.local.rotation[3] = 1, .space.rotation[3] = 1, .parent = OB_NONE}};
    }
    if (skeleton.pieces.count > 0) {
        ob_add_int(builder->job, &builder->model->attributes, OB_ATTR_NEEDS_RIG, 1);
    }
    return skeleton;
}

static void build_skeleton(CalBuilder *builder) {
    ObJob *job = builder->job;
    bool real = builder->parts.at[0].kind == CAL_SKELETON;
    CalPart skeleton = real ? builder->parts.at[0] : stand_in(builder);
    size_t count = skeleton.pieces.count;
    builder->nodes = (ObInts){ob_scratch_indices(job, count), count};
    builder->bones = ob_alloc(job, count, sizeof *builder->bones);
    for (size_t id = 0; id < count; id++) {
        if (builder->nodes.at[id] == OB_NONE) {
            add_bone(builder, &skeleton, (int32_t)id, 0);
        }
    }
    rest_as_bound(builder);
    if (real) {
        const float *light = skeleton.ambient;
        cal_describe(job, &builder->model->attributes, CAL_OWN_FILE, &skeleton);
        ob_add_floats(job, &builder->model->attributes, CAL_ATTR_SCENE_LIGHT,
                      (double[]){light[0], light[1], light[2]}, 3);
    }
}

static ObMaterial material_of(ObJob *job, const CalPart *part, const char *folder) {
    ObMaterial material = {ob_file_stem(job, part->file), .texture = ""};
    ObAttributes *attributes = &material.attributes;
    cal_describe(job, attributes, CAL_OWN_FILE, part);
    int32_t alphas[3];
    for (size_t i = 0; i < 3; i++) {
        const uint8_t *bytes = part->colours[i];
        ob_add_floats(job, attributes, *cal_colour_names[i],
                      (double[]){bytes[0] / 255.0, bytes[1] / 255.0, bytes[2] / 255.0}, 3);
        alphas[i] = bytes[3];
    }
    ob_add_ints(job, attributes, CAL_ATTR_ALPHAS, alphas, 3);
    ob_add_floats(job, attributes, CAL_ATTR_SPECULAR_POWER, (double[]){part->shininess}, 1);
    ob_add_text(job, attributes, CAL_ATTR_FOLDER, folder);
    for (size_t i = 0; i < part->maps.count; i++) {
        ob_add_text(job, attributes, OB_NUMBERED(job, CAL_ATTR_MAP, i), part->maps.at[i].file);
        ob_add_text(job, attributes, OB_NUMBERED(job, CAL_ATTR_MAP_TYPE, i), part->maps.at[i].type);
    }
    if (part->maps.count > 0 && *part->maps.at[0].file) {
        material.texture = ob_print(job, "%s%s", folder, part->maps.at[0].file);
    }
    return material;
}

void cal_to_document(ObJob *job, CalParts parts, ObTexts folders, ObModel *model) {
    CalBuilder builder = {.job = job, .model = model, .parts = parts};
    build_skeleton(&builder);
    for (size_t i = 0; i < parts.count; i++) {
        if (parts.at[i].kind == CAL_MATERIAL) {
            ObMaterial material = material_of(job, &parts.at[i], folders.at[i]);
            material.origin = (int32_t)model->materials.count;
            OB_PUSH(job, model->materials, material);
        }
    }
    cal_meshes_to_document(&builder);
    cal_clips_to_document(&builder);
}
