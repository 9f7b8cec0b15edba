/* Holds a file as a tree of statements, which is the same for both encodings.
 *
 * Reading goes from text or bytes to statements, and from those to the document. Writing starts
 * from the base's statements, replaces those whose values changed, and prints or compiles the
 * result. Each statement that is still as it was read keeps its own text or bytes. */
#pragma once

#include "formats/nwn/keywords.h"

typedef struct NwnBlock NwnBlock;

typedef enum { NWN_PLAIN, NWN_KEYED, NWN_BEZIER } NwnKeying;

typedef struct {
    const NwnKeyword *keyword; /* It is NULL for comments and for lines that we don't know. */
    NwnKeying keying;          /* Keyed rows start with their time. */
    uint32_t controller;       /* This is the id of an NWN_UNKNOWN_CONTROLLER. */
    /* This is its number in the block that it was read in, counted from 1. */
    uint32_t ordinal;
    bool stored;       /* It is as it was read. */
    ObBytes text;      /* A block has only its opening here. */
    size_t width;      /* A row has this many numbers. */
    ObDoubles numbers; /* Rotations are quaternions. */
    ObTexts words;
    NwnBlock *block;
    /* This many rows of weights have more in their text than the four that are kept. */
    int32_t crowded;
} NwnStatement;

typedef OB_ARRAY(NwnStatement) NwnStatements;

/* A block is the model, a clip or a node. */
struct NwnBlock {
    NwnType type;
    const char *name;
    NwnStatements statements;
    ObBytes closing;        /* This is its last line's text. */
    uint32_t ordinal;       /* This is the ordinal of the statement that holds it. */
    size_t at;              /* This is its offset in a compiled file. */
    int32_t parent;         /* This is an index among the nodes of the same model or clip. */
    int32_t part;           /* A compiled clip finds the node by this number. */
    int32_t node;           /* This is its node in the document, or OB_NONE. */
    const NwnBlock *before; /* A block that is being written points at the base's. */
    bool needs_tangents;    /* A mesh that is being compiled gets them, if it has none. */
    /* A skin was compiled for another model's nodes, whose names are not known. */
    bool has_nameless_weights;
};

typedef OB_ARRAY(NwnBlock *) NwnBlocks;

typedef struct {
    NwnBlock *model;
    ObBytes original; /* These are the file's bytes. */
    bool compiled;
    int32_t part_count; /* A compiled file counts its own part numbers and its supermodels'. */
} NwnFile;

NwnBlock *nwn_new_block(ObJob *job, NwnType type, const char *name);

/* Returns a copy of a block whose statements may be changed. */
NwnBlock *nwn_copy_block(ObJob *job, const NwnBlock *before);

/* Returns the nodes or clips within a block. */
NwnBlocks nwn_blocks(ObJob *job, const NwnBlock *block, NwnName kind);

/* Returns the statement with the keyword that the game goes by: the last, or the first list of
 * faces. It never returns NULL: a statement that is absent has no keyword and no values. */
const NwnStatement *nwn_find(const NwnBlock *block, const NwnKeyword *keyword);

static inline const NwnStatement *nwn_get(const NwnBlock *block, NwnName name) {
    return nwn_find(block, &nwn_keywords[name]);
}

static inline size_t nwn_row_count(const NwnStatement *statement) {
    return statement->width > 0 ? statement->numbers.count / statement->width : 0;
}

/* Returns the last word of a block's statement, or "" if that is absent or says NULL. */
const char *nwn_word(const NwnBlock *block, NwnName name);

/* Returns a statement's numbers, or if it has keys, the value of the first. */
ObDoubles nwn_rest_values(const NwnStatement *statement);

/* Returns the first of those in a block's statement, or else the keyword's default. */
double nwn_value_of(const NwnBlock *block, const NwnKeyword *keyword);

static inline double nwn_number(const NwnBlock *block, NwnName name) {
    return nwn_value_of(block, &nwn_keywords[name]);
}

/* These make statements with new values. */
NwnStatement nwn_words(ObJob *job, const NwnKeyword *keyword, const char *first,
                       const char *second);
NwnStatement nwn_one_number(ObJob *job, const NwnKeyword *keyword, double number);
NwnStatement nwn_event(ObJob *job, double time, const char *name);
NwnStatement nwn_rows(ObJob *job, const NwnKeyword *keyword, size_t count);
NwnStatement nwn_rows_of(ObJob *job, const NwnKeyword *keyword, ObFloats rows, size_t row_width);

/* Returns some columns of a statement's first `count` rows. Rows that it lacks are zeros. */
ObFloats nwn_columns(ObJob *job, const NwnStatement *statement, size_t count, size_t first,
                     size_t width);

/* Appends a statement as a reader found it. */
void nwn_add_stored(ObJob *job, NwnBlock *block, NwnStatement statement);

/* These change a block, which must be new or a copy. A statement replaces those with its keyword,
 * or else follows the block's other settings. */
void nwn_set(ObJob *job, NwnBlock *block, NwnStatement statement);
void nwn_remove(NwnBlock *block, const NwnKeyword *keyword);

/* Replaces all nodes, clips or events, and keeps the comments between those that stay. */
void nwn_set_all(ObJob *job, NwnBlock *block, NwnName name, NwnStatements statements);

/* Returns whether a block being written still says what its base did. */
bool nwn_keeps(const NwnBlock *block, const NwnKeyword *keyword);
bool nwn_keeps_all(const NwnBlock *block, NwnName first, NwnName last);

/* Fails if a new name would crash the game, or can't be read back. One that `ends_line` may hold
 * spaces, as some real ones do. */
void nwn_validate_name(ObJob *job, ObCulprit culprit, const char *kind, const char *name,
                       bool ends_line);

/* Returns the clip, mesh or other node that a block stands for, to blame an error on. */
ObCulprit nwn_culprit(const NwnBlock *block);
