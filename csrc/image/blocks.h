/* Decodes the blocks of four by four pixels that compressed textures consist of. */
#pragma once

#include "base/arrays.h"

/* This has the RGBA of each pixel, row by row. */
typedef uint8_t ObPixelBlock[16][4];

typedef void (*ObBlockDecoder)(const uint8_t *bytes, ObPixelBlock block);

/* These take 8 bytes. */
void ob_decode_dxt1(const uint8_t *bytes, ObPixelBlock block);
void ob_decode_opaque_dxt1(const uint8_t *bytes, ObPixelBlock block);
void ob_decode_bc4(const uint8_t *bytes, ObPixelBlock block);
void ob_decode_signed_bc4(const uint8_t *bytes, ObPixelBlock block);

/* These take 16. The colours of DXT2 and DXT4 are stored multiplied by their alpha, and RXGB has
 * its red where DXT5 has alpha. BC5 is a normal map. BC6 is cut to the range from 0 to 1. */
void ob_decode_dxt2(const uint8_t *bytes, ObPixelBlock block);
void ob_decode_dxt3(const uint8_t *bytes, ObPixelBlock block);
void ob_decode_dxt4(const uint8_t *bytes, ObPixelBlock block);
void ob_decode_dxt5(const uint8_t *bytes, ObPixelBlock block);
void ob_decode_rxgb(const uint8_t *bytes, ObPixelBlock block);
void ob_decode_bc5(const uint8_t *bytes, ObPixelBlock block);
void ob_decode_signed_bc5(const uint8_t *bytes, ObPixelBlock block);
void ob_decode_bc6(const uint8_t *bytes, ObPixelBlock block);
void ob_decode_signed_bc6(const uint8_t *bytes, ObPixelBlock block);
void ob_decode_bc7(const uint8_t *bytes, ObPixelBlock block);
