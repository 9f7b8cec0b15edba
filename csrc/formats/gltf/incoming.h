/* Tells a glTF by its content. The Python library reads it, through a parser that is not ours. */
#pragma once

#include "formats/remaster.h"

bool gltf_is_binary(ObBytes bytes);
bool gltf_is_text(ObBytes bytes);

/* These two implement ObFormat.read and ObFormat.to_common, and fail. The library does their work,
 * and hands over a document of no format for another game. */
void gltf_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document);
ObModel gltf_to_common(ObJob *job, ObImages *images, const ObModel *model);

/* Implements ObFormat.remaster, for a glTF that is written anew. */
void gltf_keep_looks(ObRemaster *remaster);
