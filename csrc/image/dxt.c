/* Decodes DXT1 to DXT5, BC4 and BC5, whose pixels lie on one line between two values. */
#include "image/blocks.h"

#include <math.h>

#include "base/cursor.h"

static void decode_colours(const uint8_t *bytes, bool has_holes, ObPixelBlock block) {
    uint16_t ends[] = {ob_load_u16(bytes), ob_load_u16(bytes + 2)};
    uint8_t colours[4][4];
    for (size_t i = 0; i < 2; i++) {
        colours[i][0] = (uint8_t)(((ends[i] >> 11) * 255 + 15) / 31);
        colours[i][1] = (uint8_t)(((ends[i] >> 5 & 63) * 255 + 31) / 63);
        colours[i][2] = (uint8_t)(((ends[i] & 31) * 255 + 15) / 31);
        colours[i][3] = 255;
    }
    bool three = has_holes && ends[0] <= ends[1];
    for (size_t c = 0; c < 4; c++) {
        colours[2][c] = (uint8_t)(three ? (colours[0][c] + colours[1][c]) / 2
                                        : (2 * colours[0][c] + colours[1][c]) / 3);
        colours[3][c] = (uint8_t)(three ? 0 : (colours[0][c] + 2 * colours[1][c]) / 3);
    }
    for (size_t i = 0; i < 16; i++) {
        memcpy(block[i], colours[ob_load_u32(bytes + 4) >> 2 * i & 3], 4);
    }
}

/* Signed values are moved up to lie from 0 to 255. */
static void decode_channel(const uint8_t *bytes, size_t channel, bool is_signed,
                           ObPixelBlock block) {
    uint8_t levels[8] = {bytes[0], bytes[1], 0, 0, 0, 0, 0, 255};
    levels[0] ^= is_signed ? 0x80 : 0;
    levels[1] ^= is_signed ? 0x80 : 0;
    int steps = levels[0] > levels[1] ? 7 : 5;
    for (int i = 1; i < steps; i++) {
        levels[i + 1] = (uint8_t)(((steps - i) * levels[0] + i * levels[1]) / steps);
    }
    uint64_t choices = 0;
    memcpy(&choices, bytes + 2, 6);
    for (size_t i = 0; i < 16; i++) {
        block[i][channel] = levels[choices >> 3 * i & 7];
    }
}

static void divide_by_alpha(ObPixelBlock block) {
    for (size_t i = 0; i < 16; i++) {
        for (size_t c = 0; c < 3 && block[i][3] > 0; c++) {
            block[i][c] = (uint8_t)OB_MIN(block[i][c] * 255 / block[i][3], 255);
        }
    }
}

static void decode_grey(const uint8_t *bytes, bool is_signed, ObPixelBlock block) {
    decode_channel(bytes, 0, is_signed, block);
    for (size_t i = 0; i < 16; i++) {
        block[i][1] = block[i][2] = block[i][0];
        block[i][3] = 255;
    }
}

/* A normal's third axis follows from the other two. */
static void decode_normals(const uint8_t *bytes, bool is_signed, ObPixelBlock block) {
    decode_channel(bytes, 0, is_signed, block);
    decode_channel(bytes + 8, 1, is_signed, block);
    for (size_t i = 0; i < 16; i++) {
        double x = block[i][0] / 127.5 - 1;
        double y = block[i][1] / 127.5 - 1;
        block[i][2] = (uint8_t)(128 + 127 * sqrt(fmax(0, 1 - x * x - y * y)));
        block[i][3] = 255;
    }
}

void ob_decode_dxt1(const uint8_t *bytes, ObPixelBlock block) {
    decode_colours(bytes, true, block);
}

void ob_decode_opaque_dxt1(const uint8_t *bytes, ObPixelBlock block) {
    ob_decode_dxt1(bytes, block);
    for (size_t i = 0; i < 16; i++) {
        block[i][3] = 255;
    }
}

void ob_decode_dxt2(const uint8_t *bytes, ObPixelBlock block) {
    ob_decode_dxt3(bytes, block);
    divide_by_alpha(block);
}

void ob_decode_dxt3(const uint8_t *bytes, ObPixelBlock block) {
    decode_colours(bytes + 8, false, block);
    for (size_t i = 0; i < 16; i++) {
        block[i][3] = (uint8_t)((bytes[i / 2] >> 4 * (i % 2) & 15) * 17);
    }
}

void ob_decode_dxt4(const uint8_t *bytes, ObPixelBlock block) {
    ob_decode_dxt5(bytes, block);
    divide_by_alpha(block);
}

void ob_decode_dxt5(const uint8_t *bytes, ObPixelBlock block) {
    decode_colours(bytes + 8, false, block);
    decode_channel(bytes, 3, false, block);
}

void ob_decode_rxgb(const uint8_t *bytes, ObPixelBlock block) {
    decode_colours(bytes + 8, false, block);
    decode_channel(bytes, 0, false, block);
}

void ob_decode_bc4(const uint8_t *bytes, ObPixelBlock block) {
    decode_grey(bytes, false, block);
}

void ob_decode_signed_bc4(const uint8_t *bytes, ObPixelBlock block) {
    decode_grey(bytes, true, block);
}

void ob_decode_bc5(const uint8_t *bytes, ObPixelBlock block) {
    decode_normals(bytes, false, block);
}

void ob_decode_signed_bc5(const uint8_t *bytes, ObPixelBlock block) {
    decode_normals(bytes, true, block);
}
