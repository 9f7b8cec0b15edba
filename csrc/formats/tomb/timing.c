#include "formats/tomb/timing.h"

#include <math.h>

#include "anim/frame_time.h"
#include "anim/sample.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/even_keys.h"
#include "formats/tomb/frame_map.h"
#include "formats/tomb/machine.h"
#include "formats/tomb/to_document.h"

bool tomb_is_followed(const ObClip *clip) {
    return ob_get_int(clip->attributes, TOMB_ATTR_FOLLOWED_TO, OB_NONE) == tomb_last_tick(clip);
}

static bool has_stored_length(const ObClip *clip) {
    ObInts stored = ob_get_ints(clip->attributes, TOMB_ATTR_STORED_KEYS);
    int32_t last = tomb_last_tick(clip);
    return stored.count != 3 || last == stored.at[1] ||
           last ==
               tomb_played_last_frame(stored.at[1], (size_t)OB_MAX(stored.at[0], 0), stored.at[2]);
}

static bool is_classic(const ObModel *model) {
    return ob_get_int(model->attributes, TOMB_ATTR_GAME, TOMB_TR4) != TOMB_ENGINE;
}

/* Many loops have no key at their end, one tick after the last frame. Once that tick is longer, or
 * comes first, it must lead to the first pose. */
static void key_ends_of_loop(ObClipEdit edit) {
    ObClip *clip = edit.clip;
    double last = (double)tomb_last_tick(clip) / TOMB_TICKS;
    for (ObTrack *track = clip->tracks.at;
         clip->loop && track < clip->tracks.at + clip->tracks.count; track++) {
        size_t count = track->times.count;
        if (count > 1 && !ob_moves_vertices(track) &&
            track->times.at[count - 1] < clip->seconds - 1e-4) {
            ObTrack held = ob_closed_track(edit.job, track, last - 1e-4);
            if (held.times.count > count) {
                size_t size = ob_key_size(track);
                held.times.at[count] = last;
                memcpy(&held.values.at[count * size], &held.values.at[(count - 1) * size],
                       size * sizeof(float));
            }
            *track = ob_closed_track(edit.job, &held, clip->seconds);
            if (track->interpolation == OB_SLERP) {
                ob_align_signs(track->values.at, track->times.count);
            }
        }
    }
}

/* `apart` is how many ticks were asked to lie between keys. */
static int32_t nearest_rate(ObClipEdit edit, double apart) {
    bool classic = is_classic(edit.model);
    int32_t rate = tomb_round(apart, 1, TOMB_SLOWEST_RATE);
    if (fabs(apart - rate) > 1e-3) {
        rate = classic ? tomb_even_rate(apart) : tomb_round(floor(apart), 1, TOMB_SLOWEST_RATE);
        ob_warn_on(edit.job, "rate-rounded", OB_CULPRIT(CLIP, edit.clip->name),
                   "keys lie whole ticks apart, so clip \"%s\" gets %g a second in place of %g",
                   edit.clip->name, (double)TOMB_TICKS / rate, TOMB_TICKS / apart);
    } else if (classic && rate != tomb_even_rate(rate) && rate != tomb_rate_of(edit.clip)) {
        ob_warn_on(
            edit.job, "uneven-blend", OB_CULPRIT(CLIP, edit.clip->name),
            "clip \"%s\" gets Frame Rate %d, but the classic engines blend evenly only at 1, 2 "
            "and 4",
            edit.clip->name, rate);
    }
    return rate;
}

static void resample(ObClipEdit edit, ObTiming timing) {
    double ticks = TOMB_TICKS;
    if (timing.kind == OB_TO_RATE) {
        ob_require_positive(edit.job, timing.amount, "the frame rate");
    } else {
        ob_require_frame_count(edit.job, timing.amount);
        ticks = tomb_tick_of(edit.clip->seconds);
    }
    tomb_resample(edit,
                  ticks > 0 ? nearest_rate(edit, ticks / timing.amount) : tomb_rate_of(edit.clip),
                  timing.smooth);
}

static double on_tick(double seconds) {
    return round(seconds * TOMB_TICKS) / TOMB_TICKS;
}

/* Returns the change with its times on whole ticks, which is all that a file holds. */
static ObTiming on_ticks(ObClipEdit edit, ObTiming timing) {
    const double tick = 1.0 / TOMB_TICKS;
    if (timing.kind == OB_STRETCH) {
        ob_require_positive(edit.job, timing.amount, "the length");
        timing.amount = fmax(on_tick(timing.amount), tick);
    } else if (timing.kind == OB_TRIM) {
        ob_require_part(edit, timing.start, timing.end);
        timing.end = fmin(fmax(on_tick(timing.end), tick), edit.clip->seconds);
        timing.start = fmax(0, fmin(on_tick(timing.start), on_tick(timing.end - tick)));
    }
    return timing;
}

static double first_number(const ObClip *clip, size_t motion) {
    ObDoubles numbers = ob_get_floats(clip->attributes, *tomb_motion_names[motion]);
    return numbers.count > 0 ? numbers.at[0] : 0;
}

/* The game moves an object on each frame by its speed plus the frame times its acceleration. */
static void change_speed(ObClipEdit edit, const TombFrameMap *map, size_t motion) {
    const double old[] = {first_number(edit.clip, motion), first_number(edit.clip, motion + 1)};
    double now[] = {old[0], old[1]};
    if (map->kind == OB_REVERSE) {
        now[0] = 0 - (old[0] + old[1] * map->old_last);
    } else if (map->kind == OB_TRIM) {
        now[0] = old[0] + old[1] * map->start;
    } else if ((map->kind == OB_STRETCH || map->kind == OB_SPLICE) && map->old_length > 0) {
        /* Its strides are as long as they were, so all its frames together cover the same ground.
         */
        double pace = (map->old_last + 1.0) / (map->last + 1.0);
        now[1] = old[1] * pace * pace;
        now[0] = (old[0] + old[1] * map->old_last / 2) * pace - now[1] * map->last / 2;
    }
    for (size_t i = 0; i < 2; i++) {
        if (now[i] != old[i]) {
            ob_set_floats(edit.job, &edit.clip->attributes, *tomb_motion_names[motion + i],
                          (ObDoubles){ob_clone(edit.job, &now[i], 1, sizeof *now), 1});
        }
    }
}

/* A clip without meshes has only its stored boxes, which move as a track would. */
static void move_boxes(ObClipEdit edit, const TombFrameMap *map, int32_t old_rate) {
    enum { SIDES = sizeof(TombBox) / sizeof(float) };
    ObBytes old = ob_get_bytes(edit.clip->attributes, TOMB_ATTR_BOXES);
    size_t old_count = old.count / sizeof(TombBox);
    int32_t rate = tomb_rate_of(edit.clip);
    if (old_count == 0 || map->last > TOMB_LONGEST_CLIP || map->kind == OB_SPLICE) {
        return;
    }
    double start = tomb_moved_moment(map, 0);
    double pace = tomb_moved_moment(map, 1) - start;
    size_t count = tomb_keys_to_reach(map->last, rate);
    float *boxes = ob_alloc(edit.job, count, sizeof(TombBox));
    for (size_t i = 0; i < count; i++) {
        double key =
            fmin(fmax(((double)i * rate - start) / pace / old_rate, 0), (double)old_count - 1);
        float ends[2][SIDES];
        memcpy(ends[0], &old.at[(size_t)floor(key) * sizeof(TombBox)], sizeof(TombBox));
        memcpy(ends[1], &old.at[(size_t)ceil(key) * sizeof(TombBox)], sizeof(TombBox));
        for (size_t side = 0; side < SIDES; side++) {
            boxes[SIDES * i + side] =
                ends[0][side] + (ends[1][side] - ends[0][side]) * (float)(key - floor(key));
        }
    }
    OB_UNSHARE(edit.job, edit.clip->attributes);
    ObAttribute *attribute =
        (ObAttribute *)OB_FIND_ATTRIBUTE(edit.clip->attributes, TOMB_ATTR_BOXES);
    attribute->bytes = (ObBytes){(uint8_t *)boxes, count * sizeof(TombBox)};
}

/* The frame tools work on the file's keys, and so keep its rate. */
static void choose_rate(ObClipEdit edit, ObTimingKind kind) {
    ObClip *clip = edit.clip;
    if (kind != OB_SPLICE && clip->rate > 0 && clip->tracks.count > 0) {
        int32_t rate =
            is_classic(edit.model) ? tomb_even_rate(tomb_rate_of(clip)) : tomb_rate_of(clip);
        clip->rate = (double)TOMB_TICKS / tomb_rate_to_hold(edit.job, clip, rate, 1);
    }
}

static void change_references(ObClipEdit edit, const TombFrameMap *map, ObEvents events) {
    ObClip *clip = edit.clip;
    tomb_move_events(edit, map, events);
    change_speed(edit, map, TOMB_SPEED);
    change_speed(edit, map, TOMB_SIDE_SPEED);
    /* An .anim does not know its own number, so none of its links is known to lead into it. */
    if (!ob_get_int(edit.model->attributes, TOMB_ATTR_RELATIVE_LINKS, 1)) {
        return;
    }
    tomb_move_links(edit, map);
    if (map->kind == OB_CLOSE_LOOP &&
        OB_FIND_ATTRIBUTE(clip->attributes, TOMB_ATTR_NEXT_ANIMATION) &&
        tomb_number_of(clip) != OB_NONE) {
        tomb_set_int(edit.job, &clip->attributes, TOMB_ATTR_NEXT_ANIMATION, tomb_number_of(clip));
        tomb_set_int(edit.job, &clip->attributes, TOMB_ATTR_NEXT_FRAME, 0);
        if (OB_FIND_ATTRIBUTE(clip->attributes, TOMB_ATTR_REMOVED)) {
            tomb_set_int(edit.job, &clip->attributes, TOMB_ATTR_REMOVED, 0);
        }
    }
}

void tomb_change_timing(ObClipEdit edit, ObTiming timing) {
    ObClip *clip = edit.clip;
    const ObClip old = *clip;
    TombFrameMap map = {timing.kind, tomb_tick_of(old.seconds), tomb_last_tick(&old), 0, 0, 0};
    bool resamples = timing.kind == OB_TO_RATE || timing.kind == OB_TO_FRAMES;
    if (timing.kind != OB_SPLICE && timing.kind != OB_CLOSE_LOOP) {
        key_ends_of_loop(edit);
    }
    if (resamples) {
        resample(edit, timing);
    } else {
        timing = on_ticks(edit, timing);
        clip->events.count = 0;
        ob_change_timing(edit, timing);
        choose_rate(edit, timing.kind);
    }
    map.length = tomb_tick_of(clip->seconds);
    map.last = tomb_last_tick(clip);
    map.start = tomb_tick_of(timing.start);
    move_boxes(edit, &map, tomb_rate_of(&old));
    if (!resamples) {
        change_references(edit, &map, old.events);
    }
    /* A length that was changed by hand before is still the writer's to follow. */
    if (OB_FIND_ATTRIBUTE(old.attributes, TOMB_ATTR_FOLLOWED_TO) ? tomb_is_followed(&old)
                                                                 : has_stored_length(&old)) {
        tomb_set_int(edit.job, &clip->attributes, TOMB_ATTR_FOLLOWED_TO, map.last);
    }
}
