/* What every format provides. Readers and writers work on memory. */
#pragma once

#include "model/findings.h"

typedef struct {
    const char *name; /* with no folder */
    ObBytes bytes;
} ObFile;

typedef OB_ARRAY(ObFile) ObFiles;

/* What can be done when another file has a companion's name. */
typedef enum {
    OB_FIXED_NAME, /* nothing, since the game finds it by the model's name */
    OB_FREE_NAME,  /* it can take any other */
    OB_PART_NAME,  /* it names a part, so it can only gain a prefix that ends in OB_PREFIX_END */
} ObNaming;

enum { OB_PREFIX_END = '@' };

/* A file that a writer puts beside the model. The caller decides whether it may replace another,
 * and writes again with `renames` if not. */
typedef struct {
    const char *wanted; /* its name if nothing is in the way */
    ObBytes bytes;
    int32_t naming;        /* ObNaming */
    const char *reference; /* the path that the model looks it up by, if that is not its name */
    bool is_copy;          /* it is as it was read, and not needed where `reference` finds it */
    /* For a file that the model does not name: a regular expression that matches the whole of any
     * version that was written for this model. */
    const char *own_pattern;
    /* ob_add_companion fills in the rest. */
    const char *name;
    bool is_renamed;
    /* The other names that it can take are these two parts with "", "_2", "_3"... between. */
    const char *spare_start, *spare_end;
} ObCompanion;

typedef OB_ARRAY(ObCompanion) ObCompanions;

/* The file of an image that a material only names. */
typedef struct {
    const char *texture; /* as `texture_names` lists it */
    const char *name;
    ObBytes bytes;
} ObCopy;

/* A value that users may edit, which is an attribute of a model, node, material or clip. */
typedef struct {
    const char *name;
    const char *owners; /* "model", "material", "clip" or types of node, with spaces between */
    const char *kind;   /* "bool", "int", "float", "colour" or "text" */
    double fallback;    /* of each component, where the attribute is absent */
    bool keyable;
} ObSetting;

typedef OB_ARRAY(ObSetting) ObSettings;

typedef struct {
    const ObDocument *document;
    const ObDocument *base; /* as it was read, in any format; NULL to encode everything */
    const char *name;       /* of the file to write */
    ObAttributes options;
    ObFiles companions; /* as for reading */
    OB_ARRAY(ObCopy) copies;
    ObTextPairs renames; /* names for companions, by those that they wanted */
    /* These are filled in on the way to the writer. */
    bool is_converted;   /* the document was of another game, or of none */
    size_t longest_stem; /* the format's */
} ObWriteRequest;

/* One step of a game's state machine. */
typedef struct {
    int32_t clip, frame, state;
    float position[3]; /* how far the model has travelled */
    bool turned;       /* it looks the other way */
} ObTick;

/* Where a game's models look, in quarter turns about Z. */
enum { OB_FACING_X, OB_FACING_Y, OB_FACING_MINUS_X, OB_FACING_MINUS_Y };

/* This is one of the clips that a game's player models must have. */
typedef struct {
    const char *name;
    int32_t frames;
    ObTexts spellings; /* other names that stand for it */
} ObPlayerClip;

typedef OB_ARRAY(ObPlayerClip) ObPlayerClips;

/* This is a sound that a clip's commands can play by its number. */
typedef struct {
    int32_t number;
    const char *name;
} ObSound;

typedef OB_ARRAY(ObSound) ObSounds;

/* This says how much of a format's animation is stored as vertex frames. */
typedef enum { OB_NO_VERTEX_FRAMES, OB_SOME_VERTEX_FRAMES, OB_ALL_VERTEX_FRAMES } ObVertexFrames;

typedef struct {
    const char *name;
    const char *title;
    const char *extensions; /* with spaces between, the usual one first */
    const char *game;       /* formats of one game need no conversion */
    double metres_per_unit;
    int32_t facing;
    int32_t longest_stem; /* of a name that we make up for a companion, in bytes; 0 is any */
    ObVertexFrames vertex_frames;
    bool holds_many;      /* a file holds several models */
    bool is_only_clip;    /* a file is one clip, which the writer picks by the option `clips` */
    bool holds_quads;     /* faces may have four corners */
    bool sparse_keys;     /* keys may stand at any time, so the file gains by fewer of them */
    bool lists_materials; /* materials are a list, and not described on each mesh or face */

    /* The next fields tell how a model finds its other files. */
    bool pools_textures;      /* the game has one pool, so a model's own are not copied along */
    bool shares_textures;     /* the game's other formats name the same texture files */
    bool spells_out_textures; /* a model's own bytes hold the name of each texture that it uses */
    bool guesses_skin;        /* a model that names no skin gets the likeliest image beside it */
    bool uses_paths;          /* it names files by paths, which may lead into other folders */
    bool uses_game_folder;    /* its skins' paths and palette come from a Quake II folder */
    /* Each of these is NULL, or lists extensions with spaces between. */
    const char *list_extensions;         /* of a file that only lists a model's parts */
    const char *part_extensions;         /* of files that several models may have as parts */
    const char *texture_note_extensions; /* of files that the game finds by a texture's name */
    const char *material_extensions;     /* of those among them that name further textures */
    const char *sound_extensions;        /* of companions that the document has no part for */

    /* Returns the table of the attributes and options that only this game knows. */
    ObAttributeSpecs (*attributes)(ObJob *job);
    /* Returns whether a file with these bytes is of this format. */
    bool (*sniff)(ObBytes bytes);
    /* The document may point into the file's bytes. Where formats share a `sniff`, this names the
     * document's. */
    void (*read)(ObJob *job, ObFile file, ObFiles companions, ObDocument *document);
    /* Returns the file's bytes, and adds any files that go beside it. */
    ObBytes (*write)(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);
    /* A model on its way to another game. It warns of what only this one knows. */
    ObModel (*to_common)(ObJob *job, ObImages *images, const ObModel *model);
    /* A model from elsewhere, in this game's axes and units, as the writer needs it. */
    ObModel (*from_common)(ObJob *job, const ObWriteRequest *request, ObImages *images,
                           const ObModel *model);
    /* Optional: the names of the files that reading needs, and writing under the name `target`.
     * One that starts with "./" is looked for only beside the target. */
    ObTexts (*needs)(ObJob *job, ObFile file, bool is_companion);
    ObTexts (*needs_to_write)(ObJob *job, const ObDocument *document, const char *target);
    /* Optional: the paths of all the image files that a document names. Some may be empty. */
    ObTexts (*texture_names)(ObJob *job, const ObDocument *document);
    /* Optional: the game's settings. */
    ObSettings (*settings)(ObJob *job);
    /* Optional: whole numbers that the summary of a document has besides. */
    ObAttributes (*stats)(ObJob *job, const ObDocument *document);
    /* Optional: the model as the game shows it, with the same nodes and clips. A mesh of another
     * model has the attribute `borrowed`: that model, and its mesh or OB_NONE for a made one. */
    ObModel (*assemble)(ObJob *job, const ObDocument *document, const ObModel *model);
    /* Optional: what the game would make of the checker's model. */
    void (*check)(ObChecker *checker);
    /* Optional: the model with its clips as the writer's options want them, in any game's terms. */
    ObModel (*arrange)(ObJob *job, const ObWriteRequest *request, const ObModel *model);
    /* Optional: makes the files that `what` names, such as a header. It returns none if this game
     * has no such thing. */
    ObFiles (*make)(ObJob *job, const ObDocument *document, const char *what, ObAttributes options);
    /* Optional: goes on by one tick, as the engine does while it wants the state `goal`. */
    void (*step)(ObJob *job, const ObModel *model, int32_t goal, ObTick *tick);
    /* Optional: returns the clips of a player model, in the order that the game needs. */
    ObPlayerClips (*player_clips)(ObJob *job);
    /* Optional: returns the lowest and the highest corner of the box that the file stores with each
     * key of a clip. It returns none unless the document is as it was read and has that clip. */
    ObFloats (*key_boxes)(ObJob *job, const ObDocument *document, int32_t model, int32_t clip);
    /* Optional: returns the sounds of a document that is as it was read, by rising number. */
    ObSounds (*sound_names)(ObJob *job, const ObDocument *document);
} ObFormat;

ObFiles ob_one_file(ObJob *job, const char *name, ObBytes bytes);

/* In any case. NULL if there is none. */
const ObFile *ob_find_file(ObFiles files, const char *name);

/* The base's record of its bytes, if it was read in this format. */
static inline const void *ob_base_encoding(const ObWriteRequest *request, const ObFormat *format) {
    return request->base && strcmp(request->base->format, format->name) == 0
               ? request->base->encoding
               : NULL;
}

const ObFormat *ob_format_named(ObJob *job, const char *name);
