/* Has the joints that the game's humanoids share, for when their supermodel is not at hand. */
#pragma once

#include "formats/format.h"

/* Returns a human's tree of nodes, which all rest without rotation. */
ObModel nwn_humanoid(ObJob *job);

/* Implements ObFormat.make. "humanoid" is that tree as a model's file. */
ObFiles nwn_make(ObJob *job, const ObDocument *document, const char *what, ObAttributes options);
