/* Checks the settings of emitters and lights. */
#include "formats/nwn/checks/subject.h"

enum { LIGHTNING_LIMIT = 10, LOWEST_PRIORITY = 5 };

static const char *word_of(const NwnSubject *subject, int32_t node, const char *name) {
    return nwn_word_setting(subject->model->nodes.at[node].attributes, name);
}

static void check_modes(const NwnSubject *subject, int32_t node) {
    static const struct {
        const char *keyword, *attribute, *words;
    } modes[] = {
        {"update", "update", "Fountain Single Explosion Lightning"},
        {"render", "render_mode",
         "Normal Linked Motion_Blur Billboard_to_Local_Z Billboard_to_World_Z Aligned_to_World_Z "
         "Aligned_to_Particle_Dir"},
        {"blend", "blend", "Normal Lighten Punch-Through"}};
    const char *unknown = "";
    for (size_t i = 0; i < OB_COUNT(modes); i++) {
        if (!nwn_is_one_of(word_of(subject, node, modes[i].attribute), modes[i].words)) {
            unknown = nwn_listed(subject->job, unknown, modes[i].keyword);
        }
    }
    if (*unknown) {
        ob_add_finding(subject->checker, OB_WARNING, "emitter-mode", nwn_of_node((size_t)node),
                       "the emitter \"%s\" has no %s that the game knows, so it may show nothing; "
                       "choose one from the list",
                       subject->model->nodes.at[node].name, unknown);
    }
}

static void check_picture(const NwnSubject *subject, int32_t node) {
    const ObNode *emitter = &subject->model->nodes.at[node];
    if (!*word_of(subject, node, NWN_ATTR_TEXTURE.name)) {
        ob_add_finding(subject->checker, OB_WARNING, "emitter-texture", nwn_of_node((size_t)node),
                       "the emitter \"%s\" has no texture and no chunkname, so its particles are "
                       "blank squares; name one",
                       emitter->name);
    } else if (!ob_attribute_named(emitter->attributes, "xgrid") ||
               !ob_attribute_named(emitter->attributes, "ygrid")) {
        ob_add_finding(subject->checker, OB_WARNING, "emitter-grid", nwn_of_node((size_t)node),
                       "the emitter \"%s\" has no xgrid or no ygrid, so the game cuts its texture "
                       "up at random; set both, to 1 for one picture",
                       emitter->name);
    }
}

/* Returns the settings that keep all its particles from showing, or NULL. */
static const char *why_unseen(const NwnSubject *subject, int32_t node, bool has_chunks) {
    if (!nwn_may_be_positive(subject, node, "birthrate")) {
        return "birthrate";
    }
    if (nwn_setting(subject, node, "lifeexp") == 0 && !nwn_is_keyed(subject, node, "lifeexp")) {
        return "lifeexp";
    }
    if (!has_chunks && !nwn_may_be_positive(subject, node, "sizestart") &&
        !nwn_may_be_positive(subject, node, "sizeend")) {
        return "sizestart or sizeend";
    }
    bool is_clear = !has_chunks && !nwn_may_be_positive(subject, node, "alphastart") &&
                    !nwn_may_be_positive(subject, node, "alphaend");
    return is_clear ? "alphastart or alphaend" : NULL;
}

static void check_numbers(const NwnSubject *subject, int32_t node, bool has_chunks) {
    static const char *const amounts[] = {"birthrate", "sizestart", "sizeend", "sizestart_y",
                                          "sizeend_y"};
    const char *name = subject->model->nodes.at[node].name;
    const char *negative = "";
    for (size_t i = 0; i < OB_COUNT(amounts); i++) {
        if (nwn_setting(subject, node, amounts[i]) < 0 &&
            !nwn_is_keyed(subject, node, amounts[i])) {
            negative = nwn_listed(subject->job, negative, amounts[i]);
        }
    }
    const char *lacking = why_unseen(subject, node, has_chunks);
    if (*negative) {
        ob_add_finding(subject->checker, OB_WARNING, "emitter-negative", nwn_of_node((size_t)node),
                       "the emitter \"%s\" has a negative %s, so its particles are missing or "
                       "mirrored; drop the sign",
                       name, negative);
    } else if (lacking && !subject->lacks_inherited_clips) {
        ob_add_finding(subject->checker, OB_HINT, "emitter-unseen", nwn_of_node((size_t)node),
                       "the emitter \"%s\" has no %s, at rest or in a clip, so it never shows; "
                       "raise or key that",
                       name, lacking);
    }
}

static void check_beam(const NwnSubject *subject, int32_t node, bool has_target) {
    const char *name = subject->model->nodes.at[node].name;
    bool is_lightning = ob_same_name(word_of(subject, node, "update"), "Lightning");
    if (!has_target && (is_lightning || nwn_setting(subject, node, "p2p") > 0)) {
        ob_add_finding(subject->checker, OB_ERROR, "emitter-target", nwn_of_node((size_t)node),
                       "the %s emitter \"%s\" has no reference node to aim at, which crashes the "
                       "game; add one as its child",
                       is_lightning ? "Lightning" : "p2p", name);
    }
    if (is_lightning && nwn_setting(subject, node, "birthrate") >= LIGHTNING_LIMIT) {
        ob_add_finding(subject->checker, OB_HINT, "lightning", nwn_of_node((size_t)node),
                       "the Lightning emitter \"%s\" has a birthrate of 10 or more, which can "
                       "stall the game; lower it",
                       name);
    }
}

static bool has_detonation(const ObModel *model) {
    for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
         clip++) {
        for (size_t i = 0; i < clip->events.count; i++) {
            if (ob_same_name(clip->events.at[i].name, "detonate")) {
                return true;
            }
        }
    }
    return false;
}

static void check_emitter(const NwnSubject *subject, int32_t node, bool has_target,
                          bool may_detonate) {
    bool has_chunks = *word_of(subject, node, "chunkname");
    /* Some emitters are only there for the gust that their detonation makes. */
    bool is_gust = nwn_setting(subject, node, "blastradius") > 0 && !has_chunks &&
                   !*word_of(subject, node, NWN_ATTR_TEXTURE.name);
    check_modes(subject, node);
    if (!has_chunks && !is_gust) {
        check_picture(subject, node);
    }
    if (!is_gust) {
        check_numbers(subject, node, has_chunks);
    }
    check_beam(subject, node, has_target);
    if (!may_detonate && ob_same_name(word_of(subject, node, "update"), "Explosion") &&
        !nwn_is_keyed(subject, node, "detonate")) {
        ob_add_finding(subject->checker, OB_HINT, "detonate", nwn_of_node((size_t)node),
                       "no clip sets off the Explosion emitter \"%s\"; add an event named detonate",
                       subject->model->nodes.at[node].name);
    }
}

static size_t count_of(ObAttributes attributes, const char *name) {
    const ObAttribute *list = ob_attribute_named(attributes, name);
    return list && list->type == OB_FLOATS ? list->floats.count : 0;
}

static void check_flares(const NwnSubject *subject, int32_t node) {
    const ObNode *light = &subject->model->nodes.at[node];
    const char *textures = word_of(subject, node, NWN_ATTR_TEXTURENAMES.name);
    size_t count = *textures != 0;
    for (; *textures; textures++) {
        count += *textures == '\n';
    }
    if (count > count_of(light->attributes, "flaresizes") ||
        count > count_of(light->attributes, "flarepositions") ||
        count > count_of(light->attributes, "flarecolorshifts") / 3) {
        ob_add_finding(subject->checker, OB_WARNING, "flares", nwn_of_node((size_t)node),
                       "the light \"%s\" has more flare textures than sizes, positions or colours, "
                       "so the game reads past their end; give each flare all four",
                       light->name);
    }
}

static void check_light(const NwnSubject *subject, int32_t node) {
    const char *name = subject->model->nodes.at[node].name;
    double priority = nwn_setting(subject, node, "lightpriority");
    if (!nwn_may_be_positive(subject, node, "radius") && !subject->lacks_inherited_clips &&
        !*word_of(subject, node, NWN_ATTR_TEXTURENAMES.name)) {
        ob_add_finding(subject->checker, OB_HINT, "light", nwn_of_node((size_t)node),
                       "the light \"%s\" has no radius, so it lights nothing; raise or key that",
                       name);
    }
    if (priority < 1 || priority > LOWEST_PRIORITY) {
        ob_add_finding(subject->checker, OB_HINT, "light", nwn_of_node((size_t)node),
                       "the light \"%s\" has a lightpriority of %g, which the game does not rank; "
                       "choose 1 to 5",
                       name, priority);
    }
    check_flares(subject, node);
}

void nwn_check_effects(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    bool *has_target = ob_scratch(subject->job, model->nodes.count, sizeof *has_target);
    for (size_t i = 0; i < model->nodes.count; i++) {
        if (subject->types[i] == NWN_REFERENCE && model->nodes.at[i].parent != OB_NONE) {
            has_target[model->nodes.at[i].parent] = true;
        }
    }
    /* The game itself sets off some of its own models, such as the sparks of a blow. */
    bool may_detonate =
        !*subject->made_as || subject->lacks_inherited_clips || has_detonation(model);
    for (int32_t i = 0; i < (int32_t)model->nodes.count; i++) {
        if (subject->types[i] == NWN_EMITTER) {
            check_emitter(subject, i, has_target[i], may_detonate);
        } else if (subject->types[i] == NWN_LIGHT) {
            check_light(subject, i);
        }
    }
}
