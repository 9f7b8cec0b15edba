#include <math.h>

#include "base/numbers.h"
#include "formats/picotron/animations.h"

/* Its author calls the key by both names. */
static const char *ticks_key(const Pod *animation) {
    return pod_get(animation, "tick") && !pod_get(animation, "ticks") ? "tick" : "ticks";
}

/* His player counts down by whole ticks, and shows each frame for one at least. */
static double ticks_of(const Pod *animation) {
    return fmin(fmax(ceil(pod_number(pod_get(animation, ticks_key(animation)), 1)), 1), INT32_MAX);
}

static PicoFrame read_frame(ObJob *job, const Pod *table, const char *name, size_t index) {
    PodList sprites = pod_list(job, table, 1, 0);
    PicoFrame frame;
    OB_NEW(job, frame, sprites.count);
    bool sound = pod_is(table, POD_TABLE);
    for (size_t i = 0; i < sprites.count; i++) {
        double number = pod_number(pod_get(sprites.at[i], "gfx_index"), NAN);
        frame.at[i] = (PicoSprite){ob_to_int(number), pod_number(pod_get(sprites.at[i], "x"), NAN),
                                   pod_number(pod_get(sprites.at[i], "y"), NAN)};
        sound =
            sound && number >= 0 && number <= UINT16_MAX && isfinite(frame.at[i].x + frame.at[i].y);
    }
    if (!sound) {
        ob_fail_on(job, OB_DAMAGED, OB_CULPRIT(CLIP, name),
                   "animation \"%s\", frame %zu: expected a list of sprites, each with the numbers "
                   "gfx_index, x and y",
                   name, index + 1);
    }
    return frame;
}

void pico_read_anim(ObJob *job, ObModel *model, const char *name, const Pod *animation) {
    if (!pod_is(pod_get(animation, "frames"), POD_TABLE)) {
        ob_fail_on(job, OB_DAMAGED, OB_CULPRIT(CLIP, name),
                   "animation \"%s\": expected a table with `frames`", name);
    }
    PodList tables = pod_list(job, pod_get(animation, "frames"), 1, 0);
    double ticks = ticks_of(animation);
    PicoFrames frames = {0};
    ObDoubles times = {0};
    for (size_t i = 0; i < tables.count; i++) {
        OB_PUSH(job, frames, read_frame(job, tables.at[i], name, i));
        OB_PUSH(job, times, (double)i * ticks / PICO_TICKS_A_SECOND);
    }
    ObClip clip = {.name = name,
                   .seconds = (double)frames.count * ticks / PICO_TICKS_A_SECOND,
                   .rate = PICO_TICKS_A_SECOND / ticks,
                   .loop = pod_is_true(pod_get(animation, "loop"))};
    pico_add_clip(job, model, clip, frames, times);
}

static double common_divisor(double a, double b) {
    while (b > 0) {
        double rest = fmod(a, b);
        a = b;
        b = rest;
    }
    return a;
}

/* Returns whether a clip was only stretched, so that it steps once for each of so many frames of
 * whole ticks. */
static bool has_only_these_keys(const ObClip *clip, double length, size_t count) {
    double ticks = length / (double)count;
    bool fits = clip->tracks.count > 0 && ticks >= 1 && ticks == floor(ticks);
    for (size_t i = 0; fits && i < clip->tracks.count; i++) {
        ObDoubles times = clip->tracks.at[i].times;
        fits = clip->tracks.at[i].interpolation == OB_STEP && times.count >= count;
        for (size_t key = 0; fits && key < times.count; key++) {
            fits = round(times.at[key] * PICO_TICKS_A_SECOND) == (double)key * ticks;
        }
    }
    return fits;
}

/* Returns the clip's own ticks a frame, or fewer if it has steps between its frames. */
static double ticks_for(const ObClip *clip, double length, size_t frames_before) {
    double ticks = clip->rate > 0 ? fmax(round(PICO_TICKS_A_SECOND / clip->rate), 1) : 0;
    if (frames_before > 1 && has_only_these_keys(clip, length, frames_before)) {
        return length / (double)frames_before;
    }
    ticks = common_divisor(fmin(ticks, INT32_MAX), length);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        for (size_t key = 1; key < track->times.count; key++) {
            size_t size = ob_key_size(track);
            const float *value = &track->values.at[key * size];
            double tick = round(track->times.at[key] * PICO_TICKS_A_SECOND);
            if (tick > length || ob_same_bytes(value - size, value, size * sizeof *value)) {
                continue;
            }
            if (track->interpolation == OB_STEP) {
                ticks = common_divisor(ticks, tick);
            } else if (clip->rate == 0) {
                ticks = common_divisor(ticks, 2);
            }
        }
    }
    return fmax(ticks, 1);
}

static const Pod *with_coordinate(ObJob *job, const Pod *sprite, const char *key, double now) {
    const Pod *old = pod_get(sprite, key);
    return pod_with_field(job, sprite, key,
                          pod_with_number(job, old, pico_pixel(now, pod_number(old, NAN))));
}

static bool is_same_sprite(const Pod *old, PicoSprite sprite) {
    return floor(pod_number(pod_get(old, "gfx_index"), NAN)) == sprite.number;
}

static const Pod *with_frame(ObJob *job, const Pod *old, PicoFrame frame) {
    PodList before = pod_list(job, old, 1, 0);
    PodList sprites;
    OB_NEW(job, sprites, frame.count);
    for (size_t i = 0, next = 0; i < frame.count; i++) {
        /* Unknown keys stay with their sprite when others are added or removed. */
        while (before.count - next > frame.count - i && next < before.count &&
               !is_same_sprite(before.at[next], frame.at[i])) {
            next++;
        }
        bool is_old = next < before.count && (before.count - next >= frame.count - i ||
                                              is_same_sprite(before.at[next], frame.at[i]));
        const Pod *sprite = is_old ? before.at[next++] : NULL;
        if (!is_same_sprite(sprite, frame.at[i])) {
            sprite = pod_with_field(job, sprite, "gfx_index",
                                    pod_with_number(job, NULL, frame.at[i].number));
        }
        sprite = with_coordinate(job, sprite, "x", frame.at[i].x);
        sprites.at[i] = with_coordinate(job, sprite, "y", frame.at[i].y);
    }
    return pod_with_list(job, old, 1, sprites);
}

/* Frames at either end that are as they were keep their tables, whatever happened between. */
static PodList with_frames(ObJob *job, PodList before, PicoFrames frames) {
    PodList tables;
    OB_NEW(job, tables, frames.count);
    size_t end = frames.count;
    for (; end > 0 && before.count > 0; end--, before.count--) {
        const Pod *old = before.at[before.count - 1];
        tables.at[end - 1] = with_frame(job, old, frames.at[end - 1]);
        if (tables.at[end - 1] != old) {
            break;
        }
    }
    for (size_t i = 0; i < end; i++) {
        tables.at[i] = with_frame(job, i < before.count ? before.at[i] : NULL, frames.at[i]);
    }
    return tables;
}

const Pod *pico_with_anim(ObJob *job, const Pod *old, const ObModel *model, const ObClip *clip) {
    double length = fmin(fmax(round(clip->seconds * PICO_TICKS_A_SECOND), 0), 0x1p52);
    const Pod *list = pod_get(old, "frames");
    PodList before = pod_list(job, list, 1, 0);
    double ticks = ticks_for(clip, length, before.count);
    if (length / ticks > PICO_MOST_FRAMES) {
        ob_fail_on(job, OB_OVER_LIMIT, OB_CULPRIT(CLIP, clip->name),
                   "clip \"%s\" passes the limit of 65,536 frames", clip->name);
    }
    PicoFrames frames;
    OB_NEW(job, frames, (size_t)(length / ticks));
    for (size_t i = 0; i < frames.count; i++) {
        frames.at[i] = pico_frame_at(job, model, clip, (double)i * ticks / PICO_TICKS_A_SECOND,
                                     0.499 / PICO_TICKS_A_SECOND);
    }
    if (clip->events.count > 0) {
        ob_warn_on(job, "events-lost", OB_CULPRIT(CLIP, clip->name),
                   "an .anim holds no events, so those of clip \"%s\" are left out", clip->name);
    }
    list = pod_with_list(job, list, 1, with_frames(job, before, frames));
    const Pod *animation = pod_with_field(job, old, "frames", list);
    const Pod *loop = old ? pod_with_bool(job, pod_get(old, "loop"), clip->loop)
                          : pod_new(job, (Pod){POD_BOOL, .number = clip->loop});
    animation = pod_with_field(job, animation, "loop", loop);
    return old && ticks_of(old) == ticks
               ? animation
               : pod_with_field(job, animation, ticks_key(old), pod_with_number(job, NULL, ticks));
}
