#include "formats/nwn/syntax.h"

#include "base/numbers.h"
#include "base/text.h"

NwnBlock *nwn_new_block(ObJob *job, NwnType type, const char *name) {
    NwnBlock block = {
        .type = type, .name = name, .parent = OB_NONE, .part = OB_NONE, .node = OB_NONE};
    return ob_clone(job, &block, 1, sizeof block);
}

NwnBlock *nwn_copy_block(ObJob *job, const NwnBlock *before) {
    NwnBlock *block = ob_clone(job, before, 1, sizeof *block);
    block->before = before;
    block->statements = (NwnStatements){0};
    for (size_t i = 0; i < before->statements.count; i++) {
        OB_PUSH(job, block->statements, before->statements.at[i]);
    }
    return block;
}

NwnBlocks nwn_blocks(ObJob *job, const NwnBlock *block, NwnName kind) {
    NwnBlocks blocks = {ob_alloc(job, block->statements.count, sizeof(void *)), 0};
    for (size_t i = 0; i < block->statements.count; i++) {
        if (block->statements.at[i].keyword == &nwn_keywords[kind]) {
            blocks.at[blocks.count++] = block->statements.at[i].block;
        }
    }
    return blocks;
}

const NwnStatement *nwn_find(const NwnBlock *block, const NwnKeyword *keyword) {
    static const NwnStatement absent = {0};
    const NwnStatement *found = &absent;
    for (size_t i = block->statements.count; i-- > 0;) {
        if (block->statements.at[i].keyword == keyword) {
            found = &block->statements.at[i];
            if (keyword != &nwn_keywords[NWN_FACES]) {
                break;
            }
        }
    }
    return found;
}

const char *nwn_word(const NwnBlock *block, NwnName name) {
    ObTexts words = nwn_get(block, name)->words;
    return words.count > 0 && !ob_same_name(words.at[words.count - 1], "null")
               ? words.at[words.count - 1]
               : "";
}

ObDoubles nwn_rest_values(const NwnStatement *statement) {
    return statement->keying == NWN_PLAIN || statement->numbers.count == 0
               ? statement->numbers
               : (ObDoubles){statement->numbers.at + 1, statement->keyword->width};
}

double nwn_value_of(const NwnBlock *block, const NwnKeyword *keyword) {
    ObDoubles numbers = nwn_rest_values(nwn_find(block, keyword));
    return numbers.count > 0 ? numbers.at[0] : nwn_fallback(keyword, block->type);
}

NwnStatement nwn_words(ObJob *job, const NwnKeyword *keyword, const char *first,
                       const char *second) {
    const char *words[] = {first, second};
    return (NwnStatement){.keyword = keyword,
                          .words = {ob_clone(job, words, 2, sizeof *words), second ? 2 : 1}};
}

NwnStatement nwn_event(ObJob *job, double time, const char *name) {
    NwnStatement event = nwn_words(job, &nwn_keywords[NWN_EVENT], name, NULL);
    event.width = 1;
    event.numbers = (ObDoubles){ob_clone(job, &time, 1, sizeof time), 1};
    return event;
}

NwnStatement nwn_rows(ObJob *job, const NwnKeyword *keyword, size_t count) {
    NwnStatement statement = {.keyword = keyword, .width = keyword->width};
    OB_NEW(job, statement.numbers, count * keyword->width);
    return statement;
}

NwnStatement nwn_one_number(ObJob *job, const NwnKeyword *keyword, double number) {
    NwnStatement statement = nwn_rows(job, keyword, 1);
    statement.numbers.at[0] = number;
    return statement;
}

NwnStatement nwn_rows_of(ObJob *job, const NwnKeyword *keyword, ObFloats rows, size_t row_width) {
    NwnStatement statement = nwn_rows(job, keyword, rows.count / row_width);
    for (size_t row = 0; row < rows.count / row_width; row++) {
        for (size_t i = 0; i < OB_MIN(row_width, statement.width); i++) {
            statement.numbers.at[row * statement.width + i] = rows.at[row * row_width + i];
        }
    }
    return statement;
}

ObFloats nwn_columns(ObJob *job, const NwnStatement *statement, size_t count, size_t first,
                     size_t width) {
    ObFloats columns;
    OB_NEW(job, columns, count * width);
    size_t present = OB_MIN(count, nwn_row_count(statement));
    for (size_t row = 0; row < present; row++) {
        for (size_t i = 0; i < width && first + i < statement->width; i++) {
            columns.at[row * width + i] =
                ob_to_float(statement->numbers.at[row * statement->width + first + i]);
        }
    }
    return columns;
}

void nwn_add_stored(ObJob *job, NwnBlock *block, NwnStatement statement) {
    statement.stored = true;
    statement.ordinal = (uint32_t)block->statements.count + 1;
    if (statement.block) {
        statement.block->ordinal = statement.ordinal;
    }
    OB_PUSH(job, block->statements, statement);
}

static void insert(ObJob *job, NwnBlock *block, size_t index, NwnStatement statement) {
    OB_PUSH(job, block->statements, statement);
    NwnStatement *at = &block->statements.at[index];
    memmove(at + 1, at, (block->statements.count - 1 - index) * sizeof *at);
    *at = statement;
}

/* A model and a clip have their parts in this order. */
static int rank_of(const NwnKeyword *keyword) {
    static const NwnName order[] = {NWN_EVENT,   NWN_BEGIN_GEOMETRY, NWN_BEGIN_WALKMESH,
                                    NWN_NODE,    NWN_END_GEOMETRY,   NWN_END_WALKMESH,
                                    NWN_NEWANIM, NWN_DONEMODEL};
    for (size_t i = 0; i < OB_COUNT(order); i++) {
        if (keyword == &nwn_keywords[order[i]]) {
            return (int)i + 1;
        }
    }
    return 0;
}

static size_t index_for(const NwnBlock *block, const NwnKeyword *keyword) {
    size_t index = 0;
    while (index < block->statements.count &&
           rank_of(block->statements.at[index].keyword) <= rank_of(keyword)) {
        index++;
    }
    return index;
}

/* Removes all statements with a keyword, and returns where the last one was, or SIZE_MAX. */
static size_t remove_all(NwnBlock *block, const NwnKeyword *keyword) {
    size_t kept = 0;
    size_t last = SIZE_MAX;
    for (size_t i = 0; i < block->statements.count; i++) {
        if (block->statements.at[i].keyword == keyword) {
            last = kept;
        } else {
            block->statements.at[kept++] = block->statements.at[i];
        }
    }
    block->statements.count = kept;
    return last;
}

void nwn_remove(NwnBlock *block, const NwnKeyword *keyword) {
    remove_all(block, keyword);
}

void nwn_set(ObJob *job, NwnBlock *block, NwnStatement statement) {
    size_t last = remove_all(block, statement.keyword);
    insert(job, block, last == SIZE_MAX ? index_for(block, statement.keyword) : last, statement);
}

void nwn_set_all(ObJob *job, NwnBlock *block, NwnName name, NwnStatements statements) {
    const NwnKeyword *keyword = &nwn_keywords[name];
    size_t ordinals = block->before ? block->before->statements.count + 1 : 1;
    bool *stays = ob_scratch(job, ordinals, sizeof *stays);
    for (size_t i = 0; i < statements.count; i++) {
        stays[statements.at[i].ordinal < ordinals ? statements.at[i].ordinal : 0] = true;
    }
    /* Those that find no old position follow the last one. */
    size_t end = index_for(block, keyword);
    for (size_t i = 0; i < block->statements.count; i++) {
        end = block->statements.at[i].keyword == keyword ? i + 1 : end;
    }
    NwnStatements all = {0};
    size_t next = 0;
    for (size_t i = 0; i <= block->statements.count; i++) {
        while (i == end && next < statements.count) {
            OB_PUSH(job, all, statements.at[next++]);
        }
        if (i < block->statements.count && block->statements.at[i].keyword != keyword) {
            OB_PUSH(job, all, block->statements.at[i]);
        } else if (i < block->statements.count && stays[block->statements.at[i].ordinal] &&
                   next < statements.count) {
            OB_PUSH(job, all, statements.at[next++]);
        }
    }
    block->statements = all;
}

bool nwn_keeps(const NwnBlock *block, const NwnKeyword *keyword) {
    const NwnStatement *now = nwn_find(block, keyword);
    return block->before &&
           (now->keyword ? now->stored : !nwn_find(block->before, keyword)->keyword);
}

bool nwn_keeps_all(const NwnBlock *block, NwnName first, NwnName last) {
    bool kept = true;
    for (size_t name = first; name <= last; name++) {
        kept = kept && nwn_keeps(block, &nwn_keywords[name]);
    }
    return kept;
}

ObCulprit nwn_culprit(const NwnBlock *block) {
    if (block->type == NWN_CLIP) {
        return OB_CULPRIT(CLIP, block->name);
    }
    return (ObCulprit){nwn_is_mesh(block->type) ? OB_OF_MESH : OB_OF_NODE, block->name};
}

void nwn_validate_name(ObJob *job, ObCulprit culprit, const char *kind, const char *name,
                       bool ends_line) {
    if (strlen(name) > NWN_LONGEST_NAME) {
        ob_fail_on(job, OB_CANT_HOLD, culprit,
                   "the %s name \"%s\" has %zu bytes, and more than 31 crash the game; shorten it",
                   kind, name, strlen(name));
    }
    if (ob_same_name(name, "null")) {
        ob_fail_on(job, OB_CANT_HOLD, culprit,
                   "the game reads the %s name \"%s\" as no name at all; rename it", kind, name);
    }
    bool spaced = strpbrk(name, " \t");
    bool readable = *name && !strchr("# ", *name) && !strstr(name, " #");
    if (!readable || (spaced && !ends_line)) {
        ob_fail_on(job, OB_CANT_HOLD, culprit,
                   "the game reads a name as one word, which the %s name \"%s\" is not; rename it",
                   kind, name);
    }
    if (spaced) {
        ob_warn_on(job, "name-cut", culprit,
                   "the game reads only the first word of the %s name \"%s\"", kind, name);
    }
}
