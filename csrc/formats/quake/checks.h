/* Finds what Quake's and Quake II's engines would get wrong. What one of them loads is a warning.
 */
#pragma once

#include "formats/quake/prepare.h"

void md2_check(ObChecker *checker);
void mdl_check(ObChecker *checker);

/* Warns if a weapon's clips are out of order by roles that its file can't tell. */
void md2_report_roles(ObJob *job, const ObModel *model);

/* Warns of the limits that a further part of a figure passes, since its file is not checked. */
void quake_report_limits(const QuakePrepared *part, bool is_md2);
