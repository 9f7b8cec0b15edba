/* Parses and prints numbers, in the same way in every locale. */
#pragma once

#include <float.h>

#include "base/buffer.h"

/* Reads a whole word as a decimal number, with a point or a comma. */
bool ob_parse_number(ObBytes word, double *number);

/* Parses the commonest kind of line quickly: just `width` plain decimals, then a line feed. It
 * gives what ob_parse_number does, and returns the line's length, or 0 for any other line. */
size_t ob_parse_plain_row(ObBytes text, double *row, size_t width);

/* Writes the fewest digits that read back as this float. */
void ob_put_float_text(ObBuffer *out, float number);
void ob_put_int_text(ObBuffer *out, int64_t number);

/* Returns the nearest number that a float holds. */
static inline float ob_to_float(double number) {
    return (float)(number > FLT_MAX ? FLT_MAX : OB_MAX(number, -FLT_MAX));
}

/* Converts a number to an integer. Those up to 2^32 wrap round, as bit masks written unsigned
 * do. */
static inline int32_t ob_to_int(double number) {
    double above = number > INT32_MIN ? number : INT32_MIN;
    return (int32_t)(uint32_t)(int64_t)(above < UINT32_MAX ? above : UINT32_MAX);
}
