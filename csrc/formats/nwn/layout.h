/* Decides where the parts of a compiled file go.
 *
 * A file is first compiled in place, each part over its old self in a copy of the base. That keeps
 * the base's order and padding. If any part has another size, it is laid out again. */
#pragma once

#include "base/buffer.h"
#include "formats/nwn/binary.h"
#include "formats/nwn/tree.h"

typedef struct {
    ObBuffer out;
    ObBytes before;
    bool *written; /* Compiling in place uses this to notice parts that share their bytes. */
} NwnSection;

typedef struct {
    ObJob *job;
    NwnSections base; /* It is empty if there is no base. */
    NwnSection model, raw;
    bool in_place;
    bool misfit;

    NwnBlocks nodes; /* These are the model's nodes, not a clip's. */
    NwnNames names;
    NwnFamily family;
    NwnSkeleton skeleton;
    NwnBodyPart part;
    bool renumbered;
    bool same_rest; /* The tree and its rest pose are the base's. */
} NwnCompiler;

/* This is a header being filled in. It starts as the base's, or as zeros. */
typedef struct {
    uint8_t bytes[NWN_LARGEST_HEADER];
    size_t size;
    const uint8_t *before; /* It is NULL if the header is new. */
} NwnHeader;

/* Writes a part into a section, and returns its offset. `before` is its old self, within the
 * section's old bytes. */
uint32_t nwn_put_part(NwnCompiler *compiler, NwnSection *section, ObBytes before, ObBytes now);

/* Returns the old items of one of a header's arrays. */
ObBytes nwn_old_array(const NwnCompiler *compiler, const NwnHeader *header, size_t at, size_t size);
void nwn_put_array(NwnCompiler *compiler, NwnHeader *header, size_t at, size_t size, ObBytes items);

static inline void nwn_put_u32(NwnHeader *header, size_t at, uint32_t value) {
    memcpy(header->bytes + at, &value, sizeof value);
}

/* Stores a name in a field, or fails if it is too long. An unchanged name keeps whatever
 * followed it. */
void nwn_put_name(ObJob *job, uint8_t *field, size_t size, const char *name);

#define NWN_BYTES_OF(array) ((ObBytes){(uint8_t *)(array).at, (array).count * sizeof *(array).at})

/* Fills in a mesh's part of the header. Without a `node` the mesh is empty. `model_node` is the
 * node itself, or for a clip's node the one that it moves, or NULL. */
void nwn_compile_mesh(NwnCompiler *compiler, NwnHeader *header, NwnType type, const NwnBlock *node,
                      const NwnBlock *model_node);

/* Returns the streams of a mesh. `picks` gets the mesh's vertex behind each of theirs. */
NwnStreams nwn_build_streams(const NwnCompiler *compiler, const NwnBlock *node,
                             const NwnBlock *model_node, ObInts *picks);
void nwn_build_skin(NwnCompiler *compiler, NwnHeader *header, const NwnBlock *node, ObInts picks,
                    NwnStreams *streams);

/* Returns whether a skin's bones and their rest pose are still those of the base. */
bool nwn_keeps_binding(const NwnCompiler *compiler, const NwnBlock *skin);

/* Ends a skin's header with the inverse of its table of slots. */
void nwn_list_bones(NwnCompiler *compiler, NwnHeader *header, ObBytes table);

/* Writes a walkmesh's tree of boxes, which is the base's if it is `kept`. `node` may be NULL. */
void nwn_compile_boxes(NwnCompiler *compiler, NwnHeader *header, const NwnBlock *node,
                       const NwnStreams *streams, bool kept);

/* Writes the controllers of a node, but none that its type lacks. */
void nwn_compile_controllers(NwnCompiler *compiler, NwnHeader *header, const NwnBlock *node);
