#include "formats/quake/md5/words.h"

#include <math.h>

#include "base/numbers.h"
#include "base/scanner.h"

static bool is_line_end(uint8_t letter) {
    return letter == '\n' || letter == '\r';
}

static bool has_pair(ObBytes text, size_t at, const char *pair) {
    return at + 1 < text.count && text.at[at] == (uint8_t)pair[0] &&
           text.at[at + 1] == (uint8_t)pair[1];
}

static size_t end_of_line(ObBytes text, size_t at) {
    while (at < text.count && !is_line_end(text.at[at])) {
        at++;
    }
    return at;
}

static size_t end_of_gap(ObBytes text, size_t at) {
    while (at < text.count) {
        if (text.at[at] <= ' ') {
            at++;
        } else if (has_pair(text, at, "//")) {
            at = end_of_line(text, at);
        } else if (has_pair(text, at, "/*")) {
            for (at += 2; at < text.count && !has_pair(text, at, "*/");) {
                at++;
            }
            at = OB_MIN(at + 2, text.count);
        } else {
            break;
        }
    }
    return at;
}

static bool is_mark(const Md5Reader *reader, uint8_t letter) {
    return letter == '(' || letter == ')' || letter == '{' || letter == '}' ||
           (reader->is_json && (letter == ':' || letter == ','));
}

static size_t end_of_quote(const Md5Reader *reader, size_t at) {
    ObBytes text = reader->text;
    for (at++; at < text.count && !is_line_end(text.at[at]); at++) {
        if (text.at[at] == '"') {
            return at + 1;
        }
        at += reader->is_json && text.at[at] == '\\' && at + 1 < text.count;
    }
    return at;
}

ObBytes md5_take_word(Md5Reader *reader) {
    ObBytes text = reader->text;
    size_t start = end_of_gap(text, reader->offset);
    size_t end = start;
    if (start < text.count && text.at[start] == '"') {
        end = end_of_quote(reader, start);
    } else if (start < text.count && is_mark(reader, text.at[start])) {
        end++;
    } else {
        while (end < text.count && text.at[end] > ' ' && !is_mark(reader, text.at[end]) &&
               text.at[end] != '"' && !has_pair(text, end, "//") && !has_pair(text, end, "/*")) {
            end++;
        }
    }
    /* The last word of a line owns the blanks and the comment after it. */
    size_t after = end;
    while (after < text.count && (text.at[after] == ' ' || text.at[after] == '\t')) {
        after++;
    }
    after = has_pair(text, after, "//") ? end_of_line(text, after) : after;
    reader->start = start;
    reader->offset = after == text.count || is_line_end(text.at[after]) ? after : end;
    return (ObBytes){text.at + start, end - start};
}

static bool is_word(ObBytes word, const char *text) {
    return word.count == strlen(text) && ob_same_ignoring_case((char *)word.at, text, word.count);
}

bool md5_accept(Md5Reader *reader, const char *word) {
    Md5Reader ahead = *reader;
    bool is_next = is_word(md5_take_word(&ahead), word);
    *reader = is_next ? ahead : *reader;
    return is_next;
}

void md5_fail(const Md5Reader *reader, const char *problem) {
    size_t line = 1;
    for (size_t i = 0; i < reader->start; i++) {
        line += is_line_end(reader->text.at[i]) && !has_pair(reader->text, i, "\r\n");
    }
    ob_fail(reader->job, OB_DAMAGED, "line %zu: %s", line, problem);
}

static _Noreturn void refuse(const Md5Reader *reader, const char *expected, ObBytes word) {
    ObJob *job = reader->job;
    const char *found = ob_cut_text(job, ob_text_from_field(job, word.at, word.count), 40);
    md5_fail(reader, word.count > 0 ? ob_print(job, "expected %s, but found %s", expected, found)
                                    : ob_print(job, "expected %s, but the file ends", expected));
}

void md5_expect(Md5Reader *reader, const char *word) {
    ObBytes found = md5_take_word(reader);
    if (!is_word(found, word)) {
        refuse(reader, ob_print(reader->job, "\"%s\"", word), found);
    }
}

static ObBytes unquoted(ObBytes word) {
    bool is_quoted = word.count > 1 && word.at[0] == '"' && word.at[word.count - 1] == '"';
    return is_quoted ? (ObBytes){word.at + 1, word.count - 2} : word;
}

const char *md5_take_text(Md5Reader *reader, const char *what) {
    ObBytes word = md5_take_word(reader);
    ObBytes text = unquoted(word);
    if (word.count == 0 ||
        (text.count == word.count && (word.at[0] == '"' || is_mark(reader, word.at[0])))) {
        refuse(reader, ob_print(reader->job, "%s in quotes", what), word);
    }
    return ob_text_from_field(reader->job, text.at, text.count);
}

/* Sums and products of numbers below this still fit a float. */
static const double largest = 1e15;

double md5_take_number(Md5Reader *reader, const char *what) {
    ObBytes word = md5_take_word(reader);
    double number = 0;
    if (!ob_parse_number(word, &number) || !(fabs(number) < largest)) {
        refuse(reader, what, word);
    }
    reader->has_commas = reader->has_commas || memchr(word.at, ',', word.count);
    return number;
}

int32_t md5_take_int(Md5Reader *reader, const char *what, int64_t least, int64_t most) {
    ObBytes word = md5_take_word(reader);
    double number = 0;
    if (!ob_parse_number(word, &number) || number != floor(number)) {
        refuse(reader, what, word);
    }
    if (number < (double)least || number > (double)most) {
        refuse(reader,
               most < least ? ob_print(reader->job, "%s, of which there is none", what)
                            : ob_print(reader->job, "%s from %lld to %lld", what, (long long)least,
                                       (long long)most),
               word);
    }
    return (int32_t)number;
}

void md5_take_vector(Md5Reader *reader, double *numbers, size_t count) {
    md5_expect(reader, "(");
    for (size_t i = 0; i < count; i++) {
        numbers[i] = md5_take_number(reader, "a number");
    }
    md5_expect(reader, ")");
}

size_t md5_take_count(Md5Reader *reader, const char *keyword, size_t bytes_each) {
    md5_expect(reader, keyword);
    size_t count = (size_t)md5_take_int(reader, "a count", 0, INT32_MAX);
    if (count * bytes_each > reader->text.count - reader->offset) {
        md5_fail(reader, ob_print(reader->job, "%s is %zu, but the file ends too soon for that",
                                  keyword, count));
    }
    return count;
}

static bool starts_with(ObBytes line, const char *start) {
    return line.count >= strlen(start) && ob_same_bytes(line.at, start, strlen(start));
}

ObTexts md5_comments_ahead(const Md5Reader *reader, const char *start) {
    size_t size = end_of_gap(reader->text, reader->offset) - reader->offset;
    ObScanner lines = {{reader->text.at + reader->offset, size}, 0, 0};
    ObTexts rests = {0};
    for (ObBytes line; ob_next_line(&lines, &line);) {
        line = ob_trimmed(line);
        if (starts_with(line, start)) {
            OB_PUSH(reader->job, rests,
                    ob_text_from_field(reader->job, line.at + strlen(start),
                                       line.count - strlen(start)));
        }
    }
    return rests;
}

Md5Printer md5_start_printing(ObJob *job, ObBytes old) {
    Md5Place first = old.count > 0;
    Md5Printer printer = {{.job = job}, old, ob_line_ending(old, "\n"), first, .last = first};
    ob_reserve(&printer.out, old.count);
    return printer;
}

static Md5Reader reader_at(const Md5Printer *printer) {
    return (Md5Reader){printer->out.job, printer->old, .offset = printer->next - 1};
}

static void put_new_gap(Md5Printer *printer, const char *gap) {
    if (printer->in_comment && *gap != '\n') {
        ob_put_text(&printer->out, printer->line_end);
    }
    for (; *gap; gap++) {
        if (*gap == '\n') {
            ob_put_text(&printer->out, printer->line_end);
        } else {
            ob_put_u8(&printer->out, (uint8_t)*gap);
        }
    }
    printer->in_comment = false;
}

/* Each line goes together with the line ending before it. */
static void put_old_gap(Md5Printer *printer, ObBytes gap) {
    if (printer->in_comment && !(gap.count > 0 && is_line_end(gap.at[0]))) {
        ob_put_text(&printer->out, printer->line_end);
    }
    for (size_t at = 0; at < gap.count;) {
        size_t end =
            printer->outdated ? end_of_line(gap, at + 1 + has_pair(gap, at, "\r\n")) : gap.count;
        ObBytes line = {gap.at + at, end - at};
        if (!(printer->outdated && starts_with(ob_trimmed(line), printer->outdated))) {
            ob_put(&printer->out, line.at, line.count);
        }
        at = end;
    }
    printer->in_comment = false;
}

/* Puts the gap before a word. Returns the word that it follows, which is empty if there is none. */
static ObBytes begin_word(Md5Printer *printer, const char *gap) {
    ObBytes word = {0};
    if (printer->next) {
        Md5Reader reader = reader_at(printer);
        size_t from = reader.offset;
        word = md5_take_word(&reader);
        if (reader.start > from || printer->next == printer->last) {
            put_old_gap(printer, (ObBytes){printer->old.at + from, reader.start - from});
            gap = "";
        }
        printer->next = md5_place(&reader);
    }
    put_new_gap(printer, gap);
    printer->outdated = NULL;
    return word;
}

static void end_word(Md5Printer *printer, ObBytes old) {
    if (old.count > 0) {
        const uint8_t *end = old.at + old.count;
        size_t size = (size_t)(printer->old.at + printer->next - 1 - end);
        ob_put(&printer->out, end, size);
        printer->in_comment = size > 0 && memchr(end, '/', size);
    }
    printer->last = printer->next;
}

static void put_either(Md5Printer *printer, ObBytes old, bool is_same, const char *word) {
    ob_put(&printer->out, is_same ? (char *)old.at : word, is_same ? old.count : strlen(word));
    end_word(printer, old);
}

void md5_put_word(Md5Printer *printer, const char *gap, const char *word) {
    ObBytes old = begin_word(printer, gap);
    put_either(printer, old, is_word(old, word), word);
}

void md5_put_any(Md5Printer *printer, const char *gap, const char *word) {
    ObBytes old = begin_word(printer, gap);
    put_either(printer, old, old.count > 0, word);
}

void md5_put_text(Md5Printer *printer, const char *gap, const char *text) {
    ObJob *job = printer->out.job;
    ObBytes old = begin_word(printer, gap);
    ObBytes inner = unquoted(old);
    bool is_same =
        old.count > 0 && strcmp(ob_text_from_field(job, inner.at, inner.count), text) == 0;
    put_either(printer, old, is_same, ob_print(job, "\"%s\"", text));
}

/* A number that no float holds gets ten decimals, as in id's files. A part of a half turn gets
 * more, since w has only half as many. None gets an exponent. */
static void put_digits(ObBuffer *out, double number) {
    const int64_t one =
        fabs(number) <= 1 && ob_to_float(number) != number ? 100000000000000 : 10000000000;
    if (fabs(number) >= 1e8 || (ob_to_float(number) == number && fabs(number) >= 1e-3)) {
        ob_put_float_text(out, ob_to_float(number));
        return;
    }
    int64_t digits = llround(fabs(number) * (double)one);
    ob_put(out, "-", number < 0 && digits > 0);
    ob_put_int_text(out, digits / one);
    ob_put(out, ".", digits % one > 0);
    for (int64_t place = one; digits % place > 0; place /= 10) {
        ob_put_u8(out, (uint8_t)('0' + digits % place / (place / 10)));
    }
}

void md5_put_number(Md5Printer *printer, const char *gap, double number) {
    if (!(fabs(number) < largest)) {
        ob_fail(printer->out.job, OB_CANT_HOLD, "a position or UV of %g is too large for an MD5",
                number);
    }
    ObBytes old = begin_word(printer, gap);
    double before = 0;
    if (old.count > 0 && ob_parse_number(old, &before) && before == number) {
        ob_put(&printer->out, old.at, old.count);
    } else if (number == floor(number) && fabs(number) < INT32_MAX) {
        ob_put_int_text(&printer->out, (int64_t)number);
    } else {
        put_digits(&printer->out, number);
    }
    end_word(printer, old);
}

void md5_put_vector(Md5Printer *printer, const char *gap, const double *numbers, size_t count) {
    md5_put_word(printer, gap, "(");
    for (size_t i = 0; i < count; i++) {
        md5_put_number(printer, " ", numbers[i]);
    }
    md5_put_word(printer, " ", ")");
}

void md5_put_comments(Md5Printer *printer, const char *gap, const char *start, ObTexts rests) {
    Md5Reader reader = reader_at(printer);
    ObTexts old = printer->next ? md5_comments_ahead(&reader, start) : (ObTexts){0};
    bool is_same = old.count == rests.count;
    for (size_t i = 0; is_same && i < rests.count; i++) {
        is_same = strcmp(old.at[i], rests.at[i]) == 0;
    }
    for (size_t i = 0; !is_same && i < rests.count; i++) {
        put_new_gap(printer, gap);
        ob_put_text(&printer->out, start);
        ob_put_text(&printer->out, rests.at[i]);
        printer->in_comment = true;
    }
    printer->outdated = is_same ? NULL : start;
}

ObBytes md5_finish_printing(Md5Printer *printer) {
    if (printer->next) {
        size_t from = printer->next - 1;
        ob_put(&printer->out, printer->old.at + from, printer->old.count - from);
    } else {
        put_new_gap(printer, "\n");
    }
    return printer->out.bytes;
}

const char *md5_quotable(ObJob *job, ObCulprit part) {
    char *name = ob_clone(job, part.name, strlen(part.name) + 1, 1);
    for (char *letter = name; *letter; letter++) {
        *letter = (char)(*letter == '"' ? '\'' : is_line_end((uint8_t)*letter) ? ' ' : *letter);
    }
    if (strcmp(name, part.name) != 0) {
        ob_warn_on(job, "name-changed", part,
                   "an MD5's names hold no quotes or line breaks, so one becomes \"%s\"", name);
    }
    return name;
}
