/* Checks the lengths of names: of the model's own parts, and of the files that it names. */
#include "formats/nwn/checks/subject.h"

/* Returns whether the name has passed. */
static bool check_name(ObChecker *checker, ObPartIndex culprit, const char *kind,
                       const char *name) {
    if (strlen(name) > NWN_LONGEST_NAME) {
        ob_add_finding(
            checker, OB_ERROR, "name-length", culprit,
            "the %s name \"%s\" has more than 31 bytes, which can crash the game; shorten it", kind,
            name);
    }
    return strlen(name) <= NWN_LONGEST_NAME;
}

static void check_resource(ObChecker *checker, ObPartIndex culprit, const char *kind,
                           const char *name) {
    if (check_name(checker, culprit, kind, name) && strlen(name) > NWN_LONGEST_FILE_NAME) {
        ob_add_finding(checker, OB_WARNING, "name-length", culprit,
                       "the %s \"%s\" has a name of more than 16 letters, so the game does not "
                       "find that file; rename it",
                       kind, name);
    }
}

static void check_settings(ObChecker *checker, ObPartIndex culprit, ObAttributes attributes) {
    for (const ObAttribute *each = attributes.at; each < attributes.at + attributes.count; each++) {
        if (each->type != OB_TEXT ||
            !nwn_is_one_of(each->name, "supermodel materialname texture1 texture2 texture "
                                       "chunkname refmodel texturenames")) {
            continue;
        }
        /* A light's flares have a texture a line. */
        for (const char *line = each->text; *line; line += *line == '\n') {
            size_t length = strcspn(line, "\n");
            check_resource(checker, culprit, each->name,
                           ob_text_from_field(checker->job, line, length));
            line += length;
        }
    }
}

static void check_clip(ObChecker *checker, size_t index) {
    const ObClip *clip = &checker->model->clips.at[index];
    ObPartIndex culprit = {OB_OF_CLIP, index};
    if (check_name(checker, culprit, "clip", clip->name) &&
        strlen(clip->name) > NWN_LONGEST_FILE_NAME) {
        ob_add_finding(checker, OB_WARNING, "name-length", culprit,
                       "the game plays no clip whose name has more than 16 letters, as \"%s\" "
                       "has; rename it",
                       clip->name);
    }
    for (size_t i = 0; i < clip->events.count; i++) {
        check_name(checker, culprit, "event", clip->events.at[i].name);
    }
}

void nwn_check_names(const NwnSubject *subject) {
    ObChecker *checker = subject->checker;
    const ObModel *model = subject->model;
    if (strlen(model->name) > NWN_LONGEST_FILE_NAME) {
        ob_add_finding(checker, OB_ERROR, "name-length", OB_WHOLE_MODEL,
                       "the game finds no file whose name has more than 16 letters, as \"%s\" "
                       "has; rename it",
                       model->name);
    }
    check_settings(checker, OB_WHOLE_MODEL, model->attributes);
    for (size_t i = 0; i < model->nodes.count; i++) {
        check_name(checker, nwn_of_node(i), "node", model->nodes.at[i].name);
        check_settings(checker, nwn_of_node(i), model->nodes.at[i].attributes);
    }
    for (size_t i = 0; i < model->materials.count; i++) {
        ObPartIndex culprit = {OB_OF_MATERIAL, i};
        check_resource(checker, culprit, "texture", model->materials.at[i].texture);
        check_settings(checker, culprit, model->materials.at[i].attributes);
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        if (!ob_is_inherited(&model->clips.at[i])) {
            check_clip(checker, i);
        }
    }
}
