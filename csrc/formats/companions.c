#include "formats/companions.h"

#include "base/text.h"

static ObCompanion *wanting(ObJob *job, ObCompanions *companions, const char *name) {
    for (size_t i = companions->mapped; i < companions->count; i++) {
        ob_add_name(job, &companions->by_wanted, companions->at[i].wanted, (int32_t)i);
    }
    companions->mapped = companions->count;
    int32_t index = ob_value_named(&companions->by_wanted, name);
    return index == OB_NONE ? NULL : &companions->at[index];
}

static const char *extension_of(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot : "";
}

/* Leaves room for a number, within the longest name that the game takes. */
static const char *cut(ObJob *job, const ObWriteRequest *request, const char *stem) {
    const size_t room_for_a_number = 3;
    size_t length =
        request->longest_stem ? request->longest_stem - room_for_a_number : strlen(stem);
    return ob_print(job, "%.*s", (int)length, stem);
}

/* Joins the two names. If that is too long, the texture's last word stays, since it is what tells
 * a model's textures apart, as in body_head and body_wing. */
static const char *joined(ObJob *job, const ObWriteRequest *request, const char *model,
                          const char *stem) {
    const char *whole = ob_print(job, "%s_%s", model, stem);
    const char *start = cut(job, request, whole);
    const char *word = strrchr(whole, '_');
    size_t room = strlen(start);
    if (room == strlen(whole) || strlen(word) > room / 2) {
        return start;
    }
    return ob_print(job, "%.*s%s", (int)OB_MIN(room - strlen(word), strlen(model)), model, word);
}

static void add_spare_names(ObJob *job, const ObWriteRequest *request, ObCompanion *companion) {
    if (companion->naming == OB_PART_NAME) {
        companion->spare_start = ob_safe_stem(job, request->name);
        companion->spare_end = ob_print(job, "%c%s", OB_PREFIX_END,
                                        ob_without_prefix(job, companion->wanted, request->name));
        return;
    }
    const char *model = ob_identifier(job, ob_file_stem(job, request->name));
    const char *stem = ob_identifier(job, ob_file_stem(job, companion->wanted));
    bool has_model = ob_starts_ignoring_case(stem, model) && strchr("_", stem[strlen(model)]);
    companion->spare_start =
        has_model ? cut(job, request, stem) : joined(job, request, model, stem);
    companion->spare_end = extension_of(companion->wanted);
}

const char *ob_without_prefix(ObJob *job, const char *name, const char *model_file) {
    const char *stem = ob_safe_stem(job, model_file);
    if (!ob_starts_ignoring_case(name, stem)) {
        return name;
    }
    const char *end = name + strlen(stem);
    if (*end == '_') {
        end += 1 + strspn(end + 1, "0123456789");
    }
    return *end == OB_PREFIX_END ? end + 1 : name;
}

ObCompanion *ob_add_companion(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                              ObCompanion companion) {
    const char *first = companion.wanted;
    ObCompanion *added = wanting(job, companions, first);
    for (size_t number = 2; added ? !OB_SAME(added->bytes, companion.bytes)
                                  : ob_same_name(companion.wanted, request->name);
         number++) {
        companion.wanted = ob_print(job, "%s_%zu%s", cut(job, request, ob_file_stem(job, first)),
                                    number, extension_of(first));
        companion.replaces_stock = false;
        added = wanting(job, companions, companion.wanted);
    }
    if (!added) {
        companion.name = ob_value_for(request->renames, companion.wanted, companion.wanted);
        add_spare_names(job, request, &companion);
        OB_PUSH(job, *companions, companion);
        added = &companions->at[companions->count - 1];
    }
    added->is_renamed = !ob_same_name(added->name, first);
    return added;
}

void ob_add_fixed_companion(ObJob *job, ObCompanions *companions, const char *name, ObBytes bytes) {
    OB_PUSH(job, *companions, (ObCompanion){.wanted = name, .name = name, .bytes = bytes});
}

void ob_add_follower(ObJob *job, ObCompanions *companions, size_t leader, const char *end,
                     ObCompanion companion) {
    const ObCompanion *first = &companions->at[leader];
    companion.wanted = ob_print(job, "%s%s", ob_file_stem(job, first->wanted), end);
    companion.name = ob_print(job, "%s%s", ob_file_stem(job, first->name), end);
    companion.naming = OB_FOLLOWING_NAME;
    companion.spare_start = first->wanted;
    companion.spare_end = end;
    if (!wanting(job, companions, companion.wanted)) {
        OB_PUSH(job, *companions, companion);
    }
}

const ObCopy *ob_copy_of(const ObWriteRequest *request, const char *texture) {
    for (size_t i = 0; i < request->copies.count; i++) {
        if (strcmp(request->copies.at[i].texture, texture) == 0) {
            return &request->copies.at[i];
        }
    }
    return NULL;
}

ObCompanion *ob_add_lone_copy(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                              const char *texture) {
    const ObCopy *first = ob_copy_of(request, texture);
    return first ? ob_add_companion(job, request, companions,
                                    (ObCompanion){first->name, first->bytes, OB_FREE_NAME,
                                                  .reference = texture, .is_copy = true})
                 : NULL;
}

ObCompanion *ob_add_copy(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                         const char *texture) {
    const ObCompanion *added = ob_add_lone_copy(job, request, companions, texture);
    if (!added) {
        return NULL;
    }
    const ObCopy *first = ob_copy_of(request, texture);
    size_t index = (size_t)(added - companions->at);
    size_t stem = strlen(ob_file_stem(job, first->name));
    for (const ObCopy *other = first + 1; other < request->copies.at + request->copies.count;
         other++) {
        if (strcmp(other->texture, texture) == 0 && strlen(other->name) > stem) {
            ob_add_follower(
                job, companions, index, other->name + stem,
                (ObCompanion){.bytes = other->bytes, .occasion = OB_IF_ABSENT, .is_copy = true});
        }
    }
    return &companions->at[index];
}

ObTexts ob_textures_of(ObJob *job, const ObDocument *document) {
    ObTexts names = {0};
    for (size_t i = 0; i < document->models.count; i++) {
        const ObModel *model = &document->models.at[i];
        for (size_t k = 0; k < model->materials.count; k++) {
            OB_PUSH(job, names, model->materials.at[k].texture);
        }
    }
    return names;
}
