/* Checks what each engine would make of a model. */
#pragma once

#include "model/findings.h"

void md2_check(ObChecker *checker);
void mdl_check(ObChecker *checker);

/* Warns of a weapon's order where the file, which holds no roles, will not show it to be one. */
void md2_report_roles(ObJob *job, const ObModel *model);
