#include "image/dds.h"

#include "base/cursor.h"
#include "image/blocks.h"

enum { BIOWARE_HEADER = 20, USUAL_HEADER = 128, DX10_HEADER = 20, LARGEST_SIDE = 16384 };
enum { FLAGS_AT = 80, FOURCC_AT = 84, BITS_AT = 88, MASKS_AT = 92 };
enum { HAS_ALPHA = 1, ONLY_ALPHA = 2, HAS_FOURCC = 4, HAS_PALETTE = 0x20, IS_GREY = 0x20000 };

/* Pixels are stored in blocks that need a decoder, or else one by one with a mask a channel. */
typedef struct {
    size_t size; /* A block or a pixel has so many bytes. */
    ObBlockDecoder decode;
    uint32_t masks[4];
} Coding;

#define GREY(mask) {mask, mask, mask, 0}

/* A coding goes by any of some four letters, or by a range of DirectX 10's numbers. */
static const struct {
    const char *names;
    uint32_t first, last;
    Coding coding;
} codings[] = {
    {"DXT1", 70, 72, {8, .decode = ob_decode_dxt1}},
    {"DXT2", .coding = {16, .decode = ob_decode_dxt2}},
    {"DXT3", 73, 75, {16, .decode = ob_decode_dxt3}},
    {"DXT4", .coding = {16, .decode = ob_decode_dxt4}},
    {"DXT5", 76, 78, {16, .decode = ob_decode_dxt5}},
    {"RXGB", .coding = {16, .decode = ob_decode_rxgb}},
    {"ATI1BC4U", 79, 80, {8, .decode = ob_decode_bc4}},
    {"BC4S", 81, 81, {8, .decode = ob_decode_signed_bc4}},
    {"ATI2BC5U", 82, 83, {16, .decode = ob_decode_bc5}},
    {"BC5S", 84, 84, {16, .decode = ob_decode_signed_bc5}},
    {"", 94, 95, {16, .decode = ob_decode_bc6}},
    {"", 96, 96, {16, .decode = ob_decode_signed_bc6}},
    {"", 97, 99, {16, .decode = ob_decode_bc7}},
    {"", 23, 24, {4, .masks = {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}}},
    {"", 27, 29, {4, .masks = {0xFF, 0xFF00, 0xFF0000, 0xFF000000}}},
    {"", 35, 35, {4, .masks = {0xFFFF, 0xFFFF0000}}},
    {"", 48, 49, {2, .masks = {0xFF, 0xFF00}}},
    {"", 56, 56, {2, .masks = GREY(0xFFFF)}},
    {"", 60, 61, {1, .masks = GREY(0xFF)}},
    {"", 65, 65, {1, .masks = GREY(0xFF)}},
    {"", 85, 85, {2, .masks = {0xF800, 0x7E0, 0x1F}}},
    {"", 86, 86, {2, .masks = {0x7C00, 0x3E0, 0x1F, 0x8000}}},
    {"", 87, 87, {4, .masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
    {"", 88, 88, {4, .masks = {0xFF0000, 0xFF00, 0xFF}}},
    {"", 90, 91, {4, .masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
    {"", 92, 93, {4, .masks = {0xFF0000, 0xFF00, 0xFF}}},
    {"", 115, 115, {2, .masks = {0xF00, 0xF0, 0xF, 0xF000}}},
};

static _Noreturn void refuse(ObJob *job, int offset) {
    ob_fail(job, OB_UNKNOWN_FORMAT,
            "byte %d: expected DXT1 to DXT5, BC4 to BC7 or plain pixels of up to 32 bits; save the "
            "texture as one of those, or as TGA",
            offset);
}

static Coding named_coding(ObJob *job, const uint8_t *fourcc) {
    for (size_t i = 0; i < OB_COUNT(codings); i++) {
        for (const char *name = codings[i].names; *name; name += 4) {
            if (ob_same_bytes(fourcc, name, 4)) {
                return codings[i].coding;
            }
        }
    }
    refuse(job, FOURCC_AT);
}

static Coding numbered_coding(ObJob *job, uint32_t number) {
    for (size_t i = 0; number > 0 && i < OB_COUNT(codings); i++) {
        if (number >= codings[i].first && number <= codings[i].last) {
            return codings[i].coding;
        }
    }
    refuse(job, USUAL_HEADER);
}

static Coding masked_coding(ObJob *job, const uint8_t *header) {
    uint32_t flags = ob_load_u32(header + FLAGS_AT);
    uint32_t bits = ob_load_u32(header + BITS_AT);
    if (bits == 0 || bits > 32 || bits % 8 != 0 || flags & HAS_PALETTE) {
        refuse(job, BITS_AT);
    }
    uint32_t all = UINT32_MAX >> (32 - bits);
    Coding coding = {.size = bits / 8};
    uint32_t *masks = coding.masks;
    for (size_t c = 0; c < 4; c++) {
        masks[c] = ob_load_u32(header + MASKS_AT + 4 * c) & all;
    }
    bool has_colour = masks[0] || masks[1] || masks[2];
    if (flags & ONLY_ALPHA && !has_colour) {
        return (Coding){coding.size, .masks = GREY(masks[3] ? masks[3] : all)};
    }
    masks[3] = flags & (HAS_ALPHA | ONLY_ALPHA) ? masks[3] : 0;
    if (flags & IS_GREY || !(masks[1] || masks[2])) {
        /* Some programs write masks that lie beyond a grey pixel, with its alpha in the top byte.
         */
        masks[3] = flags & HAS_ALPHA && !masks[3] && bits == 16 ? 0xFF00 : masks[3];
        masks[0] = masks[1] = masks[2] = masks[0] ? masks[0] : all & ~masks[3];
    }
    return coding;
}

static Coding usual_coding(ObCursor *cursor, const uint8_t *header) {
    const uint8_t *fourcc = header + FOURCC_AT;
    if (ob_same_bytes(fourcc, "DX10", 4)) {
        const uint8_t *further = ob_take(cursor, 1, DX10_HEADER, "a DX10 header").at;
        return numbered_coding(cursor->job, ob_load_u32(further));
    }
    bool is_named = ob_load_u32(header + FLAGS_AT) & HAS_FOURCC || !ob_load_u32(header + BITS_AT);
    return is_named ? named_coding(cursor->job, fourcc) : masked_coding(cursor->job, header);
}

static void decode_blocks(ObCursor *cursor, Coding coding, ObImage *image) {
    size_t width = (size_t)image->width;
    size_t height = (size_t)image->height;
    int64_t count = (int64_t)((width + 3) / 4 * ((height + 3) / 4));
    const uint8_t *bytes = ob_take(cursor, count, coding.size, "blocks of pixels").at;
    OB_NEW(cursor->job, image->pixels, 4 * width * height);
    for (size_t y = 0; y < height; y += 4) {
        for (size_t x = 0; x < width; x += 4, bytes += coding.size) {
            ObPixelBlock block = {{0}};
            coding.decode(bytes, block);
            for (size_t row = 0; row < 4 && y + row < height; row++) {
                memcpy(&image->pixels.at[4 * ((height - 1 - y - row) * width + x)], block[4 * row],
                       4 * OB_MIN(width - x, 4));
            }
        }
    }
}

static void decode_pixels(ObCursor *cursor, Coding coding, ObImage *image) {
    size_t width = (size_t)image->width;
    const uint8_t *bytes = ob_take(cursor, image->height, width * coding.size, "rows of pixels").at;
    OB_NEW(cursor->job, image->pixels, 4 * ob_pixel_count(image));
    double scales[4];
    for (size_t c = 0; c < 4; c++) {
        scales[c] = coding.masks[c] ? 255.0 / coding.masks[c] : 0;
    }
    for (size_t y = (size_t)image->height; y-- > 0;) {
        uint8_t *pixel = &image->pixels.at[4 * y * width];
        for (size_t x = 0; x < width; x++, bytes += coding.size, pixel += 4) {
            uint32_t stored = 0;
            memcpy(&stored, bytes, coding.size);
            for (size_t c = 0; c < 4; c++) {
                pixel[c] =
                    (uint8_t)((uint32_t)(2 * scales[c] * (stored & coding.masks[c]) + 1) / 2);
            }
            pixel[3] = coding.masks[3] ? pixel[3] : 255;
        }
    }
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
    Coding coding = usual           ? usual_coding(&cursor, header)
                    : channels == 3 ? (Coding){8, .decode = ob_decode_opaque_dxt1}
                                    : (Coding){16, .decode = ob_decode_dxt5};
    (coding.decode ? decode_blocks : decode_pixels)(&cursor, coding, &image);
    return image;
}
