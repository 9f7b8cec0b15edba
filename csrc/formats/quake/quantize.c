#include "formats/quake/quantize.h"

#include "base/vectors.h"

enum { STEPS = 255, FINE_STEPS = 256 };

/* Every export is rounded, so only an error that a player would notice is worth a warning. */
static const float noticeable_units = 1;

QuakeQuantizer quake_begin_quantizing(const QuakePrepared *prepared) {
    size_t count = ob_vertex_count(prepared->mesh);
    return (QuakeQuantizer){.prepared = prepared,
                            .search = quake_begin_normal_search(prepared->job),
                            .turned = prepared->request->is_converted
                                          ? ob_begin_frame_normals(prepared->job, prepared->mesh)
                                          : NULL,
                            .nearest = ob_scratch(prepared->job, count, 1),
                            .normals = ob_scratch(prepared->job, 3 * count, sizeof(float)),
                            .moved = ob_scratch(prepared->job, count, sizeof(bool)),
                            .relit = ob_scratch(prepared->job, count, sizeof(bool))};
}

/* A change of units and back, as in Blender, is no move. */
static bool same_position(const float *a, const float *b) {
    bool same = true;
    for (size_t axis = 0; axis < 3; axis++) {
        same &= fabsf(a[axis] - b[axis]) <= 4 * FLT_EPSILON * fabsf(b[axis]);
    }
    return same;
}

void quake_take_frame(QuakeQuantizer *quantizer, size_t index) {
    const QuakePrepared *prepared = quantizer->prepared;
    const ObFrame *frame = &prepared->mesh->frames.at[index];
    bool old = ob_in_range(frame->origin, prepared->base_poses.count);
    quantizer->frame = frame;
    quantizer->before = old ? &prepared->base_poses.at[frame->origin] : NULL;
    quantizer->moved_count = old ? 0 : ob_vertex_count(prepared->mesh);
    memset(quantizer->moved, true, quantizer->moved_count);
    for (size_t vertex = 0; old && vertex < ob_vertex_count(prepared->mesh); vertex++) {
        int32_t origin = prepared->vertex_origins[vertex];
        quantizer->moved[vertex] =
            origin == OB_NONE ||
            !same_position(
                &frame->positions.at[3 * vertex],
                &prepared->base->frames.at[frame->origin].positions.at[3 * (size_t)origin]);
        quantizer->moved_count += quantizer->moved[vertex];
    }
}

static ObCulprit clip_showing_frame(const QuakeQuantizer *quantizer) {
    const ObClips *clips = &quantizer->prepared->model.clips;
    size_t frame = (size_t)(quantizer->frame - quantizer->prepared->mesh->frames.at);
    for (size_t i = 0; i < clips->count; i++) {
        QuakeFrameRun run = quake_run_of(&clips->at[i]);
        if (frame >= run.first && frame < run.first + run.count) {
            return OB_CULPRIT(CLIP, clips->at[i].name);
        }
    }
    return OB_CULPRIT(MESH, quantizer->prepared->mesh->name);
}

void quake_put_frame_name(const QuakeQuantizer *quantizer, ObBuffer *out) {
    const char *name = quantizer->frame->name;
    if (quantizer->before &&
        strcmp(name, quantizer->prepared->base->frames.at[quantizer->frame->origin].name) == 0) {
        ob_put(out, quantizer->before->name, QUAKE_POSE_NAME_SIZE);
    } else if (strlen(name) <= QUAKE_POSE_NAME_SIZE) {
        ob_copy_bytes(ob_extend(out, QUAKE_POSE_NAME_SIZE), name, strlen(name));
    } else {
        ob_fail_on(
            out->job, OB_CANT_HOLD, clip_showing_frame(quantizer),
            "the frame name \"%s\" has %zu bytes, but the format holds %d; shorten it, or the "
            "name of its clip",
            name, strlen(name), QUAKE_POSE_NAME_SIZE);
    }
}

/* Marks the vertices whose stored normal no longer holds, and returns the frame's normals. */
static const float *relight(QuakeQuantizer *quantizer) {
    const QuakePrepared *prepared = quantizer->prepared;
    const ObFrame *frame = quantizer->frame;
    size_t count = ob_vertex_count(prepared->mesh);
    const float *own = frame->normals.count > 0 ? frame->normals.at : NULL;
    if (quantizer->turned) {
        own = ob_normals_of_frame(quantizer->turned, (size_t)(frame - prepared->mesh->frames.at));
    }
    if (own) {
        memset(quantizer->relit, true, count);
        for (size_t vertex = 0; quantizer->before && vertex < count; vertex++) {
            int32_t origin = prepared->vertex_origins[vertex];
            quantizer->relit[vertex] =
                origin == OB_NONE ||
                !ob_same_bytes(
                    &own[3 * vertex],
                    &prepared->base->frames.at[frame->origin].normals.at[3 * (size_t)origin],
                    3 * sizeof(float));
        }
        return own;
    }
    for (size_t vertex = 0; vertex < count; vertex++) {
        quantizer->relit[vertex] = quantizer->moved[vertex] || prepared->refaced[vertex];
    }
    for (size_t i = 0; i < prepared->triangles.count; i++) {
        const int32_t *corners = &prepared->triangles.vertices[3 * i];
        if (quantizer->moved[corners[0]] || quantizer->moved[corners[1]] ||
            quantizer->moved[corners[2]]) {
            quantizer->relit[corners[0]] = quantizer->relit[corners[1]] =
                quantizer->relit[corners[2]] = true;
        }
    }
    ob_sum_normals(prepared->triangles, frame->positions, quantizer->normals);
    return quantizer->normals;
}

static int nearest_within(double value, int low, int high) {
    value = value < low ? low : value;
    return (int)((value > high ? high : value) - low + 0.5) +
           low; /* NOLINT(bugprone-incorrect-roundings): never negative */
}

static bool same_axis(const QuakeBox *a, const QuakeBox *b, size_t axis) {
    return a->scale[axis] == b->scale[axis] && a->translate[axis] == b->translate[axis];
}

static void quantize_axis(const QuakeQuantizer *quantizer, const QuakeBox *box, size_t axis,
                          uint8_t *packed, int8_t *fine) {
    const QuakePackedPose *before = quantizer->before;
    bool reusable = before && same_axis(box, &before->box, axis) && !fine == !before->fine;
    double steps_a_unit = box->scale[axis] != 0 ? 1.0 / box->scale[axis] : 0;
    /* These are copies, which a store of a byte can't be taken to change. */
    const ObFloats positions = quantizer->frame->positions;
    const int32_t *origins = quantizer->prepared->vertex_origins;
    const bool *moved = quantizer->moved;
    const double start = box->translate[axis];
    for (size_t vertex = 0; 3 * vertex < positions.count; vertex++) {
        size_t origin = (size_t)origins[vertex];
        bool reused = reusable && !moved[vertex];
        double steps = (positions.at[3 * vertex + axis] - start) * steps_a_unit;
        int step = reused ? before->vertices[4 * origin + axis] : nearest_within(steps, 0, STEPS);
        packed[4 * vertex + axis] = (uint8_t)step;
        if (fine) {
            fine[3 * vertex + axis] =
                (int8_t)(reused ? before->fine[3 * origin + axis]
                                : nearest_within((steps - step) * FINE_STEPS, INT8_MIN, INT8_MAX));
        }
    }
}

static void measure(QuakeQuantizer *quantizer, const QuakeBox *box, const uint8_t *packed,
                    const int8_t *fine) {
    /* No vertex is further off than half a step along each axis. */
    if (glm_vec3_norm((float *)box->scale) < 1.9F * noticeable_units) {
        return;
    }
    ObFloats positions = quantizer->frame->positions;
    for (size_t vertex = 0; 3 * vertex < positions.count; vertex++) {
        vec3 stored;
        for (size_t axis = 0; axis < 3; axis++) {
            float steps = (float)packed[4 * vertex + axis] +
                          (fine ? (float)fine[3 * vertex + axis] / FINE_STEPS : 0);
            stored[axis] = box->translate[axis] + box->scale[axis] * steps;
        }
        double error = glm_vec3_distance(stored, &positions.at[3 * vertex]);
        if (error > quantizer->worst_error) {
            quantizer->worst_error = error;
            quantizer->worst_frame = quantizer->frame->name;
        }
    }
}

void quake_report_rounding(const QuakeQuantizer *quantizer) {
    if (quantizer->worst_error > noticeable_units) {
        ob_warn(quantizer->prepared->job, "vertex-error",
                "the worst vertex error is %.3f units (%.1f mm), in frame \"%s\"",
                quantizer->worst_error,
                1000 * quantizer->worst_error *
                    quantizer->prepared->request->document->metres_per_unit,
                quantizer->worst_frame);
    }
}

static void quantize_normals(QuakeQuantizer *quantizer, uint8_t *packed) {
    ObFloats normals = {(float *)relight(quantizer), quantizer->frame->positions.count};
    const bool *relit = quantizer->relit;
    const uint8_t *nearest = quantizer->nearest;
    const int32_t *origins = quantizer->prepared->vertex_origins;
    if (memchr(relit, true, normals.count / 3)) {
        quake_nearest_normals(quantizer->search, normals, quantizer->nearest);
    }
    for (size_t vertex = 0; 3 * vertex < normals.count; vertex++) {
        packed[4 * vertex + 3] = relit[vertex]
                                     ? nearest[vertex]
                                     : quantizer->before->vertices[4 * (size_t)origins[vertex] + 3];
    }
}

void quake_quantize_vertices(QuakeQuantizer *quantizer, const QuakeBox *box, uint8_t *packed,
                             int8_t *fine) {
    for (size_t axis = 0; axis < 3; axis++) {
        quantize_axis(quantizer, box, axis, packed, fine);
    }
    if (quantizer->prepared->request->is_converted) {
        measure(quantizer, box, packed, fine);
    }
    quantize_normals(quantizer, packed);
}

QuakeExtent quake_extent_of(const ObFrame *frames, size_t count) {
    /* The result's own fields might be the positions, so they could not stay in registers. */
    vec3 low = {0};
    vec3 high = {0};
    if (count > 0 && frames->positions.count > 0) {
        glm_vec3_copy(frames->positions.at, low);
        glm_vec3_copy(frames->positions.at, high);
    }
    for (const ObFrame *frame = frames; frame < frames + count; frame++) {
        for (size_t i = 0; i < frame->positions.count; i += 3) {
            glm_vec3_minv(&frame->positions.at[i], low, low);
            glm_vec3_maxv(&frame->positions.at[i], high, high);
        }
    }
    return (QuakeExtent){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

static bool holds(const QuakeBox *box, QuakeExtent extent, size_t axis) {
    double start = box->translate[axis];
    double end = start + (double)box->scale[axis] * STEPS;
    double slack =
        fabs((double)box->scale[axis]) / 2 + 4 * FLT_EPSILON * fmax(fabs(start), fabs(end));
    return extent.low[axis] >= fmin(start, end) - slack &&
           extent.high[axis] <= fmax(start, end) + slack;
}

QuakeBox quake_fit_box(ObJob *job, QuakeExtent extent, const QuakeBox *old) {
    QuakeBox box = old ? *old : (QuakeBox){0};
    for (size_t axis = 0; axis < 3; axis++) {
        if (old && holds(old, extent, axis)) {
            continue;
        }
        box.translate[axis] = extent.low[axis];
        box.scale[axis] = (extent.high[axis] - extent.low[axis]) / STEPS;
        if (!isfinite(256 * box.scale[axis] + fabsf(box.translate[axis]))) {
            ob_fail(job, OB_CANT_HOLD, "the model reaches from %g to %g, which is too far to store",
                    extent.low[axis], extent.high[axis]);
        }
    }
    return box;
}
