/* Tells what a model is to its game, which decides where it stands and what goes with it. */
#pragma once

#include "formats/quake/engines.h"

typedef enum {
    QUAKE_ANY_KIND,
    QUAKE_MONSTER,
    QUAKE_PLAYER,
    QUAKE_VIEW_WEAPON,
    QUAKE_ITEM
} QuakeKind;

/* Returns the kind that the options `order` and `kind` state. Only this rearranges clips. */
QuakeKind quake_stated_kind(const ObWriteRequest *request);

/* Returns the stated kind, or else a player for a file at the path where the game looks for one. */
QuakeKind quake_kind(const ObWriteRequest *request);

/* Returns whether Quake takes the model for a player, by its kind or by its clips. */
bool mdl_is_player(const ObWriteRequest *request, const ObModel *model);

/* Returns whether an MD2 is a player himself, and not a weapon that has his frames. */
bool md2_is_player(const ObWriteRequest *request, const ObModel *model);

/* Returns which of the QUAKE_LOADS traits an engine needs for the model. */
QuakeTrait quake_file_type(const ObModel *model, bool is_md2);

/* Computes the offset by which a replacement that is converted must move, so that it stands where
 * the game draws its kind, or else where its original does. */
void quake_place_replacement(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                             float *offset);

/* Changes an offset of zeros to where the game draws a baked mesh's kind, going by those faces. */
void quake_find_place(QuakeKind kind, bool is_md2, const ObMesh *mesh, ObInts faces, float *offset);
