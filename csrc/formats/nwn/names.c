#include "formats/nwn/names.h"

#include "base/text.h"

const char *nwn_one_word(ObJob *job, const char *name, size_t longest) {
    char *word = ob_clone(job, *name ? name : "_", OB_MAX(strlen(name), 1) + 1, 1);
    for (size_t i = 0; word[i]; i++) {
        word[i] = (char)(i == longest                                ? 0
                         : (uint8_t)word[i] <= ' ' || word[i] == '#' ? '_'
                                                                     : word[i]);
        if (!word[i]) {
            break;
        }
    }
    return word;
}

const char *nwn_claim_name(ObJob *job, ObTexts *taken, const char *wanted, size_t longest) {
    const char *name = nwn_one_word(job, wanted, longest);
    for (size_t i = 0, tries = 1; i < taken->count; i++) {
        if (ob_same_name(taken->at[i], name)) {
            const char *tail = ob_print(job, "_%zu", ++tries);
            name = ob_print(job, "%s%s", nwn_one_word(job, wanted, longest - strlen(tail)), tail);
            i = SIZE_MAX; /* The search starts again. */
        }
    }
    OB_PUSH(job, *taken, name);
    return name;
}
