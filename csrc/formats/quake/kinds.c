#include "formats/quake/kinds.h"

#include "anim/pose.h"
#include "base/text.h"
#include "base/vectors.h"
#include "formats/quake/attributes.h"
#include "formats/quake/original.h"
#include "formats/quake/roles.h"

/* Game code rests an object's box on the floor. These are how far that reaches below the origin. */
static const float character_floor = -24;
static const float quake2_item_floor = -15;
/* A model whose lowest point is within so many units of a floor stands on that. */
static const float standing_slack = 4;

QuakeKind quake_stated_kind(const ObWriteRequest *request) {
    static const char *const names[] = {"", "MONSTER", "PLAYER", "VIEW_WEAPON", "ITEM"};
    const char *order = ob_get_text(request->options, QUAKE_OPT_ORDER, "");
    const char *stated = strcmp(order, "WEAPON") == 0 ? names[QUAKE_VIEW_WEAPON]
                         : strcmp(order, "PLAYER") == 0
                             ? order
                             : ob_get_text(request->options, QUAKE_OPT_KIND, "");
    for (size_t kind = 0; kind < OB_COUNT(names); kind++) {
        if (strcmp(stated, names[kind]) == 0) {
            return (QuakeKind)kind;
        }
    }
    return QUAKE_ANY_KIND;
}

QuakeKind quake_kind(const ObWriteRequest *request) {
    const char *folder = ob_get_text(request->options, QUAKE_OPT_SKIN_FOLDER, "");
    bool is_at_path =
        ob_same_name(request->name, "player.mdl") ||
        (ob_same_name(request->name, "tris.md2") && ob_starts_ignoring_case(folder, "players/"));
    QuakeKind stated = quake_stated_kind(request);
    return stated == QUAKE_ANY_KIND && is_at_path ? QUAKE_PLAYER : stated;
}

bool mdl_is_player(const ObWriteRequest *request, const ObModel *model) {
    return quake_kind(request) == QUAKE_PLAYER || quake_seems_a_player(model, false);
}

bool md2_is_player(const ObWriteRequest *request, const ObModel *model) {
    const char *name = request->name;
    bool is_held = ob_same_name(name, "weapon.md2") || ob_starts_ignoring_case(name, "w_") ||
                   ob_same_name(name, "a_grenades.md2");
    return (quake_kind(request) == QUAKE_PLAYER && !is_held) ||
           (ob_same_name(name, "tris.md2") && quake_seems_a_player(model, true));
}

QuakeTrait quake_file_type(const ObModel *model, bool is_md2) {
    return is_md2                                              ? QUAKE_LOADS_MD2
           : ob_get_int(model->attributes, QUAKE_ATTR_RAPO, 0) ? QUAKE_LOADS_RAPO
                                                               : QUAKE_LOADS_MDL;
}

/* Blender's floor becomes the game's. A model that reaches below it stands on its lowest point. */
static float lift_to(float floor, float lowest) {
    return lowest >= -standing_slack                 ? floor
           : fabsf(lowest - floor) <= standing_slack ? 0
                                                     : floor - lowest;
}

/* The origin is the eye. A weapon that is not ahead of it and below goes where id's weapons are,
 * which in Quake II is to the right. */
static void hold_in_view(vec3 box[2], bool is_md2, float *shift) {
    const float below_eye = 6;
    vec3 centre;
    glm_aabb_center(box, centre);
    if (centre[0] <= 0 || box[1][2] > 0.25F * (box[1][2] - box[0][2])) {
        shift[0] = 6 - box[0][0];
        shift[1] = (is_md2 ? -8.0F : 0) - centre[1];
        shift[2] = -below_eye - box[1][2];
    }
}

static void place_box(QuakeKind kind, bool is_md2, vec3 box[2], float *offset) {
    if (kind == QUAKE_VIEW_WEAPON) {
        hold_in_view(box, is_md2, offset);
    } else if (kind == QUAKE_ITEM) {
        offset[2] = lift_to(is_md2 ? quake2_item_floor : 0, box[0][2]);
    } else if (kind != QUAKE_ANY_KIND) {
        offset[2] = lift_to(character_floor, box[0][2]);
    }
}

/* Tells a replacement's kind by the name and the folder under which the game looks for it. */
static QuakeKind kind_by_path(const QuakeOriginal *original) {
    if (ob_same_name(original->stem, "player") ||
        (ob_same_name(original->stem, "tris") &&
         ob_starts_ignoring_case(original->folder, "players/"))) {
        return QUAKE_PLAYER;
    }
    bool is_in_view = ob_starts_ignoring_case(original->stem, "v_") ||
                      ob_holds_ignoring_case(original->folder, "/v_");
    return original->model && is_in_view ? QUAKE_VIEW_WEAPON : QUAKE_ANY_KIND;
}

/* Returns how far a model must rise to stand as its original does. One that reaches about as far
 * below the origin was made for that place. */
static float lift_to_original(ObJob *job, const QuakeOriginal *original, float lowest) {
    const ObClip *first = original->spans.count > 0 ? original->spans.at[0].clip : NULL;
    ObPose old = ob_pose(job, original->model, first, 0);
    if (fabsf(old.low[2] - character_floor) <= standing_slack) {
        return lift_to(character_floor, lowest);
    }
    float slack = lowest < -standing_slack ? (old.high[2] - old.low[2]) / 4 : 0;
    float gap = old.low[2] - lowest;
    return fabsf(gap) <= fmaxf(slack, standing_slack) ? 0 : gap;
}

void quake_place_replacement(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                             float *offset) {
    glm_vec3_zero(offset);
    if (model->origin != OB_NONE || request->is_from_kin ||
        ob_get_int(request->options, QUAKE_OPT_KEEPS_ORIGIN, 0)) {
        return;
    }
    ObPose rest = ob_pose(job, model, NULL, 0);
    vec3 box[2];
    glm_vec3_copy(rest.low, box[0]);
    glm_vec3_copy(rest.high, box[1]);
    QuakeOriginal original = quake_original_of(job, request->name, request->companions);
    QuakeKind kind = quake_kind(request);
    kind = kind == QUAKE_ANY_KIND ? kind_by_path(&original) : kind;
    /* What a player holds lies wherever his hand is. */
    bool is_held = ob_starts_ignoring_case(original.folder, "players/");
    if (kind == QUAKE_ANY_KIND && original.model && !is_held) {
        offset[2] = lift_to_original(job, &original, box[0][2]);
        return;
    }
    bool is_md2 = original.model
                      ? original.is_md2
                      : *original.folder && !ob_starts_ignoring_case(original.folder, "progs/");
    place_box(kind, is_md2, box, offset);
}

void quake_find_place(QuakeKind kind, bool is_md2, const ObMesh *mesh, ObInts faces,
                      float *offset) {
    vec3 box[2];
    glm_aabb_invalidate(box);
    for (size_t i = 0; i < faces.count; i++) {
        const int32_t *start = &mesh->face_starts.at[faces.at[i]];
        for (int32_t corner = start[0]; corner < start[1]; corner++) {
            float *position = &mesh->positions.at[3 * (size_t)mesh->corners.at[corner]];
            glm_vec3_minv(position, box[0], box[0]);
            glm_vec3_maxv(position, box[1], box[1]);
        }
    }
    place_box(kind, is_md2, box, offset);
}
