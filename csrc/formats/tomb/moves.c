#include "formats/tomb/moves.h"

#include "base/map.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/counterparts.h"
#include "formats/tomb/tomb.h"

enum { FIRST_TRNG_SLOT = 465 };

static bool is_among(const char *role, const char *words) {
    size_t length = strlen(role);
    for (const char *word = words; *word; word += strspn(word, " ")) {
        bool is_part = *word == '*';
        word += is_part;
        size_t size = strcspn(word, " ");
        for (size_t start = 0; start + size <= length && (is_part || size == length); start++) {
            if (memcmp(&role[start], word, size) == 0) {
                return true;
            }
        }
        word += size;
    }
    return false;
}

bool tomb_moves_as(const TombMove *move, const char *words) {
    return is_among(move->role, words) && (!*move->old_role || is_among(move->old_role, words));
}

void tomb_report_change(ObJob *job, const TombMove *move, const ObModel *model,
                        const char *change) {
    ob_warn(job, "changed-for-game", "%s is changed for %s: %s", model->name,
            tomb_game_title(job, move->to), change);
}

/* Returns the base's name for a part, if the part's is the same but for the slot's number. */
static const char *present_name(const char *name, const char *numbered, const ObModel *old,
                                const char *old_name) {
    size_t length = strlen(old->name);
    bool same = ob_starts_ignoring_case(name, numbered) &&
                strncmp(old_name, old->name, length) == 0 &&
                strcmp(name + strlen(numbered), old_name + length) == 0;
    return same ? old_name : name;
}

/* A mesh or clip that its file does not name is called after its slot. A .blend may be from when we
 * knew only that slot's number, and such a part was not renamed. */
static void update_names(ObJob *job, ObModel *model, const ObModel *old) {
    const char *numbered = tomb_numbered_name(job, ob_get_int(old->attributes, TOMB_ATTR_STATIC, 0),
                                              ob_get_int(old->attributes, TOMB_ATTR_SLOT, 0));
    OB_UNSHARE(job, model->meshes);
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        if (ob_in_range(mesh->origin, old->meshes.count)) {
            mesh->name = present_name(mesh->name, numbered, old, old->meshes.at[mesh->origin].name);
        }
    }
    OB_UNSHARE(job, model->clips);
    for (ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count; clip++) {
        if (ob_in_range(clip->origin, old->clips.count)) {
            clip->name = present_name(clip->name, numbered, old, old->clips.at[clip->origin].name);
        }
    }
}

typedef struct {
    TombRoles from, to, engine;
} Games;

static void look_up_roles(ObJob *job, Games *games, const ObModel *model, TombMove *move) {
    if (!games->to.slots.job) {
        games->to = tomb_roles_of(job, move->to);
        games->engine = tomb_roles_of(job, TOMB_ENGINE);
    }
    if (!games->from.slots.job || games->from.slots.game != move->from) {
        games->from = tomb_roles_of(job, move->from);
    }
    int32_t slot = ob_get_int(model->attributes, TOMB_ATTR_SLOT, OB_NONE);
    bool is_known = !ob_get_int(model->attributes, TOMB_ATTR_STATIC, 0) &&
                    tomb_counterpart(&games->from, &games->engine, slot).slot != OB_NONE;
    move->old_role = is_known ? tomb_role(&games->from, slot) : "";
    move->role = tomb_role(&games->to, move->choice.slot);
}

static void report_limits(ObJob *job, const TombMove *move, const ObModel *model, int32_t game) {
    if (strcmp(move->role, "LARA") == 0) {
        ob_warn(job, "lara-of-other-game",
                "LARA has the animations of %s, but %s needs its own; use that game's LARA, and "
                "bring only her skin",
                tomb_game_title(job, move->from), tomb_game_title(job, move->to));
    }
    if (game == TOMB_TR4 && *move->role && move->choice.slot >= FIRST_TRNG_SLOT) {
        ob_warn(job, "trng-slot", "%s goes into a slot that only TRNG has", model->name);
    }
}

/* A sequence that kept its number would take the slot of something else. */
static void move_sprites(ObJob *job, ObDocument *document, int32_t from, int32_t to) {
    enum { ROW = 6 };
    ObInts rows = ob_get_ints(document->attributes, TOMB_ATTR_SPRITES);
    ObInts moved = {0};
    for (size_t row = 0; row + ROW <= rows.count; row += ROW) {
        int32_t slot = tomb_sprite_counterpart(from, to, rows.at[row]);
        if (slot == OB_NONE && (row == 0 || rows.at[row - ROW] != rows.at[row])) {
            ob_warn(job, "sprites-lost",
                    "%s has no slot for the sprites of slot %d, so they are left out",
                    tomb_game_title(job, to), rows.at[row]);
        }
        for (size_t i = 0; slot != OB_NONE && i < ROW; i++) {
            OB_PUSH(job, moved, i == 0 ? slot : rows.at[row + i]);
        }
    }
    if (rows.count > 0) {
        ob_set_ints(job, &document->attributes, TOMB_ATTR_SPRITES, moved);
    }
}

bool tomb_moves_whole_wad(const ObWriteRequest *request) {
    return !OB_FIND_ATTRIBUTE(request->options, OB_OPT_INTO) &&
           !OB_FIND_ATTRIBUTE(request->options, OB_OPT_MODELS);
}

TombMoves tomb_plan_moves(ObJob *job, const ObWriteRequest *request, int32_t game,
                          TombObjects others, bool keeps_doubles) {
    ObDocument *document = ob_clone(job, request->document, 1, sizeof *document);
    OB_UNSHARE(job, document->models);
    const TombSlotChoice *choices = tomb_settle_slots(job, document, game, others, keeps_doubles);
    TombMove *moves = ob_scratch(job, document->models.count, sizeof *moves);
    Games games = {0};
    for (size_t i = 0; i < document->models.count; i++) {
        ObModel *model = &document->models.at[i];
        TombMove *move = &moves[i];
        int32_t own = ob_get_int(model->attributes, TOMB_ATTR_GAME, game);
        *move = (TombMove){choices[i], tomb_native_game(own), tomb_native_game(game), "", ""};
        if (request->base && ob_in_range(model->origin, request->base->models.count)) {
            update_names(job, model, &request->base->models.at[model->origin]);
        }
        if (move->from != move->to && !move->choice.is_static) {
            look_up_roles(job, &games, model, move);
            report_limits(job, move, model, game);
            *model = tomb_move_meshes(job, move, model);
        }
        /* A damaged file may have a slot that no name stands for. */
        if (move->choice.slot >= 0) {
            ob_set_text(job, &model->attributes, TOMB_ATTR_SLOT_NAME,
                        tomb_numbered_name(job, move->choice.is_static, move->choice.slot));
        }
    }
    const TombWad *base = ob_base_encoding(request, &ob_wad2_format);
    int32_t from = document->models.count > 0 ? moves[0].from : base ? base->game : game;
    if (tomb_native_game(from) != tomb_native_game(game) && tomb_moves_whole_wad(request)) {
        move_sprites(job, document, from, game);
    }
    return (TombMoves){document, moves};
}

static bool has(ObInts numbers, int32_t number) {
    for (size_t i = 0; i < numbers.count; i++) {
        if (numbers.at[i] == number) {
            return true;
        }
    }
    return false;
}

static void renumber_sounds(ObJob *job, const TombMove *move, const ObModel *model,
                            TombObject *object, ObInts *played) {
    enum { MOST_NAMED = 12 };
    ObInts unknown = {0};
    const char *list = "";
    for (size_t i = 0; i < object->animations.count; i++) {
        TombAnimation *animation = &object->animations.at[i];
        for (size_t k = 0; k < animation->commands.count; k++) {
            int32_t *number = &animation->commands.at[k].operands[1];
            if (animation->commands.at[k].operation != TOMB_SOUND) {
                continue;
            }
            OB_PUSH(job, *played, *number);
            int32_t other = tomb_sound_counterpart(move->from, move->to, *number);
            if (other == OB_NONE && unknown.count <= MOST_NAMED && !has(unknown, *number)) {
                list = unknown.count == MOST_NAMED
                           ? ob_print(job, "%s and more", list)
                           : ob_print(job, "%s%s%d", list, *list ? ", " : "", *number);
                OB_PUSH(job, unknown, *number);
            }
            *number = other == OB_NONE ? *number : other;
        }
    }
    if (unknown.count > 0) {
        ob_warn(job, "sounds-missing",
                "%s plays sounds that %s lacks, which keep their numbers: %s", model->name,
                tomb_game_title(job, move->to), list);
    }
}

static int32_t *mover_of(ObMap *movers, bool is_static, int32_t slot) {
    return ob_map_slot(movers, (ObKey){{is_static, slot}});
}

ObInts tomb_finish_moves(ObJob *job, const TombMoves *moves, TombWad *wad) {
    size_t count = moves->document->models.count;
    ObMap movers = ob_map_new(job, count + wad->objects.count);
    for (size_t i = 0; i < count; i++) {
        TombSlotChoice choice = moves->moves[i].choice;
        *mover_of(&movers, choice.is_static, choice.slot) = (int32_t)i;
    }
    ObInts played = {0};
    for (TombObject *object = wad->objects.at; object < wad->objects.at + wad->objects.count;
         object++) {
        int32_t *index = mover_of(&movers, object->is_static, object->slot);
        if (!ob_in_range(*index, count)) {
            continue;
        }
        const TombMove *move = &moves->moves[*index];
        const ObModel *model = &moves->document->models.at[*index];
        renumber_sounds(job, move, model, object, &played);
        if (move->from != move->to) {
            tomb_move_records(job, move, model, object);
            /* A further object in that slot is the other wad's own. */
            *index = INT32_MAX;
        }
    }
    return played;
}
