#include "base/limits.h"
#include "base/text.h"
#include "formats/nwn/text.h"
#include "formats/nwn/text_values.h"
#include "formats/nwn/tree.h"

static bool holds(ObBytes bytes, const char *word) {
    size_t matched = 0;
    for (size_t i = 0; i < bytes.count && word[matched]; i++) {
        int letter = ob_lower((char)bytes.at[i]);
        matched = letter == word[matched] ? matched + 1 : letter == word[0];
    }
    return !word[matched];
}

bool nwn_is_text(ObBytes bytes) {
    uint8_t room[1 << 16];
    ObBytes start = ob_decode_text(bytes, (ObBytes){room, sizeof room});
    start = ob_before_nul(start, (size_t)1 << 20);
    return holds(start, "newmodel") || holds(start, "beginwalkmeshgeom") || holds(start, "endnode");
}

const char *nwn_text_supermodel(ObJob *job, ObBytes bytes) {
    ObScanner scanner = ob_start_scanning(job, bytes);
    for (ObBytes line; ob_next_line(&scanner, &line);) {
        if (ob_is_word(ob_next_word(&line), nwn_keywords[NWN_SUPERMODEL].name)) {
            ob_next_word(&line);
            const char *name = nwn_name_in(job, line);
            return ob_same_name(name, "null") ? "" : name;
        }
    }
    return "";
}

static bool cut_suffix(ObBytes *word, const char *suffix) {
    size_t length = strlen(suffix);
    bool has = word->count > length &&
               ob_is_word((ObBytes){word->at + word->count - length, length}, suffix);
    word->count -= has ? length : 0;
    return has;
}

/* A clip's nodes are often called dummies whatever they are, so there any controller counts. */
static NwnStatement recognise(ObBytes word, NwnType type, bool in_clip) {
    NwnStatement statement = {.keying = cut_suffix(&word, "key") ? NWN_KEYED : NWN_PLAIN};
    if (statement.keying == NWN_KEYED && cut_suffix(&word, "bezier")) {
        statement.keying = NWN_BEZIER;
    }
    const NwnKeyword *keyword = word.count > 0 ? nwn_find_keyword(word, 1U << type) : NULL;
    if (!keyword && in_clip && word.count > 0) {
        keyword = nwn_find_keyword(word, NWN_IN_NODES);
        keyword =
            keyword && (keyword->controller || nwn_applies(keyword, NWN_ANIMMESH)) ? keyword : NULL;
    }
    bool fits = keyword && (statement.keying == NWN_PLAIN || keyword->controller);
    return fits ? (NwnStatement){.keyword = keyword, .keying = statement.keying}
                : (NwnStatement){0};
}

static ObBytes text_since(const NwnParser *parser, size_t start) {
    return (ObBytes){parser->scanner.text.at + start, parser->scanner.offset - start};
}

static void add_unknown(NwnParser *parser, NwnBlock *block, size_t start) {
    NwnStatements statements = block->statements;
    if (statements.count > 0 && !statements.at[statements.count - 1].keyword) {
        statements.at[statements.count - 1].text.count += text_since(parser, start).count;
    } else {
        nwn_add_stored(parser->job, block, (NwnStatement){.text = text_since(parser, start)});
    }
}

/* Some exporters put the model's name on a line of its own after newanim and doneanim. */
static void take_stray_name(NwnParser *parser, ObBytes rest, const NwnBlock *model) {
    ObScanner ahead = parser->scanner;
    ObBytes line;
    if (ob_trimmed(rest).count == 0 && ob_next_line(&ahead, &line) && *model->name &&
        ob_same_name(nwn_name_in(parser->job, line), model->name)) {
        parser->scanner = ahead;
    }
}

/* Returns whether the word belongs to a block around this one, whose own last line is then
 * missing. */
static bool is_beyond(ObBytes word, NwnType type) {
    static const char *const after_clip[] = {"newanim", "donemodel", "newmodel"};
    static const char *const after_node[] = {"node", "doneanim", "endmodelgeom", "endwalkmeshgeom"};
    bool beyond = false;
    for (size_t i = 0; type != NWN_MODEL && i < OB_COUNT(after_clip); i++) {
        beyond = beyond || ob_is_word(word, after_clip[i]);
    }
    for (size_t i = 0; type < NWN_NODE_TYPES && i < OB_COUNT(after_node); i++) {
        beyond = beyond || ob_is_word(word, after_node[i]);
    }
    return beyond;
}

static void read_block(NwnParser *parser, NwnBlock *block, NwnBlock *model, bool in_clip);

static void read_inner_block(NwnParser *parser, NwnStatement *statement, ObBytes rest, size_t start,
                             NwnBlock *model, bool in_clip) {
    ObJob *job = parser->job;
    ObBytes word = ob_next_word(&rest);
    const char *first = ob_text_from_field(job, word.at, word.count);
    if (statement->keyword == &nwn_keywords[NWN_NODE]) {
        statement->block = nwn_new_block(job, nwn_type_named(first), nwn_name_in(job, rest));
    } else {
        statement->block = nwn_new_block(job, NWN_CLIP, first);
        take_stray_name(parser, rest, model);
    }
    statement->text = text_since(parser, start);
    read_block(parser, statement->block, model, in_clip);
}

/* Exporters write logs above the header, with lines such as: Node "X" has a scale that is not 1 */
static bool opens_node(const NwnParser *parser, const NwnBlock *model, ObBytes rest) {
    if (*model->name || ob_is_word(ob_next_word(&rest), "dummy")) {
        return true;
    }
    ob_next_word(&rest);
    ObScanner ahead = parser->scanner;
    return ob_trimmed(rest).count == 0 ||
           (ob_next_line(&ahead, &rest) && ob_is_word(ob_next_word(&rest), "parent"));
}

/* Read on, a second model would take the first one's name and mix with its nodes. If the first
 * lacks its last line ending, the second's newmodel is not at the start of a line. */
static void refuse_second_model(const NwnParser *parser, const NwnBlock *model,
                                const NwnKeyword *keyword, ObBytes rest) {
    bool is_second = keyword == &nwn_keywords[NWN_NEWMODEL]
                         ? *model->name && nwn_get(model, NWN_NODE)->keyword
                         : keyword == &nwn_keywords[NWN_BEGIN_GEOMETRY] &&
                               nwn_get(model, NWN_DONEMODEL)->keyword &&
                               nwn_get(model, NWN_NODE)->keyword;
    if (is_second) {
        ob_fail(parser->job, OB_DAMAGED,
                "line %zu: a second model, \"%s\", follows \"%s\"; give each a file of its own",
                parser->scanner.line_number, nwn_name_in(parser->job, rest), model->name);
    }
}

static void read_block(NwnParser *parser, NwnBlock *block, NwnBlock *model, bool in_clip) {
    size_t first_line = parser->scanner.line_number;
    const char *last_word = block->type == NWN_CLIP ? "doneanim" : "endnode";
    ObScanner before = parser->scanner;
    for (ObBytes rest; ob_next_line(&parser->scanner, &rest); before = parser->scanner) {
        ObBytes word = ob_next_word(&rest);
        if (block != model && ob_is_word(word, last_word)) {
            if (ob_next_word(&rest).count > 0 && block->type == NWN_CLIP) {
                take_stray_name(parser, rest, model);
            }
            block->closing = text_since(parser, before.offset);
            return;
        }
        if (is_beyond(word, block->type)) {
            parser->scanner = before;
            break;
        }
        NwnStatement statement = recognise(word, block->type, in_clip);
        bool is_node = statement.keyword == &nwn_keywords[NWN_NODE];
        if (!statement.keyword || (is_node && !opens_node(parser, model, rest))) {
            add_unknown(parser, block, before.offset);
            continue;
        }
        refuse_second_model(parser, model, statement.keyword, rest);
        if (is_node || statement.keyword == &nwn_keywords[NWN_NEWANIM]) {
            read_inner_block(parser, &statement, rest, before.offset, model,
                             is_node && block != model);
        } else {
            nwn_read_values(parser, &statement, rest);
            statement.text = text_since(parser, before.offset);
        }
        nwn_add_stored(parser->job, block, statement);
        if (statement.keyword == &nwn_keywords[NWN_NEWMODEL]) {
            model->name = nwn_word(model, NWN_NEWMODEL);
        }
    }
    if (block != model) {
        block->closing = text_since(parser, parser->scanner.offset);
        ob_warn_on(parser->job, "cut-short", nwn_culprit(block),
                   "line %zu: \"%s\" has no %s; is the file cut short?", first_line, block->name,
                   last_word);
    }
}

/* Lists of keys need no count, and parsing so many would take seconds and a gigabyte. */
static void limit_keys(ObJob *job, ObBytes text) {
    ObScanner scanner = ob_start_scanning(job, text);
    size_t first_line = 0;
    size_t rows = 0;
    for (ObBytes line; ob_next_line(&scanner, &line);) {
        ObBytes word = ob_next_word(&line);
        if (word.count > 0 && ob_lower((char)word.at[0]) >= 'a') {
            first_line = cut_suffix(&word, "key") ? scanner.line_number : 0;
            rows = 0;
        } else if (first_line > 0 && word.count > 0 && word.at[0] != '#' && ++rows > OB_MAX_KEYS) {
            ob_fail(job, OB_OVER_LIMIT,
                    "line %zu: the list passes the limit of 16 million keys a track", first_line);
        }
    }
}

NwnFile nwn_parse(ObJob *job, ObBytes bytes) {
    if (bytes.count / 2 > OB_MAX_KEYS) {
        limit_keys(job, bytes);
    }
    NwnParser parser = {.job = job, .scanner = ob_start_scanning(job, bytes)};
    NwnBlock *model = nwn_new_block(job, NWN_MODEL, "");
    read_block(&parser, model, model, false);
    bool has_header = nwn_get(model, NWN_NEWMODEL)->keyword;
    NwnBlocks nodes = nwn_blocks(job, model, NWN_NODE);
    if (nodes.count == 0 && !has_header && !nwn_get(model, NWN_BEGIN_WALKMESH)->keyword) {
        ob_fail(
            job, OB_UNKNOWN_FORMAT,
            "line %zu: expected a line that starts with newmodel or node, but the text has none",
            parser.scanner.line_number);
    }
    if (nwn_get(model, NWN_BEGIN_GEOMETRY)->keyword && !nwn_get(model, NWN_DONEMODEL)->keyword) {
        ob_warn(job, "cut-short", "line %zu: there is no donemodel; is the file cut short?",
                parser.scanner.line_number);
    }
    nwn_link_parents(job, nodes, !has_header);
    NwnBlocks clips = nwn_blocks(job, model, NWN_NEWANIM);
    for (size_t i = 0; i < clips.count; i++) {
        nwn_link_parents(job, nwn_blocks(job, clips.at[i], NWN_NODE), true);
    }
    return (NwnFile){.model = model, .original = bytes};
}
