/* Reads and edits the text files that describe a texture or a material: BioWare's TXI and MTR. */
#pragma once

#include "base/job.h"

/* Returns each line's keyword and its first value, in lower case and in the file's order. Comments
 * and keywords without a value are left out. Of lines with one keyword, the last one counts. */
ObTextPairs ob_texture_keywords(ObJob *job, ObBytes file);

/* Returns the file with these values for these lower-case keywords. An empty value removes the
 * keyword's lines, and a new keyword goes last. All else stays as it is spelt. */
ObBytes ob_with_keywords(ObJob *job, ObBytes file, ObTextPairs changes);
