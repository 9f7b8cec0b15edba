#include "base/map.h"
#include "base/numbers.h"
#include "base/text.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/follow.h"
#include "formats/tomb/from_document.h"
#include "formats/tomb/machine.h"
#include "formats/tomb/timing.h"
#include "formats/tomb/tomb.h"

typedef struct {
    TombDraft *draft;
    ObClips clips;
    ObMap positions; /* This has the clips' indices, by the numbers that links know them by. */
    /* The remaining fields describe the current clip. */
    size_t index;
    const ObClip *clip;
    const TombAnimation *old;
    TombAnimation *animation;
} Linker;

/* Returns where a frame number that was left alone belongs, now that the clip may have another
 * length. */
static int32_t followed(const Linker *linker, size_t target, int32_t frame, const char *what) {
    const TombDraft *draft = linker->draft;
    const TombAnimation *old = tomb_old_animation(draft, &linker->clips.at[target]);
    int32_t moved =
        old && draft->object.same_tree && !tomb_is_followed(&linker->clips.at[target])
            ? tomb_follow_pose(draft->job, old, &draft->object.animations.at[target], frame)
            : frame;
    if (moved != frame) {
        ob_note(draft->job, "reference-moved", OB_CULPRIT(CLIP, linker->clip->name),
                "%s of \"%s\" follows its pose in \"%s\" from frame %d to %d", what,
                linker->clip->name, linker->clips.at[target].name, frame, moved);
    }
    return moved;
}

static TombLink export_link(Linker *linker, ObAttributes attributes, const TombLink *old) {
    const TombDraft *draft = linker->draft;
    TombLink link = {ob_get_int(attributes, TOMB_ATTR_NEXT_ANIMATION, 0),
                     ob_get_int(attributes, TOMB_ATTR_NEXT_FRAME, 0), NULL};
    bool same_target = old && old->animation == link.animation;
    bool removed = ob_get_int(attributes, TOMB_ATTR_REMOVED, 0);
    int32_t position =
        removed ? OB_NONE : *ob_map_slot(&linker->positions, (ObKey){{link.animation}});
    if (position != OB_NONE) {
        bool same = same_target && old->frame == link.frame;
        return (TombLink){
            position, same ? followed(linker, (size_t)position, link.frame, "a link") : link.frame,
            NULL};
    }
    link.elsewhere = same_target ? old->elsewhere : NULL;
    removed |= ob_in_range(link.animation,
                           (size_t)ob_get_int(draft->model->attributes, TOMB_ATTR_ANIMATIONS, 0));
    if (removed || (link.elsewhere && !draft->exporter->keeps_bytes)) {
        ob_warn_on(draft->job, "link-reset", OB_CULPRIT(CLIP, linker->clip->name),
                   "\"%s\" led to an animation %s, and now leads to its own start",
                   linker->clip->name, removed ? "that was removed" : "of another moveable");
        return (TombLink){(int32_t)linker->index, 0, NULL};
    }
    return link;
}

static TombBlend export_blend(const Linker *linker, ObAttributes attributes) {
    TombBlend blend = {.frames = ob_get_int(attributes, TOMB_ATTR_BLEND_FRAMES, 0)};
    ObDoubles curve = ob_get_floats(attributes, TOMB_ATTR_BLEND_CURVE);
    for (size_t i = 0; curve.count == TOMB_CURVE_NUMBERS && i < TOMB_CURVE_POINTS; i++) {
        float point[] = {tomb_in_reach(linker->draft->job, curve.at[2 * i]),
                         tomb_in_reach(linker->draft->job, curve.at[2 * i + 1])};
        tomb_set_curve_point(&blend, i, point);
    }
    return blend;
}

static void report_lost_blending(const Linker *linker) {
    const TombAnimation *animation = linker->animation;
    const ObFormat *format = linker->draft->exporter->wad.format;
    bool has_some = animation->blend.frames != 0 || animation->root_flags != 0;
    for (size_t i = 0; i < animation->changes.count; i++) {
        const TombChange *change = &animation->changes.at[i];
        for (size_t k = 0; k < change->dispatches.count; k++) {
            const TombDispatch *each = &change->dispatches.at[k];
            /* WadTool leaves a Next High Frame of 0 where none was set. */
            has_some |=
                each->blend.frames != 0 || (each->span != 0 && tomb_next_high_frame(each) > 0);
        }
    }
    if (has_some && (format == &ob_wad_format || format == &ob_trw_format)) {
        ob_warn(linker->draft->job, "clip-settings-lost",
                "the format has no blending, Next High Frame or root motion flags, so those of %s "
                "are left out",
                linker->draft->model->name);
    }
}

/* The loop flag stands for a link, unless that was set too. */
static void export_next(Linker *linker) {
    const ObClip *clip = linker->clip;
    const TombAnimation *old = linker->old;
    TombAnimation *animation = linker->animation;
    TombLink own = {(int32_t)linker->index, clip->loop ? 0 : tomb_last_tick(clip), NULL};
    bool flag_changed =
        old && clip->loop != linker->draft->old_model->clips.at[clip->origin].loop &&
        ob_get_int(clip->attributes, TOMB_ATTR_NEXT_ANIMATION, 0) == old->next.animation &&
        ob_get_int(clip->attributes, TOMB_ATTR_NEXT_FRAME, 0) == old->next.frame;
    animation->next = flag_changed || !OB_FIND_ATTRIBUTE(clip->attributes, TOMB_ATTR_NEXT_ANIMATION)
                          ? own
                          : export_link(linker, clip->attributes, old ? &old->next : NULL);
}

/* Tomb Editor takes a Next High Frame that is not stored for 0, and TombEngine would map the window
 * onto that. A dispatch that came from a wad for that engine stays as it was there. */
static bool needs_span(const Linker *linker, const ObEvent *event, TombLink next) {
    const TombDraft *draft = linker->draft;
    bool is_native = ob_get_int(draft->model->attributes, TOMB_ATTR_GAME, 0) == TOMB_ENGINE &&
                     ob_get_int(event->attributes, TOMB_ATTR_ORIGIN, OB_NONE) != OB_NONE;
    return draft->exporter->wad.game == TOMB_ENGINE && next.frame != 0 && !is_native;
}

static TombDispatch export_dispatch(Linker *linker, const ObEvent *event, const TombDispatch *old) {
    TombWindow window;
    tomb_window_of(event, &window);
    TombDispatch dispatch = {.low = window.low,
                             .high = window.high,
                             .next =
                                 export_link(linker, event->attributes, old ? &old->next : NULL),
                             .span = ob_get_int(event->attributes, TOMB_ATTR_NEXT_SPAN, 0),
                             .blend = export_blend(linker, event->attributes)};
    dispatch.has_span = OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_NEXT_SPAN) ||
                        needs_span(linker, event, dispatch.next);
    if (old && dispatch.low == old->low && dispatch.high == old->high &&
        !tomb_is_followed(linker->clip)) {
        /* A window that was open past the last frame still is. */
        int32_t old_last = OB_MAX(linker->old->last_frame, 0);
        int32_t growth = OB_MAX(linker->animation->last_frame, 0) - old_last;
        int32_t *ends[] = {&dispatch.low, &dispatch.high};
        for (size_t i = 0; i < 2; i++) {
            *ends[i] = *ends[i] > old_last ? *ends[i] + growth
                                           : followed(linker, linker->index, *ends[i], "a window");
        }
    }
    bool same = old && dispatch.low == old->low && dispatch.high == old->high &&
                tomb_same_link(dispatch.next, old->next) && dispatch.has_span == old->has_span &&
                dispatch.span == old->span && tomb_same_blend(&dispatch.blend, &old->blend);
    dispatch.source = tomb_source_from(linker->draft, old ? &old->source : NULL, same);
    return dispatch;
}

static bool is_as_before(const TombChange *change, const TombChange *old) {
    bool same = change->goal == old->goal && change->dispatches.count == old->dispatches.count;
    for (size_t i = 0; same && i < old->dispatches.count; i++) {
        same = tomb_is_kept_as(change->dispatches.at[i].source, old->dispatches.at[i].source);
    }
    return same;
}

/* Dispatches in a row share a state change if they have one goal, and did not have two before. */
static void add_dispatch(Linker *linker, const ObEvent *event, const TombChange **open) {
    ObJob *job = linker->draft->job;
    TombAnimation *animation = linker->animation;
    ObInts origin = ob_get_ints(event->attributes, TOMB_ATTR_ORIGIN);
    const TombChange *old =
        linker->old && origin.count == 2 && ob_in_range(origin.at[0], linker->old->changes.count)
            ? &linker->old->changes.at[origin.at[0]]
            : NULL;
    int32_t goal = ob_get_int(event->attributes, TOMB_ATTR_GOAL, 0);
    size_t count = animation->changes.count;
    if (count == 0 || animation->changes.at[count - 1].goal != goal ||
        (origin.count == 2 && origin.at[1] == 0)) {
        OB_PUSH(job, animation->changes, (TombChange){.goal = goal});
        *open = old;
    }
    TombChange *change = &animation->changes.at[animation->changes.count - 1];
    if (OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_NEXT_ANIMATION)) {
        bool known = old && ob_in_range(origin.at[1], old->dispatches.count);
        TombDispatch dispatch =
            export_dispatch(linker, event, known ? &old->dispatches.at[origin.at[1]] : NULL);
        OB_PUSH(job, change->dispatches, dispatch);
    }
    change->source = tomb_source_from(linker->draft, *open ? &(*open)->source : NULL,
                                      *open && is_as_before(change, *open));
}

/* A plain event is a command if it is named like one: "sound 17", "effect 32". */
static bool parse_command(const ObEvent *event, TombCommand *command) {
    const char *number = strchr(event->name, ' ');
    double value = 0;
    bool sounds = ob_starts_ignoring_case(event->name, "sound ");
    if (!(sounds || ob_starts_ignoring_case(event->name, "effect ")) || !number ||
        !ob_parse_number((ObBytes){(uint8_t *)number + 1, strlen(number + 1)}, &value)) {
        return false;
    }
    command->operation = sounds ? TOMB_SOUND : TOMB_EFFECT;
    command->operands[1] = ob_to_int(value);
    return true;
}

static void add_command(Linker *linker, const ObEvent *event) {
    ObJob *job = linker->draft->job;
    TombCommand command = {.operation = ob_get_int(event->attributes, TOMB_ATTR_COMMAND, 0)};
    if (!OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_COMMAND) &&
        !parse_command(event, &command)) {
        ob_warn_on(
            job, "events-lost", OB_CULPRIT(CLIP, linker->clip->name),
            "the event \"%s\" of clip \"%s\" is left out; a command has a name such as \"sound "
            "17\" or \"effect 32\"",
            event->name, linker->clip->name);
        return;
    }
    const ObFormat *format = linker->draft->exporter->wad.format;
    if (format == &ob_wad_format && !ob_in_range(command.operation, TOMB_EFFECT + 1)) {
        ob_warn_on(job, "command-lost", OB_CULPRIT(CLIP, linker->clip->name),
                   "a .wad has no command \"%s\", so that of clip \"%s\" is left out", event->name,
                   linker->clip->name);
        return;
    }
    bool timed = tomb_has_frame(command.operation);
    ObInts operands = ob_get_ints(event->attributes, TOMB_ATTR_OPERANDS);
    ob_copy_bytes(&command.operands[timed], operands.at,
                  OB_MIN(operands.count, 3 - (size_t)timed) * sizeof(int32_t));
    int32_t origin = ob_get_int(event->attributes, TOMB_ATTR_ORIGIN, OB_NONE);
    const TombCommand *old = linker->old && ob_in_range(origin, linker->old->commands.count)
                                 ? &linker->old->commands.at[origin]
                                 : NULL;
    if (timed) {
        int32_t frame = tomb_tick_of(event->time);
        command.operands[0] = old && frame == old->operands[0]
                                  ? followed(linker, linker->index, frame, "a command")
                                  : frame;
    }
    bool same = old && old->operation == command.operation &&
                ob_same_bytes(old->operands, command.operands, sizeof command.operands);
    command.source = tomb_source_from(linker->draft, old ? &old->source : NULL, same);
    OB_PUSH(job, linker->animation->commands, command);
}

void tomb_events_from_document(TombDraft *draft, ObClips clips) {
    Linker linker = {
        .draft = draft, .clips = clips, .positions = ob_map_new(draft->job, clips.count)};
    for (size_t i = clips.count; i-- > 0;) {
        int32_t number = ob_get_int(clips.at[i].attributes, OB_ATTR_NUMBER, clips.at[i].origin);
        if (number != OB_NONE) {
            *ob_map_slot(&linker.positions, (ObKey){{number}}) = (int32_t)i;
        }
    }
    for (; linker.index < clips.count; linker.index++) {
        linker.clip = &clips.at[linker.index];
        linker.old = tomb_old_animation(draft, linker.clip);
        linker.animation = &draft->object.animations.at[linker.index];
        export_next(&linker);
        linker.animation->blend = export_blend(&linker, linker.clip->attributes);
        const TombChange *open = NULL;
        for (size_t i = 0; i < linker.clip->events.count; i++) {
            const ObEvent *event = &linker.clip->events.at[i];
            if (OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_GOAL)) {
                add_dispatch(&linker, event, &open);
            } else if (!OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_BOX_EDIT)) {
                add_command(&linker, event);
            }
        }
        report_lost_blending(&linker);
    }
}
