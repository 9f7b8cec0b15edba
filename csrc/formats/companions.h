/* Names the files that writers put beside a model. */
#pragma once

#include "formats/format.h"

/* Adds a companion under its `wanted` name, or under the one that the request gives it instead.
 * Files that want one name are one file if their bytes agree, and are numbered if not. The result
 * is valid until the next call. Where it `is_renamed`, the model must name it so. */
ObCompanion *ob_add_companion(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                              ObCompanion companion);

/* Adds a file that the game finds by the model's name. */
void ob_add_fixed_companion(ObJob *job, ObCompanions *companions, const char *name, ObBytes bytes);

/* Adds a file that the game finds by the stem of the companion at that index, followed by `end`. */
void ob_add_follower(ObJob *job, ObCompanions *companions, size_t leader, const char *end,
                     ObCompanion companion);

/* Returns the first file that the request holds for a texture, or NULL. */
const ObCopy *ob_copy_of(const ObWriteRequest *request, const char *texture);

/* Adds the image file that the request holds for a texture. Returns NULL if it holds none. */
ObCompanion *ob_add_copy(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                         const char *texture);

/* Does the same without the files that go by its name. */
ObCompanion *ob_add_lone_copy(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                              const char *texture);

/* A part whose name was taken is written as MODEL@PART, or MODEL_2@PART and so on. This returns the
 * PART of such a name, and any other name as it is. */
const char *ob_without_prefix(ObJob *job, const char *name, const char *model_file);

/* Lists each material's texture. */
ObTexts ob_textures_of(ObJob *job, const ObDocument *document);
