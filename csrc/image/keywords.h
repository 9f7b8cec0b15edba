/* Reads the text files that describe a texture or a material: BioWare's TXI and MTR. */
#pragma once

#include "base/job.h"

/* Returns each line's keyword and its first value, in lower case and in the file's order. Comments
 * and keywords without a value are left out. Of lines with one keyword, the last one counts. */
ObTextPairs ob_texture_keywords(ObJob *job, ObBytes file);
