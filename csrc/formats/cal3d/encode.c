/* Puts a part's file together, from the base's bytes wherever a piece's values are the base's. */
#include "formats/cal3d/records.h"

typedef OB_ARRAY(ObBytes) Chunks;

static ObBytes encoded(ObJob *job, const CalPart *part, const CalPiece *piece) {
    ObBuffer out = {.job = job};
    ObCulprit outer = ob_work_on(job, part->culprit);
    (part->layout.xml ? cal_put_xml_piece : cal_put_binary_piece)(&out, part, piece);
    ob_work_on(job, outer);
    return out.bytes;
}

static ObBytes head_of(ObJob *job, const CalPart *part, size_t count) {
    ObBuffer out = {.job = job};
    (part->layout.xml ? cal_put_xml_head : cal_put_binary_head)(&out, part, count);
    return out.bytes;
}

/* A binary track names no mesh and no submesh. */
static bool move_one_morph(const CalPiece *a, const CalPiece *b) {
    return strcmp(a->name, b->name) == 0 && (a->mesh == b->mesh || a->mesh < 0 || b->mesh < 0) &&
           (a->submeshes.count == 0 || b->submeshes.count == 0 ||
            cal_share_a_submesh(a->submeshes, b->submeshes));
}

/* Returns the piece in the same role, which is most often at the same index. */
static const CalPiece *counterpart(const CalPart *part, const CalPiece *piece, size_t index) {
    for (size_t i = 0; i < part->pieces.count; i++) {
        const CalPiece *other = &part->pieces.at[(index + i) % part->pieces.count];
        if (other->id == piece->id &&
            (part->kind != CAL_MORPH_ANIMATION || move_one_morph(other, piece))) {
            return other;
        }
    }
    return NULL;
}

/* Compares two pieces in the layout that rounds nothing, so that no edit hides in a packed key. */
static bool are_same(ObJob *job, CalKind kind, const CalPiece *a, const CalPiece *b) {
    const CalPart exact = {kind, {.version = 911, .lit = true, .morphs = true}, .file = ""};
    ObJobMark mark = ob_mark(job);
    ObBytes first = encoded(job, &exact, a);
    ObBytes second = encoded(job, &exact, b);
    bool same = OB_SAME(first, second) && OB_SAME(a->submeshes, b->submeshes);
    ob_rewind(job, mark);
    return same;
}

static bool ends_early(const CalPart *part, const CalPiece *track) {
    return part->kind == CAL_ANIMATION && track->keys.count > 0 &&
           track->keys.at[track->keys.count - 1].time < part->duration;
}

/* Returns the pieces' bytes in the file's order. Pieces that the document can't hold stay too. */
static Chunks kept_pieces(ObJob *job, const CalPart *now, const CalPart *was, const CalPart *read,
                          bool reusable) {
    Chunks chunks = {0};
    /* The library closes all the tracks of a cycle if the first ends early. Once that one is edited
     * it doesn't, so the others need their last keys in the file. */
    bool needs_ends = false;
    for (size_t i = 0; i < read->pieces.count; i++) {
        const CalPiece *piece = &read->pieces.at[i];
        const CalPiece *before = counterpart(was, piece, i);
        const CalPiece *after = counterpart(now, piece, i);
        bool stray = !before && !after;
        bool is_same = reusable && before && after && are_same(job, now->kind, before, after);
        needs_ends = needs_ends || (i == 0 && !stray && !is_same && ends_early(read, piece));
        bool lacks_end = needs_ends && is_same && ends_early(read, piece) && after->keys.count > 1;
        if (reusable && (stray || (is_same && !lacks_end))) {
            OB_PUSH(job, chunks, piece->source);
        } else if (after || stray) {
            OB_PUSH(job, chunks, encoded(job, now, after ? after : piece));
        }
    }
    return chunks;
}

/* Joins the chunks with the file's own head, and with all that stood between its pieces. */
static ObBytes spliced(ObJob *job, const CalPart *read, Chunks chunks) {
    ObBuffer out = {.job = job};
    const uint8_t *done = read->bytes.at;
    for (size_t i = 0; i < chunks.count; i++) {
        ObBytes source = read->pieces.at[i].source;
        ob_put(&out, done, (size_t)(source.at - done));
        ob_put(&out, chunks.at[i].at, chunks.at[i].count);
        done = source.at + source.count;
    }
    ob_put(&out, done, (size_t)(read->bytes.at + read->bytes.count - done));
    return OB_SAME(out.bytes, read->bytes) ? read->stored : out.bytes;
}

ObBytes cal_encode(ObJob *job, const CalPart *now, const CalPart *was, const CalPart *read) {
    /* Quantised times are fractions of the duration. */
    bool reusable = read && ob_same_bytes(&now->layout, &read->layout, sizeof now->layout) &&
                    (!cal_is_quantised(now->layout) || now->duration == was->duration);
    Chunks chunks = read ? kept_pieces(job, now, was, read, reusable) : (Chunks){0};
    for (size_t i = 0; i < now->pieces.count; i++) {
        const CalPiece *piece = &now->pieces.at[i];
        /* The reader adds tracks of its own, which the file does not need. */
        const CalPiece *before = read ? counterpart(was, piece, i) : NULL;
        if (!(read && counterpart(read, piece, i)) &&
            !(before && are_same(job, now->kind, before, piece))) {
            OB_PUSH(job, chunks, encoded(job, now, piece));
        }
    }
    ObBytes head = head_of(job, now, chunks.count);
    ObBytes old_head = reusable ? head_of(job, was, read->pieces.count) : (ObBytes){0};
    if (reusable && OB_SAME(head, old_head)) {
        return spliced(job, read, chunks);
    }
    ObBuffer out = {.job = job};
    ob_put(&out, head.at, head.count);
    for (size_t i = 0; i < chunks.count; i++) {
        ob_put_text(&out, now->layout.xml ? "\n  " : "");
        ob_put(&out, chunks.at[i].at, chunks.at[i].count);
    }
    if (now->layout.xml) {
        cal_put_xml_tail(&out, now);
    }
    return out.bytes;
}
