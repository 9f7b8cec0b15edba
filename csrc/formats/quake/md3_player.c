#include "formats/quake/md3_player.h"

#include <math.h>

#include "anim/pose.h"
#include "base/text.h"
#include "convert/picks.h"
#include "formats/quake/attributes.h"
#include "formats/quake/md3_tags.h"
#include "formats/quake/stand_ins.h"
#include "mesh/creases.h"
#include "mesh/picking.h"

enum { USUAL_FPS = 20 };

/* An artist's clip of such a name plays a row that has none of its own. The first that fits wins.
 */
static const char *const stand_ins[MD3_TEAM_ROWS] = {
    "death1 death die",
    "dead1",
    "death2 death1 death die",
    "dead2",
    "death3 death1 death die",
    "dead3",
    "gesture taunt wave",
    "attack fire shoot",
    "attack2 attack fire shoot",
    "drop",
    "raise",
    "stand idle",
    "stand2 stand idle",
    "walkcr crwalk walk run",
    "walk run",
    "run walk",
    "back run walk",
    "swim run walk",
    "jump",
    "land",
    "jumpb jump",
    "landb land",
    "idle stand",
    "idlecr crstnd idle stand",
    "turn idle stand",
};

/* These of the names above also stand for any clip of their sort, such as "Running_A". */
static const char sorts[] = " death taunt wave attack stand crwalk walk run swim jump land crstnd ";

bool md3_is_player(ObJob *job, const ObWriteRequest *request, const ObModel *model) {
    return md3_part_named(job, request->name) == MD3_LOWER &&
           md3_find_tag(job, model, md3_joint_names[MD3_UPPER]) != OB_NONE &&
           md3_find_tag(job, model, md3_joint_names[MD3_HEAD]) != OB_NONE;
}

static ObTexts stand_ins_of(ObJob *job, size_t row) {
    ObTexts names = {0};
    for (const char *at = row < MD3_TEAM_ROWS ? stand_ins[row] : ""; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        OB_PUSH(job, names, ob_text_from_field(job, at, length));
        at += length;
    }
    return names;
}

ObPlayerClips md3_player_clips(ObJob *job) {
    ObPlayerClips clips = {0};
    for (size_t row = 0; row < MD3_TEAM_ROWS; row++) {
        OB_PUSH(job, clips, (ObPlayerClip){md3_row_names[row], 0, {stand_ins_of(job, row).at, 1}});
    }
    return clips;
}

static bool carries_anything(const ObModel *model, int32_t node) {
    bool carries = false;
    for (size_t i = 0; i < model->nodes.count; i++) {
        carries = carries || model->nodes.at[i].parent == node;
    }
    for (size_t i = 0; i < model->meshes.count; i++) {
        carries = carries || model->meshes.at[i].node == node;
    }
    return carries;
}

/* Returns whether a bone has legs, which are children that start below the torso's tag. */
static bool is_hips(ObJob *job, const ObModel *model, int32_t bone, int32_t torso) {
    enum { HEIGHT = 14 };
    const float *matrices = ob_rest_matrices(job, model).at;
    bool has_legs = false;
    for (size_t i = 0; i < model->nodes.count; i++) {
        has_legs = has_legs ||
                   (model->nodes.at[i].parent == bone && !md3_tag_name(job, &model->nodes.at[i]) &&
                    matrices[16 * i + HEIGHT] < matrices[16 * (size_t)torso + HEIGHT]);
    }
    return has_legs;
}

/* A part begins at its tag. A new tag with nothing below it only marks a bone, and then the part
 * begins at that bone, unless it belongs to the last part. */
static int32_t root_of(ObJob *job, const ObModel *model, const Md3Part *parts, size_t part) {
    int32_t joint = parts[part].joint;
    int32_t bone = model->nodes.at[joint].parent;
    if (bone == OB_NONE || model->nodes.at[joint].origin != OB_NONE ||
        carries_anything(model, joint)) {
        return joint;
    }
    if (part == MD3_HEAD) {
        bool is_torsos = ob_is_within(model, parts[MD3_UPPER].joint, bone) ||
                         ob_is_within(model, md3_find_tag(job, model, "tag_weapon"), bone);
        return is_torsos ? joint : bone;
    }
    if (!is_hips(job, model, bone, joint)) {
        return bone;
    }
    int32_t spine = parts[MD3_HEAD].joint;
    while (spine != OB_NONE && model->nodes.at[spine].parent != bone) {
        spine = model->nodes.at[spine].parent;
    }
    return spine == OB_NONE ? joint : spine;
}

static int32_t part_of_node(const ObModel *model, const int32_t *roots, int32_t node) {
    return ob_is_within(model, node, roots[MD3_HEAD])    ? MD3_HEAD
           : ob_is_within(model, node, roots[MD3_UPPER]) ? MD3_UPPER
                                                         : MD3_LOWER;
}

/* id's names start with l_, u_ and h_. In a model that has no u_, an l_ stands for left. */
static int32_t part_by_name(const ObModel *model, const ObMesh *mesh) {
    bool has_ids_names = false;
    for (size_t i = 0; i < model->meshes.count; i++) {
        has_ids_names = has_ids_names || ob_starts_ignoring_case(model->meshes.at[i].name, "u_");
    }
    for (int32_t part = 0; part < MD3_PARTS; part++) {
        const char *name = md3_part_names[part];
        size_t length = strlen(name);
        if ((ob_starts_ignoring_case(mesh->name, name) && strchr(".", mesh->name[length])) ||
            (has_ids_names && ob_lower(mesh->name[0]) == name[0] && mesh->name[1] == '_')) {
            return part;
        }
    }
    return OB_NONE;
}

static int32_t part_of_face(const ObModel *model, const int32_t *roots, const ObMesh *mesh,
                            size_t face) {
    const ObSkin *skin = &mesh->skin;
    float shares[MD3_PARTS] = {0};
    for (int32_t corner = mesh->face_starts.at[face]; corner < mesh->face_starts.at[face + 1];
         corner++) {
        int32_t vertex = mesh->corners.at[corner];
        for (int32_t i = skin->starts.at[vertex]; i < skin->starts.at[vertex + 1]; i++) {
            shares[part_of_node(model, roots, skin->nodes.at[skin->slots.at[i]])] +=
                skin->weights.at[i];
        }
    }
    int32_t part = shares[MD3_UPPER] > shares[MD3_LOWER] ? MD3_UPPER : MD3_LOWER;
    return shares[MD3_HEAD] > shares[part] ? MD3_HEAD : part;
}

static ObModel meshes_of_part(ObJob *job, const ObModel *model, const int32_t *roots,
                              int32_t part) {
    ObInts picks = {0};
    OB_ARRAY(ObInts) faces = {0};
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        int32_t own = part_by_name(model, mesh);
        own = own == OB_NONE && mesh->skin.nodes.count == 0 ? part_of_node(model, roots, mesh->node)
                                                            : own;
        ObInts taken = {0};
        for (size_t face = 0; own == OB_NONE && face < ob_face_count(mesh); face++) {
            if (part_of_face(model, roots, mesh, face) == part) {
                OB_PUSH(job, taken, (int32_t)face);
            }
        }
        if (own == part || taken.count > 0) {
            OB_PUSH(job, picks, (int32_t)i);
            OB_PUSH(job, faces, taken);
        }
    }
    ObModel picked = ob_pick_meshes(job, model, picks);
    OB_UNSHARE(job, picked.meshes);
    for (size_t i = 0; i < faces.count; i++) {
        if (faces.at[i].count > 0) {
            ob_give_corners_normals(job, &picked.meshes.at[i]);
            picked.meshes.at[i] = ob_pick_faces(job, &picked.meshes.at[i], faces.at[i]);
        }
    }
    return picked;
}

/* The game looks for the weapon's tag on the torso, and each joint is in both of its parts. */
static ObInts tags_of_part(ObJob *job, const ObModel *model, const int32_t *roots,
                           const Md3Part *parts, int32_t part) {
    const Md3File *earlier = parts[part].earlier;
    ObInts tags = {0};
    for (int32_t node = 0; node < (int32_t)model->nodes.count; node++) {
        const char *name = md3_tag_name(job, &model->nodes.at[node]);
        int32_t own = node == parts[MD3_UPPER].joint  ? MD3_LOWER
                      : node == parts[MD3_HEAD].joint ? MD3_UPPER
                                                      : part_of_node(model, roots, node);
        bool is_new = model->nodes.at[node].origin == OB_NONE;
        own = is_new && name && strcmp(name, "tag_weapon") == 0 ? MD3_UPPER : own;
        if (name && own == part) {
            OB_PUSH(job, tags, node);
        }
    }
    size_t place = part > MD3_LOWER && !earlier ? 0 : SIZE_MAX;
    for (size_t i = 0; earlier && i < earlier->tag_nodes.count; i++) {
        place = earlier->tag_nodes.at[i] == OB_NONE ? OB_MIN(i, tags.count) : place;
    }
    if (place != SIZE_MAX) {
        OB_PUSH(job, tags, 0);
        memmove(&tags.at[place + 1], &tags.at[place], (tags.count - 1 - place) * sizeof *tags.at);
        tags.at[place] = parts[part].joint;
    }
    return tags;
}

static int32_t clip_named(const ObModel *model, const char *name) {
    for (size_t i = 0; i < model->clips.count; i++) {
        if (ob_same_name(model->clips.at[i].name, name)) {
            return (int32_t)i;
        }
    }
    return OB_NONE;
}

static int32_t clip_of_row(ObJob *job, const ObModel *model, size_t row) {
    int32_t clip = clip_named(model, md3_row_names[row]);
    ObTexts names = stand_ins_of(job, row);
    const char *start = ob_cut_text(job, md3_row_names[row], strcspn(md3_row_names[row], "_") + 1);
    for (size_t i = 0; clip == OB_NONE && i < names.count; i++) {
        clip = clip_named(model, ob_print(job, "%s%s", start, names.at[i]));
        clip = clip == OB_NONE ? clip_named(model, names.at[i]) : clip;
        if (clip == OB_NONE && strstr(sorts, ob_print(job, " %s ", names.at[i]))) {
            clip = quake_clip_like(job, model, names.at[i]);
        }
    }
    return clip;
}

static bool moves_part(size_t row, size_t part) {
    return part == MD3_LOWER ? md3_row_moves_legs(row) : md3_row_moves_torso(row);
}

static void time_row(const ObClip *clip, bool loops, Md3Row *row) {
    int32_t own = ob_get_int(clip->attributes, QUAKE_ATTR_LOOP_FRAMES, 0);
    row->loop_frames = !loops ? 0 : own > 0 && own < row->count ? own : row->count;
    row->fps = clip->rate > 0 ? clip->rate : USUAL_FPS;
}

/* Finds the run of the mesh's frames that a clip shows at its rate, forwards or backwards. */
static bool find_run(const ObClip *clip, Md3Row *row) {
    const ObTrack *run = NULL;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const ObTrack *track = &clip->tracks.at[i];
        if (ob_moves_vertices(track) && track->target == 0) {
            if (track->channel != OB_FRAME) {
                return false;
            }
            run = track;
        }
    }
    if (!run || fabs(clip->seconds * clip->rate - (double)run->times.count) > 1e-3) {
        return false;
    }
    const float *frames = run->values.at;
    size_t count = run->times.count;
    *row = (Md3Row){(int32_t)fminf(frames[0], frames[count - 1]), (int32_t)count,
                    .is_reversed = frames[count - 1] < frames[0]};
    for (size_t key = 0; key < count; key++) {
        if (frames[key] != frames[0] + (row->is_reversed ? -(float)key : (float)key) ||
            fabs(run->times.at[key] * clip->rate - (double)key) > 1e-3) {
            return false;
        }
    }
    time_row(clip, clip->loop, row);
    return true;
}

/* Two clips can share a frame only while they agree on its tags. */
static bool have_same_tags(ObJob *job, const Md3Part *part, const QuakeMoment *moments) {
    ObJobMark mark = ob_mark(job);
    Md3Tag *tags[2];
    for (size_t i = 0; i < 2; i++) {
        tags[i] = ob_scratch(job, part->tags.count, sizeof(Md3Tag));
        ObPose pose = ob_pose(job, &part->model, moments[i].clip, moments[i].seconds);
        md3_pose_tags(job, part, pose.matrices, OB_NONE, true, tags[i]);
    }
    bool same = true;
    for (size_t i = 0; i < part->tags.count; i++) {
        same = same && glm_vec3_distance(tags[0][i].origin, tags[1][i].origin) < 2e-3F;
        for (size_t axis = 0; axis < 3; axis++) {
            same = same && glm_vec3_distance(tags[0][i].axes[axis], tags[1][i].axes[axis]) < 1e-3F;
        }
    }
    ob_rewind(job, mark);
    return same;
}

static void list_loose(ObJob *job, Md3Part *part) {
    part->timeline = (QuakeTimeline){0};
    ObFrames frames = part->model.meshes.count > 0 && part->model.meshes.at[0].origin != OB_NONE
                          ? part->model.meshes.at[0].frames
                          : (ObFrames){0};
    for (size_t i = 0; i < frames.count; i++) {
        OB_PUSH(job, part->timeline.frames, quake_loose_frame(job, &part->model, 0, i));
    }
    if (frames.count == 0) {
        OB_PUSH(job, part->timeline.frames, (QuakeMoment){.name = "frame1"});
    }
}

static bool keep_row(ObJob *job, Md3Part *part, const ObClip *clip, Md3Row row) {
    for (int32_t key = 0; key < row.count; key++) {
        QuakeMoment *frame =
            &part->timeline.frames.at[row.first + (row.is_reversed ? row.count - 1 - key : key)];
        QuakeMoment both[] = {*frame, {clip, key / row.fps, frame->name, false}};
        if (!frame->is_loose && !have_same_tags(job, part, both)) {
            return false;
        }
        *frame = both[1];
    }
    return true;
}

static bool keep_frames(ObJob *job, const int32_t *clips, Md3Part *parts, Md3Animations *list) {
    for (size_t part = MD3_LOWER; part <= MD3_UPPER; part++) {
        const ObModel *model = &parts[part].model;
        if (model->meshes.count == 0 || model->meshes.at[0].origin == OB_NONE) {
            return false;
        }
        list_loose(job, &parts[part]);
        for (size_t i = 0; i < list->count; i++) {
            Md3Row row = {0};
            if (!moves_part(i, part)) {
                continue;
            }
            if (clips[i] == OB_NONE || !find_run(&model->clips.at[clips[i]], &row)) {
                return false;
            }
            Md3Row legs = list->rows[i];
            bool must_agree = part == MD3_UPPER && md3_row_moves_legs(i);
            if ((must_agree && (legs.first != row.first || legs.is_reversed != row.is_reversed)) ||
                !keep_row(job, &parts[part], &model->clips.at[clips[i]], row)) {
                return false;
            }
            list->rows[i] = row;
        }
    }
    return true;
}

/* Adds the frames of one row, and returns it. Without a clip it holds the rest pose. */
static Md3Row add_row(ObJob *job, const ObModel *whole, Md3Part *part, int32_t clip, size_t index) {
    ObModel alone = *whole;
    alone.clips = clip == OB_NONE ? (ObClips){0} : (ObClips){&alone.clips.at[clip], 1};
    QuakeTimeline own = quake_clips_in_turn(job, &alone, USUAL_FPS);
    Md3Row row = {(int32_t)part->timeline.frames.count, (int32_t)own.frames.count,
                  .fps = USUAL_FPS};
    if (clip != OB_NONE) {
        bool is_held = index < MD3_TORSO_GESTURE || (strstr(md3_row_names[index], "JUMP") != NULL);
        time_row(alone.clips.at, alone.clips.at[0].loop || (!is_held && own.spans.at[0].loop),
                 &row);
    }
    for (size_t i = 0; i < own.frames.count; i++) {
        QuakeMoment moment = own.frames.at[i];
        moment.clip = clip == OB_NONE ? NULL : &part->model.clips.at[clip];
        moment.name = ob_print(job, "%s_%02zu", strchr(md3_row_names[index], '_') + 1, i + 1);
        OB_PUSH(job, part->timeline.frames, moment);
    }
    return row;
}

static void lay_out_frames(ObJob *job, const ObModel *model, const int32_t *clips, Md3Part *parts,
                           Md3Animations *list) {
    parts[MD3_LOWER].timeline = parts[MD3_UPPER].timeline = (QuakeTimeline){0};
    const char *missing = "";
    for (size_t i = 0; i < list->count; i++) {
        /* Each death is followed by a row for the body, which is its last frame. */
        if (clips[i] == OB_NONE && i < MD3_TORSO_GESTURE && i % 2 == 1) {
            Md3Row death = list->rows[i - 1];
            list->rows[i] = (Md3Row){death.first + death.count - 1, 1, .fps = death.fps};
            continue;
        }
        if (clips[i] == OB_NONE) {
            missing = ob_print(job, "%s%s%s", missing, *missing ? ", " : "", md3_row_names[i]);
        }
        /* A BOTH row must have as many frames in each part, so both go by the whole model. */
        for (size_t part = MD3_LOWER; part <= MD3_UPPER; part++) {
            if (moves_part(i, part)) {
                list->rows[i] = add_row(job, model, &parts[part], clips[i], i);
            }
        }
    }
    if (*missing) {
        ob_warn(job, "clip-stand-in", "the rest pose stands in for a player's clips %s", missing);
    }
}

Md3Animations md3_divide_player(ObJob *job, const ObModel *model, const Md3Encoding *earlier,
                                Md3Part *parts) {
    int32_t roots[MD3_PARTS] = {OB_NONE};
    for (size_t part = MD3_UPPER; part < MD3_PARTS; part++) {
        parts[part].joint = md3_find_tag(job, model, md3_joint_names[part]);
    }
    for (size_t part = MD3_UPPER; part < MD3_PARTS; part++) {
        roots[part] = root_of(job, model, parts, part);
    }
    for (int32_t part = 0; part < MD3_PARTS; part++) {
        parts[part].model = meshes_of_part(job, model, roots, part);
        parts[part].tags = tags_of_part(job, model, roots, parts, part);
    }
    Md3Animations list = {.count = MD3_TEAM_ROWS, .settings = model->attributes};
    int32_t clips[MD3_ROWS];
    bool *is_played = ob_scratch(job, model->clips.count, sizeof *is_played);
    for (size_t i = 0; i < MD3_ROWS; i++) {
        clips[i] = clip_of_row(job, model, i);
        if (clips[i] != OB_NONE) {
            is_played[clips[i]] = true;
            list.count = OB_MAX(list.count, i + 1);
        }
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        if (!is_played[i]) {
            ob_warn_on(job, "clips-lost", OB_CULPRIT(CLIP, model->clips.at[i].name),
                       "a player has no clip \"%s\", so it is left out", model->clips.at[i].name);
        }
    }
    list_loose(job, &parts[MD3_HEAD]);
    /* The game takes the legs' first row to start at the same frame as the torso's. */
    bool is_kept =
        keep_frames(job, clips, parts, &list) &&
        (list.rows[MD3_LEGS_WALKCR].first == list.rows[MD3_TORSO_GESTURE].first ||
         (earlier &&
          list.rows[MD3_LEGS_WALKCR].first == earlier->animations.rows[MD3_LEGS_WALKCR].first &&
          list.rows[MD3_TORSO_GESTURE].first == earlier->animations.rows[MD3_TORSO_GESTURE].first));
    if (!is_kept) {
        lay_out_frames(job, model, clips, parts, &list);
    }
    Md3Row last = list.rows[MD3_LEGS_WALKCR - 1];
    list.skip = is_kept && earlier
                    ? earlier->animations.skip
                    : OB_MAX(last.first + last.count - list.rows[MD3_TORSO_GESTURE].first, 0);
    return list;
}
