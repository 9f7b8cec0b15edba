#include "formats/nwn/text_values.h"

#include <float.h>
#include <math.h>

#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"
#include "formats/nwn/weights.h"

static const char *text_of(ObJob *job, ObBytes word) {
    return ob_text_from_field(job, word.at, word.count);
}

const char *nwn_name_in(ObJob *job, ObBytes rest) {
    ObBytes name = ob_trimmed(rest);
    /* A # within a value, as in "Mtl #1", starts no comment. */
    for (size_t i = 1; i < name.count; i++) {
        if (name.at[i] == '#' && name.at[i - 1] <= ' ' &&
            !(i + 1 < name.count && ob_is_digit((char)name.at[i + 1]))) {
            name.count = i;
        }
    }
    return text_of(job, ob_trimmed(name));
}

static double number_of(NwnParser *parser, ObBytes word) {
    double number = 0;
    if (ob_parse_number(word, &number) && fabs(number) <= FLT_MAX) {
        return number;
    }
    if (!ob_is_word(word, "true") && !ob_is_word(word, "false") && !ob_is_word(word, "undefined")) {
        ob_warn(parser->job, "bad-number",
                "line %zu: expected a finite number, not \"%.*s\"; it is read as 0",
                parser->scanner.line_number, (int)OB_MIN(word.count, 40), word.at);
    }
    return ob_is_word(word, "true");
}

static double *next_numbers(NwnParser *parser, size_t width) {
    if (parser->numbers.count + width > parser->capacity) {
        parser->capacity = 2 * parser->capacity + 1024;
        double *larger = ob_scratch(parser->job, parser->capacity, sizeof *larger);
        ob_copy_bytes(larger, parser->numbers.at, parser->numbers.count * sizeof *larger);
        parser->numbers.at = larger;
    }
    return &parser->numbers.at[parser->numbers.count];
}

static double *add_row(NwnParser *parser, size_t width) {
    double *row = memset(next_numbers(parser, width), 0, width * sizeof *row);
    parser->numbers.count += width;
    return row;
}

/* Takes as many rows as need none of the care below, up to `most`, and returns their count. */
static size_t take_plain_rows(NwnParser *parser, size_t width, double most) {
    ObScanner *scanner = &parser->scanner;
    size_t count = 0;
    for (; (double)count < most; count++) {
        ObBytes rest = {scanner->text.at + scanner->offset, scanner->text.count - scanner->offset};
        size_t length = ob_parse_plain_row(rest, next_numbers(parser, width), width);
        if (length == 0) {
            break;
        }
        scanner->offset += length;
        parser->numbers.count += width;
    }
    scanner->line_number += count;
    return count;
}

static bool ends_line(ObBytes word) {
    return word.count == 0 || word.at[0] == '#';
}

/* Numbers beyond the row's width are ignored. Returns how many there were, up to that width. */
static size_t read_row(NwnParser *parser, ObBytes line, size_t width) {
    double *row = add_row(parser, width);
    size_t count = 0;
    for (ObBytes word = ob_next_word(&line); count < width && !ends_line(word);
         word = ob_next_word(&line)) {
        row[count++] = number_of(parser, word);
    }
    return count;
}

static bool starts_number(ObBytes word) {
    return ob_is_digit((char)word.at[0]) || strchr("+-.,", word.at[0]) || ob_is_word(word, "nan") ||
           ob_is_word(word, "inf");
}

/* Takes the list's next row, past blank lines and comments, or else its `endlist` if it has one. */
static bool next_row(NwnParser *parser, bool numeric, bool wanted, ObBytes *line) {
    ObScanner ahead = parser->scanner;
    while (ob_next_line(&ahead, line)) {
        ObBytes rest = *line;
        ObBytes word = ob_next_word(&rest);
        if (ends_line(word)) {
            continue;
        }
        bool closes = ob_is_word(word, "endlist");
        bool is_row =
            numeric ? starts_number(word) : wanted && !closes && !ob_is_word(word, "endnode");
        if (is_row || closes) {
            parser->scanner = ahead;
        }
        return is_row;
    }
    return false;
}

static void read_weights(NwnParser *parser, NwnStatement *statement, ObBytes line) {
    NwnWeights vertex = {0};
    for (ObBytes name = ob_next_word(&line); !ends_line(name); name = ob_next_word(&line)) {
        nwn_add_weight(&vertex, text_of(parser->job, name), number_of(parser, ob_next_word(&line)));
    }
    if (vertex.count > NWN_MOST_WEIGHTS) {
        statement->crowded++;
        ob_warn(parser->job, "weights-hidden",
                "line %zu: a vertex has %zu weights, of which the largest four are shown",
                parser->scanner.line_number, vertex.count);
    }
    for (size_t i = 0; i < NWN_MOST_WEIGHTS; i++) {
        OB_PUSH(parser->job, statement->words, "");
    }
    nwn_store_weights(&vertex, &statement->words.at[statement->words.count - NWN_MOST_WEIGHTS],
                      add_row(parser, NWN_MOST_WEIGHTS));
}

static void read_list(NwnParser *parser, NwnStatement *statement, ObBytes rest) {
    const NwnKeyword *keyword = statement->keyword;
    bool numeric = keyword->shape != NWN_LINES;
    size_t first_line = parser->scanner.line_number;
    double promised = HUGE_VAL;
    if (keyword == &nwn_keywords[NWN_TREE] || !ob_parse_number(ob_next_word(&rest), &promised)) {
        promised = HUGE_VAL;
    }
    /* A row of texture coordinates may leave out its third number. */
    size_t least = strstr(keyword->name, "tverts") ? 2 : statement->width;
    size_t count = 0;
    bool has_plain_rows = numeric && statement->width > 0 && keyword != &nwn_keywords[NWN_TREE];
    for (ObBytes line;; count++) {
        if (has_plain_rows) {
            count += take_plain_rows(parser, statement->width,
                                     fmin(promised, OB_MAX_KEYS) - (double)count);
        }
        if (!next_row(parser, numeric, (double)count < promised, &line)) {
            break;
        }
        if ((double)count >= promised || keyword == &nwn_keywords[NWN_TREE]) {
            continue;
        }
        if (keyword == &nwn_keywords[NWN_WEIGHTS]) {
            read_weights(parser, statement, line);
        } else if (!numeric) {
            OB_PUSH(parser->job, statement->words, text_of(parser->job, ob_trimmed(line)));
        } else if (read_row(parser, line, statement->width) < least) {
            ob_warn(parser->job, "numbers-missing",
                    "line %zu: expected %zu numbers; those that are missing are read as 0",
                    parser->scanner.line_number, statement->width);
        }
    }
    if (promised != HUGE_VAL && (double)count != promised &&
        keyword != &nwn_keywords[NWN_DETONATE]) {
        ob_warn(parser->job, "row-count", "line %zu: %s promises %.0f rows, but has %zu",
                first_line, keyword->name, promised, count);
    }
}

static void axis_angle_to_quaternion(double *values) {
    double length = sqrt(values[0] * values[0] + values[1] * values[1] + values[2] * values[2]);
    double sine = sin(values[3] / 2);
    values[3] = cos(values[3] / 2);
    for (size_t i = 0; i < 3; i++) {
        /* The game takes a missing axis as +X. */
        values[i] = (length > 0 ? values[i] / length : (double)(i == 0)) * sine;
    }
}

static void read_words(NwnParser *parser, NwnStatement *statement, ObBytes rest) {
    const NwnKeyword *keyword = statement->keyword;
    if (keyword == &nwn_keywords[NWN_EVENT]) {
        statement->width = 1;
        read_row(parser, ob_next_word(&rest), 1);
    } else if (keyword == &nwn_keywords[NWN_SUPERMODEL]) {
        OB_PUSH(parser->job, statement->words, text_of(parser->job, ob_next_word(&rest)));
    }
    OB_PUSH(parser->job, statement->words, nwn_name_in(parser->job, rest));
}

void nwn_read_values(NwnParser *parser, NwnStatement *statement, ObBytes rest) {
    const NwnKeyword *keyword = statement->keyword;
    bool keyed = statement->keying != NWN_PLAIN;
    parser->numbers.count = 0;
    statement->width = keyed + (size_t)keyword->width * (statement->keying == NWN_BEZIER ? 3 : 1);
    if (keyed || keyword->shape >= NWN_ROWS) {
        read_list(parser, statement, rest);
    } else if (keyword->shape == NWN_WORD || keyword->shape == NWN_SPECIAL) {
        read_words(parser, statement, rest);
    } else if (statement->width > 0 && read_row(parser, rest, statement->width) == 0) {
        parser->numbers.count = 0;
    }
    double *numbers =
        ob_clone(parser->job, parser->numbers.at, parser->numbers.count, sizeof *numbers);
    statement->numbers = (ObDoubles){numbers, parser->numbers.count};
    for (size_t row = 0; keyword == &nwn_keywords[NWN_ORIENTATION] && row < parser->numbers.count;
         row += statement->width) {
        for (size_t i = keyed; i < statement->width; i += 4) {
            axis_angle_to_quaternion(&numbers[row + i]);
        }
    }
}
