#include "formats/nwn/names.h"

#include "base/text.h"

/* The game does not play a clip with a longer name. */
enum { LONGEST_CLIP_NAME = 16 };

/* NULL stands for no name at all, and the others end a list, such as a skin's weights. */
static bool is_reserved(const char *name) {
    return ob_same_name(name, "null") || ob_same_name(name, "endnode") ||
           ob_same_name(name, "endlist");
}

const char *nwn_one_word(ObJob *job, const char *name, size_t longest) {
    const char *usable = !*name || is_reserved(name) ? ob_print(job, "%s_", name) : name;
    const char *cut = ob_cut_text(job, usable, longest);
    char *word = ob_clone(job, cut, strlen(cut) + 1, 1);
    for (char *letter = word; *letter; letter++) {
        *letter = (char)((uint8_t)*letter <= ' ' || *letter == '#' ? '_' : *letter);
    }
    return word;
}

const char *nwn_claim_numbered_name(ObJob *job, ObNameMap *taken, const char *wanted,
                                    size_t longest, size_t *last) {
    const char *name = NULL;
    do {
        const char *tail = ob_print(job, "_%zu", ++*last);
        name = ob_print(job, "%s%s", nwn_one_word(job, wanted, longest - strlen(tail)), tail);
    } while (!ob_add_name(job, taken, name, 0));
    return name;
}

const char *nwn_claim_name(ObJob *job, ObNameMap *taken, const char *wanted, size_t longest) {
    const char *name = nwn_one_word(job, wanted, longest);
    return ob_add_name(job, taken, name, 0)
               ? name
               : nwn_claim_numbered_name(job, taken, wanted, longest, &(size_t){1});
}

void nwn_name_clips(ObJob *job, ObModel *model) {
    ObClip *clips = model->clips.at;
    ObNameMap taken = {0};
    for (size_t i = 0; i < model->clips.count; i++) {
        if (clips[i].origin != OB_NONE && !ob_is_inherited(&clips[i])) {
            ob_add_name(job, &taken, clips[i].name, 0);
        }
    }
    /* The game calls a clip by its name, so one that fits must not lose it to one that is cut. */
    bool *stays = ob_scratch(job, model->clips.count, sizeof *stays);
    for (size_t i = 0; i < model->clips.count; i++) {
        const char *name = clips[i].name;
        bool fits = strcmp(name, nwn_one_word(job, name, LONGEST_CLIP_NAME)) == 0;
        stays[i] = clips[i].origin != OB_NONE || (fits && ob_add_name(job, &taken, name, 0));
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        if (!stays[i]) {
            const char *name = nwn_claim_name(job, &taken, clips[i].name, LONGEST_CLIP_NAME);
            ob_warn_on(job, "clip-renamed", OB_CULPRIT(CLIP, clips[i].name),
                       "clips' names are single words of up to 16 bytes, and differ, so \"%s\" "
                       "becomes \"%s\"",
                       clips[i].name, name);
            clips[i].name = name;
        }
    }
}
