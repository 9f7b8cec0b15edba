/* What each engine would make of a model. */
#pragma once

#include "model/findings.h"

void ob_md2_check(ObChecker *checker);
void ob_mdl_check(ObChecker *checker);
