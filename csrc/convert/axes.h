/* Stands up a model whose file has Y up, and lays it back down. */
#pragma once

#include "model/document.h"

/* These are the values of a model's attribute `axes`. The last two say where it looks in its file.
 */
typedef enum { OB_Z_UP, OB_Y_UP_FACING_MINUS_Z, OB_Y_UP_FACING_Z, OB_AXES_COUNT } ObAxes;

/* Returns the model as it stands if its file has these axes, whichever it was taken to have before.
 * So OB_Z_UP gives the file's own values. Numbers only change places and signs, and none is
 * rounded. Every node's own axes rotate too. */
ObModel ob_with_file_axes(ObJob *job, const ObModel *model, int32_t axes);
