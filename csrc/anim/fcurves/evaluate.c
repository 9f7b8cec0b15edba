#include "anim/fcurves/evaluate.h"

#include "base/vectors.h"

static double cubic(const double *p, double t) {
    double s = 1 - t;
    return s * s * s * p[0] + 3 * s * t * (s * p[1] + t * p[2]) + t * t * t * p[3];
}

/* A span's parameter is cut into 2^HALVINGS steps. */
enum { HALVINGS = 32, MOST_GUESSES = 6 };
static const double one_step = 1.0 / ((uint64_t)1 << HALVINGS);

static double slope_of(const double *p, double t) {
    double s = 1 - t;
    return 3 * (s * s * (p[1] - p[0]) + 2 * s * t * (p[2] - p[1]) + t * t * (p[3] - p[2]));
}

/* Returns the middle of the step in which the cubic of those frames passes the frame. */
static double parameter_at(const double *frames, double frame) {
    /* Newton's method mostly finds that step at once, where time runs briskly. */
    double length = frames[3] - frames[0];
    double t = (frame - frames[0]) / length;
    for (int i = 0; i < MOST_GUESSES && t > 0 && t < 1; i++) {
        double low = (double)(int64_t)(t / one_step) * one_step;
        double slope = slope_of(frames, low);
        double gap = cubic(frames, low) - frame;
        if (!(slope > length / 16)) {
            break;
        }
        if (gap < 0 && cubic(frames, low + one_step) >= frame) {
            return low + one_step / 2;
        }
        t = low - gap / slope - (gap == 0 ? one_step / 2 : 0);
    }
    t = 0.5;
    double step = 0.25;
    for (int i = 0; i < HALVINGS; i++) {
        t += cubic(frames, t) < frame ? step : -step;
        step /= 2;
    }
    return t;
}

/* Blender shortens a handle that reaches past the other key, so that time never runs back. */
static double shortening(double reach, double length) {
    return reach > length ? length / reach : 1;
}

/* The curves of one channel mostly have their keys and handles on the same frames, and so the same
 * parameter at a frame. */
typedef struct {
    double frames[4];
    double parameter;
} LastSpan;

static double bezier_at(const ObCurve *curve, size_t key, double frame, LastSpan *last) {
    const float *from = &curve->points.at[2 * key];
    const float *to = from + 2;
    const float *out = &curve->right_handles.at[2 * key];
    const float *in = &curve->left_handles.at[2 * key + 2];
    double length = (double)to[0] - from[0];
    double out_factor = shortening(fabs((double)out[0] - from[0]), length);
    double in_factor = shortening(fabs((double)in[0] - to[0]), length);
    double points[2][4];
    for (size_t axis = 0; axis < 2; axis++) {
        points[axis][0] = from[axis];
        points[axis][1] = from[axis] + out_factor * ((double)out[axis] - from[axis]);
        points[axis][2] = to[axis] + in_factor * ((double)in[axis] - to[axis]);
        points[axis][3] = to[axis];
    }
    if (!ob_same_bytes(points[0], last->frames, sizeof last->frames)) {
        memcpy(last->frames, points[0], sizeof last->frames);
        last->parameter = parameter_at(points[0], frame);
    }
    return cubic(points[1], last->parameter);
}

static float curve_at(const ObCurve *curve, double frame, bool arriving, LastSpan *last) {
    const float *points = curve->points.at;
    size_t count = curve->points.count / 2;
    size_t next = 0;
    for (size_t end = count; next < end;) {
        size_t middle = next + (end - next) / 2;
        if (points[2 * middle] < frame || (!arriving && points[2 * middle] == frame)) {
            next = middle + 1;
        } else {
            end = middle;
        }
    }
    if (next == 0) {
        return points[1];
    }
    const float *from = &points[2 * next - 2];
    if (next == count || curve->interpolations.at[next - 1] == OB_CURVE_CONSTANT ||
        frame == from[0]) {
        return from[1];
    }
    if (frame == from[2]) {
        return from[3];
    }
    if (curve->interpolations.at[next - 1] == OB_CURVE_BEZIER) {
        return (float)bezier_at(curve, next - 1, frame, last);
    }
    return (float)(from[1] +
                   ((double)from[3] - from[1]) * (frame - from[0]) / ((double)from[2] - from[0]));
}

static bool is_euler(const char *mode) {
    return strlen(mode) == 3 && strchr(mode, 'X') && strchr(mode, 'Y') && strchr(mode, 'Z');
}

static void to_quaternion(const char *mode, float *components, float *rotation) {
    glm_quat_identity(rotation);
    if (mode[0] == 'Q') {
        glm_vec4(components + 1, components[0], rotation);
    } else if (mode[0] == 'A') {
        glm_quatv(rotation, glm_vec3_norm(components + 1) > FLT_EPSILON ? components[0] : 0,
                  components + 1);
    } else {
        /* The first letter's axis rotates first. */
        for (size_t i = 0; i < 3; i++) {
            vec3 axis = {0};
            versor quaternion;
            versor so_far;
            axis[mode[i] - 'X'] = 1;
            glm_quatv(quaternion, components[mode[i] - 'X'], axis);
            glm_quat_copy(rotation, so_far);
            glm_quat_mul(quaternion, so_far, rotation);
        }
    }
    glm_quat_normalize(rotation);
}

void ob_evaluate_curves(const ObCurveSet *set, double frame, bool arriving, float *value) {
    float components[4] = {0};
    LastSpan last = {0};
    for (size_t i = 0; i < (size_t)set->width; i++) {
        components[i] = curve_at(&set->curves[i], frame, arriving, &last);
    }
    if (set->channel == OB_ROTATION) {
        to_quaternion(set->rotation_mode, components, value);
    } else {
        memcpy(value, components, (size_t)set->width * sizeof(float));
    }
}

static bool is_sound(const ObCurve *curve) {
    size_t count = curve->interpolations.count;
    const float *points = curve->points.at;
    bool handles =
        curve->left_handles.count == 2 * count && curve->right_handles.count == 2 * count;
    bool sound = count > 0 && curve->points.count == 2 * count && curve->kinds.count == count;
    for (size_t key = 0; sound && key < count; key++) {
        sound = isfinite(points[2 * key]) && isfinite(points[2 * key + 1]) &&
                (key == 0 || points[2 * key - 2] <= points[2 * key]) &&
                curve->interpolations.at[key] <= (handles ? OB_CURVE_BEZIER : OB_CURVE_LINEAR);
    }
    return sound;
}

int32_t ob_validate_curves(ObJob *job, const ObCurveSet *set) {
    const char *mode = set->rotation_mode;
    size_t count = (size_t)set->width;
    bool sound = count >= 1 && count <= 4;
    if (set->channel == OB_ROTATION) {
        sound = is_euler(mode) ? count == 3
                               : count == 4 && (strcmp(mode, "QUATERNION") == 0 ||
                                                strcmp(mode, "AXIS_ANGLE") == 0);
    }
    for (size_t i = 0; sound && i < count; i++) {
        sound = is_sound(&set->curves[i]);
    }
    if (!sound) {
        ob_fail(job, OB_BAD_ARGUMENT, "an F-curve has keys that are out of order or not finite");
    }
    return set->channel == OB_ROTATION ? 4 : (int32_t)count;
}
