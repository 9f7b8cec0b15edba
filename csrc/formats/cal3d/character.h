/* Reads and writes a character as a set of files. A base's encoding is its CalParts. */
#pragma once

#include "formats/format.h"

ObTexts cal_needs(ObJob *job, ObFile file, bool is_companion);
void cal_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document);

/* Returns the paths of all the maps of the document's materials. */
ObTexts cal_texture_names(ObJob *job, const ObDocument *document);

/* Writes a character as XML or as binary. With OB_NONE for `xml`, each part keeps its own
 * encoding. */
ObBytes cal_write(ObJob *job, const ObWriteRequest *request, ObCompanions *companions, int32_t xml);

void cal_remaster(ObRemaster *remaster);
ObModel cal_to_common(ObJob *job, ObImages *images, const ObModel *model);
ObModel cal_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model);
