/* Makes the files without which Quake II shows its stock player instead: icons and a weapon. */
#include "base/buffer.h"
#include "base/vectors.h"
#include "formats/quake/figure.h"
#include "formats/quake/md2.h"
#include "formats/quake/quantize.h"
#include "image/pixels.h"

enum { ICON_SIZE = 32, DRAWN_SIZE = 3 * ICON_SIZE, BACKGROUND = 31 };

/* The icon shows between these shares of the model's height, from the top. */
static const float least_share = 0.3F;
static const float most_share = 0.65F;

typedef struct {
    const ObImage *skin;
    ObImage picture;
    float *depths;
    float left, top, pixels_a_unit;
} Portrait;

/* A head is about as tall as it is wide, so the picture grows until its upper half fits across. */
static void frame_head(Portrait *portrait, const ObFrame *frame) {
    enum { ROUNDS = 4 };
    const float margin = 1.15F;
    QuakeExtent extent = quake_extent_of(frame, 1);
    float height = fmaxf(extent.high[2] - extent.low[2], 1e-3F);
    float size = least_share * height;
    float middle = 0;
    for (size_t pass = 0; pass < ROUNDS && frame->positions.count > 0; pass++) {
        float left = FLT_MAX;
        float right = -FLT_MAX;
        for (size_t i = 0; i < frame->positions.count; i += 3) {
            if (frame->positions.at[i + 2] >= extent.high[2] - size / 2) {
                left = fminf(left, frame->positions.at[i + 1]);
                right = fmaxf(right, frame->positions.at[i + 1]);
            }
        }
        /* What widens it by far more than a head's curve would is a pair of arms. */
        if (pass > 0 && right - left > margin * size) {
            break;
        }
        middle = left / 2 + right / 2;
        size = fminf(fmaxf(size, margin * (right - left)), most_share * height);
    }
    portrait->left = middle - size / 2;
    portrait->top = extent.high[2] + size / 16;
    portrait->pixels_a_unit = DRAWN_SIZE / size;
}

static void draw_pixel(Portrait *portrait, size_t pixel, const float *uv, float light) {
    const ObImage *skin = portrait->skin;
    size_t column = (size_t)fmin(fmax(uv[0], 0) * skin->width, skin->width - 1);
    size_t row = (size_t)fmin(fmax(1 - uv[1], 0) * skin->height, skin->height - 1);
    const uint8_t *colour = ob_pixel(skin, row * (size_t)skin->width + column);
    for (size_t c = 0; c < 3; c++) {
        portrait->picture.pixels.at[4 * pixel + c] = (uint8_t)((float)colour[c] * light);
    }
}

/* Each corner has its column, row and depth, and then its UV. */
static void draw_triangle(Portrait *portrait, float corners[3][5], float light) {
    int32_t low[2];
    int32_t high[2];
    for (size_t axis = 0; axis < 2; axis++) {
        vec3 along = {corners[0][axis], corners[1][axis], corners[2][axis]};
        low[axis] = (int32_t)fminf(fmaxf(glm_vec3_min(along), 0), DRAWN_SIZE);
        high[axis] = (int32_t)fminf(fmaxf(glm_vec3_max(along) + 1, 0), DRAWN_SIZE);
    }
    for (int32_t y = low[1]; y < high[1]; y++) {
        for (int32_t x = low[0]; x < high[0]; x++) {
            vec3 weights;
            for (size_t i = 0; i < 3; i++) {
                vec2 sides[2];
                glm_vec2_sub(corners[(i + 1) % 3], (vec2){(float)x + 0.5F, (float)y + 0.5F},
                             sides[0]);
                glm_vec2_sub(corners[(i + 2) % 3], (vec2){(float)x + 0.5F, (float)y + 0.5F},
                             sides[1]);
                weights[i] = glm_vec2_cross(sides[1], sides[0]);
            }
            float area = glm_vec3_hadd(weights);
            vec3 mixed = {0};
            for (size_t i = 0; i < 3; i++) {
                glm_vec3_muladds(&corners[i][2], weights[i] / area, mixed);
            }
            size_t pixel = (size_t)y * DRAWN_SIZE + (size_t)x;
            if (glm_vec3_min(weights) >= 0 && isnormal(area) &&
                mixed[0] > portrait->depths[pixel]) {
                portrait->depths[pixel] = mixed[0];
                draw_pixel(portrait, pixel, &mixed[1], light);
            }
        }
    }
}

ObImage md2_icon(const QuakePrepared *prepared, const ObImage *skin) {
    ObJob *job = prepared->job;
    const ObMesh *mesh = prepared->mesh;
    ObFrame frame =
        mesh->frames.count > 0 ? mesh->frames.at[0] : (ObFrame){.positions = mesh->positions};
    Portrait portrait = {skin,
                         .picture = {"icon", OB_NONE, .width = DRAWN_SIZE, .height = DRAWN_SIZE}};
    size_t count = ob_pixel_count(&portrait.picture);
    OB_NEW(job, portrait.picture.pixels, 4 * count);
    portrait.depths = ob_scratch(job, count, sizeof(float));
    for (size_t i = 0; i < count; i++) {
        memcpy(&portrait.picture.pixels.at[4 * i],
               (uint8_t[]){BACKGROUND, BACKGROUND, BACKGROUND, UINT8_MAX}, 4);
        portrait.depths[i] = -FLT_MAX;
    }
    frame_head(&portrait, &frame);
    ObTriangles triangles = prepared->triangles;
    for (size_t first = 0; mesh->uv_sets.count > 0 && first < 3 * triangles.count; first += 3) {
        float corners[3][5];
        for (size_t i = 0; i < 3; i++) {
            const float *point = &frame.positions.at[3 * (size_t)triangles.vertices[first + i]];
            corners[i][0] = (point[1] - portrait.left) * portrait.pixels_a_unit;
            corners[i][1] = (portrait.top - point[2]) * portrait.pixels_a_unit;
            corners[i][2] = point[0];
            memcpy(&corners[i][3],
                   &mesh->uv_sets.at[0].uvs.at[2 * (size_t)triangles.corners[first + i]],
                   sizeof(vec2));
        }
        vec3 normal;
        ob_cross_sides(&triangles.vertices[first], frame.positions, normal);
        glm_vec3_normalize(normal);
        draw_triangle(&portrait, corners, 0.6F + 0.4F * fminf(fmaxf(normal[0], 0), 1));
    }
    return ob_shrink_image(job, &portrait.picture, ICON_SIZE, ICON_SIZE);
}

/* It has one triangle without area, in as many frames as the player has. */
static ObBytes empty_weapon(ObJob *job, size_t frame_count) {
    enum { CORNERS = 3, COMMAND_WORDS = 2 + 3 * CORNERS, SKIN_SIZE = 8 };
    Md2Header header = {{'I', 'D', 'P', '2'},
                        MD2_VERSION,
                        {SKIN_SIZE, SKIN_SIZE},
                        (int32_t)md2_frame_size(1, false),
                        .vertex_count = 1,
                        .texel_count = 1,
                        .triangle_count = 1,
                        .command_count = COMMAND_WORDS,
                        .frame_count = (int32_t)frame_count};
    const int32_t sizes[] = {0, MD2_TEXEL_SIZE, MD2_TRIANGLE_SIZE,
                             header.frame_size * header.frame_count, 4 * COMMAND_WORDS};
    header.end = sizeof header;
    for (size_t i = 0; i < MD2_SECTIONS; i++) {
        header.offsets[i] = header.end;
        header.end += sizes[i];
    }
    ObBytes bytes;
    OB_NEW(job, bytes, (size_t)header.end);
    memcpy(bytes.at, &header, sizeof header);
    bytes.at[header.offsets[MD2_COMMANDS]] = CORNERS;
    return bytes;
}

void md2_add_weapon(const QuakePrepared *player, ObCompanions *companions) {
    for (size_t i = 0; i < companions->count; i++) {
        if (ob_same_name(companions->at[i].name, MD2_WEAPON_FILE)) {
            return;
        }
    }
    ObCompanion weapon = quake_part_file(player->job, player->request, MD2_WEAPON_FILE,
                                         empty_weapon(player->job, player->mesh->frames.count));
    const ObFile *own = ob_find_file(player->request->companions, MD2_WEAPON_FILE);
    bool is_new = player->request->is_converted;
    weapon.bytes = own && !is_new ? own->bytes : weapon.bytes;
    weapon.occasion = is_new ? OB_IF_OWN : OB_IF_ABSENT;
    OB_PUSH(player->job, *companions, weapon);
}
