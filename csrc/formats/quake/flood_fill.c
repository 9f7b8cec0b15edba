#include "formats/quake/flood_fill.h"

#include <math.h>

#include "formats/quake/palettes.h"
#include "image/palette.h"
#include "image/pixels.h"

/* A face is sampled in its middle, and halfway from there to each of three corners. */
enum { SAMPLES = 4, COARSEST_IMAGE = 32 };

static bool *flooded_texels(ObJob *job, const ObImage *skin) {
    size_t count = ob_pixel_count(skin);
    size_t width = (size_t)skin->width;
    bool *flooded = ob_scratch(job, count, sizeof *flooded);
    uint8_t first = skin->pixels.at[0];
    if (first == 0 || first == QUAKE_CLEAR_INDEX) {
        return flooded;
    }
    uint32_t *waiting = ob_scratch(job, count, sizeof *waiting);
    flooded[0] = true;
    for (size_t left = 1; left > 0;) {
        size_t at = waiting[--left];
        const size_t around[] = {at % width > 0 ? at - 1 : at, at % width + 1 < width ? at + 1 : at,
                                 at >= width ? at - width : at,
                                 at + width < count ? at + width : at};
        for (size_t i = 0; i < OB_COUNT(around); i++) {
            if (!flooded[around[i]] && skin->pixels.at[around[i]] == first) {
                flooded[around[i]] = true;
                waiting[left++] = (uint32_t)around[i];
            }
        }
    }
    return flooded;
}

static const float *uvs_of(const ObMesh *mesh, size_t face) {
    return &mesh->uv_sets.at[0].uvs.at[2 * (size_t)mesh->face_starts.at[face]];
}

static size_t sampled_texel(const ObImage *image, const ObMesh *mesh, size_t sample) {
    const float *uvs = uvs_of(mesh, sample / SAMPLES);
    size_t texel[2];
    for (size_t axis = 0; axis < 2; axis++) {
        double middle = ((double)uvs[axis] + uvs[2 + axis] + uvs[4 + axis]) / 3;
        double uv =
            sample % SAMPLES < 3 ? (middle + uvs[2 * (sample % SAMPLES) + axis]) / 2 : middle;
        double share = axis == 0 ? uv - floor(uv) : ceil(uv) - uv;
        int32_t size = axis == 0 ? image->width : image->height;
        texel[axis] = (size_t)fmin(share * size, size - 1);
    }
    return texel[1] * (size_t)image->width + texel[0];
}

static size_t sample_count(const ObMesh *mesh) {
    return mesh->uv_sets.count > 0 ? SAMPLES * ob_face_count(mesh) : 0;
}

bool quake_floods_faces(ObJob *job, const ObImage *skin, const ObMesh *mesh) {
    const bool *flooded = flooded_texels(job, skin);
    for (size_t sample = SAMPLES - 1; sample < sample_count(mesh); sample += SAMPLES) {
        if (flooded[sampled_texel(skin, mesh, sample)]) {
            return true;
        }
    }
    return false;
}

/* Returns whether the box around some face's UVs holds the first texel, or one of its repeats. */
static bool may_show_first_texel(const ObImage *image, const ObMesh *mesh) {
    for (size_t face = 0; face < sample_count(mesh) / SAMPLES; face++) {
        size_t corners = (size_t)(mesh->face_starts.at[face + 1] - mesh->face_starts.at[face]);
        bool holds = true;
        for (size_t axis = 0; axis < 2; axis++) {
            double low = HUGE_VAL;
            double high = -HUGE_VAL;
            for (size_t i = 0; i < corners; i++) {
                double uv = uvs_of(mesh, face)[2 * i + axis];
                low = fmin(low, axis == 0 ? uv : 1 - uv);
                high = fmax(high, axis == 0 ? uv : 1 - uv);
            }
            double texel = 1.0 / (axis == 0 ? image->width : image->height);
            holds = holds && (low - floor(low) < texel || high > floor(low) + 1);
        }
        if (holds) {
            return true;
        }
    }
    return false;
}

bool quake_shows_first_texel(const ObImage *image, const ObMesh *mesh) {
    for (size_t sample = 0; sample < sample_count(mesh); sample++) {
        if (sampled_texel(image, mesh, sample) == 0) {
            return true;
        }
    }
    /* The engines give it the colour of the one below. */
    size_t below = image->height > 1 ? (size_t)image->width : 0;
    return OB_MIN(image->width, image->height) < COARSEST_IMAGE &&
           !ob_same_bytes(ob_pixel(image, 0), ob_pixel(image, below), 3) &&
           may_show_first_texel(image, mesh);
}

void quake_stop_flood(ObJob *job, ObImage *skin, const ObMesh *mesh, bool is_games) {
    const uint8_t *old = skin->pixels.at;
    uint8_t right = old[skin->width > 1 ? 1 : 0];
    uint8_t below = old[skin->height > 1 ? skin->width : 0];
    bool spreads =
        old[0] != 0 && old[0] != QUAKE_CLEAR_INDEX && (old[0] == right || old[0] == below);
    if (!spreads || (is_games && !quake_floods_faces(job, skin, mesh))) {
        return;
    }
    /* A texel that shows gets the nearest colour that its neighbours lack. The engines then paint
     * over it alone, with a neighbour's colour. */
    int best = 0;
    bool shows = may_show_first_texel(skin, mesh);
    for (int index = 1; shows && index < QUAKE_FIRST_FULLBRIGHT; index++) {
        const uint8_t *colour = ob_pixel(skin, 0);
        if (index != right && index != below &&
            ob_colour_distance(&skin->palette.at[4 * (size_t)index], colour) <
                ob_colour_distance(&skin->palette.at[4 * (size_t)best], colour)) {
            best = index;
        }
    }
    OB_UNSHARE(job, skin->pixels);
    skin->pixels.at[0] = (uint8_t)best;
}
