/* Writes a walkmesh's tree of boxes. */
#include "base/cursor.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "base/scanner.h"
#include "formats/nwn/layout.h"
#include "mesh/boxes.h"

typedef struct {
    float low[3], high[3];
    uint32_t sides[2];
    int32_t face;
    uint32_t plane;
} Entry;

_Static_assert(sizeof(Entry) == 40, "it is copied as it is stored");

static uint32_t put_entry(NwnCompiler *compiler, Entry *entry) {
    return nwn_put_part(compiler, &compiler->model, (ObBytes){0},
                        (ObBytes){(uint8_t *)entry, sizeof *entry});
}

/* The plane is a bit for the axis along which the centres differ most. The three higher bits say
 * that the right box is not the higher one. */
static uint32_t plane_between(const ObTreeBox *left, const ObTreeBox *right) {
    float steps[3];
    size_t widest = 2;
    for (size_t axis = 3; axis-- > 0;) {
        steps[axis] =
            (right->low[axis] + right->high[axis]) / 2 - (left->low[axis] + left->high[axis]) / 2;
        widest = fabsf(steps[axis]) > fabsf(steps[widest]) ? axis : widest;
    }
    return (steps[widest] > 0 ? 1U : 8U) << widest;
}

static uint32_t put_new_boxes(NwnCompiler *compiler, const ObTreeBox **next) {
    const ObTreeBox *box = (*next)++;
    Entry entry = {.face = box->triangle};
    memcpy(entry.low, box->low, sizeof entry.low);
    memcpy(entry.high, box->high, sizeof entry.high);
    if (box->triangle == OB_NONE) {
        entry.sides[0] = put_new_boxes(compiler, next);
        entry.plane = plane_between(box + 1, *next);
        entry.sides[1] = put_new_boxes(compiler, next);
    }
    return put_entry(compiler, &entry);
}

static uint32_t put_old_boxes(NwnCompiler *compiler, uint32_t offset, size_t depth, size_t *room) {
    if (offset == 0) {
        return 0;
    }
    if ((*room)-- == 0 || depth > OB_MAX_DEPTH) {
        ob_fail(compiler->job, OB_DAMAGED,
                "a walkmesh's tree of boxes goes round in a circle; save the model fresh");
    }
    Entry entry;
    memcpy(&entry, nwn_slice(&compiler->base, offset, 1, sizeof entry, "a walkmesh's box").at,
           sizeof entry);
    for (size_t side = 0; side < 2; side++) {
        entry.sides[side] = put_old_boxes(compiler, entry.sides[side], depth + 1, room);
    }
    return put_entry(compiler, &entry);
}

/* Nothing else needs the rows of the text's tree, so reading the file has only passed over them. */
static ObBoxTree written_tree(ObJob *job, ObBytes text) {
    ObScanner scanner = {text, 0, 0};
    ObBoxTree tree = {0};
    for (ObBytes line; ob_next_line(&scanner, &line);) {
        if (scanner.line_number == 1) {
            ob_next_word(&line);
        }
        double row[7];
        size_t count = 0;
        while (count < OB_COUNT(row) && ob_parse_number(ob_next_word(&line), &row[count])) {
            count++;
        }
        if (count == OB_COUNT(row)) {
            ObTreeBox box = {.triangle = ob_to_int(row[6])};
            for (size_t axis = 0; axis < 3; axis++) {
                box.low[axis] = ob_to_float(row[axis]);
                box.high[axis] = ob_to_float(row[3 + axis]);
            }
            OB_PUSH(job, tree, box);
        }
    }
    return tree;
}

typedef struct {
    ObFloats positions;
    ObInts corners;
    ObBoxTree tree;
    size_t next;
    bool *seen; /* Each face has one. */
} Inspection;

static bool holds(const ObTreeBox *box, const float *point) {
    /* Exporters round the boxes to centimetres. */
    static const float slack = 0.011F;
    bool inside = true;
    for (size_t axis = 0; axis < 3; axis++) {
        inside &= point[axis] >= box->low[axis] - slack && point[axis] <= box->high[axis] + slack;
    }
    return inside;
}

/* Returns whether the next subtree is whole, lies in `outer`, and has its faces in their boxes. */
static bool is_sound(Inspection *inspection, const ObTreeBox *outer, size_t depth) {
    if (inspection->next == inspection->tree.count || depth > OB_MAX_DEPTH) {
        return false;
    }
    const ObTreeBox *box = &inspection->tree.at[inspection->next++];
    bool sound = holds(outer, box->low) && holds(outer, box->high);
    if (box->triangle == OB_NONE) {
        for (size_t side = 0; side < 2; side++) {
            sound = sound && is_sound(inspection, box, depth + 1);
        }
        return sound;
    }
    if (!ob_in_range(box->triangle, inspection->corners.count / 3) ||
        inspection->seen[box->triangle]) {
        return false;
    }
    inspection->seen[box->triangle] = true;
    for (size_t corner = 0; corner < 3; corner++) {
        size_t vertex = (size_t)inspection->corners.at[3 * (size_t)box->triangle + corner];
        sound = sound && holds(box, &inspection->positions.at[3 * vertex]);
    }
    return sound;
}

/* The text's tree is stored as it is written, unless it no longer fits the faces. */
static ObBoxTree tree_for(ObJob *job, const NwnBlock *node, const NwnStreams *streams) {
    Inspection inspection = {
        .positions = {(float *)streams->of[NWN_S_POSITIONS].at, 3 * streams->vertex_count},
        .corners = nwn_corners_of(job, streams->of[NWN_S_FACES]),
        .tree = written_tree(job, node ? nwn_get(node, NWN_TREE)->text : (ObBytes){0})};
    size_t face_count = inspection.corners.count / 3;
    inspection.seen = ob_scratch(job, face_count, sizeof(bool));
    bool fits = inspection.tree.count + 1 == 2 * face_count &&
                is_sound(&inspection, inspection.tree.at, 0) &&
                inspection.next == inspection.tree.count;
    return fits ? inspection.tree : ob_box_tree(job, inspection.positions, inspection.corners);
}

void nwn_compile_boxes(NwnCompiler *compiler, NwnHeader *header, const NwnBlock *node,
                       const NwnStreams *streams, bool kept) {
    size_t room = compiler->base.model.count / sizeof(Entry);
    if (compiler->in_place) {
        compiler->misfit |= !kept;
    } else if (kept) {
        nwn_put_u32(header, NWN_TREE_AT,
                    put_old_boxes(compiler, ob_load_u32(header->before + NWN_TREE_AT), 0, &room));
    } else {
        ObBoxTree tree = tree_for(compiler->job, node, streams);
        const ObTreeBox *next = tree.at;
        nwn_put_u32(header, NWN_TREE_AT, tree.count > 0 ? put_new_boxes(compiler, &next) : 0);
    }
}
