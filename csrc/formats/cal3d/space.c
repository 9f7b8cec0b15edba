#include "formats/cal3d/space.h"

#include <math.h>

#include "base/numbers.h"
#include "base/scanner.h"
#include "base/text.h"
#include "convert/axes.h"
#include "formats/cal3d/config.h"
#include "formats/cal3d/transforms.h"

/* The notes are comments, since some viewers stop at a key that they don't know. */
#define UNIT_NOTE "# metres_per_unit"
#define UP_NOTE "# up"
#define FORWARD_NOTE "# forward"

/* These heights are in metres. */
static const double usual_height = 1.8, shortest = 0.5, tallest = 4, tallest_giant = 20;
/* A `scale` below this is a unit, since no viewer zooms out so far. */
static const double least_zoom = 0.03;

/* This measures the bones and the vertices at rest. */
typedef struct {
    vec3 low, high, size;
    vec3 head_above_feet; /* This is 0 unless bones are named so. */
    float left_of_right;  /* The bones named left lie so far along X from those named right. */
} Shape;

static void include(Shape *shape, float *point) {
    glm_vec3_minv(shape->low, point, shape->low);
    glm_vec3_maxv(shape->high, point, shape->high);
}

static bool is_letter(char letter) {
    return ob_lower(letter) >= 'a' && ob_lower(letter) <= 'z';
}

/* A name has the word, or its initial apart from other letters, as "Bip01 L Hand" and "hand.L". */
static bool names_side(const char *name, const char *side) {
    for (const char *at = name; *at; at++) {
        if (ob_lower(*at) == *side && !is_letter(at[1]) && (at == name || !is_letter(at[-1]))) {
            return true;
        }
    }
    return ob_holds_ignoring_case(name, side);
}

static void include_bones(Shape *shape, const CalPart *skeleton) {
    enum { HEAD, FOOT, LEFT, RIGHT, GROUP_COUNT };
    vec4 sums[GROUP_COUNT] = {0}; /* The fourth number counts the bones. */
    for (size_t i = 0; i < skeleton->pieces.count; i++) {
        const char *name = skeleton->pieces.at[i].name;
        vec4 place;
        glm_vec4(cal_bound_place(&skeleton->pieces.at[i].bone).translation, 1, place);
        include(shape, place);
        bool belongs[GROUP_COUNT] = {ob_holds_ignoring_case(name, "head"),
                                     ob_holds_ignoring_case(name, "foot"), names_side(name, "left"),
                                     names_side(name, "right")};
        for (size_t group = 0; group < GROUP_COUNT; group++) {
            glm_vec4_muladds(place, belongs[group], sums[group]);
        }
    }
    for (size_t axis = 0; sums[HEAD][3] > 0 && sums[FOOT][3] > 0 && axis < 3; axis++) {
        shape->head_above_feet[axis] =
            sums[HEAD][axis] / sums[HEAD][3] - sums[FOOT][axis] / sums[FOOT][3];
    }
    if (sums[LEFT][3] > 0 && sums[RIGHT][3] > 0) {
        shape->left_of_right = sums[LEFT][0] / sums[LEFT][3] - sums[RIGHT][0] / sums[RIGHT][3];
    }
}

static Shape shape_of(CalParts parts) {
    Shape shape = {.low = {INFINITY, INFINITY, INFINITY},
                   .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (const CalPart *part = parts.at; part < parts.at + parts.count; part++) {
        if (part->kind == CAL_SKELETON) {
            include_bones(&shape, part);
        }
        for (size_t i = 0; !part->is_target && i < part->pieces.count; i++) {
            const CalSubmesh *submesh = &part->pieces.at[i].submesh;
            for (size_t vertex = 0; vertex < submesh->vertices.count; vertex++) {
                include(&shape, submesh->vertices.at[vertex].position);
            }
        }
    }
    if (shape.low[0] > shape.high[0]) {
        return (Shape){0};
    }
    glm_vec3_sub(shape.high, shape.low, shape.size);
    return shape;
}

/* Z is up unless the character can't be standing on Z = 0, and either stands on Y = 0 or has its
 * head above its feet along Y. What is as thin as a snake or a sword is taken to lie. */
static bool seems_y_up(const Shape *shape) {
    const float *low = shape->low;
    const float *size = shape->size;
    const float *body = shape->head_above_feet;
    bool is_off_the_ground = low[2] < -0.1F * size[2] || size[2] < 0.02F * size[1];
    if (body[1] > 3 * fabsf(body[2]) || body[2] > 3 * fabsf(body[1])) {
        return is_off_the_ground && body[1] > fabsf(body[2]);
    }
    bool is_centred = fabsf(low[0] + shape->high[0]) < 0.5F * size[0];
    bool has_a_body = size[0] > 0.15F * size[1] && size[1] > 0.35F * fmaxf(size[0], size[2]);
    return is_off_the_ground && fabsf(low[1]) < 0.1F * size[1] && is_centred && has_a_body;
}

static int32_t axes_of(ObJob *job, const Shape *shape, ObBytes config) {
    ObBytes up = cal_setting(job, config, UP_NOTE).value;
    ObBytes forward = cal_setting(job, config, FORWARD_NOTE).value;
    if (ob_is_word(up, "z") || !(ob_is_word(up, "y") || seems_y_up(shape))) {
        return OB_Z_UP;
    }
    bool faces_z =
        ob_is_word(forward, "z") || (!ob_is_word(forward, "-z") && shape->left_of_right > 0);
    return faces_z ? OB_Y_UP_FACING_Z : OB_Y_UP_FACING_MINUS_Z;
}

/* Viewers use `scale` as a zoom, so it counts only where it gives a character's size. */
static double likeliest_unit(double height, double scale) {
    static const double small_units[] = {0.0254, 0.01, 0.001};
    double scaled = scale * height;
    if (scaled >= shortest && scaled <= (scale < least_zoom ? tallest_giant : tallest)) {
        return scale;
    }
    if (height <= tallest_giant) {
        return 1;
    }
    double best = small_units[0];
    for (size_t i = 1; i < OB_COUNT(small_units); i++) {
        if (height * sqrt(small_units[i - 1] * small_units[i]) > usual_height) {
            best = small_units[i];
        }
    }
    return best;
}

/* Reads a number as atof does, which passes over all that follows it. Returns 0 without one. */
static double positive_setting(ObJob *job, ObBytes config, const char *key) {
    CalSetting setting = cal_setting(job, config, key);
    double number = 0;
    if (setting.value.count > 0) {
        ob_parse_number(setting.value, &number);
    }
    if (setting.line > 0 && !(number > 0 && isfinite(number))) {
        ob_warn(job, "bad-number", "line %zu: \"%s\" is no number above 0, so it is passed over",
                setting.line, key);
        return 0;
    }
    return number;
}

CalSpace cal_space_of(ObJob *job, CalParts parts, ObBytes config) {
    Shape shape = shape_of(parts);
    CalSpace space = {positive_setting(job, config, UNIT_NOTE), axes_of(job, &shape, config)};
    double scale = positive_setting(job, config, "scale");
    if (space.metres_per_unit == 0) {
        /* A long animal goes by its length, and a hat by how high it is worn. */
        double height = 0;
        for (size_t axis = 1; axis < 3; axis++) {
            height = fmax(height, (double)fmaxf(shape.high[axis], 0) - fminf(shape.low[axis], 0));
        }
        space.metres_per_unit = likeliest_unit(height, scale);
    }
    return space;
}

ObBytes cal_config_head(ObJob *job, CalSpace space) {
    static const char *const axes[OB_AXES_COUNT] = {
        [OB_Z_UP] = UP_NOTE "=Z",
        [OB_Y_UP_FACING_MINUS_Z] = UP_NOTE "=Y\n" FORWARD_NOTE "=-Z",
        [OB_Y_UP_FACING_Z] = UP_NOTE "=Y\n" FORWARD_NOTE "=Z",
    };
    ObBuffer out = {.job = job};
    ob_put_text(&out, UNIT_NOTE "=");
    ob_put_float_text(&out, ob_to_float(space.metres_per_unit));
    ob_put_text(&out, ob_print(job, "\n%s\nscale=1\n", axes[space.axes]));
    return out.bytes;
}
