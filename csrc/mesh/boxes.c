#include "mesh/boxes.h"

#include <stdlib.h>

#include "base/vectors.h"

typedef struct {
    ObTreeBox box;
    float rank;
} Leaf;

static int compare_leaves(const void *a, const void *b) {
    const Leaf *first = a;
    const Leaf *second = b;
    int order = (first->rank > second->rank) - (first->rank < second->rank);
    return order ? order : first->box.triangle - second->box.triangle;
}

static void add_subtree(ObJob *job, Leaf *leaves, size_t count, ObBoxTree *tree) {
    ObTreeBox box = leaves->box;
    for (size_t i = 1; i < count; i++) {
        glm_vec3_minv(box.low, leaves[i].box.low, box.low);
        glm_vec3_maxv(box.high, leaves[i].box.high, box.high);
        box.triangle = OB_NONE;
    }
    for (int32_t axis = 1; axis < 3; axis++) {
        box.axis = box.high[axis] - box.low[axis] > box.high[box.axis] - box.low[box.axis]
                       ? axis
                       : box.axis;
    }
    OB_PUSH(job, *tree, box);
    if (count > 1) {
        for (size_t i = 0; i < count; i++) {
            leaves[i].rank = leaves[i].box.low[box.axis] / 2 + leaves[i].box.high[box.axis] / 2;
        }
        qsort(leaves, count, sizeof *leaves, compare_leaves);
        add_subtree(job, leaves, count / 2, tree);
        add_subtree(job, leaves + count / 2, count - count / 2, tree);
    }
}

ObBoxTree ob_box_tree(ObJob *job, ObFloats positions, ObInts corners) {
    Leaf *leaves = ob_scratch(job, corners.count / 3, sizeof *leaves);
    for (size_t corner = 0; corner < corners.count; corner++) {
        ObTreeBox *box = &leaves[corner / 3].box;
        float *point = &positions.at[3 * (size_t)corners.at[corner]];
        glm_vec3_minv(corner % 3 == 0 ? point : box->low, point, box->low);
        glm_vec3_maxv(corner % 3 == 0 ? point : box->high, point, box->high);
        box->triangle = (int32_t)(corner / 3);
    }
    ObBoxTree tree = {0};
    if (corners.count > 0) {
        add_subtree(job, leaves, corners.count / 3, &tree);
    }
    return tree;
}
