/* Decodes BC6 and BC7, which divide a block's pixels among up to three lines of colours. */
#include "image/blocks.h"

#include <math.h>

/* The standard fixes 64 ways to divide a block in two, and as many in three. Each number has the
 * line of every pixel, in one bit or two. */
static const uint16_t halves[64] = {
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80,
    0xE800, 0xFFE8, 0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310,
    0x3100, 0x8CCE, 0x088C, 0x3110, 0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA,
    0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696, 0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC,
    0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720, 0xC936, 0x936C, 0x39C6,
    0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
static const uint32_t thirds[64] = {
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

/* These have a bit for each pixel whose index is stored without its top bit. */
static const uint16_t anchors_of_halves[64] = {
    0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001,
    0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0101,
    0x0101, 0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0101, 0x0101, 0x0005, 0x0005, 0x8001,
    0x8001, 0x0041, 0x0101, 0x0005, 0x0101, 0x8001, 0x8001, 0x0005, 0x0101, 0x0005, 0x0005,
    0x0005, 0x8001, 0x8001, 0x0041, 0x0041, 0x0005, 0x0041, 0x0101, 0x8001, 0x8001, 0x0005,
    0x0005, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x0005, 0x0005, 0x8001};
static const uint16_t anchors_of_thirds[64] = {
    0x8009, 0x0109, 0x8101, 0x8009, 0x8101, 0x8009, 0x8009, 0x8101, 0x8101, 0x8101, 0x8041,
    0x8041, 0x8041, 0x8021, 0x8009, 0x0109, 0x8009, 0x0109, 0x8101, 0x8009, 0x8009, 0x0109,
    0x8041, 0x0501, 0x0029, 0x8101, 0x0141, 0x0441, 0x8101, 0x8021, 0x8401, 0x8101, 0x8101,
    0x8009, 0x8009, 0x0421, 0x0441, 0x0501, 0x0301, 0x8401, 0x8041, 0x8009, 0x8101, 0x8021,
    0x8009, 0x8041, 0x8041, 0x8101, 0x8009, 0x8009, 0x8021, 0x8021, 0x8021, 0x8101, 0x8021,
    0x8401, 0x8021, 0x8401, 0x8101, 0xA001, 0x8009, 0x9001, 0x8009, 0x0109};

typedef struct {
    const uint8_t *bytes;
    int offset;
} Bits;

typedef struct {
    int lines, number;
} Division;

static int take(Bits *bits, int count) {
    int value = 0;
    for (int i = 0; i < count; i++, bits->offset++) {
        value |= (bits->bytes[bits->offset / 8] >> bits->offset % 8 & 1) << i;
    }
    return value;
}

static size_t line_of(Division division, size_t pixel) {
    return division.lines == 3   ? thirds[division.number] >> 2 * pixel & 3
           : division.lines == 2 ? halves[division.number] >> pixel & 1U
                                 : 0;
}

/* Reads how far along its line each pixel lies, in 64ths. */
static void take_weights(Bits *bits, Division division, int width, int weights[16]) {
    int anchors = division.lines == 3   ? anchors_of_thirds[division.number]
                  : division.lines == 2 ? anchors_of_halves[division.number]
                                        : 1;
    int last = (1 << width) - 1;
    for (int i = 0; i < 16; i++) {
        weights[i] = (64 * take(bits, width - (anchors >> i & 1)) + last / 2) / last;
    }
}

static int between(int from, int to, int weight) {
    return ((64 - weight) * from + weight * to + 32) >> 6;
}

/* A mode of BC7 has so many lines, and so many bits of each further kind. */
typedef struct {
    int lines, division, rotation, swap, colour, alpha, low_of_end, low_of_line, index, index2;
} Mode;

static void take_ends(Bits *bits, const Mode *mode, int ends[6][4]) {
    int widths[] = {mode->colour, mode->colour, mode->colour, mode->alpha};
    for (size_t c = 0; c < 4; c++) {
        for (int i = 0; i < 2 * mode->lines; i++) {
            ends[i][c] = take(bits, widths[c]);
        }
    }
    int extra = mode->low_of_end | mode->low_of_line;
    for (int i = 0, low = 0; i < 2 * mode->lines; i++) {
        low = mode->low_of_line && i % 2 ? low : take(bits, extra);
        for (size_t c = 0; c < 4; c++) {
            int width = widths[c] + extra;
            int value = (ends[i][c] << extra | low) << (8 - width);
            ends[i][c] = widths[c] ? value | value >> width : 255;
        }
    }
}

void ob_decode_bc7(const uint8_t *bytes, ObPixelBlock block) {
    static const Mode modes[] = {
        {3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
        {3, 6, 0, 0, 5, 0, 0, 0, 2, 0}, {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
        {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
        {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
    };
    if (bytes[0] == 0) {
        memset(block, 0, sizeof(ObPixelBlock));
        return;
    }
    Bits bits = {bytes, __builtin_ctz(bytes[0]) + 1};
    const Mode *mode = &modes[bits.offset - 1];
    Division division = {mode->lines, take(&bits, mode->division)};
    size_t rotation = (size_t)take(&bits, mode->rotation);
    int swap = take(&bits, mode->swap);
    int ends[6][4] = {{0}};
    int weights[2][16] = {{0}};
    take_ends(&bits, mode, ends);
    take_weights(&bits, division, mode->index, weights[0]);
    if (mode->index2) {
        take_weights(&bits, division, mode->index2, weights[1]);
    }
    size_t alpha_goes_to = (rotation + 3) % 4;
    for (size_t i = 0; i < 16; i++) {
        size_t end = 2 * line_of(division, i);
        for (size_t c = 0; c < 4; c++) {
            int weight = weights[mode->index2 ? (c == 3) != swap : 0][i];
            size_t channel = c == 3 ? alpha_goes_to : c == alpha_goes_to ? 3 : c;
            block[i][channel] = (uint8_t)between(ends[end][c], ends[end + 1][c], weight);
        }
    }
}

/* Each mode of BC6 scatters the bits of its ends in its own way. A word here has a channel, an
 * end from w to z, and the first and the last bit in hexadecimal. */
static const char *const layouts[32] = {
    [0] = "gy44 by44 bz44 rw09 gw09 bw09 rx04 gz44 gy03 gx04 bz00 gz03 bx04 bz11 by03 ry04 bz22 "
          "rz04 bz33 ",
    [1] = "gy55 gz45 rw06 bz01 by44 gw06 by55 bz22 gy44 bw06 bz33 bz54 rx05 gy03 gx05 gz03 bx05 "
          "by03 ry05 rz05 ",
    [2] = "rw09 gw09 bw09 rx04 rwaa gy03 gx03 gwaa bz00 gz03 bx03 bwaa bz11 by03 ry04 bz22 rz04 "
          "bz33 ",
    [6] = "rw09 gw09 bw09 rx03 rwaa gz44 gy03 gx04 gwaa gz03 bx03 bwaa bz11 by03 ry03 bz00 bz22 "
          "rz03 gy44 bz33 ",
    [10] = "rw09 gw09 bw09 rx03 rwaa by44 gy03 gx03 gwaa bz00 gz03 bx04 bwaa by03 ry03 bz12 rz03 "
           "bz43 ",
    [14] = "rw08 by44 gw08 gy44 bw08 bz44 rx04 gz44 gy03 gx04 bz00 gz03 bx04 bz11 by03 ry04 bz22 "
           "rz04 bz33 ",
    [18] = "rw07 gz44 by44 gw07 bz22 gy44 bw07 bz34 rx05 gy03 gx04 bz00 gz03 bx04 bz11 by03 ry05 "
           "rz05 ",
    [22] = "rw07 bz00 by44 gw07 gy54 bw07 gz55 bz44 rx04 gz44 gy03 gx05 gz03 bx04 bz11 by03 ry04 "
           "bz22 rz04 bz33 ",
    [26] = "rw07 bz11 by44 gw07 by55 gy44 bw07 bz54 rx04 gz44 gy03 gx04 bz00 gz03 bx05 by03 ry04 "
           "bz22 rz04 bz33 ",
    [30] = "rw05 gz44 bz01 by44 gw05 gy55 by55 bz22 gy44 bw05 gz55 bz33 bz54 rx05 gy03 gx05 gz03 "
           "bx05 by03 ry05 rz05 ",
    [3] = "rw09 gw09 bw09 rx09 gx09 bx09 ",
    [7] = "rw09 gw09 bw09 rx08 rwaa gx08 gwaa bx08 bwaa ",
    [11] = "rw09 gw09 bw09 rx07 rwba gx07 gwba bx07 bwba ",
    [15] = "rw09 gw09 bw09 rx03 rwfa gx03 gwfa bx03 bwfa ",
};

typedef struct {
    int value, width;
} End;

static int hexadecimal(char digit) {
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

static void gather_ends(Bits *bits, const char *layout, End ends[4][3]) {
    for (const char *word = layout; *word; word += sizeof "rw09") {
        End *end = &ends[word[1] - 'w'][(word[0] != 'r') + (word[0] == 'b')];
        int first = hexadecimal(word[2]);
        int last = hexadecimal(word[3]);
        int step = first <= last ? 1 : -1;
        for (int bit = first; bit != last + step; bit += step, end->width++) {
            end->value |= take(bits, 1) << bit;
        }
    }
}

static int with_sign(End end) {
    int top = 1 << end.width >> 1;
    return (end.value ^ top) - top;
}

/* Returns an end on the scale of 16 bits. One with fewer bits than the first counts from that. */
static int widened(End end, End first, bool is_signed) {
    if (end.width < first.width) {
        end = (End){(first.value + with_sign(end)) & ((1 << first.width) - 1), first.width};
    }
    int value = is_signed ? with_sign(end) : end.value;
    int width = end.width - is_signed;
    int size = value < 0 ? -value : value;
    if (end.width < 16 && size > 0) {
        int whole = 0x10000 >> is_signed;
        size = size >= (1 << width) - 1 ? whole - 1 : (size * whole + whole / 2) >> width;
    }
    return value < 0 ? -size : size;
}

static void decode_bc6(const uint8_t *bytes, bool is_signed, ObPixelBlock block) {
    Bits bits = {bytes, 0};
    int mode = take(&bits, bytes[0] & 2 ? 5 : 2);
    int values[4][3] = {{0}};
    int weights[16] = {0};
    Division division = {mode % 4 == 3 ? 1 : 2, 0};
    if (layouts[mode]) {
        End ends[4][3] = {{{0}}};
        gather_ends(&bits, layouts[mode], ends);
        for (int i = 0; i < 2 * 3 * division.lines; i++) {
            values[i / 3][i % 3] = widened(ends[i / 3][i % 3], ends[0][i % 3], is_signed);
        }
        division.number = take(&bits, division.lines == 2 ? 5 : 0);
        take_weights(&bits, division, division.lines == 2 ? 3 : 4, weights);
    }
    for (size_t i = 0; i < 16; i++) {
        size_t end = 2 * line_of(division, i);
        for (size_t c = 0; c < 3; c++) {
            int mixed = OB_MAX(between(values[end][c], values[end + 1][c], weights[i]), 0);
            /* These are the bits of a half float. */
            int half = mixed * 31 >> (6 - is_signed);
            double light = ldexp(1024 + half % 1024, half / 1024 - 25);
            block[i][c] = (uint8_t)lround(255 * fmin(light, 1));
        }
        block[i][3] = 255;
    }
}

void ob_decode_bc6(const uint8_t *bytes, ObPixelBlock block) {
    decode_bc6(bytes, false, block);
}

void ob_decode_signed_bc6(const uint8_t *bytes, ObPixelBlock block) {
    decode_bc6(bytes, true, block);
}
