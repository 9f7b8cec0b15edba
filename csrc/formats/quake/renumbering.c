#include "formats/quake/renumbering.h"

#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/prepare.h"
#include "formats/quake/roles.h"

static bool is_group(const ObClip *clip, bool is_md2) {
    return !is_md2 && ob_get_int(clip->attributes, QUAKE_ATTR_GROUP, 0);
}

/* Returns the number that game code has for each frame, and for the end. A group has only one. */
static const size_t *frame_numbers(ObJob *job, const ObModel *model, bool is_md2) {
    size_t count = model->meshes.at[0].frames.count;
    bool *goes_on = ob_scratch(job, count + 1, sizeof *goes_on);
    for (size_t i = 0; i < model->clips.count; i++) {
        QuakeFrameRun run = quake_run_of(&model->clips.at[i]);
        for (size_t k = 1; is_group(&model->clips.at[i], is_md2) && k < run.count; k++) {
            goes_on[OB_MIN(run.first + k, count)] = true;
        }
    }
    size_t *numbers = ob_scratch(job, count + 1, sizeof *numbers);
    for (size_t i = 1; i <= count; i++) {
        numbers[i] = numbers[i - 1] + !goes_on[i];
    }
    return numbers;
}

typedef struct {
    const ObModel *model;
    const size_t *numbers;
} Numbered;

static QuakeFrameRun in_numbers(Numbered own, QuakeFrameRun run) {
    size_t count = own.model->meshes.at[0].frames.count;
    size_t first = own.numbers[OB_MIN(run.first, count)];
    return (QuakeFrameRun){run.name, first,
                           own.numbers[OB_MIN(run.first + run.count, count)] - first};
}

/* Returns whether the base's frames of that run are the model's from `first` on. */
static bool has_frames_at(const ObModel *model, QuakeFrameRun old, size_t first) {
    ObFrames frames = model->meshes.at[0].frames;
    bool same = first + old.count <= frames.count;
    for (size_t i = 0; same && i < old.count; i++) {
        same = frames.at[first + i].origin == (int32_t)(old.first + i);
    }
    return same;
}

/* Returns the frames that now stand for a clip of the base, or none. They may be a new clip's that
 * took its name or its place, or may have lost their clip. */
static QuakeFrameRun successor(const ObModel *model, const ObClip *old) {
    QuakeFrameRun before = quake_run_of(old);
    QuakeFrameRun found = {old->name, before.first,
                           has_frames_at(model, before, before.first) ? before.count : 0};
    for (size_t i = 0; i < model->clips.count; i++) {
        const ObClip *clip = &model->clips.at[i];
        QuakeFrameRun run = quake_run_of(clip);
        if (clip->origin == old->origin) {
            return run;
        }
        if (clip->origin == OB_NONE && (strcmp(clip->name, old->name) == 0 ||
                                        (run.first == before.first && run.count == before.count))) {
            found = run;
        }
    }
    return found;
}

/* The check of a player says the same, and knows the remedy. It goes by the frames' names. */
static bool is_left_to_check(const ObModel *model, const ObModel *base, bool is_md2) {
    size_t usual = quake_player_frames(is_md2);
    return quake_seems_a_player(model, is_md2) && base->meshes.at[0].frames.count == usual &&
           model->meshes.at[0].frames.count != usual &&
           ob_starts_ignoring_case(base->meshes.at[0].frames.at[0].name, base->clips.at[0].name);
}

void quake_report_renumbering(ObJob *job, const ObModel *model, const ObModel *base, bool is_md2) {
    if (base->meshes.count == 0 || is_left_to_check(model, base, is_md2)) {
        return;
    }
    Numbered now = {model, frame_numbers(job, model, is_md2)};
    Numbered before = {base, frame_numbers(job, base, is_md2)};
    const char *cause = NULL;
    const char *culprit = NULL;
    const char *first_move = NULL;
    size_t moved = 0;
    for (size_t i = 0; i < base->clips.count; i++) {
        QuakeFrameRun old_frames = quake_run_of(&base->clips.at[i]);
        QuakeFrameRun frames = successor(model, &base->clips.at[i]);
        QuakeFrameRun old = in_numbers(before, old_frames);
        QuakeFrameRun run = in_numbers(now, frames);
        /* Frames after the file's last one move none that the game knows. */
        bool only_grew = i + 1 == base->clips.count && run.count > old.count &&
                         has_frames_at(model, old_frames, frames.first);
        if (run.count > 0 && run.first != old.first && moved++ == 0) {
            first_move =
                ob_print(job, "\"%s\" starts at %zu, not %zu", run.name, run.first, old.first);
            culprit = culprit ? culprit : run.name;
        }
        if (!cause && run.count != old.count && !only_grew && moved == 0) {
            cause = run.count == 0 ? ob_print(job, "\"%s\" is gone", old.name)
                                   : ob_print(job, "\"%s\" has %zu frame%s, not %zu", run.name,
                                              run.count, run.count == 1 ? "" : "s", old.count);
            culprit = run.count > 0 ? run.name : NULL;
        }
    }
    if (moved > 0) {
        ob_warn_on(job, "frames-renumbered", OB_CULPRIT(CLIP, culprit),
                   "%s%sthe frames of %zu clip%s move to other numbers: %s; game code plays frames "
                   "by number, so change it too, or keep each clip's length and place",
                   cause ? cause : "", cause ? ", so " : "", moved, moved > 1 ? "s" : "",
                   first_move);
    } else if (cause) {
        ob_warn_on(
            job, "frame-count-changed", OB_CULPRIT(CLIP, culprit),
            "%s, but game code plays frames by number; change it too, or keep the clip's length",
            cause);
    }
}
