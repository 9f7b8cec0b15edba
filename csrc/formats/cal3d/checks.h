/* Checks what the Cal3D library would make of a model. */
#pragma once

#include "model/findings.h"

void cal_check(ObChecker *checker);
