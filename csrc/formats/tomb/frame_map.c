#include "formats/tomb/frame_map.h"

#include <math.h>

#include "formats/tomb/attributes.h"
#include "formats/tomb/machine.h"

double tomb_moved_moment(const TombFrameMap *map, double frame) {
    switch (map->kind) {
    case OB_STRETCH:
        return map->old_length > 0 ? frame * map->length / map->old_length : frame;
    case OB_REVERSE:
        return map->length - frame;
    case OB_TRIM:
        return frame - map->start;
    case OB_SPLICE:
        return frame > map->start ? fmax(map->start, frame + map->length - map->old_length) : frame;
    default:
        return frame;
    }
}

static bool is_trimmed_away(const TombFrameMap *map, int32_t frame) {
    return map->kind == OB_TRIM && frame >= 0 && frame <= map->old_last &&
           !ob_in_range(frame - map->start, (size_t)map->last + 1);
}

/* A frame that the clip did not have stays as far outside it. */
static int32_t moved_frame(const TombFrameMap *map, int32_t frame) {
    if (frame < 0 || frame > map->old_last) {
        return frame < 0 ? frame
                         : tomb_round((double)frame - map->old_last + map->last, 0, TOMB_FARTHEST);
    }
    double moment = tomb_moved_moment(map, frame);
    /* A loop's end is its start. */
    return map->kind == OB_REVERSE && moment > map->last ? 0 : tomb_round(moment, 0, map->last);
}

static void reverse_range(const TombFrameMap *map, int32_t *low, int32_t *high) {
    int32_t end = OB_MIN(*high, map->last + 1);
    /* What was open past the end is now open from the start, and as long. */
    int32_t beyond = OB_MAX(end - map->length, 0);
    *high = *low <= 0 ? map->last + 1 : map->length - *low + beyond;
    *low = OB_MAX(map->length - end, 0);
}

/* Moves a range of frames, and returns false if none of them is left. One that reaches the start,
 * the last frame, or past it, still does. */
static bool move_range(const TombFrameMap *map, int32_t *low, int32_t *high) {
    int32_t first = *low;
    int32_t last = *high;
    if (first > last || last < 0 ||
        (first <= 0 && last > map->old_last && map->kind == OB_REVERSE)) {
        return true;
    }
    if (map->kind == OB_REVERSE && first <= map->last + 1) {
        reverse_range(map, low, high);
        return true;
    }
    *low = first <= 0 ? first : moved_frame(map, first);
    *high = last == map->old_last ? map->last : moved_frame(map, last);
    if (map->kind == OB_TRIM && last <= map->old_last) {
        /* The game also looks one frame past the end. */
        *low = OB_MAX(first - map->start, 0);
        *high = OB_MIN(last - map->start, map->last + 1);
        return last >= map->start && first <= map->start + map->last + 1;
    }
    if (map->kind == OB_SPLICE) {
        /* It takes in frames that are put in at its end, and no neighbour of a lost one. */
        *low = first <= 0 ? first : OB_MAX(*low, moved_frame(map, first - 1) + 1);
        *high = last >= map->old_last ? *high : OB_MAX(*high, moved_frame(map, last + 1) - 1);
        *high = OB_MAX(*low, *high);
    }
    return true;
}

static bool move_window(const TombFrameMap *map, ObEvent *event) {
    TombWindow window;
    tomb_window_of(event, &window);
    int32_t low = window.low;
    int32_t high = window.high;
    if (low > high) {
        return true;
    }
    bool is_left = move_range(map, &low, &high);
    /* The game looks at a state change from frame 1 on. */
    if (OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_GOAL) && window.high > 0) {
        high = OB_MAX(high, 1);
    }
    event->time = (double)low / TOMB_TICKS;
    event->duration = fmax(0, (double)high - low) / TOMB_TICKS;
    return is_left;
}

/* A box's range is of frames that the clip has, where a window's is of moments to leave it at. */
static bool move_box_range(const TombFrameMap *map, ObEvent *event) {
    double last = (double)map->old_last / TOMB_TICKS;
    if (event->time <= last) {
        event->duration = fmin(event->duration, last - event->time);
    }
    bool is_whole =
        event->time <= 0 && tomb_tick_of(event->time + event->duration) >= map->old_last;
    if (is_whole) {
        *event = (ObEvent){event->name, 0, (double)map->last / TOMB_TICKS, event->attributes};
    }
    return is_whole || (move_window(map, event) && tomb_tick_of(event->time) <= map->last);
}

/* Returns false if the event is trimmed away. */
static bool move_event(ObClipEdit edit, const TombFrameMap *map, ObEvent *event) {
    int32_t operation = ob_get_int(event->attributes, TOMB_ATTR_COMMAND, TOMB_SOUND);
    if (OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_BOX_EDIT)) {
        return move_box_range(map, event);
    }
    bool is_change = OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_GOAL);
    if (is_change && OB_FIND_ATTRIBUTE(event->attributes, TOMB_ATTR_NEXT_ANIMATION)) {
        return move_window(map, event);
    }
    if (is_change || !tomb_has_frame(operation)) {
        if (map->kind == OB_REVERSE && (operation == TOMB_SET_POSITION || operation == TOMB_JUMP)) {
            ob_warn_on(edit.job, "command-not-reversed", OB_CULPRIT(CLIP, edit.clip->name),
                       "clip \"%s\" is reversed, but its command \"%s\" still runs at its end",
                       edit.clip->name, event->name);
        }
        *event = (ObEvent){event->name, 0, edit.clip->seconds, event->attributes};
        return true;
    }
    int32_t frame = tomb_tick_of(event->time);
    event->time = (double)moved_frame(map, frame) / TOMB_TICKS;
    return !is_trimmed_away(map, frame);
}

void tomb_move_events(ObClipEdit edit, const TombFrameMap *map, ObEvents events) {
    edit.clip->events = (ObEvents){0};
    for (size_t i = 0; i < events.count; i++) {
        ObEvent event = events.at[i];
        if (move_event(edit, map, &event)) {
            OB_PUSH(edit.job, edit.clip->events, event);
        } else {
            ob_warn_on(edit.job, "event-trimmed", OB_CULPRIT(CLIP, edit.clip->name),
                       "clip \"%s\": the event \"%s\" at %g s was trimmed away", edit.clip->name,
                       event.name, events.at[i].time);
        }
    }
}

/* Frame 0 is a clip's start, whatever it shows. */
static int32_t moved_target(const TombFrameMap *map, int32_t frame) {
    return frame <= 0 ? frame : moved_frame(map, frame);
}

static void move_link(ObClipEdit edit, const TombFrameMap *map, const ObClip *from,
                      ObAttributes *link) {
    int32_t frame =
        tomb_round(ob_get_int(*link, TOMB_ATTR_NEXT_FRAME, 0), -TOMB_FARTHEST, TOMB_FARTHEST);
    /* A clip that leads to its own last frame stands still there. */
    bool holds = link == &edit.clip->attributes && frame == map->old_last && frame > 0;
    int32_t moved = holds ? map->last : moved_target(map, frame);
    if (!holds && frame > 0 && is_trimmed_away(map, frame)) {
        ob_warn_on(
            edit.job, "link-trimmed", OB_CULPRIT(CLIP, from->name),
            "\"%s\" led to frame %d of \"%s\", which was trimmed away, and now leads to frame %d",
            from->name, frame, edit.clip->name, moved);
    }
    tomb_set_int(edit.job, link, TOMB_ATTR_NEXT_FRAME, moved);
    if (OB_FIND_ATTRIBUTE(*link, TOMB_ATTR_NEXT_SPAN)) {
        int32_t high =
            tomb_round((double)frame + ob_get_int(*link, TOMB_ATTR_NEXT_SPAN, 0), 0, TOMB_FARTHEST);
        tomb_set_int(edit.job, link, TOMB_ATTR_NEXT_SPAN, moved_target(map, high) - moved);
    }
}

void tomb_move_links(ObClipEdit edit, const TombFrameMap *map) {
    const ObModel *model = edit.model;
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        if (tomb_links_to(clip->attributes, edit.clip)) {
            move_link(edit, map, clip, &clip->attributes);
        }
        for (size_t i = 0; i < clip->events.count; i++) {
            if (tomb_links_to(clip->events.at[i].attributes, edit.clip)) {
                OB_UNSHARE(edit.job, clip->events);
                move_link(edit, map, clip, &clip->events.at[i].attributes);
            }
        }
    }
}
