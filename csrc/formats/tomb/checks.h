/* Checks what the engine would make of a moveable or a static. */
#pragma once

#include "model/findings.h"

void tomb_check(ObChecker *checker);
