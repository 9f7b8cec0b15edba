#include "image/keywords.h"

#include "base/buffer.h"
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

static void put_between(ObBuffer *out, const uint8_t *start, const uint8_t *end) {
    ob_put(out, start, (size_t)(end - start));
}

ObBytes ob_with_keywords(ObJob *job, ObBytes file, ObTextPairs changes) {
    ObBuffer out = {.job = job};
    ObScanner scanner = ob_start_scanning(job, file);
    for (ObBytes line; ob_next_line(&scanner, &line);) {
        const uint8_t *end = scanner.text.at + scanner.offset;
        ObBytes rest = without_comment(line);
        const char *wanted = ob_value_for(changes, in_lower_case(job, ob_next_word(&rest)), NULL);
        ObBytes value = ob_next_word(&rest);
        if (!wanted || value.count == 0 || ob_same_name(in_lower_case(job, value), wanted)) {
            put_between(&out, line.at, end);
        } else if (*wanted) {
            put_between(&out, line.at, value.at);
            ob_put_text(&out, wanted);
            put_between(&out, rest.at, end);
        }
    }
    ObTextPairs present = ob_texture_keywords(job, file);
    const char *ending = ob_line_ending(scanner.text, "\r\n");
    for (const ObTextPair *each = changes.at; each < changes.at + changes.count; each++) {
        if (*each->value && !ob_value_for(present, each->key, NULL)) {
            ob_put_text(&out,
                        ob_print(job, "%s%s %s%s", ob_ends_within_line(out.bytes) ? ending : "",
                                 each->key, each->value, ending));
        }
    }
    return out.bytes;
}
