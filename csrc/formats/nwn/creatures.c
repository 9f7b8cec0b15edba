#include "formats/nwn/creatures.h"

#include <math.h>

#include "anim/pose.h"
#include "base/text.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/carried_parts.h"
#include "formats/nwn/humanoid.h"
#include "formats/nwn/joints.h"
#include "formats/nwn/kinds.h"
#include "formats/nwn/nwn.h"
#include "formats/nwn/rest_keys.h"
#include "formats/nwn/shadows.h"

static const char *supermodel_of(const ObModel *model) {
    const char *name = ob_get_text(model->attributes, NWN_ATTR_SUPERMODEL, "");
    return ob_same_name(name, "null") ? "" : name;
}

/* Returns the supermodel's nodes. The game's humanoid stands in for one that is not found. */
static ObModel read_supermodel(ObJob *job, const ObWriteRequest *request, const char *name) {
    const ObFile *file = ob_find_file(request->companions, ob_print(job, "%s.mdl", name));
    ObModel found = file ? nwn_companion_model(job, file) : (ObModel){0};
    if (found.nodes.count > 0) {
        return found;
    }
    if (!ob_same_name(name, "a_ba") && !ob_same_name(name, "pmh0")) {
        ob_warn(job, "fitted-to-human",
                "the supermodel %s.mdl was not found, so the joints and the animation scale are "
                "fitted to a human's; put it beside the model or in a search folder",
                name);
    }
    return nwn_humanoid(job);
}

/* Returns how high the node rootdummy rests, or 0 if there is none. */
static double root_height(ObJob *job, const ObModel *model) {
    int32_t root = nwn_node_named(model, "rootdummy");
    return root == OB_NONE ? 0 : ob_rest_matrices(job, model).at[16 * (size_t)root + 14];
}

static void set_animation_scale(ObJob *job, ObModel *model, double scale) {
    scale = round(scale * 1e3) / 1e3;
    if (isfinite(scale) && scale > 0) {
        ob_set_floats(job, &model->attributes, NWN_ATTR_ANIMATIONSCALE,
                      (ObDoubles){ob_clone(job, &scale, 1, sizeof scale), 1});
    }
}

/* Returns whether the artist has given the animation scale, which then stays. */
static bool is_scale_chosen(const ObModel *model, const ObModel *before) {
    const ObAttribute *scale = OB_FIND_ATTRIBUTE(model->attributes, NWN_ATTR_ANIMATIONSCALE);
    return !ob_same_attribute(
        scale, before ? OB_FIND_ATTRIBUTE(before->attributes, NWN_ATTR_ANIMATIONSCALE) : NULL);
}

/* An imported creature whose root was raised or lowered takes longer or shorter steps. */
static void follow_root(ObJob *job, ObModel *model, const ObModel *before) {
    ObDoubles old = ob_get_floats(before->attributes, NWN_ATTR_ANIMATIONSCALE);
    double growth = root_height(job, model) / root_height(job, before);
    if (fabs(growth - 1) > 1e-3) {
        set_animation_scale(job, model, (old.count > 0 ? old.at[0] : 1) * growth);
    }
}

static bool has_bones(const ObModel *model) {
    bool found = false;
    for (size_t i = 0; i < model->nodes.count; i++) {
        found = found || nwn_is_bone(&model->nodes.at[i]);
    }
    return found;
}

/* A plain scene has no kind, so its nodes and clips must tell. Clips called walk or run do not,
 * since any game's characters have those. */
static bool is_creature(const ObModel *model) {
    return !nwn_is_body_part(model->name) &&
           (nwn_is_creature(ob_get_text(model->attributes, NWN_ATTR_KIND, "")) ||
            strcmp(nwn_kind_of(model), "SIMPLE") == 0 ||
            nwn_node_named(model, "rootdummy") != OB_NONE);
}

static bool wants_shadow_meshes(const ObModel *model) {
    bool has_skin = false;
    bool has_new_skin = false;
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        has_skin = has_skin || mesh->skin.nodes.count > 0;
        has_new_skin = has_new_skin || (mesh->skin.nodes.count > 0 && mesh->origin == OB_NONE);
    }
    return has_skin && ob_get_int(model->attributes, NWN_ATTR_SHADOW_MESHES,
                                  has_new_skin && is_creature(model));
}

void nwn_fit_skeleton(ObJob *job, const ObWriteRequest *request, ObModel *model) {
    if (ob_get_int(model->attributes, NWN_ATTR_IS_FITTED, 0)) {
        return;
    }
    const ObModel *before = nwn_base_model(request, model);
    const char *name = supermodel_of(model);
    bool is_new_heir =
        *name && (before ? !ob_same_name(name, supermodel_of(before)) : model->origin == OB_NONE);
    bool is_rigged = has_bones(model);
    bool is_heir = is_new_heir || (*name && is_rigged);
    ObModel supermodel = is_heir ? read_supermodel(job, request, name) : nwn_humanoid(job);
    if (is_rigged && is_heir) {
        nwn_match_parents(job, model, &supermodel);
    }
    if (is_rigged) {
        nwn_match_axes(job, model, &supermodel);
    }
    if (is_new_heir && !is_scale_chosen(model, before)) {
        set_animation_scale(job, model, root_height(job, model) / root_height(job, &supermodel));
    } else if (*name && before && !is_scale_chosen(model, before)) {
        follow_root(job, model, before);
    }
    nwn_drop_rest_keys(job, model, before);
    bool has_kind = OB_FIND_ATTRIBUTE(model->attributes, NWN_ATTR_KIND);
    if (model->origin == OB_NONE && (has_kind || (is_rigged && is_creature(model)))) {
        nwn_add_rest_keys(job, model, is_heir ? &supermodel : NULL);
    }
    if (is_rigged && nwn_is_robe(model->name)) {
        nwn_lower_sleeves(job, model);
    }
    nwn_take_off_skeleton(job, model);
    if (wants_shadow_meshes(model)) {
        nwn_add_shadow_meshes(job, model);
    }
}
