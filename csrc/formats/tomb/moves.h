/* Takes models into their slots, and makes those of another game what this one expects there. */
#pragma once

#include "formats/tomb/slot_choice.h"

/* This is one model on its way. The games are native ones, and differ only if it changes game. */
typedef struct {
    TombSlotChoice choice;
    int32_t from, to;
    /* Of a moveable that changes game, these are the roles of its old and its new slot. The old one
     * is "" if TombEngine has no such thing. */
    const char *old_role, *role;
} TombMove;

typedef struct {
    const ObDocument *document; /* Its models name their slots, and have their meshes in place. */
    TombMove *moves;            /* Each model has one. */
} TombMoves;

/* Returns whether all of a wad is saved, and not only some models out of it. */
bool tomb_moves_whole_wad(const ObWriteRequest *request);

/* The last two arguments are those of tomb_settle_slots. */
TombMoves tomb_plan_moves(ObJob *job, const ObWriteRequest *request, int32_t game,
                          TombObjects others, bool keeps_doubles);

/* Changes what only the records of the moved models have. Returns the sounds that their clips play,
 * by their old numbers. */
ObInts tomb_finish_moves(ObJob *job, const TombMoves *moves, TombWad *wad);

/* Returns whether a model comes from and goes to slots whose roles are among these words, which
 * have spaces between. A * before a word lets it be any part of a role. A model whose old slot
 * TombEngine lacks goes by its new one. */
bool tomb_moves_as(const TombMove *move, const char *words);

/* Says how a model was changed. */
void tomb_report_change(ObJob *job, const TombMove *move, const ObModel *model, const char *change);

/* The first of these moves meshes. The second changes key boxes, states and spheres. */
ObModel tomb_move_meshes(ObJob *job, const TombMove *move, const ObModel *model);
void tomb_move_records(ObJob *job, const TombMove *move, const ObModel *model, TombObject *object);
