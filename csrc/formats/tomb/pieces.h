/* Lays out a section of a .wad from the pieces that its records point at. */
#pragma once

#include "base/job.h"

typedef struct {
    ObBytes bytes;
    /* The piece kept its size, and was at `offset` in the section. Pieces of one offset may be
     * shared. */
    bool has_offset;
    size_t offset; /* wad_lay_out also puts its result here. */
} WadPiece;

typedef OB_ARRAY(WadPiece) WadPieces;

/* Returns a section made of the pieces. If `*in_place` is set, and all pieces still fit where they
 * were, the section keeps its layout with all its gaps. Otherwise that flag is cleared, and they
 * follow each other. */
ObBytes wad_lay_out(ObJob *job, WadPieces pieces, ObBytes old, bool *in_place, bool shares);
