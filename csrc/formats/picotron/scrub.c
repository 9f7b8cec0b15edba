#include <math.h>

#include "anim/frame_time.h"
#include "anim/sample.h"
#include "base/numbers.h"
#include "formats/picotron/animations.h"

/* Times this near, in seconds, are the same, and an event this near a frame's start is of it. */
static const double same_time = 5e-4;
static const double marker_reach = 1.5 / PICO_TICKS_A_SECOND;

bool pico_is_scrub(const Pod *root) {
    bool fits = pod_field_count(root) > 0;
    for (size_t i = 0; i < pod_field_count(root); i++) {
        fits = fits && pod_is(pod_get(root->fields.at[i].value, "duration"), POD_TABLE);
    }
    return fits;
}

/* The unit is the game's choice. The header's `dt` is taken for the time that passes in a tick. */
double pico_scrub_unit(ObJob *job, const PodFile *file) {
    double step = pod_number(pod_get(file->metadata, "dt"), 0);
    if (step > 1e-6 && step < 1e6) {
        return step * PICO_TICKS_A_SECOND;
    }
    for (size_t i = 0; i < pod_field_count(file->root); i++) {
        PodList list = pod_list(job, pod_get(file->root->fields.at[i].value, "duration"), 1, 0);
        for (size_t k = 0; k < list.count; k++) {
            if (fmod(pod_number(list.at[k], 0), 1) != 0 && !pod_is_overridden(file->root, i)) {
                return 1;
            }
        }
    }
    return PICO_TICKS_A_SECOND;
}

/* Returns when each frame starts, and then the end. */
static ObDoubles starts_of(ObJob *job, const Pod *animation, const char *name, double unit) {
    PodList durations = pod_list(job, pod_get(animation, "duration"), 1, 0);
    ObDoubles starts;
    OB_NEW(job, starts, durations.count + 1);
    double sum = 0;
    for (size_t i = 0; i < durations.count; i++) {
        double duration = pod_number(durations.at[i], NAN);
        if (!(duration >= 0 && duration < 1e9)) {
            ob_fail_on(job, OB_DAMAGED, OB_CULPRIT(CLIP, name),
                       "animation \"%s\", frame %zu: expected a duration", name, i + 1);
        }
        sum += duration;
        starts.at[i + 1] = sum / unit;
    }
    return starts;
}

static PodList column(ObJob *job, const Pod *animation, const char *key, size_t count) {
    return pod_list(job, pod_get(animation, key), 1, count);
}

/* A frame that has no value in a list takes the one at index -1. */
static const Pod *or_default(const Pod *animation, const char *key, const Pod *value) {
    return pod_is_true(value) ? value : pod_at(pod_get(animation, key), -1);
}

static PicoSprite sprite_of(const Pod *animation, const Pod *number, const Pod *pivot) {
    number = or_default(animation, "sprite", number);
    pivot = or_default(animation, "pivot", pivot);
    PicoSprite sprite = {ob_to_int(fmin(fmax(pod_number(number, OB_NONE), OB_NONE), UINT16_MAX)), 0,
                         0};
    if (pod_is(pivot, POD_ARRAY) && pivot->array.numbers.count >= 2) {
        sprite.x = 0 - pivot->array.numbers.at[0];
        sprite.y = 0 - pivot->array.numbers.at[1];
    }
    return sprite;
}

PicoBankSet pico_scrub_banks(ObJob *job, const Pod *root) {
    PicoBankSet used = {0};
    for (size_t i = 0; i < pod_field_count(root); i++) {
        const Pod *animation = root->fields.at[i].value;
        size_t count = pod_list(job, pod_get(animation, "duration"), 1, 0).count;
        PodList numbers = column(job, animation, "sprite", count);
        for (size_t frame = 0; frame < count; frame++) {
            int32_t number = sprite_of(animation, numbers.at[frame], NULL).number;
            if (number >= 0) {
                used.has[number / PICO_BANK_SPRITES] = true;
            }
        }
    }
    return used;
}

void pico_read_scrub(ObJob *job, ObModel *model, const char *name, const Pod *animation,
                     double unit) {
    ObDoubles times = starts_of(job, animation, name, unit);
    ObClip clip = {.name = name, .seconds = times.at[--times.count], .loop = true};
    clip.rate = unit == PICO_TICKS_A_SECOND ? unit : 0;
    PodList numbers = column(job, animation, "sprite", times.count);
    PodList pivots = column(job, animation, "pivot", times.count);
    PodList events = column(job, animation, "events", times.count);
    PicoFrames frames;
    OB_NEW(job, frames, times.count);
    for (size_t i = 0; i < times.count; i++) {
        PicoSprite sprite = sprite_of(animation, numbers.at[i], pivots.at[i]);
        if (sprite.number >= 0) {
            OB_PUSH(job, frames.at[i], sprite);
        }
        for (size_t k = 0; k < pod_field_count(events.at[i]); k++) {
            const Pod *key = events.at[i]->fields.at[k].key;
            if (pod_is(key, POD_STRING) && !pod_is_overridden(events.at[i], k)) {
                OB_PUSH(job, clip.events, (ObEvent){.name = key->text, .time = times.at[i]});
            }
        }
    }
    pico_add_clip(job, model, clip, frames, times);
}

typedef struct {
    ObJob *job;
    const ObModel *model;
    const ObClip *clip;
    const Pod *old;
    ObDoubles before; /* These are the starts in the file. */
    ObDoubles starts;
    PodList durations, numbers, pivots, events;
    ObTexts *event_names; /* Each frame has a list. */
} Draft;

static bool is_near(ObDoubles times, double time, double reach) {
    for (size_t i = 0; i < times.count; i++) {
        if (fabs(times.at[i] - time) < reach) {
            return true;
        }
    }
    return false;
}

static PicoSprite shown_at(const Draft *draft, double time) {
    PicoFrame frame = pico_frame_at(draft->job, draft->model, draft->clip, time, same_time);
    if (frame.count > 1) {
        ob_fail_on(draft->job, OB_CANT_HOLD, OB_CULPRIT(CLIP, draft->clip->name),
                   "clip \"%s\" shows %zu sprites at %g s, but an .anm holds one; save an .anim",
                   draft->clip->name, frame.count, time);
    }
    return frame.count > 0 ? frame.at[0] : (PicoSprite){OB_NONE, 0, 0};
}

/* A frame starts where the image changes, at an event, and at a key where one did before. */
static ObDoubles find_starts(const Draft *draft) {
    const ObClip *clip = draft->clip;
    ObDoubles keys = {0};
    OB_PUSH(draft->job, keys, 0);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        for (size_t key = 0; key < clip->tracks.at[i].times.count; key++) {
            OB_PUSH(draft->job, keys, fmax(clip->tracks.at[i].times.at[key], 0));
        }
    }
    ob_sort_times(keys);
    ObDoubles starts = {0};
    PicoSprite last = {0};
    for (size_t i = 0; i < keys.count && keys.at[i] < clip->seconds - same_time; i++) {
        if (starts.count > 0 && keys.at[i] - starts.at[starts.count - 1] < same_time) {
            continue;
        }
        PicoSprite now = shown_at(draft, keys.at[i]);
        bool differs =
            now.number != last.number || fabs(now.x - last.x) + fabs(now.y - last.y) > 0.01;
        if (i == 0 || differs || is_near(draft->before, keys.at[i], same_time)) {
            OB_PUSH(draft->job, starts, keys.at[i]);
            last = now;
        }
    }
    for (size_t i = 0; i < clip->events.count; i++) {
        double time = round(clip->events.at[i].time * PICO_TICKS_A_SECOND) / PICO_TICKS_A_SECOND;
        if (time > 0 && time < clip->seconds - same_time && !is_near(starts, time, marker_reach)) {
            OB_PUSH(draft->job, starts, time);
        }
    }
    OB_PUSH(draft->job, starts, fmax(clip->seconds, 0));
    ob_sort_times(starts);
    return starts;
}

static bool has_no_length(ObDoubles starts, size_t frame) {
    return starts.at[frame + 1] - starts.at[frame] < same_time;
}

/* No key can show a frame of no length, so those stay only while all others keep their times. */
static ObDoubles with_instants(const Draft *draft, ObDoubles starts) {
    ObDoubles before = draft->before;
    ObDoubles shown = {ob_scratch(draft->job, before.count, sizeof(double)), 0};
    for (size_t i = 0; i < before.count; i++) {
        if (i + 1 == before.count || !has_no_length(before, i)) {
            shown.at[shown.count++] = before.at[i];
        }
    }
    if (shown.count == before.count) {
        return starts;
    }
    bool same = shown.count == starts.count;
    for (size_t i = 0; same && i < starts.count; i++) {
        same = fabs(shown.at[i] - starts.at[i]) < same_time;
    }
    if (!same) {
        ob_warn_on(draft->job, "empty-frames-lost", OB_CULPRIT(CLIP, draft->clip->name),
                   "clip \"%s\" has other frames now, so those of no length are left out",
                   draft->clip->name);
    }
    return same ? before : starts;
}

static bool lacks_event(const Draft *draft, size_t frame, const char *name) {
    ObTexts names = draft->event_names[frame];
    bool lacks = pod_get(draft->events.at[frame], name);
    for (size_t i = 0; lacks && i < names.count; i++) {
        lacks = strcmp(names.at[i], name) != 0;
    }
    return lacks;
}

/* Returns the frame that starts nearest, or one of no length there that had the event. */
static size_t frame_of(const Draft *draft, const ObEvent *event) {
    const double *starts = draft->starts.at;
    ObKeySpan between =
        ob_locate((ObDoubles){draft->starts.at, draft->starts.count - 1}, event->time);
    size_t frame = starts[between.to] - event->time < event->time - starts[between.from]
                       ? between.to
                       : between.from;
    for (size_t i = frame; i > 0 && has_no_length(draft->starts, i - 1); i--) {
        frame = lacks_event(draft, i - 1, event->name) ? i - 1 : frame;
    }
    return frame;
}

static void draft_events(Draft *draft) {
    ObJob *job = draft->job;
    draft->event_names = ob_scratch(job, draft->events.count, sizeof *draft->event_names);
    for (size_t i = 0; i < draft->clip->events.count; i++) {
        const ObEvent *event = &draft->clip->events.at[i];
        ObTexts *names = &draft->event_names[frame_of(draft, event)];
        OB_PUSH(job, *names, event->name);
    }
    for (size_t frame = 0; frame < draft->events.count; frame++) {
        const Pod *old = draft->events.at[frame];
        ObTexts names = draft->event_names[frame];
        PodList values = {0};
        for (size_t i = 0; i < names.count; i++) {
            const Pod *value = pod_get(old, names.at[i]);
            OB_PUSH(job, values, value ? value : pod_with_bool(job, NULL, true));
        }
        if (pod_is(old, POD_TABLE) || names.count > 0 || frame + 1 >= draft->before.count) {
            draft->events.at[frame] = pod_with_names(job, old, names, values);
        }
    }
}

static void draft_frame(Draft *draft, size_t i, double unit) {
    ObJob *job = draft->job;
    double duration = (draft->starts.at[i + 1] - draft->starts.at[i]) * unit;
    if (!(fabs(pod_number(draft->durations.at[i], NAN) - duration) < same_time * unit)) {
        bool is_whole = fabs(duration - round(duration)) < same_time * unit;
        draft->durations.at[i] = pod_with_number(job, NULL, is_whole ? round(duration) : duration);
    }
    PicoSprite now = shown_at(draft, draft->starts.at[i]);
    PicoSprite before = sprite_of(draft->old, draft->numbers.at[i], draft->pivots.at[i]);
    if (now.number != before.number) {
        /* Where nil would show the default, -1 names a sprite that no bank has. */
        bool can_be_nil = now.number < 0 && !or_default(draft->old, "sprite", NULL);
        draft->numbers.at[i] = can_be_nil ? NULL : pod_with_number(job, NULL, now.number);
    }
    double pivot[] = {-pico_pixel(now.x, before.x), -pico_pixel(now.y, before.y)};
    if (now.number >= 0 &&
        (pivot[0] != -before.x || pivot[1] != -before.y || i + 1 >= draft->before.count)) {
        PodArray array = {2, 1, .numbers = {ob_clone(job, pivot, 2, sizeof *pivot), 2}};
        draft->pivots.at[i] = pod_new(job, (Pod){POD_ARRAY, .array = array});
    }
}

/* A list may be longer than that of the durations. Its further values stay at their places. */
static PodList with_further_values(const Draft *draft, const Pod *old, PodList items) {
    size_t frames = draft->before.count - 1;
    size_t first = frames > items.count ? frames : items.count;
    PodList all = pod_list(draft->job, old, 1, first + pod_field_count(old) + 1);
    if (!all.at[first]) {
        return items;
    }
    for (size_t i = 0; i < first; i++) {
        all.at[i] = i < items.count ? items.at[i] : NULL;
    }
    all.count = first;
    while (all.at[all.count]) {
        all.count++;
    }
    return all;
}

static const Pod *with_column(const Draft *draft, const Pod *animation, const char *key,
                              PodList items) {
    ObJob *job = draft->job;
    const Pod *old = pod_get(animation, key);
    items = with_further_values(draft, old, items);
    bool any = pod_is(old, POD_TABLE);
    for (size_t i = 0; i < items.count; i++) {
        any = any || items.at[i];
    }
    return any ? pod_with_field(job, animation, key, pod_with_list(job, old, 1, items)) : animation;
}

const Pod *pico_with_scrub(ObJob *job, const Pod *old, const ObModel *model, const ObClip *clip,
                           double unit) {
    Draft draft = {job, model, clip, old, .before = starts_of(job, old, clip->name, unit)};
    draft.starts = with_instants(&draft, find_starts(&draft));
    size_t count = draft.starts.count - 1;
    if (count == 0) {
        return draft.before.count == 1 && old
                   ? old
                   : pod_with_field(job, NULL, "duration", pod_new(job, (Pod){.kind = POD_TABLE}));
    }
    draft.durations = column(job, old, "duration", count);
    draft.numbers = column(job, old, "sprite", count);
    draft.pivots = column(job, old, "pivot", count);
    draft.events = column(job, old, "events", count);
    for (size_t i = 0; i < count; i++) {
        if (!has_no_length(draft.starts, i)) {
            draft_frame(&draft, i, unit);
        }
    }
    draft_events(&draft);
    const Pod *animation = with_column(&draft, old, "duration", draft.durations);
    animation = with_column(&draft, animation, "events", draft.events);
    animation = with_column(&draft, animation, "pivot", draft.pivots);
    animation = with_column(&draft, animation, "sprite", draft.numbers);
    size_t known = 1 + (size_t)!!pod_get(old, "events") + (size_t)!!pod_get(old, "pivot") +
                   (size_t)!!pod_get(old, "sprite");
    if (draft.starts.count != draft.before.count && pod_field_count(old) > known) {
        ob_warn_on(job, "lists-stale", OB_CULPRIT(CLIP, clip->name),
                   "clip \"%s\" has other frames now, but the game's own lists stay as they were",
                   clip->name);
    }
    if (!clip->loop) {
        ob_note(job, "loop-flag-lost", OB_CULPRIT(CLIP, clip->name),
                "an .anm has no loop flag, so clip \"%s\" reads back as a loop", clip->name);
    }
    return animation;
}
