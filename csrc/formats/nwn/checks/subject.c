#include "formats/nwn/checks/subject.h"

bool nwn_is_one_of(const char *name, const char *words) {
    size_t length = strlen(name);
    for (const char *word = words; *word; word += *word == ' ') {
        size_t letters = strcspn(word, " ");
        if (letters == length && ob_same_ignoring_case(word, name, length)) {
            return true;
        }
        word += letters;
    }
    return false;
}

const char *nwn_listed(ObJob *job, const char *list, const char *name) {
    return ob_print(job, "%s%s%s", list, *list ? ", " : "", name);
}

/* The game goes by the classification and by a body part's name, whatever the artist chose. */
static const char *kind_of(const ObModel *model, const char *made_as) {
    const char *guess = nwn_kind_of(model);
    if (nwn_is_one_of(guess, "TILE DOOR EFFECT")) {
        return guess;
    }
    if (nwn_is_body_part(model->name)) {
        return nwn_is_robe(model->name) ? "ROBE" : "BODY_PART";
    }
    bool is_vague = !*made_as || strcmp(made_as, "OTHER") == 0;
    return is_vague || (nwn_is_creature(made_as) && nwn_is_creature(guess)) ? guess : made_as;
}

static void list_keyed(NwnSubject *subject) {
    const ObModel *model = subject->model;
    size_t count = 0;
    for (size_t i = 0; i < model->clips.count; i++) {
        count += model->clips.at[i].tracks.count;
    }
    subject->keyed_first = ob_scratch_indices(subject->job, model->nodes.count);
    subject->keyed_next = ob_scratch(subject->job, count, sizeof(int32_t));
    subject->keyed_names = ob_scratch(subject->job, count, sizeof(void *));
    int32_t next = 0;
    for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
         clip++) {
        for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
             track++) {
            if (track->channel == OB_PROPERTY &&
                !nwn_is_keyed(subject, track->target, track->property)) {
                subject->keyed_names[next] = track->property;
                subject->keyed_next[next] = subject->keyed_first[track->target];
                subject->keyed_first[track->target] = next++;
            }
        }
    }
}

NwnSubject nwn_subject(ObChecker *checker, const ObModel *model) {
    const NwnFile *files = checker->document->encoding;
    const char *made_as = ob_get_text(checker->options, OB_OPT_MADE_AS, "");
    NwnSubject subject = {.checker = checker,
                          .job = checker->job,
                          .model = model,
                          .kind = kind_of(model, made_as),
                          .made_as = made_as,
                          .file = files ? &files[model - checker->document->models.at] : NULL,
                          .supermodel =
                              nwn_word_setting(model->attributes, NWN_ATTR_SUPERMODEL.name),
                          .types = ob_scratch(checker->job, model->nodes.count, sizeof(NwnType))};
    subject.lacks_inherited_clips = *subject.supermodel;
    for (size_t i = 0; i < model->clips.count; i++) {
        subject.lacks_inherited_clips &= !ob_is_inherited(&model->clips.at[i]);
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        subject.types[i] =
            nwn_type_named(ob_get_text(model->nodes.at[i].attributes, NWN_ATTR_NODE_TYPE, ""));
    }
    list_keyed(&subject);
    return subject;
}

NwnType nwn_node_type_of(const NwnSubject *subject, const ObMesh *mesh) {
    return mesh->node == OB_NONE ? NWN_TRIMESH : subject->types[mesh->node];
}

double nwn_setting(const NwnSubject *subject, int32_t node, const char *keyword) {
    const ObAttribute *found =
        node == OB_NONE ? NULL
                        : ob_attribute_named(subject->model->nodes.at[node].attributes, keyword);
    if (found && found->type == OB_INTS && found->ints.count > 0) {
        return found->ints.at[0];
    }
    if (found && found->type == OB_FLOATS && found->floats.count > 0) {
        double largest = found->floats.at[0];
        for (size_t i = 1; i < found->floats.count; i++) {
            largest = fmax(largest, found->floats.at[i]);
        }
        return largest;
    }
    NwnType type = node == OB_NONE ? NWN_TRIMESH : subject->types[node];
    const NwnKeyword *known =
        nwn_find_keyword((ObBytes){(uint8_t *)keyword, strlen(keyword)}, 1U << type);
    return known ? nwn_fallback(known, type) : 0;
}

const char *nwn_word_setting(ObAttributes attributes, const char *name) {
    const ObAttribute *found = ob_attribute_named(attributes, name);
    return found && found->type == OB_TEXT && !ob_same_name(found->text, "NULL") ? found->text : "";
}

bool nwn_is_keyed(const NwnSubject *subject, int32_t node, const char *keyword) {
    int32_t i = node == OB_NONE ? OB_NONE : subject->keyed_first[node];
    while (i != OB_NONE && strcmp(subject->keyed_names[i], keyword) != 0) {
        i = subject->keyed_next[i];
    }
    return i != OB_NONE;
}

bool nwn_may_be_positive(const NwnSubject *subject, int32_t node, const char *keyword) {
    return nwn_setting(subject, node, keyword) > 0 || nwn_is_keyed(subject, node, keyword);
}

const ObClip *nwn_clip_named(const ObModel *model, const char *name) {
    for (size_t i = 0; i < model->clips.count; i++) {
        if (ob_same_name(model->clips.at[i].name, name)) {
            return &model->clips.at[i];
        }
    }
    return NULL;
}

bool nwn_is_lone_walkmesh(const ObModel *model) {
    return model->nodes.count > 0 &&
           OB_FIND_ATTRIBUTE(model->nodes.at[0].attributes, NWN_ATTR_OUTER_PARENT) &&
           !OB_FIND_ATTRIBUTE(model->attributes, NWN_ATTR_CLASSIFICATION);
}
