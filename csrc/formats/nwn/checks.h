#pragma once

#include "model/findings.h"

/* Returns what its clips and its classification say that it is: "FULL" or "SIMPLE" for a creature,
 * "PLACEABLE", "DOOR", "TILE", "EFFECT" or "OTHER". */
const char *nwn_kind_of(const ObModel *model);

void nwn_check(ObChecker *checker);
