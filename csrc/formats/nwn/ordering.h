/* Puts nodes in the order in which a compiled file stores them, or a text file declares them. */
#pragma once

#include "formats/nwn/tree.h"

/* Returns the tree with one root, which takes any others as its last children. */
NwnFamily nwn_rooted_family(ObJob *job, NwnBlocks nodes);

/* Sorts the children of each node by their transparency hints, as the game does when it reads text.
 * If the nodes `were_compiled`, children stay as they are unless one is new or has another hint. */
void nwn_sort_children(ObJob *job, NwnBlocks nodes, NwnFamily *family, bool were_compiled);

/* Marks the nodes of a clip that the game drops when it reads text: all but its `animroot`, and
 * those above and below that. */
bool *nwn_beyond_animroot(ObJob *job, const NwnBlock *clip, NwnBlocks nodes);

/* Declares the nodes of a model that is being written so that they get the part numbers that they
 * have in the base, which its heirs rely on. New nodes come last. */
void nwn_declare_in_order(ObJob *job, NwnBlock *model, const NwnFile *base);
