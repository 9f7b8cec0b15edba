#include "formats/tomb/checks.h"

#include "base/text.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/lara.h"
#include "formats/tomb/machine.h"
#include "formats/tomb/outfit.h"
#include "formats/tomb/sounds.h"
#include "formats/tomb/tomb.h"

/* In a .wad a link may lead into another moveable. */
static bool is_in_table(const ObChecker *checker, int32_t number) {
    int64_t index = number;
    size_t total = 0;
    for (const ObModel *each = checker->document->models.at;
         each < checker->document->models.at + checker->document->models.count; each++) {
        index += each < checker->model ? (int64_t)each->clips.count : 0;
        total += each->clips.count;
    }
    return strcmp(checker->document->format, ob_wad_format.name) == 0 && ob_in_range(index, total);
}

/* Core Design's own wads hold junk state changes, whose goals the game never sets. */
static bool is_ever_taken(const ObModel *model, ObAttributes link) {
    bool taken = !OB_FIND_ATTRIBUTE(link, TOMB_ATTR_GOAL) || ob_get_int(link, TOMB_ATTR_REMOVED, 0);
    for (size_t i = 0; !taken && i < model->clips.count; i++) {
        taken = ob_get_int(model->clips.at[i].attributes, TOMB_ATTR_STATE, 0) ==
                ob_get_int(link, TOMB_ATTR_GOAL, 0);
    }
    return taken;
}

static void check_link(ObChecker *checker, size_t index, ObAttributes attributes,
                       const char *what) {
    const ObModel *model = checker->model;
    const char *name = model->clips.at[index].name;
    ObPartIndex culprit = {OB_OF_CLIP, index};
    int32_t number = ob_get_int(attributes, TOMB_ATTR_NEXT_ANIMATION, 0);
    int32_t frame = ob_get_int(attributes, TOMB_ATTR_NEXT_FRAME, 0);
    int32_t target = tomb_link_target(model, attributes);
    if (target == OB_NONE && is_in_table(checker, number)) {
        ob_add_finding(
            checker, OB_WARNING, "link", culprit,
            "%s of \"%s\" leads to another moveable's animation, whose keys may not suit it; "
            "choose one of its own",
            what, name);
    } else if (target == OB_NONE && !is_ever_taken(model, attributes)) {
        ob_add_finding(
            checker, OB_WARNING, "link", culprit,
            "%s of \"%s\" leads to animation %d, which does not exist; no clip has that state, "
            "but the game may crash if it asks for it; remove the state change",
            what, name, number);
    } else if (target == OB_NONE) {
        ob_add_finding(
            checker, OB_ERROR, "link", culprit,
            "%s of \"%s\" leads to animation %d, which does not exist, so the game may crash "
            "there; choose another",
            what, name, number);
    } else if (frame < 0 || frame > tomb_last_tick(&model->clips.at[target])) {
        ob_add_finding(
            checker, OB_WARNING, "link-frame", culprit,
            "%s of \"%s\" leads to frame %d of \"%s\", which has 0 to %d, so a wrong pose "
            "flashes; set its At Frame to one of those",
            what, name, frame, model->clips.at[target].name,
            tomb_last_tick(&model->clips.at[target]));
    }
}

/* The engine counts a frame on before it looks, so it sees frames 1 to the last plus one. */
static const char *why_never(const ObClip *clip, size_t index, TombWindow window) {
    int32_t low = OB_MAX(window.low, 1);
    int32_t high = OB_MIN(window.high, tomb_last_tick(clip) + 1);
    if (window.goal == ob_get_int(clip->attributes, TOMB_ATTR_STATE, 0)) {
        return "its goal is the clip's own state; change either";
    }
    if (low > high) {
        return "its frames are none that the game looks at; set them from 1 to the last plus one";
    }
    /* Several may cover it between them, in any order. */
    for (int32_t before = OB_NONE; low != before && low <= high;) {
        before = low;
        for (size_t i = 0; i < index; i++) {
            TombWindow earlier;
            if (tomb_window_of(&clip->events.at[i], &earlier) && earlier.goal == window.goal &&
                earlier.low <= low && earlier.high >= low) {
                low = earlier.high + 1;
            }
        }
    }
    return low > high ? "earlier ones for that goal cover it; narrow those, or remove this" : NULL;
}

static void check_sound_number(ObChecker *checker, size_t index, const ObEvent *event) {
    size_t count =
        wad_sound_count(ob_get_int(checker->model->attributes, TOMB_ATTR_GAME, TOMB_TR4));
    if (strcmp(checker->document->format, ob_wad_format.name) == 0 &&
        ob_get_int(event->attributes, TOMB_ATTR_COMMAND, 0) == TOMB_SOUND &&
        !ob_in_range(ob_get_int(event->attributes, TOMB_ATTR_OPERANDS, 0), count)) {
        ob_add_finding(checker, OB_WARNING, "sound-number", (ObPartIndex){OB_OF_CLIP, index},
                       "%s of \"%s\" is past the game's table, so another sound or none plays; "
                       "give it a number below %zu",
                       event->name, checker->model->clips.at[index].name, count);
    }
}

static void check_clip(ObChecker *checker, size_t index) {
    const ObClip *clip = &checker->model->clips.at[index];
    ObPartIndex culprit = {OB_OF_CLIP, index};
    if (OB_FIND_ATTRIBUTE(clip->attributes, TOMB_ATTR_NEXT_ANIMATION)) {
        check_link(checker, index, clip->attributes, "the end");
    }
    for (size_t i = 0; i < clip->events.count; i++) {
        const ObEvent *event = &clip->events.at[i];
        TombWindow window;
        int32_t frame = tomb_tick_of(event->time);
        check_sound_number(checker, index, event);
        if (tomb_window_of(event, &window)) {
            const char *why = why_never(clip, i, window);
            if (why) {
                ob_add_finding(
                    checker, OB_WARNING, "window", culprit,
                    "the state change of \"%s\" to %d at frames %d to %d never happens: %s",
                    clip->name, window.goal, window.low, window.high, why);
            } else {
                check_link(checker, index, event->attributes,
                           ob_print(checker->job, "the state change to %d at frames %d to %d",
                                    window.goal, window.low, window.high));
            }
        } else if (tomb_has_frame(ob_get_int(event->attributes, TOMB_ATTR_COMMAND, 0)) &&
                   (frame < 0 || frame > tomb_last_tick(clip))) {
            ob_add_finding(
                checker, OB_WARNING, "command-frame", culprit,
                "%s is at frame %d of \"%s\", outside the clip, so it never happens; move "
                "its marker",
                event->name, frame, clip->name);
        }
    }
}

void tomb_check(ObChecker *checker) {
    const ObModel *model = checker->model;
    bool classic = ob_get_int(model->attributes, TOMB_ATTR_GAME, TOMB_TR4) != TOMB_ENGINE;
    if (model->nodes.count > TOMB_MOST_MESHES) {
        ob_add_finding(
            checker, OB_ERROR, "engine-limit", OB_WHOLE_MODEL,
            "%s has %zu meshes, but the engine has room for 32 and would crash; join some",
            model->name, model->nodes.count);
    }
    if (strcmp(model->name, "LARA") == 0 && model->nodes.count < TOMB_LIMBS) {
        ob_add_finding(checker, OB_WARNING, "lara-meshes", OB_WHOLE_MODEL,
                       "LARA has %zu of the 15 meshes that the engine takes for granted, so it may "
                       "crash; choose another slot",
                       model->nodes.count);
    }
    for (size_t i = 0; classic && i < model->meshes.count; i++) {
        if (model->meshes.at[i].skin.nodes.count == 0 &&
            ob_vertex_count(&model->meshes.at[i]) > TOMB_MOST_VERTICES) {
            ob_add_finding(checker, OB_WARNING, "engine-limit", (ObPartIndex){OB_OF_MESH, i},
                           "\"%s\" has %zu vertices, but an engine that is not patched draws 255; "
                           "simplify or split it",
                           model->meshes.at[i].name, ob_vertex_count(&model->meshes.at[i]));
        }
    }
    tomb_check_joints(checker);
    for (size_t i = 0; i < model->clips.count; i++) {
        check_clip(checker, i);
    }
}
