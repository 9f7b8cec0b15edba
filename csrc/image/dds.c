#include "image/dds.h"

#include <math.h>

#include "base/cursor.h"

typedef enum { DXT1, DXT3, DXT5, ATI1, ATI2, CODINGS } Coding;

enum { BIOWARE_HEADER = 20, USUAL_HEADER = 128, FOURCC_AT = 84, LARGEST_SIDE = 16384 };

typedef uint8_t Block[16][4];

static void decode_colours(const uint8_t *bytes, bool has_holes, Block block) {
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

static void decode_channel(const uint8_t *bytes, size_t channel, Block block) {
    uint8_t levels[8] = {bytes[0], bytes[1], 0, 0, 0, 0, 0, 255};
    int steps = bytes[0] > bytes[1] ? 7 : 5;
    for (int i = 1; i < steps; i++) {
        levels[i + 1] = (uint8_t)(((steps - i) * bytes[0] + i * bytes[1]) / steps);
    }
    uint64_t choices = 0;
    memcpy(&choices, bytes + 2, 6);
    for (size_t i = 0; i < 16; i++) {
        block[i][channel] = levels[choices >> 3 * i & 7];
    }
}

static void decode_block(Coding coding, const uint8_t *bytes, bool opaque, Block block) {
    if (coding <= DXT5) {
        decode_colours(coding == DXT1 ? bytes : bytes + 8, coding == DXT1, block);
    }
    if (coding >= DXT5) {
        decode_channel(bytes, coding == DXT5 ? 3 : 0, block);
    }
    if (coding == ATI2) {
        decode_channel(bytes + 8, 1, block);
    }
    for (size_t i = 0; i < 16; i++) {
        uint8_t *pixel = block[i];
        if (coding == DXT3) {
            pixel[3] = (uint8_t)((bytes[i / 2] >> 4 * (i % 2) & 15) * 17);
        } else if (coding == ATI1) {
            pixel[1] = pixel[2] = pixel[0];
        } else if (coding == ATI2) {
            /* This is a normal map, whose third axis follows from the other two. */
            double x = pixel[0] / 127.5 - 1;
            double y = pixel[1] / 127.5 - 1;
            pixel[2] = (uint8_t)(128 + 127 * sqrt(fmax(0, 1 - x * x - y * y)));
        }
        pixel[3] = opaque || coding >= ATI1 ? 255 : pixel[3];
    }
}

static Coding usual_coding(ObJob *job, const uint8_t *fourcc) {
    static const char *const names[] = {"DXT1", "DXT3", "DXT5", "ATI1", "ATI2",
                                        "DXT1", "DXT2", "DXT4", "BC4U", "BC5U"};
    for (size_t i = 0; i < OB_COUNT(names); i++) {
        if (ob_same_bytes(fourcc, names[i], 4)) {
            return (Coding)(i % CODINGS);
        }
    }
    ob_fail(job, OB_UNKNOWN_FORMAT,
            "byte %d: expected DXT1, DXT3, DXT5, ATI1 or ATI2; save the texture as one of those, "
            "or as TGA",
            FOURCC_AT);
}

ObImage ob_read_dds(ObJob *job, ObBytes file, const char *name) {
    bool usual = ob_has_magic(file, "DDS ");
    ObCursor cursor = {job, file, 0};
    const uint8_t *header =
        ob_take(&cursor, 1, usual ? USUAL_HEADER : BIOWARE_HEADER, "a DDS header").at;
    ObImage image = {.name = name,
                     .origin = OB_NONE,
                     .width = ob_load_i32(header + (usual ? 16 : 0)),
                     .height = ob_load_i32(header + (usual ? 12 : 4))};
    int32_t channels = usual ? 4 : ob_load_i32(header + 8);
    if (image.width <= 0 || image.height <= 0 || image.width > LARGEST_SIDE ||
        image.height > LARGEST_SIDE || (channels != 3 && channels != 4)) {
        ob_fail(job, OB_UNKNOWN_FORMAT,
                "byte 0: expected a DDS texture, not one of %d x %d with %d channels", image.width,
                image.height, channels);
    }
    Coding coding = channels == 3 ? DXT1 : DXT5;
    coding = usual ? usual_coding(job, header + FOURCC_AT) : coding;
    size_t width = (size_t)image.width;
    size_t height = (size_t)image.height;
    size_t block_size = coding == DXT1 || coding == ATI1 ? 8 : 16;
    const uint8_t *bytes = ob_take(&cursor, (int64_t)((width + 3) / 4 * ((height + 3) / 4)),
                                   block_size, "blocks of pixels")
                               .at;
    OB_NEW(job, image.pixels, 4 * width * height);
    for (size_t y = 0; y < height; y += 4) {
        for (size_t x = 0; x < width; x += 4, bytes += block_size) {
            Block block = {{0}};
            decode_block(coding, bytes, channels == 3, block);
            for (size_t row = 0; row < 4 && y + row < height; row++) {
                memcpy(&image.pixels.at[4 * ((height - 1 - y - row) * width + x)], block[4 * row],
                       4 * OB_MIN(width - x, 4));
            }
        }
    }
    return image;
}
