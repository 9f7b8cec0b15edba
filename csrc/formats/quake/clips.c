#include "formats/quake/clips.h"

#include <stdlib.h>

#include "anim/frames.h"
#include "base/text.h"
#include "formats/quake/attributes.h"

static const QuakeFrameRun md2_player[] = {
    {"stand", 0, 40},    {"run", 40, 6},     {"attack", 46, 8},   {"pain1", 54, 4},
    {"pain2", 58, 4},    {"pain3", 62, 4},   {"jump", 66, 6},     {"flip", 72, 12},
    {"salute", 84, 11},  {"taunt", 95, 17},  {"wave", 112, 11},   {"point", 123, 12},
    {"crstnd", 135, 19}, {"crwalk", 154, 6}, {"crattak", 160, 9}, {"crpain", 169, 4},
    {"crdeath", 173, 5}, {"death1", 178, 6}, {"death2", 184, 6},  {"death3", 190, 8},
};

static const QuakeFrameRun mdl_player[] = {
    {"axrun", 0, 6},     {"rockrun", 6, 6},  {"stand", 12, 5},    {"axstnd", 17, 12},
    {"axpain", 29, 6},   {"pain", 35, 6},    {"axdeth", 41, 9},   {"deatha", 50, 11},
    {"deathb", 61, 9},   {"deathc", 70, 15}, {"deathd", 85, 9},   {"deathe", 94, 9},
    {"nailatt", 103, 2}, {"light", 105, 2},  {"rockatt", 107, 6}, {"shotatt", 113, 6},
    {"axatt", 119, 6},   {"axattb", 125, 6}, {"axattc", 131, 6},  {"axattd", 137, 6},
};

QuakeFrameRuns quake_player_runs(bool is_md2) {
    return (QuakeFrameRuns){(QuakeFrameRun *)(is_md2 ? md2_player : mdl_player),
                            QUAKE_PLAYER_CLIPS};
}

size_t quake_player_frames(bool is_md2) {
    QuakeFrameRun last = quake_player_runs(is_md2).at[QUAKE_PLAYER_CLIPS - 1];
    return last.first + last.count;
}

static const char *const loop_words[] = {"stand", "stnd", "idle", "run", "walk", "swim", "fly"};
static const char *const one_shot_words[] = {
    "death",  "deth",  "die",  "pain",  "att",   "fire", "pow",    "shot",   "jump",  "flip",
    "salute", "taunt", "wave", "point", "activ", "put",  "disarm", "reload", "throw", "expl",
};

/* A frame's name is a stem and the digits that end it. */
typedef struct {
    const char *text;
    size_t stem, digits;
} Name;

static Name split_name(const char *text) {
    size_t length = strlen(text);
    size_t stem = length;
    while (stem > 0 && ob_is_digit(text[stem - 1])) {
        stem--;
    }
    return (Name){text, stem, length - stem};
}

static bool same_stem(Name a, Name b) {
    return a.stem == b.stem && ob_same_ignoring_case(a.text, b.text, a.stem);
}

/* Returns whether a new variant starts, as from pain104 to pain201, where the first digit tells
 * it. */
static bool starts_variant(Name before, Name name) {
    const char *old = before.text + before.stem;
    const char *digits = name.text + name.stem;
    return same_stem(before, name) && name.digits >= 3 && name.digits == before.digits &&
           digits[0] > old[0] && strtoull(digits, NULL, 10) != strtoull(old, NULL, 10) + 1 &&
           strtoull(digits + 1, NULL, 10) <= 1;
}

static const char *clip_name(ObJob *job, Name name, bool variant) {
    size_t length = name.stem + variant;
    while (!variant && length > 0 && strchr(" _.-", name.text[length - 1])) {
        length--;
    }
    return length > 0 ? ob_text_from_field(job, name.text, length) : "frames";
}

void quake_runs_by_name(ObJob *job, ObFrames frames, size_t first, size_t count,
                        QuakeFrameRuns *runs) {
    size_t start = first;
    bool began_as_variant = false;
    for (size_t i = first + 1; i <= first + count; i++) {
        Name last = split_name(frames.at[i - 1].name);
        bool ends = i == first + count;
        bool variant = !ends && starts_variant(last, split_name(frames.at[i].name));
        if (ends || variant || !same_stem(last, split_name(frames.at[i].name))) {
            Name opening = split_name(frames.at[start].name);
            bool numbered = (variant || began_as_variant) && opening.digits > 0;
            OB_PUSH(job, *runs,
                    (QuakeFrameRun){clip_name(job, opening, numbered), start, i - start});
            start = i;
            began_as_variant = variant;
        }
    }
}

void quake_split_numbered_player(QuakeFrameRuns *runs, bool is_md2) {
    const QuakeFrameRun *run = runs->at;
    if (runs->count == 1 && run->count == quake_player_frames(is_md2) &&
        (ob_same_name(run->name, "frame") || strcmp(run->name, "frames") == 0)) {
        *runs = quake_player_runs(is_md2);
    }
}

static bool has_player_names(ObFrames frames) {
    return frames.count == quake_player_frames(true) &&
           ob_starts_ignoring_case(frames.at[0].name, md2_player[0].name) &&
           ob_starts_ignoring_case(frames.at[md2_player[1].first].name, md2_player[1].name);
}

/* Egoboo's frames are named by the two capitals of an action, a number, and letters for events. */
static bool has_egoboo_names(ObFrames frames) {
    size_t fitting = 0;
    for (const ObFrame *frame = frames.at; frame < frames.at + frames.count; frame++) {
        const char *name = frame->name;
        fitting += name[0] && strchr("DUTCSBLXFPZHKERJMW", name[0]) && name[1] >= 'A' &&
                   name[1] <= 'N' && ob_is_digit(name[2]);
    }
    return 4 * fitting > 3 * frames.count;
}

static QuakeFrameRuns egoboo_runs(ObJob *job, ObFrames frames) {
    QuakeFrameRuns runs = {0};
    for (size_t i = 0; i < frames.count; i++) {
        const char *action = ob_cut_text(job, frames.at[i].name, 2);
        action = *action ? action : "??";
        if (runs.count == 0 || strcmp(runs.at[runs.count - 1].name, action) != 0) {
            OB_PUSH(job, runs, (QuakeFrameRun){action, i, 0});
        }
        runs.at[runs.count - 1].count++;
    }
    return runs;
}

QuakeFrameRuns md2_runs(ObJob *job, ObFrames frames, bool guesses_more) {
    QuakeFrameRuns runs = {0};
    if (has_player_names(frames)) {
        return quake_player_runs(true);
    }
    if (guesses_more && has_egoboo_names(frames)) {
        return egoboo_runs(job, frames);
    }
    quake_runs_by_name(job, frames, 0, frames.count, &runs);
    if (guesses_more) {
        quake_split_numbered_player(&runs, true);
    }
    return runs;
}

static bool has_any(const char *name, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (ob_holds_ignoring_case(name, words[i])) {
            return true;
        }
    }
    return false;
}

bool quake_is_named_as_loop(const char *name) {
    return !has_any(name, one_shot_words, OB_COUNT(one_shot_words)) &&
           has_any(name, loop_words, OB_COUNT(loop_words));
}

static double squared_step(const ObFrame *from, const ObFrame *to) {
    double sum = 0;
    for (size_t i = 0; i < from->positions.count; i++) {
        double gap = (double)to->positions.at[i] - from->positions.at[i];
        sum += gap * gap;
    }
    return sum;
}

/* Game code decides what loops. Go by the name, or else by whether the way back to the first frame
 * is about as short as the clip's other steps. */
static bool seems_to_loop(ObFrames frames, QuakeFrameRun run) {
    if (has_any(run.name, one_shot_words, OB_COUNT(one_shot_words))) {
        return false;
    }
    if (has_any(run.name, loop_words, OB_COUNT(loop_words))) {
        return true;
    }
    const ObFrame *first = &frames.at[run.first];
    double way_back = squared_step(first + run.count - 1, first);
    for (size_t i = 1; run.count > 2 && i < run.count; i++) {
        if (way_back <= 2 * squared_step(first + i - 1, first + i)) {
            return true;
        }
    }
    return false;
}

static ObClip *add_clip(ObJob *job, ObModel *model, QuakeFrameRun run) {
    ObTrack track = ob_empty_track(OB_FRAME, 0);
    OB_NEW(job, track.times, run.count);
    OB_NEW(job, track.values, run.count);
    for (size_t i = 0; i < run.count; i++) {
        track.times.at[i] = (double)i / QUAKE_FPS;
        track.values.at[i] = (float)(run.first + i);
    }
    ObClip clip = {.name = run.name,
                   .origin = (int32_t)model->clips.count,
                   .tracks = {ob_clone(job, &track, 1, sizeof track), 1}};
    OB_PUSH(job, model->clips, clip);
    return &model->clips.at[clip.origin];
}

void quake_add_clip(ObJob *job, ObModel *model, QuakeFrameRun run) {
    ObClip *clip = add_clip(job, model, run);
    clip->seconds = (double)run.count / QUAKE_FPS;
    clip->rate = QUAKE_FPS;
    clip->loop = seems_to_loop(model->meshes.at[0].frames, run);
}

void quake_add_group(ObJob *job, ObModel *model, size_t first, ObDoubles ends) {
    const char *name = clip_name(job, split_name(model->meshes.at[0].frames.at[first].name), false);
    ObClip *clip = add_clip(job, model, (QuakeFrameRun){name, first, ends.count});
    ob_copy_bytes(clip->tracks.at[0].times.at + 1, ends.at, (ends.count - 1) * sizeof(double));
    clip->seconds = ends.at[ends.count - 1];
    clip->loop = true;
    ob_add_int(job, &clip->attributes, QUAKE_ATTR_GROUP, 1);
}

const char *quake_frame_name(ObJob *job, const char *clip_name, size_t index, size_t count) {
    /* A digit at its end would be taken for part of the frames' numbers. */
    bool ends_in_digit = *clip_name && ob_is_digit(clip_name[strlen(clip_name) - 1]);
    return ob_frame_name(job, ends_in_digit ? ob_print(job, "%s_", clip_name) : clip_name, index,
                         count);
}
