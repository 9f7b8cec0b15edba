#pragma once

#include "model/findings.h"

/* Implements ObFormat.check. It also checks the model's walkmeshes. */
void nwn_check(ObChecker *checker);
