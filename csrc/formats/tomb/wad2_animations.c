/* Reads and writes a .wad2's animations. */
#include "base/limits.h"
#include "formats/tomb/wad2.h"

/* This describes the integers that each generation of the chunk starts with. */
typedef struct {
    const char *id;
    size_t unused; /* This many follow the rate. */
    bool legacy;   /* It counts its frames, and has speeds as a .wad does. */
    bool blends;   /* Its frames of blending stand at the end. */
} Generation;

enum { USUAL, LEGACY, BLENDING };

static const Generation generations[] = {[USUAL] = {"W2Ani2", 0, false, false},
                                         [LEGACY] = {"W2Ani", 0, true, false},
                                         [BLENDING] = {"W2Ani3", 0, false, true},
                                         {"W2Anm", 2, true, false}};

static const char *const curve_ids[TOMB_CURVE_POINTS] = {"W2CurveStart", "W2CurveEnd",
                                                         "W2CurveHStart", "W2CurveHEnd"};

static const Generation *generation_of(const Chunk *chunk) {
    for (size_t i = 0; i < OB_COUNT(generations); i++) {
        if (chunk_is(chunk, generations[i].id)) {
            return &generations[i];
        }
    }
    return NULL;
}

static int32_t take(ObCursor *cursor) {
    int32_t number = chunk_take_int(cursor, "an animation's numbers");
    return OB_MIN(OB_MAX(number, -TOMB_FARTHEST), TOMB_FARTHEST);
}

static TombLink take_link(ObCursor *cursor) {
    int32_t animation = take(cursor);
    return (TombLink){animation, take(cursor), NULL};
}

static TombKey read_key(Chunk chunk) {
    TombKey key = {.source = {chunk.whole, false}};
    for (Chunk part; chunk_next(&chunk.body, &part);) {
        if (chunk_is(&part, "W2KfA")) {
            TombAngle angle = {0};
            chunk_take_floats(&part.body, angle.degrees, 3, "angles");
            tomb_flip_angles(angle.degrees);
            OB_PUSH(chunk.body.job, key.angles, angle);
        } else if (chunk_is(&part, "W2KfOffs")) {
            wad2_take_point(&part.body, key.offset);
        } else if (chunk_is(&part, "W2KfBB")) {
            key.box = wad2_read_box(part.body);
        }
    }
    return key;
}

/* Returns false if the chunk is no point of a curve. */
static bool read_curve_point(Chunk chunk, TombBlend *blend) {
    for (size_t i = 0; i < TOMB_CURVE_POINTS; i++) {
        if (chunk_is(&chunk, curve_ids[i])) {
            float point[2];
            chunk_take_floats(&chunk.body, point, 2, "a point of a curve");
            tomb_set_curve_point(blend, i, point);
            return true;
        }
    }
    return false;
}

/* Returns the list that follows a dispatch's numbers, which is empty if the chunk ends there. */
static ObCursor rest_of(Chunk chunk) {
    bool has_list = chunk.body.offset < chunk.body.bytes.count;
    return has_list ? chunk.body : chunk_reopen(chunk.body.job, (ObBytes){0}, 0).body;
}

static TombDispatch read_dispatch(TombWad *wad, Chunk chunk) {
    TombDispatch dispatch = {.low = take(&chunk.body), .source = {chunk.whole, false}};
    dispatch.high = take(&chunk.body);
    dispatch.next = take_link(&chunk.body);
    dispatch.has_span = chunk_is(&chunk, "W2Disp2");
    if (dispatch.has_span) {
        dispatch.span = take(&chunk.body) - dispatch.next.frame;
        dispatch.blend.frames = take(&chunk.body);
        ObCursor list = rest_of(chunk);
        for (Chunk part; chunk_next(&list, &part);) {
            if (!read_curve_point(part, &dispatch.blend)) {
                wad2_note_chunk(wad, &part, "");
            }
        }
    }
    return dispatch;
}

static TombChange read_change(TombWad *wad, Chunk chunk) {
    TombChange change = {.goal = take(&chunk.body), .source = {chunk.whole, false}};
    for (Chunk part; chunk_next(&chunk.body, &part);) {
        if (chunk_is(&part, "W2Disp") || chunk_is(&part, "W2Disp2")) {
            TombDispatch dispatch = read_dispatch(wad, part);
            OB_PUSH(chunk.body.job, change.dispatches, dispatch);
        }
    }
    return change;
}

static TombCommand read_command(Chunk chunk) {
    TombCommand command = {.operation = take(&chunk.body), .source = {chunk.whole, false}};
    for (size_t i = 0; i < 3; i++) {
        command.operands[i] = take(&chunk.body);
    }
    if (chunk_is(&chunk, "W2Cmd")) {
        tomb_unpack_condition(&command);
    }
    return command;
}

static void read_numbers(ObCursor *body, const Generation *generation, TombAnimation *animation) {
    animation->state = take(body);
    animation->last_frame = tomb_last_frame(take(body) - generation->legacy);
    animation->rate = take(body);
    for (size_t i = 0; i < generation->unused; i++) {
        take(body);
    }
    for (size_t i = 0; generation->legacy && i < TOMB_MOTIONS; i++) {
        animation->motion[i] = chunk_take_int(body, "a speed") / (double)TOMB_FIXED_ONE;
    }
    animation->next = take_link(body);
    animation->blend.frames = generation->blends ? take(body) : 0;
}

static void limit_keys(ObCursor list) {
    int64_t count = 0;
    size_t start = list.offset;
    for (Chunk part; list.bytes.count - start > OB_MAX_KEYS && chunk_next(&list, &part);) {
        count += chunk_is(&part, "W2Kf");
    }
    ob_limit_keys(list.job, count, start);
}

bool wad2_read_animation(TombWad *wad, Chunk chunk, TombAnimation *animation) {
    ObJob *job = chunk.body.job;
    const Generation *generation = generation_of(&chunk);
    if (!generation) {
        return false;
    }
    *animation = (TombAnimation){.source = {chunk.whole, false}};
    read_numbers(&chunk.body, generation, animation);
    limit_keys(chunk.body);
    Chunk speeds = {0};
    for (Chunk part; chunk_next(&chunk.body, &part);) {
        if (chunk_is(&part, "W2Kf")) {
            TombKey key = read_key(part);
            OB_PUSH(job, animation->keys, key);
        } else if (chunk_is(&part, "W2StCh")) {
            TombChange change = read_change(wad, part);
            OB_PUSH(job, animation->changes, change);
        } else if (chunk_is(&part, "W2Cmd") || chunk_is(&part, "W2Cmd2")) {
            TombCommand command = read_command(part);
            OB_PUSH(job, animation->commands, command);
        } else if (chunk_is(&part, "W2AnmName")) {
            animation->name = chunk_take_text(&part.body);
        } else if (chunk_is(&part, "W2AniV")) {
            speeds = part;
        } else if (chunk_is(&part, "W2AniRM")) {
            animation->root_flags = chunk_take_int(&part.body, "root motion flags");
        } else if (!read_curve_point(part, &animation->blend)) {
            wad2_note_chunk(wad, &part, "");
        }
    }
    if (speeds.id.count > 0) {
        float velocities[TOMB_MOTIONS];
        chunk_take_floats(&speeds.body, velocities, TOMB_MOTIONS, "speeds");
        tomb_set_velocities(animation, velocities);
    }
    return true;
}

static void put_key(ObBuffer *out, const TombKey *key) {
    if (tomb_put_if_kept(out, key->source)) {
        return;
    }
    ObBuffer parts = {.job = out->job};
    wad2_put_point(&parts, "W2KfOffs", key->offset);
    wad2_put_box(&parts, "W2KfBB", key->box);
    for (size_t i = 0; i < key->angles.count; i++) {
        float degrees[3];
        tomb_stored_angles(&key->angles.at[i], degrees);
        chunk_put(&parts, "W2KfA", degrees, sizeof degrees);
    }
    size_t opened = chunk_open(out, "W2Kf", NULL);
    chunk_put_merged(out, chunk_reopen(out->job, key->source.bytes, 0).body, parts.bytes,
                     " W2KfA ");
    chunk_close(out, opened);
}

static void put_curve(ObBuffer *out, const TombBlend *blend) {
    for (size_t i = 0; i < TOMB_CURVE_POINTS; i++) {
        chunk_put(out, curve_ids[i], &tomb_curve_of(blend)[2 * i], 2 * sizeof(float));
    }
}

/* Editors before 1.11 skip the newer chunk, so it is used only where it is needed. */
static void put_dispatch(ObBuffer *out, const TombDispatch *dispatch) {
    enum { NEWER_NUMBERS = 6 };
    if (tomb_put_if_kept(out, dispatch->source)) {
        return;
    }
    ObBuffer body = {.job = out->job};
    chunk_put_int(&body, dispatch->low);
    chunk_put_int(&body, dispatch->high);
    chunk_put_int(&body, dispatch->next.animation);
    chunk_put_int(&body, dispatch->next.frame);
    bool is_newer = dispatch->has_span || tomb_has_blend(&dispatch->blend);
    if (is_newer) {
        chunk_put_int(&body, tomb_next_high_frame(dispatch));
        chunk_put_int(&body, dispatch->blend.frames);
        Chunk old = chunk_reopen(out->job, dispatch->source.bytes, 0);
        old = chunk_reopen(out->job, chunk_is(&old, "W2Disp2") ? old.whole : (ObBytes){0},
                           NEWER_NUMBERS);
        ObBuffer curve = {.job = out->job};
        put_curve(&curve, &dispatch->blend);
        chunk_put_merged(&body, rest_of(old), curve.bytes, "");
        ob_put_u8(&body, 0);
    }
    chunk_put(out, is_newer ? "W2Disp2" : "W2Disp", body.bytes.at, body.bytes.count);
}

static void put_change(ObBuffer *out, const TombChange *change) {
    if (tomb_put_if_kept(out, change->source)) {
        return;
    }
    ObBuffer parts = {.job = out->job};
    for (size_t i = 0; i < change->dispatches.count; i++) {
        put_dispatch(&parts, &change->dispatches.at[i]);
    }
    size_t opened = chunk_open(out, "W2StCh", NULL);
    chunk_put_int(out, change->goal);
    chunk_put_merged(out, chunk_reopen(out->job, change->source.bytes, 1).body, parts.bytes,
                     " W2Disp ");
    chunk_close(out, opened);
}

/* Every editor reads the packed form, so it is used where it holds the command. */
static void put_command(ObBuffer *out, TombCommand command) {
    enum { PACKED_NUMBERS = 4096 };
    if (tomb_put_if_kept(out, command.source)) {
        return;
    }
    Chunk old = chunk_reopen(out->job, command.source.bytes, 4);
    bool conditional = tomb_has_condition(command.operation);
    bool packs = (conditional && command.operands[2] == TOMB_BOTH_BITS) ||
                 (!chunk_is(&old, "W2Cmd2") &&
                  (!conditional || (ob_in_range(command.operands[1], PACKED_NUMBERS) &&
                                    ob_in_range(command.operands[2], 3))));
    if (packs && conditional) {
        tomb_pack_condition(out->job, &command);
    }
    size_t opened = chunk_open(out, packs ? "W2Cmd" : "W2Cmd2", NULL);
    chunk_put_int(out, command.operation);
    for (size_t i = 0; i < 3; i++) {
        chunk_put_int(out, command.operands[i]);
    }
    chunk_put_merged(out, old.body, (ObBytes){0}, "");
    chunk_close(out, opened);
}

static void put_numbers(ObBuffer *out, const Generation *generation,
                        const TombAnimation *animation) {
    chunk_put_int(out, animation->state);
    chunk_put_int(out, OB_MAX(animation->last_frame, 0) + generation->legacy);
    chunk_put_int(out, animation->rate);
    ob_extend(out, generation->unused);
    for (size_t i = 0; generation->legacy && i < TOMB_MOTIONS; i++) {
        chunk_put_int(out, tomb_round(animation->motion[i] * TOMB_FIXED_ONE, INT32_MIN, INT32_MAX));
    }
    chunk_put_int(out, animation->next.animation);
    chunk_put_int(out, animation->next.frame);
    if (generation->blends) {
        chunk_put_int(out, animation->blend.frames);
    }
}

void wad2_put_animation(ObBuffer *out, const TombAnimation *animation, bool legacy) {
    if (tomb_put_if_kept(out, animation->source)) {
        return;
    }
    Chunk old = chunk_reopen(out->job, animation->source.bytes, 0);
    const Generation *generation = generation_of(&old);
    if (generation) {
        read_numbers(&old.body, generation, &(TombAnimation){0});
    }
    bool had_speeds_in_numbers = generation && generation->legacy;
    if (tomb_has_blend(&animation->blend)) {
        generation = &generations[BLENDING];
    } else if (!generation) {
        generation = &generations[legacy ? LEGACY : USUAL];
    }
    ObBuffer parts = {.job = out->job};
    if (generation->blends) {
        put_curve(&parts, &animation->blend);
    }
    if (animation->name) {
        chunk_put(&parts, "W2AnmName", animation->name, strlen(animation->name));
    }
    for (size_t i = 0; i < animation->keys.count; i++) {
        put_key(&parts, &animation->keys.at[i]);
    }
    for (size_t i = 0; i < animation->changes.count; i++) {
        put_change(&parts, &animation->changes.at[i]);
    }
    for (size_t i = 0; i < animation->commands.count; i++) {
        put_command(&parts, animation->commands.at[i]);
    }
    if (!tomb_keeps_velocities(animation) || (had_speeds_in_numbers && !generation->legacy)) {
        float velocities[TOMB_MOTIONS];
        tomb_get_velocities(animation, velocities);
        chunk_put(&parts, "W2AniV", velocities, sizeof velocities);
    }
    if (animation->root_flags != (animation->before ? animation->before->root_flags : 0)) {
        chunk_put_number(&parts, "W2AniRM", animation->root_flags);
    }
    size_t opened = chunk_open(out, generation->id, &old);
    put_numbers(out, generation, animation);
    chunk_put_merged(out, old.body, parts.bytes, " W2Kf W2StCh W2Cmd ");
    chunk_close(out, opened);
}
