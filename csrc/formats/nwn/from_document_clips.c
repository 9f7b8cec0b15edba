#include "base/text.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/from_document.h"
#include "formats/nwn/keys.h"

typedef struct {
    NwnExporter *exporter;
    const ObClip *clip, *before; /* `before` is NULL if the clip was not the base's own. */
    NwnBlock *block;
    NwnBlocks old_nodes;
    const int32_t *bound; /* This maps an old node to its index among the base model's. */
    NwnBlock **blocks;    /* Each of the model's nodes has one, or NULL where the clip has none. */
} ClipUpdate;

/* This holds each node's tracks, as lists. */
typedef struct {
    int32_t *first, *next;
} TracksByNode;

static TracksByNode tracks_by_node(ObJob *job, const ObModel *model, const ObClip *clip) {
    size_t count = clip ? clip->tracks.count : 0;
    TracksByNode lists = {ob_scratch_indices(job, model->nodes.count),
                          ob_scratch_indices(job, count)};
    for (size_t i = count; i-- > 0;) {
        int32_t *first = &lists.first[ob_node_moved_by(model, &clip->tracks.at[i])];
        lists.next[i] = *first;
        *first = (int32_t)i;
    }
    return lists;
}

static const ObTrack *track_for(const ObClip *clip, TracksByNode lists, int32_t node,
                                const NwnKeyword *keyword) {
    for (int32_t i = !clip || node == OB_NONE ? OB_NONE : lists.first[node]; i != OB_NONE;
         i = lists.next[i]) {
        if (nwn_controller_of(&clip->tracks.at[i]) == keyword) {
            return &clip->tracks.at[i];
        }
    }
    return NULL;
}

static void update_tracks(const ClipUpdate *update, NwnBlock *block, TracksByNode now,
                          TracksByNode before) {
    const NwnExporter *exporter = update->exporter;
    int32_t origin =
        update->before && block->before ? exporter->model.nodes.at[block->node].origin : OB_NONE;
    NwnType type = exporter->types[block->node];
    for (int32_t i = origin == OB_NONE ? OB_NONE : before.first[origin]; i != OB_NONE;
         i = before.next[i]) {
        const NwnKeyword *keyword = nwn_controller_of(&update->before->tracks.at[i]);
        if (keyword &&
            !(nwn_applies(keyword, type) && track_for(update->clip, now, block->node, keyword))) {
            nwn_remove(block, keyword);
        }
    }
    for (int32_t i = now.first[block->node]; i != OB_NONE; i = now.next[i]) {
        const ObTrack *track = &update->clip->tracks.at[i];
        const NwnKeyword *keyword = nwn_controller_of(track);
        if (keyword && nwn_applies(keyword, type)) {
            const ObTrack *old = track_for(update->before, before, origin, keyword);
            if (!old || !ob_same_keys(track, old)) {
                nwn_set(exporter->job, block, nwn_keys_of(exporter->job, track, block->name));
                block->type = nwn_applies(keyword, block->type)
                                  ? block->type
                                  : (NwnType)__builtin_ctz(keyword->scopes);
            }
        } else if (!ob_moves_vertices(track)) {
            ob_warn_on(exporter->job, "keys-lost", OB_CULPRIT(NODE, block->name),
                       "a %s has no %s, so those keys of \"%s\" are left out", nwn_type_names[type],
                       track->property, block->name);
        }
    }
    nwn_frames_from_document(exporter, block, update->clip, update->before);
}

/* Returns whether the clip has a node that it lacked before. */
static bool choose_nodes(ClipUpdate *update, TracksByNode tracks) {
    const NwnExporter *exporter = update->exporter;
    const ObModel *model = &exporter->model;
    for (size_t i = 0; i < update->old_nodes.count; i++) {
        int32_t node = update->bound[i] == OB_NONE
                           ? OB_NONE
                           : exporter->successor[exporter->old_nodes.at[update->bound[i]]->node];
        if (node != OB_NONE) {
            update->blocks[node] = nwn_copy_block(exporter->job, update->old_nodes.at[i]);
        }
    }
    bool *needed = ob_scratch(exporter->job, model->nodes.count, sizeof *needed);
    bool grew = false;
    for (size_t i = model->nodes.count; i-- > 0;) {
        bool added =
            !update->blocks[i] && (needed[i] || tracks.first[i] != OB_NONE || !update->before);
        if (added) {
            update->blocks[i] = nwn_new_block(exporter->job, NWN_DUMMY, model->nodes.at[i].name);
        }
        if ((added || (update->blocks[i] && !exporter->same_tree)) &&
            model->nodes.at[i].parent != OB_NONE) {
            needed[model->nodes.at[i].parent] = true;
        }
        grew = grew || added;
    }
    return grew;
}

/* Returns the old nodes in their old order, each as it is now. */
static NwnStatements in_old_order(const ClipUpdate *update) {
    NwnStatements holders = {0};
    for (size_t i = 0; i < update->old_nodes.count; i++) {
        const NwnExporter *exporter = update->exporter;
        NwnBlock *block = update->bound[i] == OB_NONE
                              ? nwn_copy_block(exporter->job, update->old_nodes.at[i])
                              : update->blocks[exporter->old_nodes.at[update->bound[i]]->node];
        OB_PUSH(exporter->job, holders, nwn_holder(NWN_NODE, block, update->block->before));
    }
    return holders;
}

/* Returns the nodes in the model's order and tree, and then the old nodes that the model lacks. */
static NwnStatements in_new_order(const ClipUpdate *update) {
    const NwnExporter *exporter = update->exporter;
    ObJob *job = exporter->job;
    const ObModel *model = &exporter->model;
    NwnStatements holders = {
        ob_alloc(job, model->nodes.count + update->old_nodes.count, sizeof(NwnStatement)), 0};
    int32_t *index_of = ob_scratch_indices(job, model->nodes.count);
    for (size_t i = 0; i < model->nodes.count; i++) {
        NwnBlock *block = update->blocks[i];
        const ObNode *node = &model->nodes.at[i];
        if (block) {
            block->name = ob_same_name(block->name, node->name) ? block->name : node->name;
            block->parent = node->parent == OB_NONE ? OB_NONE : index_of[node->parent];
            nwn_name_parent(job, block,
                            node->parent == OB_NONE ? "" : model->nodes.at[node->parent].name);
            index_of[i] = (int32_t)holders.count;
            holders.at[holders.count++] = nwn_holder(NWN_NODE, block, update->block->before);
        }
    }
    int32_t *new_index = ob_scratch_indices(job, update->old_nodes.count);
    for (size_t i = 0; i < update->old_nodes.count; i++) {
        if (update->bound[i] != OB_NONE) {
            int32_t node = exporter->successor[exporter->old_nodes.at[update->bound[i]]->node];
            new_index[i] = node == OB_NONE ? OB_NONE : index_of[node];
            continue;
        }
        NwnBlock *block = nwn_copy_block(job, update->old_nodes.at[i]);
        /* A door's clips may list its walkmesh, whose top node goes by the model's name. */
        const char *old_name = exporter->before.name;
        if (strcmp(model->name, old_name) != 0 && ob_starts_ignoring_case(block->name, old_name) &&
            block->name[strlen(old_name)] == '_') {
            block->name = ob_print(job, "%s%s", model->name, block->name + strlen(old_name));
        }
        block->parent = block->parent == OB_NONE ? OB_NONE : new_index[block->parent];
        if (block->parent != OB_NONE) {
            nwn_name_parent(job, block, holders.at[block->parent].block->name);
        }
        new_index[i] = (int32_t)holders.count;
        holders.at[holders.count++] = nwn_holder(NWN_NODE, block, update->block->before);
    }
    return holders;
}

static void update_events(const ClipUpdate *update) {
    ObJob *job = update->exporter->job;
    NwnStatements old = update->block->statements;
    NwnStatements events = {0};
    size_t next = 0;
    for (const ObEvent *event = update->clip->events.at;
         event < update->clip->events.at + update->clip->events.count; event++) {
        size_t found = next;
        while (found < old.count && !(old.at[found].keyword == &nwn_keywords[NWN_EVENT] &&
                                      old.at[found].numbers.at[0] == event->time &&
                                      strcmp(old.at[found].words.at[0], event->name) == 0)) {
            found++;
        }
        if (found == old.count) {
            nwn_validate_name(job, OB_CULPRIT(CLIP, update->clip->name), "event", event->name,
                              true);
        }
        OB_PUSH(job, events,
                found < old.count ? old.at[found] : nwn_event(job, event->time, event->name));
        next = found < old.count ? found + 1 : next;
    }
    nwn_set_all(job, update->block, NWN_EVENT, events);
}

/* An animroot follows its node's new name. A new clip's is the root. */
static void update_animroot(const ClipUpdate *update, NwnNames *old_names) {
    const NwnExporter *exporter = update->exporter;
    const char *name = nwn_word(update->block, NWN_ANIMROOT);
    bool is_as_before =
        !update->before ||
        ob_same_name(name, ob_get_text(update->before->attributes, NWN_ATTR_ANIMROOT, ""));
    int32_t index = is_as_before ? nwn_first_named(old_names, name) : OB_NONE;
    int32_t node =
        index == OB_NONE ? OB_NONE : exporter->successor[exporter->old_nodes.at[index]->node];
    node = !*name && !update->before && exporter->model.nodes.count > 0 ? 0 : node;
    if (node != OB_NONE && !ob_same_name(name, exporter->model.nodes.at[node].name)) {
        nwn_set(exporter->job, update->block,
                nwn_words(exporter->job, &nwn_keywords[NWN_ANIMROOT],
                          exporter->model.nodes.at[node].name, NULL));
    }
}

static void update_header(const ClipUpdate *update) {
    ObJob *job = update->exporter->job;
    const ObClip *clip = update->clip;
    const ObClip *before = update->before;
    update->block->name = clip->name;
    if (!before || strcmp(clip->name, before->name) != 0) {
        nwn_validate_name(job, OB_CULPRIT(CLIP, clip->name), "clip", clip->name, false);
    }
    if (!before || clip->seconds != before->seconds) {
        nwn_set(job, update->block, nwn_one_number(job, &nwn_keywords[NWN_LENGTH], clip->seconds));
    }
    nwn_settings_from_document(job, update->block, clip->attributes,
                               before ? before->attributes : (ObAttributes){0}, false);
    if (!before && !nwn_get(update->block, NWN_TRANSTIME)->keyword) {
        const NwnKeyword *blend = &nwn_keywords[NWN_TRANSTIME];
        nwn_set(job, update->block, nwn_one_number(job, blend, blend->fallback));
    }
}

static NwnBlock *export_clip(NwnExporter *exporter, const ObClip *clip, const NwnBlock *old,
                             NwnNames *old_names) {
    ObJob *job = exporter->job;
    ObArena mark = job->scratch;
    ClipUpdate update = {exporter,
                         clip,
                         old ? &exporter->before.clips.at[clip->origin] : NULL,
                         old ? nwn_copy_block(job, old) : nwn_new_block(job, NWN_CLIP, clip->name),
                         {0},
                         NULL,
                         ob_scratch(job, exporter->model.nodes.count, sizeof(void *))};
    update.old_nodes = nwn_blocks(job, update.block, NWN_NODE);
    update.bound = nwn_bind(job, update.old_nodes, exporter->old_nodes, old_names, false);
    update_header(&update);
    update_animroot(&update, old_names);
    update_events(&update);
    TracksByNode now = tracks_by_node(job, &exporter->model, clip);
    TracksByNode before = tracks_by_node(job, &exporter->before, update.before);
    bool grew = choose_nodes(&update, now);
    for (size_t i = 0; i < exporter->model.nodes.count; i++) {
        NwnBlock *block = update.blocks[i];
        if (block && !block->before) {
            nwn_name_parent(job, block, ""); /* This makes the line come first. */
        }
        if (block) {
            block->node = (int32_t)i;
            update_tracks(&update, block, now, before);
        }
    }
    nwn_set_all(job, update.block, NWN_NODE,
                exporter->same_tree && !grew ? in_old_order(&update) : in_new_order(&update));
    ob_arena_rewind(&job->scratch, mark);
    return update.block;
}

void nwn_clips_from_document(NwnExporter *exporter, NwnBlock *model) {
    ObJob *job = exporter->job;
    NwnBlocks old = nwn_blocks(job, model, NWN_NEWANIM);
    NwnNames old_names = nwn_index_names(job, exporter->old_nodes);
    NwnStatements holders = {0};
    for (size_t i = 0; i < exporter->model.clips.count; i++) {
        const ObClip *clip = &exporter->model.clips.at[i];
        if (ob_is_inherited(clip)) {
            continue;
        }
        const NwnBlock *before = ob_in_range(clip->origin, old.count) ? old.at[clip->origin] : NULL;
        NwnStatement holder =
            nwn_holder(NWN_NEWANIM, export_clip(exporter, clip, before, &old_names), model->before);
        holder.text = model->before && strcmp(model->name, model->before->name) == 0 ? holder.text
                                                                                     : (ObBytes){0};
        OB_PUSH(job, holders, holder);
    }
    nwn_set_all(job, model, NWN_NEWANIM, holders);
}
