#pragma once

#include "model/findings.h"

void nwn_check(ObChecker *checker);
