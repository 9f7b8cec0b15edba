#include "formats/retargeting.h"

#include "anim/frame_time.h"
#include "retarget/feet.h"
#include "retarget/mirror.h"
#include "retarget/tracks.h"

static ObFigure figure_of(ObJob *job, ObGameModel given) {
    const ObModel *model = given.model;
    if (ob_get_int(model->attributes, OB_ATTR_NEEDS_RIG, 0)) {
        ob_fail(job, OB_BAD_ARGUMENT,
                "\"%s\" is an animation without its skeleton; take it with its model", model->name);
    }
    if (given.format && given.format->is_sprites) {
        ob_fail(job, OB_BAD_ARGUMENT, "\"%s\" is made of sprites, and has no skeleton",
                model->name);
    }
    if (model->nodes.count == 0) {
        ob_fail(job, OB_BAD_ARGUMENT, "\"%s\" has no bones; fit a skeleton to it first",
                model->name);
    }
    return ob_figure_of(job, model, given.format ? given.format->facing : OB_FACING_MINUS_Y);
}

static bool are_of_one_game(const ObFormat *a, const ObFormat *b) {
    return a && b && strcmp(a->game, b->game) == 0;
}

ObBoneMatch ob_match_models(ObJob *job, ObGameModel target, ObGameModel source) {
    ObFigure ours = figure_of(job, target);
    ObFigure theirs = figure_of(job, source);
    ObBoneMatch match = ob_match_bones(job, &ours, &theirs);
    match.is_same &= are_of_one_game(target.format, source.format);
    return match;
}

static ObSourceClip source_clip(const ObRetargeting *request) {
    const ObFormat *format = request->source.format;
    ObSourceClip source = {request->clip, format && !format->remasters,
                           .tells_loops = format && format->ground_speed};
    if (source.tells_loops) {
        format->ground_speed(request->source.model, request->clip, source.speed, source.gain);
    }
    return source;
}

/* An event with attributes is a command of the source's game. */
static ObClip clip_without_keys(ObJob *job, const ObRetargeting *request, double seconds) {
    const ObClip *given = request->clip;
    const ObFormat *format = request->target.format;
    ObClip clip = request->replaced ? *request->replaced : (ObClip){given->name, .origin = OB_NONE};
    clip.seconds = seconds;
    clip.rate = format ? format->key_rate : 0;
    clip.inherited = "";
    bool takes_commands = are_of_one_game(format, request->source.format);
    for (size_t i = 0; !request->replaced && i < given->events.count; i++) {
        ObEvent event = given->events.at[i];
        if (event.attributes.count == 0 || takes_commands) {
            event.time *= given->seconds > 0 ? seconds / given->seconds : 1;
            OB_PUSH(job, clip.events, event);
        }
    }
    return clip;
}

/* These are ways over a whole clip, in the shared space. */
typedef struct {
    vec3s taken; /* The keys leave this to the game. */
    vec3s slip;  /* The game goes so much less than that. */
} Travel;

/* A loop's keys must end where they began, even if the game's speed is rounded. */
static Travel as_speed(ObJob *job, ObGameModel target, const ObBody *body, vec3s way, bool loops,
                       ObClip *clip) {
    vec3s own = glms_quat_rotatev(glms_quat_conjugate(body->frame), way);
    bool catches_up = target.format->take_travel(job, target.model, clip, own.raw);
    vec3s reached = glms_quat_rotatev(body->frame, own);
    return loops && !catches_up && glms_vec3_norm(reached) > 0
               ? (Travel){way, glms_vec3_sub(way, reached)}
               : (Travel){.taken = reached};
}

/* Also gives the clip its game's settings. */
static Travel hand_over_travel(ObJob *job, const ObRetargeting *request, const ObTransfer *transfer,
                               const ObMotion *motion, ObClip *clip) {
    const ObFormat *format = request->target.format;
    vec3s way = glms_vec3_scale(motion->way, transfer->scale);
    bool has_speeds = format && format->take_travel;
    bool game_moves = !format || format->remasters
                          ? motion->is_in_place
                          : motion->is_gait || (has_speeds && motion->ends_upright);
    bool is_for_game = request->travel == OB_TRAVEL_FOR_GAME && game_moves;
    Travel travel = {.taken = is_for_game ? way : GLMS_VEC3_ZERO};
    if (has_speeds) {
        travel =
            as_speed(job, request->target, transfer->target, travel.taken, motion->loops, clip);
    } else if (is_for_game && format && glms_vec3_norm(way) > 0) {
        double metres = glms_vec3_norm(way) * format->metres_per_unit;
        ob_note(job, "walks-in-place", OB_CULPRIT(CLIP, clip->name),
                "\"%s\" stays in place; its feet hold if the game moves it %.2f m in the clip's "
                "length, which is %.2f m a second",
                clip->name, metres, metres / clip->seconds);
    }
    return request->travel == OB_TRAVEL_NONE ? (Travel){.taken = way} : travel;
}

static void validate_request(ObJob *job, const ObRetargeting *request) {
    ob_require_positive(job, request->fps, "fps");
    bool fits = request->sources.count == request->target.model->nodes.count;
    for (size_t i = 0; fits && i < request->sources.count; i++) {
        int32_t node = request->sources.at[i];
        fits = node == OB_NONE || ob_in_range(node, request->source.model->nodes.count);
    }
    if (!fits) {
        ob_fail(job, OB_BAD_ARGUMENT, "expected one of the source's nodes, or none, for each node");
    }
}

ObClip ob_retarget(ObJob *job, const ObRetargeting *request) {
    const ObFormat *format = request->target.format;
    ObFigure ours = figure_of(job, request->target);
    ObFigure theirs = figure_of(job, request->source);
    validate_request(job, request);
    ObBody target;
    ObBody source;
    ob_bodies_of(job, &ours, &theirs, request->sources, &target, &source);
    ob_find_floor(job, &target, true);

    double rate = format && format->key_rate > 0 ? format->key_rate : request->fps;
    double seconds = fmax(request->clip->seconds, 0);
    size_t steps = ob_key_count(job, fmax(round(seconds * rate), 1));
    seconds = format && format->key_rate > 0 ? round(seconds * rate) / rate : seconds;
    ObSourceClip given = source_clip(request);
    ObMotion motion = ob_motion_of(job, &source, &given, steps);
    ObTransfer transfer = ob_plan_transfer(job, &target, &source, &ours.humanoid, request->sources,
                                           format && format->moves_only_root);
    ObStance *stances = ob_new_stances(job, &target, steps + 1);
    ObDoubles times;
    OB_NEW(job, times, steps + 1);
    for (size_t i = 0; i <= steps; i++) {
        times.at[i] = seconds * ((double)i / (double)steps);
        ob_transfer_stance(&transfer, motion.stances[i], stances[i]);
    }

    ObClip clip = clip_without_keys(job, request, seconds);
    clip.loop = request->replaced ? clip.loop : motion.loops && seconds > 0;
    Travel travel = hand_over_travel(job, request, &transfer, &motion, &clip);
    if (target.has_legs) {
        ob_plant_feet(job, &transfer, &motion, seconds, travel.slip, stances);
    }
    clip.tracks = ob_tracks_of_stances(job, &transfer, stances, times, travel.taken);
    for (size_t i = 0; i < clip.tracks.count; i++) {
        ob_validate_track(job, &clip.tracks.at[i], clip.name);
    }
    return clip;
}

ObClip ob_mirror(ObJob *job, ObGameModel model, const ObClip *clip) {
    ObFigure figure = figure_of(job, model);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        if (clip->tracks.at[i].channel == OB_FRAME) {
            ob_fail(job, OB_BAD_ARGUMENT,
                    "vertex frames have no sides to exchange; fit a skeleton to the model first");
        }
    }
    ObClip image = ob_mirrored_clip(job, &figure.skeleton, clip);
    if (model.format && model.format->mirror) {
        model.format->mirror(job, model.model, figure.skeleton.twins, &image);
    }
    for (size_t i = 0; i < image.tracks.count; i++) {
        ob_validate_track(job, &image.tracks.at[i], image.name);
    }
    return image;
}
