/* Checks the tree of nodes: its root, and what hangs where. */
#include "formats/nwn/checks/subject.h"
#include "formats/nwn/tree.h"

static void check_root(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    const ObNode *root = &model->nodes.at[0];
    if (subject->types[0] != NWN_DUMMY || !ob_same_name(root->name, model->name)) {
        ob_add_finding(subject->checker, OB_WARNING, "root", nwn_of_node(0),
                       "the root is the %s \"%s\", so the game may not load or move the model; "
                       "put it under a dummy named %s",
                       nwn_type_names[subject->types[0]], root->name, model->name);
    }
    const char *outer = nwn_word_setting(root->attributes, NWN_ATTR_OUTER_PARENT.name);
    if (*outer) {
        ob_add_finding(subject->checker, OB_WARNING, "root-parent", nwn_of_node(0),
                       "the root \"%s\" names a parent, \"%s\", so the game finds no root; write "
                       "parent NULL there",
                       root->name, outer);
    }
}

static void check_parent(const NwnSubject *subject, size_t index) {
    const ObModel *model = subject->model;
    const ObNode *node = &model->nodes.at[index];
    if (node->parent == OB_NONE) {
        ob_add_finding(subject->checker, OB_WARNING, "orphan", nwn_of_node(index),
                       "\"%s\" has no parent in the model, so the game leaves it out with all "
                       "below it; parent it to the root",
                       node->name);
    } else if (subject->types[node->parent] == NWN_AABB ||
               subject->types[node->parent] == NWN_LIGHT) {
        ob_add_finding(subject->checker, OB_HINT, "parent", nwn_of_node(index),
                       "\"%s\" hangs under the %s \"%s\", where the game expects nothing and may "
                       "not show it; parent it to the node above that",
                       node->name, nwn_type_names[subject->types[node->parent]],
                       model->nodes.at[node->parent].name);
    }
}

/* Returns for each node whether a parent line or a weight names it. */
static bool *named_by_others(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    bool *named = ob_scratch(subject->job, model->nodes.count, sizeof *named);
    for (size_t i = 0; i < model->nodes.count; i++) {
        if (model->nodes.at[i].parent != OB_NONE) {
            named[model->nodes.at[i].parent] = true;
        }
    }
    for (size_t i = 0; i < model->meshes.count; i++) {
        ObInts bones = model->meshes.at[i].skin.nodes;
        for (size_t k = 0; k < bones.count; k++) {
            named[bones.at[k]] = true;
        }
    }
    return named;
}

/* Returns an index of the names of the model's nodes, or else of its clips. */
static NwnNames index_of(ObJob *job, const ObModel *model, bool of_nodes) {
    size_t count = of_nodes ? model->nodes.count : model->clips.count;
    NwnBlock *blocks = ob_scratch(job, count, sizeof *blocks);
    NwnBlocks list = {ob_scratch(job, count, sizeof(void *)), count};
    for (size_t i = 0; i < count; i++) {
        blocks[i].name = of_nodes ? model->nodes.at[i].name : model->clips.at[i].name;
        list.at[i] = &blocks[i];
    }
    return nwn_index_names(job, list);
}

/* Namesakes are harmless while nothing tells them apart by name. */
static void check_namesakes(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    NwnNames names = index_of(subject->job, model, true);
    const bool *named = named_by_others(subject);
    for (size_t i = 1; i < model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        int32_t first = nwn_first_named(&names, node->name);
        bool are_siblings = model->nodes.at[first].parent == node->parent;
        if (first != (int32_t)i &&
            (named[i] || named[first] || (are_siblings && model->clips.count > 0))) {
            ob_add_finding(subject->checker, OB_WARNING, "same-name", nwn_of_node(i),
                           "two nodes are named \"%s\", so children, weights or keys may go to "
                           "the wrong one; rename one",
                           node->name);
        }
    }
}

static void check_clip_namesakes(const NwnSubject *subject) {
    ObClips clips = subject->model->clips;
    NwnNames names = index_of(subject->job, subject->model, false);
    for (size_t i = 1; i < clips.count; i++) {
        if (!ob_is_inherited(&clips.at[i]) &&
            nwn_first_named(&names, clips.at[i].name) != (int32_t)i) {
            ob_add_finding(subject->checker, OB_WARNING, "same-name", (ObPartIndex){OB_OF_CLIP, i},
                           "two clips are named \"%s\", and the game plays only one; rename or "
                           "delete the other",
                           clips.at[i].name);
        }
    }
}

void nwn_check_tree(const NwnSubject *subject) {
    if (subject->model->nodes.count > 0) {
        check_root(subject);
        check_namesakes(subject);
    }
    for (size_t i = 1; i < subject->model->nodes.count; i++) {
        check_parent(subject, i);
    }
    check_clip_namesakes(subject);
}
