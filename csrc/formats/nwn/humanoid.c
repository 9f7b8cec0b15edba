#include "formats/nwn/humanoid.h"

#include "base/text.h"
#include "base/vectors.h"
#include "formats/nwn/kinds.h"
#include "formats/nwn/nwn.h"

/* A * in a name stands for r, and for l in the mirror image. Offsets are from the parent. */
static const struct {
    const char *name, *parent;
    float offset[3];
} joints[] = {
    {"rootdummy", "", {0, 0.02F, 1.21F}},
    {"torso_g", "rootdummy", {0, 0.01F, 0}},
    {"neck_g", "torso_g", {0, -0.08F, 0.47F}},
    {"head_g", "neck_g", {0, 0.02F, 0.08F}},
    {"head", "head_g", {0, 0, 0.1F}},
    {"impact", "torso_g", {0, 0.02F, 0.25F}},
    {"wings", "torso_g", {0, -0.16F, 0.32F}},
    {"*bicep_g", "torso_g", {0.2F, -0.08F, 0.35F}},
    {"*forearm_g", "*bicep_g", {0.04F, 0.02F, -0.3F}},
    {"*hand_g", "*forearm_g", {0.03F, 0.02F, -0.29F}},
    {"*hand", "*hand_g", {0.01F, 0, -0.1F}},
    {"lforearm", "lforearm_g", {-0.05F, 0, -0.19F}},
    {"pelvis_g", "rootdummy", {0, 0.01F, 0}},
    {"tail", "pelvis_g", {0, -0.13F, -0.1F}},
    {"*thigh_g", "pelvis_g", {0.11F, -0.02F, -0.18F}},
    {"*shin_g", "*thigh_g", {-0.03F, -0.02F, -0.46F}},
    {"*foot_g", "*shin_g", {-0.02F, -0.07F, -0.43F}},
    {"headconjure", "", {0, -0.15F, 2.26F}},
    {"handconjure", "", {0, 0.29F, 1.52F}},
};

static const char *on_side(ObJob *job, const char *name, const char *side) {
    return *name == '*' ? ob_print(job, "%s%s", side, name + 1) : name;
}

ObModel nwn_humanoid(ObJob *job) {
    ObModel model = {"humanoid", OB_NONE, .nodes = {0}};
    OB_PUSH(job, model.nodes, ob_plain_node(model.name, OB_NONE));
    for (size_t i = 0; i < OB_COUNT(joints); i++) {
        for (int is_left = 0; is_left <= (*joints[i].name == '*'); is_left++) {
            const char *side = is_left ? "l" : "r";
            int32_t parent = nwn_node_named(&model, on_side(job, joints[i].parent, side));
            ObNode node = ob_plain_node(on_side(job, joints[i].name, side), OB_MAX(parent, 0));
            glm_vec3_mul((float *)joints[i].offset, (vec3){is_left ? -1 : 1, 1, 1},
                         node.translation);
            OB_PUSH(job, model.nodes, node);
        }
    }
    return model;
}

ObFiles nwn_make(ObJob *job, const ObDocument *document, const char *what, ObAttributes options) {
    if (strcmp(what, "humanoid") != 0) {
        return (ObFiles){0};
    }
    ObModel model = nwn_humanoid(job);
    ObDocument made = {document->format, 1, .models = {&model, 1}};
    ObWriteRequest request = {&made, .name = "humanoid.mdl", .options = options};
    return ob_one_file(job, request.name,
                       ob_nwn_ascii_format.write(job, &request, &(ObCompanions){0}));
}
