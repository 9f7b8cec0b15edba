/* Lays out a section of a .wad from the pieces that its records point at. */
#pragma once

#include "base/job.h"

typedef struct {
    ObBytes bytes;
    /* Where it was in the section, if it has the same size. Pieces of one place may be shared. */
    bool has_offset;
    size_t offset; /* the result too */
} WadPiece;

typedef OB_ARRAY(WadPiece) WadPieces;

/* If `*in_place`, and all pieces still fit their places, the section keeps its layout with all its
 * gaps. Otherwise that is cleared, and they follow each other. */
ObBytes wad_lay_out(ObJob *job, WadPieces pieces, ObBytes old, bool *in_place, bool shares);
