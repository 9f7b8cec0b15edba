#include "formats/tomb/pieces.h"

#include "base/buffer.h"
#include "base/map.h"

static bool stands_in(const WadPiece *piece, ObBytes section) {
    return piece->bytes.count == 0 ||
           ob_same_bytes(&section.at[piece->offset], piece->bytes.at, piece->bytes.count);
}

static bool write_over(WadPieces pieces, ObBytes section) {
    for (const WadPiece *piece = pieces.at; piece < pieces.at + pieces.count; piece++) {
        if (!piece->has_offset) {
            return false;
        }
        if (piece->bytes.count > 0) {
            memcpy(&section.at[piece->offset], piece->bytes.at, piece->bytes.count);
        }
    }
    /* Two that shared their bytes may now differ. */
    for (const WadPiece *piece = pieces.at; piece < pieces.at + pieces.count; piece++) {
        if (!stands_in(piece, section)) {
            return false;
        }
    }
    return true;
}

ObBytes wad_lay_out(ObJob *job, WadPieces pieces, ObBytes old, bool *in_place, bool shares) {
    if (*in_place) {
        ObBytes section = {ob_clone(job, old.at, old.count, 1), old.count};
        *in_place = write_over(pieces, section);
        if (*in_place) {
            return section;
        }
    }
    ObBuffer out = {.job = job};
    ObMap moved = ob_map_new(job, pieces.count);
    for (WadPiece *piece = pieces.at; piece < pieces.at + pieces.count; piece++) {
        int32_t unshared = OB_NONE;
        int32_t *offset = shares && piece->has_offset && stands_in(piece, old)
                              ? ob_map_slot(&moved, (ObKey){{(int32_t)piece->offset}})
                              : &unshared;
        if (*offset == OB_NONE) {
            *offset = (int32_t)out.bytes.count;
            ob_put(&out, piece->bytes.at, piece->bytes.count);
        }
        piece->offset = (size_t)*offset;
    }
    return out.bytes;
}
