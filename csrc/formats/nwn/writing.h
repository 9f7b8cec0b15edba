/* Writes a model's files: the model in either encoding, its walkmeshes and its textures. */
#pragma once

#include "formats/format.h"

ObBytes nwn_write_text(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);
ObBytes nwn_write_compiled(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);
