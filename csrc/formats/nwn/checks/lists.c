/* Checks the lists of a text file, whose faults the reader makes good and the game does not. */
#include "formats/nwn/checks/subject.h"

static size_t rows_of(const NwnBlock *node, NwnName name) {
    return nwn_row_count(nwn_get(node, name));
}

/* Returns the first list with fewer rows than there are vertices, or NULL. */
static const char *short_list(const NwnBlock *node) {
    static const NwnName names[] = {NWN_COLORS, NWN_NORMALS, NWN_TANGENTS, NWN_CONSTRAINTS,
                                    NWN_WEIGHTS};
    for (size_t i = 0; i < OB_COUNT(names); i++) {
        size_t rows = rows_of(node, names[i]);
        bool is_needed = names[i] == NWN_CONSTRAINTS && node->type == NWN_DANGLY;
        if ((rows > 0 || is_needed) && rows < rows_of(node, NWN_VERTS)) {
            return nwn_keywords[names[i]].name;
        }
    }
    return NULL;
}

static bool passes_tverts(const NwnBlock *node) {
    const NwnStatement *faces = nwn_get(node, NWN_FACES);
    double count = (double)rows_of(node, NWN_TVERTS);
    bool passes = false;
    for (size_t face = 0; count > 0 && face < nwn_row_count(faces); face++) {
        const double *texels = &faces->numbers.at[NWN_FACE_WIDTH * face + NWN_FACE_TEXELS];
        for (size_t corner = 0; corner < 3; corner++) {
            passes |= texels[corner] < 0 || texels[corner] >= count;
        }
    }
    return passes;
}

/* The reader passes over the rows of a tree, which are a line each. */
static size_t count_boxes(const NwnBlock *node) {
    ObBytes text = nwn_get(node, NWN_TREE)->text;
    size_t count = 0;
    bool has_number = false;
    for (size_t i = 0; i < text.count; i++) {
        count += !has_number && ob_is_digit((char)text.at[i]);
        has_number = ob_is_digit((char)text.at[i]) ||
                     (has_number && text.at[i] != '\n' && text.at[i] != '\r');
    }
    return count;
}

static void check_node(const NwnSubject *subject, const NwnBlock *node) {
    ObPartIndex culprit = nwn_of_node((size_t)node->node);
    const char *list = short_list(node);
    list = !list && node->type != NWN_AABB && passes_tverts(node) ? "tverts" : list;
    if (list) {
        ob_add_finding(subject->checker, OB_WARNING, "short-list", culprit,
                       "\"%s\" has too few %s, so the game reads past their end; re-encode the "
                       "model, which fills them up",
                       node->name, list);
    }
    size_t faces = rows_of(node, NWN_FACES);
    if (node->type == NWN_AABB && faces > 0 && count_boxes(node) < 2 * faces - 1) {
        ob_add_finding(subject->checker, OB_HINT, "box-tree", culprit,
                       "the tree of boxes of \"%s\" lacks some of its faces, so clicks and "
                       "feet miss them; re-encode the model",
                       node->name);
    }
}

static void check_samples(const NwnSubject *subject, const NwnBlock *clip, size_t index) {
    NwnBlocks nodes = nwn_blocks(subject->job, clip, NWN_NODE);
    for (size_t i = 0; i < nodes.count; i++) {
        const NwnBlock *node = nodes.at[i];
        if (node->type == NWN_ANIMMESH && rows_of(node, NWN_VERTS) == 0 &&
            rows_of(node, NWN_ANIMVERTS) + rows_of(node, NWN_ANIMTVERTS) > 0) {
            ob_add_finding(subject->checker, OB_ERROR, "animmesh", (ObPartIndex){OB_OF_CLIP, index},
                           "clip \"%s\" has samples of \"%s\" without its verts, which crashes "
                           "the game; copy the mesh's lists into the clip",
                           clip->name, node->name);
        }
    }
}

void nwn_check_lists(const NwnSubject *subject) {
    if (!subject->file || subject->file->compiled) {
        return;
    }
    NwnBlocks nodes = nwn_blocks(subject->job, subject->file->model, NWN_NODE);
    for (size_t i = 0; i < nodes.count; i++) {
        if (nwn_is_mesh(nodes.at[i]->type)) {
            check_node(subject, nodes.at[i]);
        }
    }
    NwnBlocks clips = nwn_blocks(subject->job, subject->file->model, NWN_NEWANIM);
    for (size_t i = 0; i < clips.count; i++) {
        check_samples(subject, clips.at[i], i);
    }
}
