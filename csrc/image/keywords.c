#include "image/keywords.h"

#include "base/scanner.h"
#include "base/text.h"

static ObBytes without_comment(ObBytes line) {
    for (size_t i = 0; i + 1 < line.count; i++) {
        if (line.at[i] == '/' && line.at[i + 1] == '/') {
            return (ObBytes){line.at, i};
        }
    }
    return line;
}

static const char *in_lower_case(ObJob *job, ObBytes word) {
    char *text = ob_alloc(job, word.count + 1, 1);
    for (size_t i = 0; i < word.count; i++) {
        text[i] = (char)ob_lower((char)word.at[i]);
    }
    return text;
}

ObTextPairs ob_texture_keywords(ObJob *job, ObBytes file) {
    ObTextPairs pairs = {0};
    ObScanner scanner = ob_start_scanning(job, file);
    for (ObBytes line; ob_next_line(&scanner, &line);) {
        line = without_comment(line);
        ObBytes keyword = ob_next_word(&line);
        ObBytes value = ob_next_word(&line);
        if (value.count > 0) {
            OB_PUSH(job, pairs,
                    (ObTextPair){in_lower_case(job, keyword), in_lower_case(job, value)});
        }
    }
    return pairs;
}
