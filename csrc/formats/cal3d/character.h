/* A character as a set of files. A base's encoding is its CalParts. */
#pragma once

#include "formats/format.h"

ObTexts cal_needs(ObJob *job, ObFile file, bool is_companion);
void cal_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document);

/* All the maps of its materials. */
ObTexts cal_texture_names(ObJob *job, const ObDocument *document);

/* `xml` is OB_NONE for each part's own encoding. */
ObBytes cal_write(ObJob *job, const ObWriteRequest *request, ObCompanions *companions, int32_t xml);

ObModel cal_to_common(ObJob *job, ObImages *images, const ObModel *model);
ObModel cal_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                        const ObModel *model);
void cal_check(ObChecker *checker);
