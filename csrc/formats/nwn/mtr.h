/* Puts the names of a material's textures where the game reads them: in the mesh or an MTR file. */
#pragma once

#include "formats/nwn/texture_files.h"

/* These are the colours, then the normal, specular, roughness, height and glow maps. */
enum { NWN_SLOTS = 6 };

/* This has what became of each slot. One without a name stays as it is, and one with an empty name
 * is cleared. */
typedef struct {
    NwnTexture slots[NWN_SLOTS];
} NwnMaps;

/* This is a material's MTR file, as it was and as it must be. */
typedef struct {
    const char *name; /* It has no extension, and is empty if the material had no file. */
    ObBytes bytes;
    bool is_changed; /* It must be written. */
} NwnMtr;

/* Returns the file name by which the game looks for a mesh's MTR file. */
const char *nwn_mtr_file(ObJob *job, const char *material_name, const char *bitmap);

/* Gives the material the names that a mesh holds, and returns its MTR file with the others. */
NwnMtr nwn_apply_maps(const NwnTextureWriter *writer, ObMaterial *material, const NwnMaps *maps);

/* Adds the file, and has the material name it. With `is_shared`, another material of the model
 * needs the old version under the old name. */
void nwn_add_mtr(NwnTextureWriter *writer, ObMaterial *material, NwnMtr mtr, bool is_shared);
