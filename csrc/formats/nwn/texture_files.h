/* Names and writes the pictures of a model. All of the game's files share one space of names, so a
 * picture under another's name would repaint every model that shows that one. */
#pragma once

#include "formats/format.h"

typedef struct {
    int32_t image;
    const char *wanted, *name;
} NwnNamedImage;

typedef struct {
    ObJob *job;
    const ObWriteRequest *request;
    ObCompanions *companions;
    const ObModel *model;
    ObNameMap taken; /* No new picture may have one of these names. */
    OB_ARRAY(NwnNamedImage) named;
} NwnTextureWriter;

/* This says what became of a material's texture. */
typedef struct {
    const char *name;
    bool is_written, is_layered;
} NwnTexture;

/* Returns the material as it was read, or NULL. */
const ObMaterial *nwn_old_material(const NwnTextureWriter *writer, const ObMaterial *material);

/* Returns the start and the end of a name, followed by a suffix, in as many letters as fit. */
const char *nwn_suffixed_name(ObJob *job, const char *name, const char *suffix);

/* Returns whether a name is the model's, or starts with that as a word. */
bool nwn_is_named_after_model(const NwnTextureWriter *writer, const char *name);

/* Writes the material's image, or copies its file where the game would not find that. A map has an
 * `unnamed`, which it goes by if its own name is of no use. */
NwnTexture nwn_add_texture(NwnTextureWriter *writer, const ObMaterial *material,
                           const char *unnamed);
