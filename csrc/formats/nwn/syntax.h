/* A file as a tree of statements, the same for both encodings.
 *
 * Reading goes text or bytes -> statements -> document. Writing starts from the base's statements,
 * replaces those whose values changed, and prints or compiles the result. Each statement that is
 * still as it was read keeps its own text or bytes. */
#pragma once

#include "formats/nwn/keywords.h"

typedef struct NwnBlock NwnBlock;

typedef enum { NWN_PLAIN, NWN_KEYED, NWN_BEZIER } NwnKeying;

typedef struct {
    const NwnKeyword *keyword; /* NULL for comments and lines that we don't know */
    NwnKeying keying;          /* keyed rows start with their time */
    uint32_t controller;       /* of NWN_UNKNOWN_CONTROLLER */
    uint32_t ordinal;          /* in the block that it was read in, counted from 1 */
    bool stored;               /* it is as it was read */
    ObBytes text;              /* of a block, its opening */
    size_t width;              /* numbers in a row */
    ObDoubles numbers;         /* rotations are quaternions */
    ObTexts words;
    NwnBlock *block;
    int32_t crowded; /* rows of weights whose text has more than the four that are kept */
} NwnStatement;

typedef OB_ARRAY(NwnStatement) NwnStatements;

/* The model, a clip or a node. */
struct NwnBlock {
    NwnType type;
    const char *name;
    NwnStatements statements;
    ObBytes closing;        /* its last line's text */
    uint32_t ordinal;       /* of the statement that holds it */
    size_t at;              /* its offset in a compiled file */
    int32_t parent;         /* among its siblings of NwnNodes */
    int32_t part;           /* number, by which a compiled clip finds the node */
    int32_t node;           /* in the document, or OB_NONE */
    const NwnBlock *before; /* the base's, in one being written */
};

typedef OB_ARRAY(NwnBlock *) NwnBlocks;

typedef struct {
    NwnBlock *model;
    ObBytes original; /* the file */
    bool compiled;
    int32_t part_count; /* of a compiled file: its own numbers and its supermodels' */
} NwnFile;

NwnBlock *nwn_new_block(ObJob *job, NwnType type, const char *name);

/* A copy whose statements may be changed. */
NwnBlock *nwn_copy_block(ObJob *job, const NwnBlock *before);

/* The nodes or clips within a block. */
NwnBlocks nwn_blocks(ObJob *job, const NwnBlock *block, NwnName kind);

/* The last one counts. Never NULL: one that is absent has no keyword and no values. */
const NwnStatement *nwn_find(const NwnBlock *block, const NwnKeyword *keyword);

static inline const NwnStatement *nwn_get(const NwnBlock *block, NwnName name) {
    return nwn_find(block, &nwn_keywords[name]);
}

static inline size_t nwn_row_count(const NwnStatement *statement) {
    return statement->width > 0 ? statement->numbers.count / statement->width : 0;
}

/* Its last word; "" if it is absent or NULL. */
const char *nwn_word(const NwnBlock *block, NwnName name);
double nwn_number(const NwnBlock *block, NwnName name);

/* Statements with new values. */
NwnStatement nwn_words(ObJob *job, const NwnKeyword *keyword, const char *first,
                       const char *second);
NwnStatement nwn_one_number(ObJob *job, const NwnKeyword *keyword, double number);
NwnStatement nwn_event(ObJob *job, double time, const char *name);
NwnStatement nwn_rows(ObJob *job, const NwnKeyword *keyword, size_t count);
NwnStatement nwn_rows_of(ObJob *job, const NwnKeyword *keyword, ObFloats rows, size_t row_width);

/* Some columns of a statement's first `count` rows. Rows that it lacks are zeros. */
ObFloats nwn_columns(ObJob *job, const NwnStatement *statement, size_t count, size_t first,
                     size_t width);

/* For readers. */
void nwn_add_stored(ObJob *job, NwnBlock *block, NwnStatement statement);

/* These need a block that is new or a copy. A statement takes the place of those with its keyword,
 * or else follows the block's other settings. */
void nwn_set(ObJob *job, NwnBlock *block, NwnStatement statement);
void nwn_remove(NwnBlock *block, const NwnKeyword *keyword);

/* Replaces all nodes, clips or events, and keeps the comments between those that stay. */
void nwn_set_all(ObJob *job, NwnBlock *block, NwnName name, NwnStatements statements);

/* Whether a block being written still says what its base did. */
bool nwn_keeps(const NwnBlock *block, const NwnKeyword *keyword);

/* Fails if a new name would crash the game, or can't be read back. One that `ends_line` may hold
 * spaces, as some real ones do. */
void nwn_validate_name(ObJob *job, ObCulprit culprit, const char *kind, const char *name,
                       bool ends_line);

/* Returns the clip, mesh or other node that a block stands for, to blame an error on. */
ObCulprit nwn_culprit(const NwnBlock *block);
