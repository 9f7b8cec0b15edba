/* Describes what every format provides. Readers and writers work on memory. */
#pragma once

#include "anim/edit.h"
#include "base/name_map.h"
#include "model/findings.h"

typedef struct {
    const char *name; /* It has no folder. */
    ObBytes bytes;
} ObFile;

typedef OB_ARRAY(ObFile) ObFiles;

/* This says what can be done when another file has a companion's name. */
typedef enum {
    OB_FIXED_NAME, /* Nothing can, since the game finds it by the model's name. */
    OB_FREE_NAME,  /* It can take any other. */
    OB_PART_NAME,  /* It names a part, so it can only gain a prefix that ends in OB_PREFIX_END. */
    /* It goes by another companion's name, and so both take a new one. `spare_start` is the name
     * that the other wanted, and `spare_end` follows that one's stem. */
    OB_FOLLOWING_NAME,
} ObNaming;

/* This says when a companion is written at all. */
typedef enum {
    OB_ALWAYS,
    OB_IF_ABSENT,   /* It only stands in for a file that the user may have made. */
    OB_IF_OWN,      /* It does the same, but replaces a version of itself. */
    OB_IF_HIDDEN,   /* It only outdates an image of its stem, which the game would prefer. */
    OB_IF_OUTDATED, /* It only replaces a version of itself, and is never new. */
} ObOccasion;

enum { OB_PREFIX_END = '@' };

/* A companion is a file that a writer puts beside the model. The caller decides whether it may
 * replace another, and writes again with `renames` if not. */
typedef struct {
    const char *wanted; /* This is its name if nothing is in the way. */
    ObBytes bytes;
    int32_t naming; /* This is an ObNaming. */
    /* This is the path that the model looks it up by, if that is not its name. */
    const char *reference;
    bool is_copy; /* It is as it was read, and is not needed where `reference` finds it. */
    /* A file that the model does not name has this regular expression, which matches the whole of
     * any version that was written for this model. */
    const char *own_pattern;
    int32_t occasion; /* This is an ObOccasion. */
    /* Unless this is NULL, it leads from the model to the only folder where the game looks. It is
     * the writer's own, and never a path from a file. */
    const char *folder;
    /* Other models of the game may show a file of the wanted name, wherever they are. So it takes
     * that name only to replace the target's own file. */
    bool is_pooled;
    bool replaces_stock; /* It is meant to take the place of the game's file of the wanted name. */
    /* ob_add_companion fills in the remaining fields. */
    const char *name;
    bool is_renamed;
    /* The other names that it can take are these two parts with "", "_2", "_3"... between. */
    const char *spare_start, *spare_end;
} ObCompanion;

/* This is an OB_ARRAY that only grows. A map has the indices of the first so many, by the names
 * that they want. */
typedef struct {
    ObCompanion *at;
    size_t count;
    ObNameMap by_wanted;
    size_t mapped;
} ObCompanions;

/* This is the file of an image that a material only names. Further ones for the same texture go by
 * the name of the first. */
typedef struct {
    const char *texture; /* This is spelt as `texture_names` lists it. */
    const char *name;
    ObBytes bytes;
    bool is_moved; /* Its path would not lead the game to it from the target. */
} ObCopy;

/* This is a value that users may edit, which is an attribute of a model, node, material or clip. */
typedef struct {
    const char *name;
    /* This lists "model", "material", "clip" or types of node, with spaces between. */
    const char *owners;
    const char *kind; /* This is "bool", "int", "float", "colour" or "text". */
    double fallback;  /* Each component has this value where the attribute is absent. */
    bool keyable;
} ObSetting;

typedef OB_ARRAY(ObSetting) ObSettings;

typedef struct {
    const ObDocument *document;
    /* This is the document as it was read, in any format, or NULL to encode everything. */
    const ObDocument *base;
    const char *name; /* This names the file to write. */
    ObAttributes options;
    ObFiles companions; /* These are the other files that the writer may read. */
    OB_ARRAY(ObCopy) copies;
    ObTextPairs renames; /* This maps the names that companions wanted to those that they get. */
    /* These are filled in on the way to the writer. */
    const ObDocument *earlier; /* This is the base, also where none of its bytes may be reused. */
    const ObDocument *whole;   /* This is the document before any model is picked or assembled. */
    bool is_converted;         /* The document was of another game or of none, or is from kin. */
    bool is_from_kin;          /* It has passed `to_kin`, and stands where the game wants it. */
    size_t longest_stem;       /* This is copied from the format. */
} ObWriteRequest;

/* This is one step of a game's state machine. */
typedef struct {
    int32_t clip, frame, state;
    float position[3]; /* This is how far the model has travelled. */
    bool turned;       /* It looks the other way. */
    /* In the air it keeps these speeds, until it comes down to the height `floor`. */
    bool airborne;
    float speed, fall_speed, floor;
    /* After a landing the game asks for this state until it gets it, unless this is 0. */
    int32_t landing_goal;
} ObTick;

/* These say where a game's models look, in quarter turns about Z. */
enum { OB_FACING_X, OB_FACING_Y, OB_FACING_MINUS_X, OB_FACING_MINUS_Y };

/* This is one of the clips that a game's player models must have. */
typedef struct {
    const char *name;
    int32_t frames;
    ObTexts spellings; /* These are other names that stand for it. */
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

/* formats/remaster.h defines this. */
typedef struct ObRemaster ObRemaster;

typedef struct {
    const char *name;
    const char *title;
    const char *extensions; /* They have spaces between, and the usual one comes first. */
    const char *game;       /* Formats of one game need no conversion. */
    double metres_per_unit;
    int32_t facing;
    /* A name that we make up for a companion has at most this many bytes, unless it is 0. */
    int32_t longest_stem;
    ObVertexFrames vertex_frames;
    /* A format that is read only has no `write`. It names the format of its game that holds all of
     * its models, and any other has NULL. */
    const char *saved_as;
    bool holds_many;      /* A file holds several models. */
    bool is_only_clip;    /* A file is one clip, which the writer picks by the option `clips`. */
    bool holds_quads;     /* Faces may have four corners. */
    bool shows_backs;     /* Faces can be two-sided, by a flag or as their program likes. */
    bool sparse_keys;     /* Keys may stand at any time, so the file gains by fewer of them. */
    bool lists_materials; /* Materials are a list, and not described on each mesh or face. */
    bool holds_empties;   /* Nodes that only mark a place are of use to the game. */
    bool holds_maps;      /* Materials have further maps, by OB_ATTR_MAP_OF. */
    bool is_sprites;      /* Its nodes are layers of sprites, and no skeleton. */
    bool always_faces;    /* A model that it was read from looks along `facing` as it plays. */
    bool moves_only_root; /* Only a node without a parent can have keys for its translation. */
    double key_rate;      /* Clips last whole frames of this rate, unless it is 0. */
    /* It is for modern engines. Its writer takes any number of models as their games have them, and
     * asks their `remaster` hooks. It has no `from_common`. */
    bool remasters;
    /* Engines show it in the place of another format of its game. It is laid out otherwise, so a
     * model is converted between such *kin*, though it keeps its game's attributes. */
    bool replaces;

    /* The next fields tell how a model finds its other files. */
    bool pools_textures;      /* The game has one pool, so a model's own are not copied along. */
    bool shares_textures;     /* The game's other formats name the same texture files. */
    bool spells_out_textures; /* A model's own bytes hold the name of each texture that it uses. */
    bool guesses_skin;        /* A model that names no skin gets the likeliest image beside it. */
    bool uses_paths;          /* It names files by paths, which may lead into other folders. */
    bool uses_game_folder;    /* Its skins have paths in a Quake II folder, and twins as TGA. */
    /* These are NULL, or the path of its palette in a game, and the folder that mods lie beside. */
    const char *palette_path, *base_folder;
    bool uses_cartridge; /* Its sprites are in the folder `gfx` of a Picotron cartridge. */
    /* Each of these is NULL, or lists extensions with spaces between. */
    const char *list_extensions;         /* Such a file only lists a model's parts. */
    const char *part_extensions;         /* Such files may be parts of several models. */
    const char *texture_note_extensions; /* The game finds such files by a texture's name. */
    const char *material_extensions;     /* Such files name further textures. */
    const char *sound_extensions;        /* The document has no part for such companions. */

    /* Returns the table of the attributes and options that only this game knows. */
    ObAttributeSpecs (*attributes)(ObJob *job);
    /* Returns whether a file with these bytes is of this format. */
    bool (*sniff)(ObBytes bytes);
    /* Reads a file into the document, which may point into the file's bytes. Where formats share a
     * `sniff`, this also sets the document's format. */
    void (*read)(ObJob *job, ObFile file, ObFiles companions, ObDocument *document);
    /* Returns the file's bytes, and adds any files that go beside it. */
    ObBytes (*write)(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);
    /* Returns the model ready for another game, and warns of what only this one knows. */
    ObModel (*to_common)(ObJob *job, ObImages *images, const ObModel *model);
    /* Returns a model from elsewhere as the writer needs it. It already has this game's axes and
     * units. It is also given a model of this game that has gained parts, and passes over those
     * that have an origin. */
    ObModel (*from_common)(ObJob *job, const ObWriteRequest *request, ObImages *images,
                           const ObModel *model);
    /* The remaining hooks are optional. These two return the names of the files that reading needs,
     * and that writing under the name `target` needs. One that starts with "./" is looked for only
     * beside the target. */
    ObTexts (*needs)(ObJob *job, ObFile file, bool is_companion);
    ObTexts (*needs_to_write)(ObJob *job, const ObDocument *document, const char *target);
    /* Returns the names of those files that go with a model which names none of them. */
    ObTexts (*adopted)(ObJob *job, ObFile file, ObFiles nearby);
    /* Returns the model ready for the `from_common` of its kin. Its origins are then taken off. */
    ObModel (*to_kin)(ObJob *job, ObImages *images, const ObModel *model);
    /* Returns the paths of all the texture files that a document names. Some may be empty. */
    ObTexts (*texture_names)(ObJob *job, const ObDocument *document);
    /* Returns the keywords that users may edit. Only Neverwinter Nights has so many that the
     * extension makes its properties from this list. */
    ObSettings (*settings)(ObJob *job);
    /* Returns whole numbers to add to the summary of a document. */
    ObAttributes (*stats)(ObJob *job, const ObDocument *document);
    /* Returns the model as the game shows it, with the same nodes and clips. A mesh of another
     * model has the attribute `borrowed`, which holds that model, and its mesh or OB_NONE for a
     * made one. */
    ObModel (*assemble)(ObJob *job, const ObDocument *document, const ObModel *model);
    /* Says how the game draws a model and what it does with it, for a format that `remasters`. It
     * is given plain looks to change. Without this hook the model goes through `to_common`. */
    void (*remaster)(ObRemaster *remaster);
    /* Adds findings of what the game would get wrong in the checker's model. */
    void (*check)(ObChecker *checker);
    /* Returns the model with its clips as the writer's options want them, in any game's terms. */
    ObModel (*arrange)(ObJob *job, const ObWriteRequest *request, const ObModel *model);
    /* Makes the files that `what` names, such as a header. It returns none if this game has no such
     * thing. */
    ObFiles (*make)(ObJob *job, const ObDocument *document, const char *what, ObAttributes options);
    /* Returns an image of the model's first material as the indices that the writer chooses for new
     * pixels, with their palette. */
    ObImage (*paletted)(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                        const ObImage *image);
    /* Advances the state machine by one tick, as the engine does while it wants the state
     * `goal`. */
    void (*step)(ObJob *job, const ObModel *model, int32_t goal, ObTick *tick);
    /* Does the work of ob_change_timing, and moves what else in the model depends on the clip's
     * timing. */
    void (*change_timing)(ObClipEdit edit, ObTiming timing);
    /* Computes the speed at which the game moves the model in a clip, and how that grows, both for
     * a second. Such a game has links too, which say whether a clip loops. */
    void (*ground_speed)(const ObModel *model, const ObClip *clip, double *speed, double *gain);
    /* Gives a retargeted clip the settings by which the game takes the model along `way`. It leaves
     * there how far those go, and returns whether the game moves it by the rest at the end. */
    bool (*take_travel)(ObJob *job, const ObModel *model, ObClip *clip, float *way);
    /* Mirrors what only this game knows of a clip. Each node has its twin, or OB_NONE. */
    void (*mirror)(ObJob *job, const ObModel *model, const int32_t *twins, ObClip *clip);
    /* Returns the title of each engine that the option `engine` can name. */
    ObTextPairs (*engines)(ObJob *job, const char *format);
    /* Returns the clips of a player model, in the order that the game needs. */
    ObPlayerClips (*player_clips)(ObJob *job);
    /* Returns each surface of walkmeshes by its name: its number, then 1 if it can be walked on. */
    ObAttributes (*surfaces)(ObJob *job);
    /* Returns the lowest and the highest corner of the box that the file stores with each key of a
     * clip. It returns none unless the document is as it was read and has that clip. */
    ObFloats (*key_boxes)(ObJob *job, const ObDocument *document, int32_t model, int32_t clip);
    /* Returns the sounds of a document that is as it was read, by rising number. */
    ObSounds (*sound_names)(ObJob *job, const ObDocument *document);
    /* Returns the name of each slot by its numbered one, such as MOVEABLE_12. They are those of the
     * option `game`, or else of the document's. */
    ObTextPairs (*slot_names)(ObJob *job, const ObDocument *document, ObAttributes options);
} ObFormat;

ObFiles ob_one_file(ObJob *job, const char *name, ObBytes bytes);

/* Returns the file of that name in any letter case, or NULL if there is none. */
const ObFile *ob_find_file(ObFiles files, const char *name);

/* Returns the base's record of its bytes, if it was read in this format. */
static inline const void *ob_base_encoding(const ObWriteRequest *request, const ObFormat *format) {
    return request->base && strcmp(request->base->format, format->name) == 0
               ? request->base->encoding
               : NULL;
}

const ObFormat *ob_format_named(ObJob *job, const char *name);
