/* A figure is a model whose parts go into several files with the same frames, as a Quake II player
 * and the weapon in his hand do. It stays one mesh until its frames are settled. The attribute
 * `file` of a face's material tells its part, and the model's own file has none. */
#pragma once

#include "formats/format.h"

/* Returns the model with the `file` of each mesh passed on to copies of its materials. */
ObModel quake_mark_parts(ObJob *job, const ObWriteRequest *request, const ObModel *model);

/* Returns the names of the one mesh's parts. The first is "", for the model's own file. */
ObTexts quake_part_names(ObJob *job, const ObModel *model);

ObInts quake_faces_of_part(ObJob *job, const ObModel *model, const char *name);

/* Returns the model with only that part's faces and materials. It keeps all vertices. */
ObModel quake_part(ObJob *job, const ObModel *model, const char *name);

/* Returns the request for a part's own file. */
const ObWriteRequest *quake_request_for_part(ObJob *job, const ObWriteRequest *request,
                                             const char *name, bool is_md2);

/* Gives each part skins of its own. New images are added to `images`. */
void quake_give_parts_skins(ObJob *job, const ObWriteRequest *request, bool is_md2,
                            ObImages *images, ObModel *model);

/* Returns a part's file as a companion. It ends in a note by which a later save knows it. */
ObCompanion quake_part_file(ObJob *job, const ObWriteRequest *figure, const char *file_name,
                            ObBytes bytes);
