/* Tells the kinds of model apart, and lists the nodes that the game looks for in each. */
#pragma once

#include "model/document.h"

/* Returns whose standard clips the model has: "FULL" or "SIMPLE" for a creature, "PLACEABLE",
 * "DOOR", "TILE", "EFFECT" or "OTHER". No file says so, and so this is a guess. */
const char *nwn_kind_of(const ObModel *model);

/* Returns whether a model of that kind is a creature, or is worn by one and plays its clips. */
bool nwn_is_creature(const char *kind);

/* Returns whether the name is like pmh0_chest001, as that of a robe or cloak is too. */
bool nwn_is_body_part(const char *name);

/* Returns whether the name is like pmh0_robe003 or pmh0_cloak_001. */
bool nwn_is_robe(const char *name);

/* Returns the first node of that name in any letter case, or OB_NONE. */
int32_t nwn_node_named(const ObModel *model, const char *name);

/* Returns whether the node only marks a place: nothing hangs on it, and no skin follows it. */
bool nwn_is_marker(const ObModel *model, int32_t node);

/* A hook is a node that the game finds by the model's name and an ending. */
typedef struct {
    const char *kind, *ending;
    bool is_optional;
} NwnHook;

extern const NwnHook nwn_hooks[];
extern const size_t nwn_hook_count;

/* Returns the name that the hook must have in a model of that name. */
const char *nwn_hook_name(ObJob *job, const NwnHook *hook, const char *model);

/* Gives the root and each hook the name that the game finds it by. `old_name` is what the model was
 * called when its nodes were named. A new node is also known by its ending alone, such as _ground.
 */
void nwn_follow_name(ObJob *job, ObModel *model, const char *old_name);

/* Hangs each new part of a tile that its clips change under the dummy named like the model with an
 * a, since the game plays them nowhere else. That dummy is added if there is none. */
void nwn_gather_moving_parts(ObJob *job, ObModel *model);
