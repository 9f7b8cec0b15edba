/* Tells which .md5anim files go with a mesh, and which clips each holds.
 *
 * A file's *entry* is its stem less the mesh's: "" for the mesh's namesake, which is the one that
 * Quake's engines play, "@walk" for MESH@walk, and "walk" for one that meshes may share.
 *
 * What the format has no words for is in *notes*, which are comments after the command line:
 *
 *     // oldbones file "@walk"         In a mesh, these are its entries in their order.
 *     // oldbones without "walk"       That shared file is not this mesh's.
 *     // oldbones clip "walk" 12 loop  In an animation, these are its clips and their frames.
 *     // oldbones rest                 Its one frame is no clip, and is only there for the engines.
 */
#pragma once

#include "formats/quake/md5/records.h"
#include "formats/quake/original.h"

#define MD5_ANIMATION ".md5anim"
#define MD5_SCALES ".md5scale"

/* This is what an .md5scale says. */
typedef struct {
    ObBytes file;
    float *factors;        /* Each frame has one for each joint. It is NULL if all are 1. */
    bool *moves_positions; /* The joint's offset from its parent is scaled too. */
    size_t word_count;
} Md5Scales;

/* A take is one animation file of a model. */
typedef struct {
    const char *entry, *file_name;
    Md5Animation animation;
    Md5Scales scales;
    bool has_own_joints; /* They are not the mesh's, and were matched by name. */
    double rate;         /* Its clips have this one, which in Quake is not the file's. */
    QuakeSpans spans;
    size_t first_clip;
} Md5Take;

typedef OB_ARRAY(Md5Take) Md5Takes;

/* This is the `encoding` of a document. A lone animation has no mesh, and so has only joints. */
typedef struct {
    Md5MeshFile mesh;
    Md5Takes takes;
    bool is_lone;
    const char *file_name;
} Md5Source;

/* Implements ObFormat.adopted. */
ObTexts md5_adopted(ObJob *job, ObFile file, ObFiles nearby);

/* Reads the animations among the companions that go with a mesh, in the order of their clips. */
Md5Takes md5_read_takes(ObJob *job, ObFile file, const Md5Head *mesh, ObFiles companions);

/* Reads one animation, and any .md5scale of its name. */
Md5Take md5_read_take(ObJob *job, ObFile file, ObFiles companions);

/* Returns a file's entry for the mesh of that stem. */
const char *md5_entry_of(ObJob *job, const char *file_name, const char *stem);

/* Returns what a clip is called if no note names it. */
const char *md5_clip_name(const char *entry, const char *stem);

/* Returns the names that follow a keyword in the notes. */
ObTexts md5_noted(ObJob *job, ObTexts notes, const char *keyword);

/* Gives the take the spans that its notes list, and returns false unless those fit its frames. */
bool md5_take_noted_spans(ObJob *job, Md5Take *take);

/* Returns whether both have the same parents, and with `by_name` the same names too. */
bool md5_same_joints(Md5Joints a, Md5Joints b, bool by_name);

/* Returns the index of the first joint of each one's name among `others`, or OB_NONE. */
int32_t *md5_namesakes(ObJob *job, Md5Joints joints, Md5Joints others);

Md5Scales md5_parse_scales(ObJob *job, ObBytes file, const Md5Animation *animation);
ObBytes md5_print_scales(ObJob *job, const float *factors, const Md5Animation *animation);

/* A file scales only a joint's own vertices, and a node scales its children too. So the vertices of
 * such a joint with children hang on a further child, whose name has this ending. */
#define MD5_SCALED_END "_scaled"
