#include "base/scanner.h"

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/text.h"

bool ob_next_line(ObScanner *scanner, ObBytes *line) {
    const uint8_t *text = scanner->text.at;
    size_t size = scanner->text.count;
    size_t end = scanner->offset;
    if (end == size) {
        return false;
    }
    while (end < size && text[end] != '\n' && text[end] != '\r') {
        end++;
    }
    *line = (ObBytes){scanner->text.at + scanner->offset, end - scanner->offset};
    end += end + 1 < size && text[end] == '\r' && text[end + 1] == '\n';
    scanner->offset = OB_MIN(end + 1, size);
    scanner->line_number++;
    return true;
}

ObBytes ob_trimmed(ObBytes line) {
    while (line.count > 0 && line.at[0] <= ' ') {
        line = (ObBytes){line.at + 1, line.count - 1};
    }
    while (line.count > 0 && line.at[line.count - 1] <= ' ') {
        line.count--;
    }
    return line;
}

ObBytes ob_next_word(ObBytes *line) {
    size_t start = 0;
    while (start < line->count && line->at[start] <= ' ') {
        start++;
    }
    size_t end = start;
    while (end < line->count && line->at[end] > ' ') {
        end++;
    }
    ObBytes word = {line->at + start, end - start};
    *line = (ObBytes){line->at + end, line->count - end};
    return word;
}

bool ob_is_word(ObBytes word, const char *lower_case) {
    for (size_t i = 0; i < word.count; i++) {
        if (ob_lower((char)word.at[i]) != lower_case[i]) {
            return false;
        }
    }
    return lower_case[word.count] == 0;
}

static ObBytes narrow_text(ObJob *job, ObBytes text) {
    const uint8_t *at = text.at;
    bool little =
        ob_has_magic(text, "\xFF\xFE") || (text.count >= 4 && at[0] && !at[1] && at[2] && !at[3]);
    bool big =
        ob_has_magic(text, "\xFE\xFF") || (text.count >= 4 && !at[0] && at[1] && !at[2] && at[3]);
    if (!little && !big) {
        return text;
    }
    ObBuffer out = {.job = job};
    ob_extend(&out, 0);
    uint32_t high = 0;
    for (size_t i = 0; i + 1 < text.count; i += 2) {
        uint32_t unit = (uint32_t)at[i + little] << 8 | at[i + !little];
        if (unit >> 10 == 0xD800 >> 10) {
            high = 0x10000 + ((unit & 0x3FF) << 10);
        } else if (unit != 0xFEFF) {
            ob_put_utf8(&out, unit >> 10 == 0xDC00 >> 10 ? high + (unit & 0x3FF) : unit);
        }
    }
    return out.bytes;
}

ObScanner ob_start_scanning(ObJob *job, ObBytes file) {
    static const char mark[] = "\xEF\xBB\xBF";
    ObBytes text = narrow_text(job, file);
    size_t skipped = ob_has_magic(text, mark) ? strlen(mark) : 0;
    return (ObScanner){{text.at + skipped, text.count - skipped}, 0, 0};
}
