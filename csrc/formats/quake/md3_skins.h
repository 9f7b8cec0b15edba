/* An MD3 gets its textures from .skin files, which have a line for each surface. Without those it
 * gets them from the names of its surfaces' shaders. */
#pragma once

#include "formats/quake/md3.h"

/* Adds the names of the .skin files that a model's file may have. */
void md3_ask_for_skins(ObJob *job, const char *file_name, ObTexts *names);

/* Returns a .skin file's surfaces and their textures. */
ObTextPairs md3_skin_lines(ObJob *job, ObBytes text);

/* Gives the model a material for each surface, and then those of its further skins. */
void md3_read_skins(ObJob *job, const char *file_name, ObFiles companions, Md3Encoding *encoding,
                    ObModel *model);

/* A look is the materials that the same faces have in each of the skins. */
typedef struct {
    ObInts materials;
    int32_t surface;  /* This is the number of the surface that it was read as, or OB_NONE. */
    ObTexts textures; /* These are the paths that the file gets. They are made on first use. */
} Md3Look;

typedef struct {
    OB_ARRAY(Md3Look) all;
    int32_t *of_material;
} Md3Looks;

/* Sorts the model's materials into looks. A variant that has no surface of its own goes with the
 * first variant that a face shows. */
Md3Looks md3_looks_of(ObJob *job, const ObModel *model);

/* Returns the model with the look that covers most faces as its variants, and without the further
 * skins of any other. It warns if those differ. */
ObModel md3_with_variants(ObJob *job, const ObModel *model);

/* A skin's *ending* is what its files have between the model's stem and ".skin". These return the
 * endings that a model was read with, and one for each skin that it is written with. */
ObTexts md3_listed_endings(ObJob *job, const ObModel *model);
ObTexts md3_skin_endings(ObJob *job, const ObModel *model, Md3Looks looks, const char *file_name,
                         bool keeps_own);

/* Quake III loads a player's skin only if it has a picture of this name. */
const char *md3_icon_name(ObJob *job, const char *ending);

/* Adds the .skin files for the surfaces that a part gets. */
void md3_write_skins(ObJob *job, const Md3Part *part, const Md3File *file, size_t skin_count,
                     ObCompanions *companions);
