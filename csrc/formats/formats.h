/* Reads and writes any format. */
#pragma once

#include "formats/format.h"

/* This lists every format, and ends with NULL. */
extern const ObFormat *const ob_formats[];

/* Tells the format by content, or returns NULL. Of formats that share a reader it is the first. */
const ObFormat *ob_format_of(ObBytes bytes);

/* Reads a file, whose format is told by its content. The result has passed ob_validate_document. */
ObDocument *ob_read(ObJob *job, ObFile file, ObFiles companions);

/* Returns the names of the companions that a file would use. Each of those may need others. */
ObTexts ob_needs(ObJob *job, ObFile file, bool is_companion);

/* Returns the names of those nearby files that go with the model, though it names none. */
ObTexts ob_adopted(ObJob *job, ObFile file, ObFiles nearby);

/* Encodes a document, and returns its files. The one that was asked for comes last, after its
 * companions, which `companions` describes further. */
ObFiles ob_write(ObJob *job, const char *format, const ObWriteRequest *request,
                 ObCompanions *companions);
