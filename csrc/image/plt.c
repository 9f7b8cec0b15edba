#include "image/plt.h"

#include "base/cursor.h"

enum { HEADER_SIZE = 24 };

static const uint8_t tints[][3] = {
    {255, 204, 166}, /* skin */
    {158, 107, 61},  /* hair */
    {224, 230, 240}, /* metal 1 */
    {240, 199, 102}, /* metal 2 */
    {191, 61, 56},   /* cloth 1 */
    {77, 112, 199},  /* cloth 2 */
    {173, 122, 77},  /* leather 1 */
    {122, 87, 61},   /* leather 2 */
    {61, 97, 148},   /* tattoo 1 */
    {66, 133, 87},   /* tattoo 2 */
};

ObImage ob_read_plt(ObJob *job, ObBytes file, const char *name) {
    ObCursor cursor = {job, file, 0};
    const uint8_t *header = ob_take(&cursor, 1, HEADER_SIZE, "a PLT header").at;
    ObImage image = {.name = name,
                     .origin = OB_NONE,
                     .width = ob_load_i32(header + 16),
                     .height = ob_load_i32(header + 20)};
    if (!ob_has_magic(file, "PLT ") || image.width <= 0 || image.height <= 0) {
        ob_fail(job, OB_UNKNOWN_FORMAT, "byte 0: expected a PLT texture");
    }
    size_t width = (size_t)image.width;
    const uint8_t *stored = ob_take(&cursor, image.height, 2 * width, "rows of pixels").at;
    OB_NEW(job, image.pixels, 4 * ob_pixel_count(&image));
    for (size_t y = (size_t)image.height; y-- > 0;) {
        for (size_t x = 0; x < width; x++, stored += 2) {
            uint8_t *pixel = &image.pixels.at[4 * (y * width + x)];
            for (size_t c = 0; c < 3; c++) {
                pixel[c] = (uint8_t)(tints[stored[1] % OB_COUNT(tints)][c] * stored[0] / 255);
            }
            pixel[3] = 255;
        }
    }
    return image;
}
