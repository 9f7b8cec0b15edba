#include "image/thumbnail.h"

#include "anim/pose.h"
#include "base/vectors.h"
#include "image/pixels.h"
#include "mesh/triangles.h"

/* Each pixel is the mean of SAMPLES x SAMPLES, which smooths the edges. */
enum { SAMPLES = 2 };
/* Many textures keep a shine in their alpha, so only what is almost clear makes a hole. */
enum { LEAST_ALPHA = 24 };
/* A pile of large triangles may cover the picture this many times, which bounds the time. */
enum { MOST_LAYERS = 4000 };

typedef struct {
    ObJob *job;
    int32_t side;
    uint8_t *colours; /* These are RGBA, with the top row first. */
    float *depths;    /* A greater one is nearer. */
    size_t samples_left;
} Canvas;

typedef struct {
    const float *points[3]; /* Each has its column, its row and its depth. */
    const float *uvs[3];
    const ObImage *image;
    float light;
} Triangle;

/* Turns the vertices to the camera's right, down and back, and scales them to fill the canvas.
 * Returns false if they have no extent. */
static bool project(const ObModel *model, ObPose pose, int32_t facing, int32_t side) {
    const double turn = GLM_PI_2 * (facing % 4) + 0.6;
    const double tilt = 0.35;
    const double axes[3][3] = {{-sin(turn), cos(turn), 0},
                               {cos(turn) * sin(tilt), sin(turn) * sin(tilt), -cos(tilt)},
                               {cos(turn) * cos(tilt), sin(turn) * cos(tilt), sin(tilt)}};
    double extent = 0;
    for (size_t k = 0; k < 3; k++) {
        extent = fmax(extent, (double)pose.high[k] - pose.low[k]);
    }
    if (!isnormal(extent)) {
        return false;
    }
    for (float *point = pose.positions.at; point < pose.positions.at + pose.positions.count;
         point += 3) {
        double within[3];
        for (size_t k = 0; k < 3; k++) {
            /* Only a vertex that no face has, or that is no number, lies outside the box. */
            within[k] = fmin(fmax(((double)point[k] - pose.low[k]) / extent, 0), 1);
        }
        for (size_t k = 0; k < 3; k++) {
            point[k] =
                (float)(axes[k][0] * within[0] + axes[k][1] * within[1] + axes[k][2] * within[2]);
        }
    }
    vec3 low = {INFINITY, INFINITY, INFINITY};
    vec3 high = {-INFINITY, -INFINITY, -INFINITY};
    float *points = pose.positions.at;
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         points += mesh++->positions.count) {
        for (size_t i = 0; i < mesh->corners.count; i++) {
            glm_vec3_minv(low, &points[3 * (size_t)mesh->corners.at[i]], low);
            glm_vec3_maxv(high, &points[3 * (size_t)mesh->corners.at[i]], high);
        }
    }
    float scale = 0.94F * (float)side / fmaxf(fmaxf(high[0] - low[0], high[1] - low[1]), 1e-3F);
    for (size_t i = 0; i < pose.positions.count; i++) {
        float middle = (low[i % 3] + high[i % 3]) / 2;
        pose.positions.at[i] = (pose.positions.at[i] - middle) * scale + (float)side / 2;
    }
    return true;
}

/* Both sides of a face are lit alike, from above the camera's left. */
static float light_on(const int32_t *vertices, ObFloats points) {
    vec3 normal;
    ob_cross_sides(vertices, points, normal);
    glm_vec3_normalize(normal);
    float towards = glm_vec3_dot(normal, (vec3){-0.4F, -0.55F, 0.73F});
    return 0.5F + 0.5F * fminf(fmaxf(normal[2] < 0 ? -towards : towards, 0), 1);
}

static size_t repeated(float place, int32_t size) {
    return (size_t)fminf(fmaxf((place - floorf(place)) * (float)size, 0), (float)(size - 1));
}

static void draw_sample(Canvas *canvas, const Triangle *triangle, const float *weights, size_t at) {
    float depth = 0;
    float uv[2] = {0};
    for (size_t k = 0; k < 3; k++) {
        depth += weights[k] * triangle->points[k][2];
        uv[0] += weights[k] * triangle->uvs[k][0];
        uv[1] += weights[k] * triangle->uvs[k][1];
    }
    uint8_t *colour = &canvas->colours[4 * at];
    if (colour[3] && depth <= canvas->depths[at]) {
        return;
    }
    const ObImage *image = triangle->image;
    const uint8_t *texel =
        ob_pixel(image, repeated(1 - uv[1], image->height) * (size_t)image->width +
                            repeated(uv[0], image->width));
    if (texel[3] >= LEAST_ALPHA) {
        for (size_t k = 0; k < 3; k++) {
            colour[k] = (uint8_t)((float)texel[k] * triangle->light);
        }
        colour[3] = UINT8_MAX;
        canvas->depths[at] = depth;
    }
}

/* Returns twice the signed area of a side and a point. */
static float area_with(const float *from, const float *to, const float *point) {
    return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

static void draw_triangle(Canvas *canvas, const Triangle *triangle) {
    const float *const *points = triangle->points;
    float area = area_with(points[0], points[1], points[2]);
    if (fabsf(area) < 1e-4F) {
        return;
    }
    size_t first[2];
    size_t end[2];
    for (size_t k = 0; k < 2; k++) {
        float low = fminf(fminf(points[0][k], points[1][k]), points[2][k]);
        float high = fmaxf(fmaxf(points[0][k], points[1][k]), points[2][k]);
        first[k] = (size_t)glm_clamp(low + 0.499F, 0, (float)canvas->side);
        end[k] = (size_t)glm_clamp(high + 0.501F, 0, (float)canvas->side);
    }
    size_t samples = (end[0] - first[0]) * (end[1] - first[1]);
    if (samples > canvas->samples_left) {
        ob_fail(canvas->job, OB_OVER_LIMIT, "it has too many large faces to draw");
    }
    canvas->samples_left -= samples;
    for (size_t row = first[1]; row < end[1]; row++) {
        for (size_t column = first[0]; column < end[0]; column++) {
            const float centre[2] = {(float)column + 0.5F, (float)row + 0.5F};
            float weights[3] = {area_with(points[1], points[2], centre) / area,
                                area_with(points[2], points[0], centre) / area};
            weights[2] = 1 - weights[0] - weights[1];
            /* Without the slack, rounding would leave gaps between neighbours. */
            const float slack = -1e-4F;
            if (weights[0] >= slack && weights[1] >= slack && weights[2] >= slack) {
                draw_sample(canvas, triangle, weights, row * (size_t)canvas->side + column);
            }
        }
    }
}

/* Returns each material's first image or its plain colour. A model without materials has one. */
static const ObImage *textures_of(ObJob *job, ObImages images, const ObModel *model) {
    ObImage *textures = ob_scratch(job, model->materials.count + 1, sizeof *textures);
    textures[0] = ob_plain_image(job, NULL, 1);
    for (size_t i = 0; i < model->materials.count; i++) {
        const ObMaterial *material = &model->materials.at[i];
        textures[i] = material->images.count > 0 ? images.at[material->images.at[0]]
                                                 : ob_plain_image(job, material, 1);
    }
    return textures;
}

static void draw_mesh(Canvas *canvas, const ObModel *model, const ObMesh *mesh,
                      const ObImage *textures, ObFloats points) {
    static const float no_uv[2] = {0};
    ObTriangles triangles = ob_triangulate(canvas->job, mesh);
    for (size_t i = 0; i < triangles.count; i++) {
        int32_t material =
            model->materials.count > 0 ? ob_material_of(mesh, (size_t)triangles.faces[i]) : 0;
        Triangle triangle = {.image = &textures[material],
                             .light = light_on(&triangles.vertices[3 * i], points)};
        for (size_t k = 0; k < 3; k++) {
            size_t corner = (size_t)triangles.corners[3 * i + k];
            triangle.points[k] = &points.at[3 * (size_t)triangles.vertices[3 * i + k]];
            triangle.uvs[k] =
                mesh->uv_sets.count > 0 ? &mesh->uv_sets.at[0].uvs.at[2 * corner] : no_uv;
        }
        draw_triangle(canvas, &triangle);
    }
}

/* Fills in the new value of each level. The games' lights are bright, and so their skins dark. */
static void choose_levels(const Canvas *canvas, uint8_t *levels) {
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < (size_t)canvas->side * (size_t)canvas->side; i++) {
        const uint8_t *colour = &canvas->colours[4 * i];
        sum += OB_MAX(OB_MAX(colour[0], colour[1]), colour[2]) / 255.0;
        count += colour[3] != 0;
    }
    const double wanted = 0.45;
    double mean = sum > 0 ? sum / count : wanted;
    double gain = fmin(fmax(wanted / mean, 1), 4);
    for (size_t i = 0; i <= UINT8_MAX; i++) {
        double level = (double)i / 255;
        levels[i] = (uint8_t)lround(255 * gain * level / (1 + (gain - 1) * level));
    }
}

static ObImage developed(const Canvas *canvas, const char *name) {
    uint8_t levels[UINT8_MAX + 1];
    choose_levels(canvas, levels);
    size_t size = (size_t)canvas->side / SAMPLES;
    ObImage image = {name, OB_NONE, .width = (int32_t)size, .height = (int32_t)size};
    OB_NEW(canvas->job, image.pixels, 4 * size * size);
    for (size_t i = 0; i < size * size; i++) {
        unsigned sums[3] = {0};
        unsigned covered = 0;
        for (size_t sample = 0; sample < (size_t)SAMPLES * SAMPLES; sample++) {
            size_t row = i / size * SAMPLES + sample / SAMPLES;
            size_t column = i % size * SAMPLES + sample % SAMPLES;
            const uint8_t *colour = &canvas->colours[4 * (row * (size_t)canvas->side + column)];
            covered += colour[3] != 0;
            for (size_t k = 0; k < 3; k++) {
                sums[k] += levels[colour[k]];
            }
        }
        for (size_t k = 0; covered > 0 && k < 3; k++) {
            image.pixels.at[4 * i + k] = (uint8_t)(sums[k] / covered);
        }
        image.pixels.at[4 * i + 3] = (uint8_t)(UINT8_MAX * covered / (SAMPLES * SAMPLES));
    }
    return image;
}

ObImage ob_thumbnail(ObJob *job, ObImages images, const ObModel *model, ObSitting sitting) {
    if (sitting.size < 1 || sitting.size > OB_LARGEST_THUMBNAIL) {
        ob_fail(job, OB_BAD_ARGUMENT, "a thumbnail has 1 to %d pixels a side, not %d",
                OB_LARGEST_THUMBNAIL, sitting.size);
    }
    int32_t side = SAMPLES * sitting.size;
    size_t samples = (size_t)side * (size_t)side;
    Canvas canvas = {job, side, ob_scratch(job, samples, 4),
                     ob_scratch(job, samples, sizeof(float)), MOST_LAYERS * samples};
    ObPose pose = ob_pose(job, model, sitting.clip, 0);
    if (project(model, pose, sitting.facing, side)) {
        const ObImage *textures = textures_of(job, images, model);
        float *points = pose.positions.at;
        for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
             points += mesh++->positions.count) {
            draw_mesh(&canvas, model, mesh, textures, (ObFloats){points, mesh->positions.count});
        }
    }
    return developed(&canvas, model->name);
}
