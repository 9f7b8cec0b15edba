/* Divides a baked mesh into surfaces, each of which has one look and one UV a vertex. */
#pragma once

#include "formats/quake/md3_skins.h"
#include "formats/quake/md3_vertices.h"

/* Gives the file its surfaces, and adds the images that they show. */
void md3_write_surfaces(ObJob *job, const ObWriteRequest *request, const Md3Part *part,
                        const Md3Baked *baked, Md3Looks looks, Md3File *file,
                        ObCompanions *companions);
