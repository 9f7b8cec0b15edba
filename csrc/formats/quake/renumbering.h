/* Game code plays frames by their numbers, so an edit that changes those is worth a warning. */
#pragma once

#include "model/document.h"

/* Warns once if the clips of `base` have other frame numbers in `model`, whose frames are final. */
void quake_report_renumbering(ObJob *job, const ObModel *model, const ObModel *base, bool is_md2);
