#include <math.h>

#include "base/limits.h"
#include "base/numbers.h"
#include "base/scanner.h"
#include "base/text.h"
#include "formats/nwn/text.h"

typedef struct {
    ObBuffer out;
    const char *line_ending;
    const NwnBlock *model;
} Printer;

static void put_text(Printer *printer, const char *text) {
    ob_put_text(&printer->out, text);
}

/* Old text may have ended the file without a line ending. */
static void start_line(Printer *printer, size_t depth) {
    if (ob_ends_within_line(printer->out.bytes)) {
        put_text(printer, printer->line_ending);
    }
    memset(ob_extend(&printer->out, 2 * depth), ' ', 2 * depth);
}

static void put_old_text(Printer *printer, ObBytes text) {
    if (text.count > 0) {
        start_line(printer, 0);
        ob_put(&printer->out, text.at, text.count);
    }
}

static void put_line_text(Printer *printer, const char *text) {
    for (const char *letter = text; *letter; letter++) {
        if ((unsigned char)*letter < ' ' && *letter != '\t') {
            ob_fail(
                printer->out.job, OB_CANT_HOLD,
                "the name \"%s\" has a control character, which a text file can't hold; rename it",
                text);
        }
    }
    put_text(printer, text);
}

static void put_word(Printer *printer, const char *word) {
    put_text(printer, " ");
    put_line_text(printer, *word ? word : "NULL");
}

static void quaternion_to_axis_angle(double *values) {
    double sine = sqrt(values[0] * values[0] + values[1] * values[1] + values[2] * values[2]);
    for (size_t i = 0; i < 3; i++) {
        values[i] = sine > 0 ? values[i] / sine : 0;
    }
    values[3] = sine > 0 ? 2 * atan2(sine, values[3]) : 0;
}

static void put_row(Printer *printer, const NwnStatement *statement, size_t row) {
    enum { WIDEST = 13 };
    const NwnKeyword *keyword = statement->keyword;
    double values[WIDEST] = {0};
    memcpy(values, &statement->numbers.at[row * statement->width],
           statement->width * sizeof *values);
    for (size_t i = statement->keying != NWN_PLAIN;
         keyword == &nwn_keywords[NWN_ORIENTATION] && i < statement->width; i += 4) {
        quaternion_to_axis_angle(&values[i]);
    }
    bool whole =
        keyword->shape == NWN_INT_ROWS || keyword->shape == NWN_INT || keyword->shape == NWN_BOOL;
    bool named = keyword == &nwn_keywords[NWN_WEIGHTS];
    for (size_t i = 0; i < statement->width; i++) {
        if (named && !*statement->words.at[row * statement->width + i]) {
            continue;
        }
        if (named) {
            const char *node = statement->words.at[row * statement->width + i];
            nwn_validate_name(printer->out.job, OB_CULPRIT(NODE, node), "weighted node's", node,
                              false);
            put_word(printer, node);
        }
        put_text(printer, " ");
        if (whole) {
            ob_put_int_text(&printer->out, ob_to_int(values[i]));
        } else {
            ob_put_float_text(&printer->out, ob_to_float(values[i]));
        }
    }
}

static void put_statement(Printer *printer, const NwnStatement *statement, size_t depth) {
    static const char *const suffixes[] = {"", "key", "bezierkey"};
    const NwnKeyword *keyword = statement->keyword;
    bool keyed = statement->keying != NWN_PLAIN;
    bool of_words = keyword->shape == NWN_LINES && keyword != &nwn_keywords[NWN_WEIGHTS];
    bool listed = (keyed || keyword->shape >= NWN_ROWS) && keyword != &nwn_keywords[NWN_TREE];
    size_t count = of_words ? statement->words.count : nwn_row_count(statement);
    start_line(printer, depth);
    put_text(printer, keyword->name);
    put_text(printer, suffixes[statement->keying]);
    if (listed && !keyed) {
        put_text(printer, " ");
        ob_put_int_text(&printer->out, (int64_t)count);
    }
    for (size_t row = 0; row < count; row++) {
        if (listed || row > 0) {
            start_line(printer, depth);
            put_text(printer, " ");
        }
        if (of_words) {
            put_word(printer, statement->words.at[row]);
        } else {
            put_row(printer, statement, row);
        }
    }
    for (size_t i = 0; !listed && i < statement->words.count; i++) {
        put_word(printer, statement->words.at[i]);
    }
    if (keyed) {
        start_line(printer, depth);
        put_text(printer, "endlist");
    }
    put_text(printer, printer->line_ending);
}

static void put_statements(Printer *printer, const NwnBlock *block, size_t depth);

/* Writes a block's first or last line. */
static void put_bracket(Printer *printer, size_t depth, const char *keyword, const char *first,
                        const char *second) {
    start_line(printer, depth);
    put_text(printer, keyword);
    if (first) {
        put_word(printer, first);
        put_word(printer, second);
    }
    put_text(printer, printer->line_ending);
}

static void put_block(Printer *printer, const NwnStatement *statement, size_t depth) {
    const NwnBlock *block = statement->block;
    bool is_clip = block->type == NWN_CLIP;
    ObCulprit outer = ob_work_on(printer->out.job, nwn_culprit(block));
    if (statement->text.count > 0) {
        put_old_text(printer, statement->text);
    } else if (is_clip) {
        put_bracket(printer, depth, "newanim", block->name, printer->model->name);
    } else {
        put_bracket(printer, depth, "node", nwn_type_names[block->type], block->name);
    }
    put_statements(printer, block, depth + 1);
    if (block->closing.at && (statement->text.count > 0 || !is_clip)) {
        put_old_text(printer, block->closing);
    } else {
        put_bracket(printer, depth, is_clip ? "doneanim" : "endnode", is_clip ? block->name : NULL,
                    printer->model->name);
    }
    ob_work_on(printer->out.job, outer);
}

static void put_statements(Printer *printer, const NwnBlock *block, size_t depth) {
    for (size_t i = 0; i < block->statements.count; i++) {
        const NwnStatement *statement = &block->statements.at[i];
        if (statement->block) {
            put_block(printer, statement, depth);
        } else if (statement->text.count > 0) {
            put_old_text(printer, statement->text);
        } else if (statement->keyword == &nwn_keywords[NWN_UNKNOWN_CONTROLLER]) {
            ob_warn_on(printer->out.job, "controller-lost", nwn_culprit(block),
                       "controller %u of node \"%s\" has no keyword in text, and is left out",
                       statement->controller, block->name);
        } else if (statement->keyword) {
            put_statement(printer, statement, depth);
        }
    }
}

ObBytes nwn_print(ObJob *job, const NwnBlock *model, const NwnFile *base) {
    Printer printer = {{.job = job}, "\n", model};
    ObBytes before = base && !base->compiled ? ob_text_of(job, base->original) : (ObBytes){0};
    printer.line_ending = ob_line_ending(before, "\n");
    /* Most of it is usually the old text, and growing in steps would copy that again and again. */
    ob_reserve(&printer.out, OB_MIN(before.count + before.count / 8, OB_MAX_FILE_BYTES));
    put_statements(&printer, model, 0);
    /* The game reads neither UTF-16 nor a byte-order mark, so only an unchanged file keeps them. */
    return base && before.count > 0 && OB_SAME(before, printer.out.bytes) ? base->original
                                                                          : printer.out.bytes;
}
