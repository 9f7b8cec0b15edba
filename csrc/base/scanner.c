#include "base/scanner.h"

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

ObScanner ob_start_scanning(ObJob *job, ObBytes file) {
    return (ObScanner){ob_text_of(job, file), 0, 0};
}
