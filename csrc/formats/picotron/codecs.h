/* Packs and unpacks data in the ways that a POD may. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"

/* These decode and encode base64 in Picotron's alphabet, in which 62 is _ and 63 is -. Decoding
 * takes the rest of the cursor. */
ObBytes pod_from_base64(ObCursor *cursor);
void pod_put_base64(ObBuffer *out, ObBytes bytes);

/* These unpack and pack LZ4, which is "lz4\0", two sizes and one block. Early Picotrons cut blocks
 * short, which sets `is_cut`. */
ObBytes pod_from_lz4(ObCursor *cursor, bool *is_cut);
void pod_put_lz4(ObBuffer *out, ObBytes bytes);

/* This is a userdata. Those of u8 have `pixels`, and all others have `numbers`. */
typedef struct {
    int32_t width, height; /* The height is 1 if it has one dimension. */
    ObBytes pixels;
    ObDoubles numbers;
} PodArray;

PodArray pod_from_pxu(ObCursor *cursor);
void pod_put_pxu(ObBuffer *out, const PodArray *array);
