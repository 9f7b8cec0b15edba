#include <math.h>

#include "image/blocks.h"
#include "image/coverage.h"
#include "image/palette.h"
#include "image/pcx.h"
#include "image/pixels.h"
#include "image/plt.h"
#include "support.h"

static ObImage noise(int32_t width, int32_t height, int shades) {
    ObImage image = {.name = "noise", .width = width, .height = height};
    for (size_t i = 0; i < 4 * ob_pixel_count(&image); i++) {
        int shade = (int)((next_random() + 1) / 2 * (float)shades) * 255 / (shades - 1);
        OB_PUSH(job, image.pixels, (uint8_t)(i % 4 == 3 ? 255 : shade));
    }
    return image;
}

static ObImage in_own_palette(const ObImage *image) {
    /* It has all colours of six shades a channel. */
    ObBytes palette = {0};
    for (int i = 0; i < OB_PALETTE_BYTES; i++) {
        const int shades[] = {i / 4 % 6, i / 24 % 6, i / 144 % 6, 5};
        OB_PUSH(job, palette, (uint8_t)(51 * shades[i % 4]));
    }
    return ob_match_palette(job, image, (ObMatching){palette, 255, false, OB_NONE, NULL, 0});
}

TEST(an_image_of_few_colours_survives_its_palette_and_pcx) {
    ObImage image = noise(37, 41, 6);
    ObImage indexed = in_own_palette(&image);
    ObImage read = ob_read_pcx(job, ob_write_pcx(job, &indexed), "noise");
    ck_assert_int_eq(read.width, 37);
    ck_assert_int_eq(read.height, 41);
    for (size_t i = 0; i < ob_pixel_count(&image); i++) {
        ck_assert_mem_eq(ob_pixel(&read, i), ob_pixel(&image, i), 4);
    }
}

static void read_pcx(ObJob *own, void *bytes) {
    ObImage image = ob_read_pcx(own, *(ObBytes *)bytes, "cut");
    ob_validate_image(own, &image);
}

TEST(a_pcx_cut_anywhere_is_refused) {
    ObImage image = noise(9, 7, 2);
    ObImage indexed = in_own_palette(&image);
    ObBytes whole = ob_write_pcx(job, &indexed);
    /* One byte less passes for a file without the mark before its palette, as real ones are. */
    for (size_t size = 0; size + 1 < whole.count; size++) {
        ObBytes cut = {ob_clone(job, whole.at, size, 1), size};
        ck_assert(fails_with(read_pcx, &cut, "byte "));
    }
}

static int distance_between(const uint8_t *a, const uint8_t *b) {
    static const int weights[] = {3, 4, 2};
    int distance = 0;
    for (size_t i = 0; i < 3; i++) {
        distance += weights[i] * (a[i] - b[i]) * (a[i] - b[i]);
    }
    return distance;
}

TEST(a_colour_gets_the_first_of_the_nearest_usable_entries) {
    enum { USABLE = 224 };
    for (int shades = 4; shades <= 256; shades *= 8) {
        ObBytes palette = noise(16, 16, shades).pixels;
        ObImage image = noise(40, 40, shades + 3);
        ObImage matched =
            ob_match_palette(job, &image, (ObMatching){palette, USABLE, false, OB_NONE, NULL, 0});
        for (size_t i = 0; i < ob_pixel_count(&image); i++) {
            size_t best = 0;
            for (size_t k = 1; k < USABLE; k++) {
                bool nearer = distance_between(ob_pixel(&image, i), &palette.at[4 * k]) <
                              distance_between(ob_pixel(&image, i), &palette.at[4 * best]);
                best = nearer ? k : best;
            }
            ck_assert_uint_eq(matched.pixels.at[i], best);
        }
    }
}

TEST(a_plt_keeps_its_shades_and_layers) {
    ObImage image = noise(5, 3, 256);
    ObImage read = ob_read_plt(job, ob_write_plt(job, &image), "noise");
    for (size_t i = 0; i < ob_pixel_count(&image); i++) {
        ck_assert_uint_eq(ob_pixel(&read, i)[0], ob_pixel(&image, i)[0]);
        ck_assert_uint_eq(ob_pixel(&read, i)[1], ob_pixel(&image, i)[1] % 10);
    }
}

/* Under the sanitizers this also shows that no mode reads past its sixteen bytes. */
TEST(any_block_of_bc6_or_bc7_is_decoded) {
    for (int i = 0; i < 20 * 256; i++) {
        uint8_t bytes[16] = {(uint8_t)i};
        for (size_t k = 1; k < sizeof bytes; k++) {
            bytes[k] = (uint8_t)((next_random() + 1) * 127.9F);
        }
        ObPixelBlock block;
        ob_decode_bc7(bytes, block);
        (i / 256 % 2 ? ob_decode_bc6 : ob_decode_signed_bc6)(bytes, block);
        ck_assert_uint_eq(block[15][3], 255);
    }
}

TEST(a_triangle_covers_pixels_across_the_edge_of_its_image) {
    float uvs[] = {0.75F, 0, 1.3F, 0, 0.75F, 0.55F};
    const uint8_t want[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1};
    ck_assert_mem_eq(ob_covered_pixels(job, (ObFloats){uvs, 6}, 4, 4).at, want, sizeof want);
    float wild[] = {NAN, 1e30F, -1e30F, INFINITY, 0, -1e9F};
    ck_assert_uint_eq(ob_covered_pixels(job, (ObFloats){wild, 6}, 4, 4).count, 16);
}

TEST(the_least_alpha_is_found_in_any_pixel) {
    for (size_t pixel = 0; pixel < 11; pixel++) {
        ObImage image = noise(11, 1, 2);
        ck_assert_uint_eq(ob_least_alpha(&image), UINT8_MAX);
        image.pixels.at[4 * pixel + 3] = 7;
        ck_assert_uint_eq(ob_least_alpha(&image), 7);
    }
}

TEST(floats_become_rounded_levels_with_the_top_row_first) {
    float floats[] = {0, 0.5F, 1, 2, -1, NAN, 0.499F / 255, 0.501F / 255};
    ObImage image = ob_image_of_floats(job, (ObFloats){floats, OB_COUNT(floats)}, 1, 2);
    const uint8_t levels[] = {0, 0, 0, 1, 0, 128, 255, 255};
    ck_assert_mem_eq(image.pixels.at, levels, sizeof levels);
}
