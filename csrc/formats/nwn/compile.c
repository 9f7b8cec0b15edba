#include <math.h>

#include "base/cursor.h"
#include "base/numbers.h"
#include "base/text.h"
#include "formats/nwn/layout.h"
#include "formats/nwn/ordering.h"

static NwnHeader begin_header(const NwnCompiler *compiler, const NwnBlock *block, NwnType type,
                              bool in_clip) {
    NwnHeader header = {.size = nwn_layouts[type].size};
    const NwnBlock *before = block->before;
    if (compiler->base.model.count > 0 && before && before->type == type) {
        size_t known =
            nwn_has_whole_header(type, in_clip) ? header.size : nwn_layouts[NWN_DUMMY].size;
        header.before = compiler->base.model.at + before->at;
        header.size = compiler->in_place ? known : header.size;
        memcpy(header.bytes, header.before, known);
    }
    /* What a compiler left there would point at nothing in a new layout. */
    static const struct {
        uint32_t scopes;
        size_t at, size;
    } stale[] = {{NWN_IN_NODES, 0x40, 8},
                 {NWN_IN_MESHES, 0x1EC, 24},
                 {NWN_IN(LIGHT), 0x74, 12},
                 {NWN_IN(ANIMMESH), 0x274, 36},
                 {NWN_IN(MODEL) | NWN_IN(CLIP), 0x50, 24},
                 {NWN_IN(MODEL), 0x84, 4}};
    for (size_t i = 0; !compiler->in_place && i < OB_COUNT(stale); i++) {
        memset(header.bytes + stale[i].at, 0, stale[i].scopes >> type & 1 ? stale[i].size : 0);
    }
    return header;
}

static uint32_t put_header(NwnCompiler *compiler, NwnHeader *header) {
    ObBytes before = {(uint8_t *)header->before, header->before ? header->size : 0};
    return nwn_put_part(compiler, &compiler->model, before, (ObBytes){header->bytes, header->size});
}

static bool keeps(const NwnHeader *header, const NwnBlock *block, const NwnKeyword *keyword) {
    return header->before && nwn_keeps(block, keyword);
}

static void put_number(uint8_t *field, const NwnKeyword *keyword, const NwnStatement *statement,
                       NwnType type) {
    for (size_t i = 0; i < keyword->width; i++) {
        double number =
            i < statement->numbers.count ? statement->numbers.at[i] : nwn_fallback(keyword, type);
        float real = ob_to_float(number);
        int32_t whole = ob_to_int(number);
        if (keyword->bit) {
            bool set = keyword->shape == NWN_BOOL ? whole != 0 : whole == 1;
            whole = (ob_load_i32(field) & ~keyword->bit) | (set ? keyword->bit : 0);
        }
        memcpy(field + 4 * i, keyword->shape == NWN_FLOATS ? (void *)&real : &whole,
               keyword->size / keyword->width);
    }
}

static void put_fields(NwnCompiler *compiler, NwnHeader *header, const NwnBlock *block) {
    ObJob *job = compiler->job;
    for (const NwnKeyword *keyword = nwn_keywords; keyword < nwn_keywords + nwn_keyword_count;
         keyword++) {
        if (!keyword->at || !nwn_applies(keyword, block->type)) {
            continue;
        }
        const NwnStatement *statement = nwn_find(block, keyword);
        bool kept = keeps(header, block, keyword);
        if (keyword->shape == NWN_ROWS) {
            size_t size = keyword->width * sizeof(float);
            ObFloats rows =
                nwn_columns(job, statement, nwn_row_count(statement), 0, keyword->width);
            nwn_put_array(compiler, header, keyword->at, size,
                          kept ? nwn_old_array(compiler, header, keyword->at, size)
                               : NWN_BYTES_OF(rows));
        } else if (!kept && keyword->shape == NWN_WORD) {
            const char *word = statement->words.count > 0 ? statement->words.at[0] : "";
            nwn_put_name(job, header->bytes + keyword->at, keyword->size,
                         !*word && keyword == &nwn_keywords[NWN_BITMAP] ? "NULL" : word);
        } else if (!kept) {
            put_number(header->bytes + keyword->at, keyword, statement, block->type);
        }
    }
}

static uint32_t choice_of(const NwnBlock *block, NwnName name, const char *const *choices,
                          size_t count) {
    /* This is the one plural that the game knows. */
    const char *word =
        ob_same_name(nwn_word(block, name), "Effects") ? "Effect" : nwn_word(block, name);
    for (uint32_t i = 1; i < count; i++) {
        if (*choices[i] && ob_same_name(word, choices[i])) {
            return i;
        }
    }
    return 0;
}

static void put_flare_textures(NwnCompiler *compiler, NwnHeader *header, const NwnBlock *node) {
    ObTexts names = nwn_get(node, NWN_TEXTURENAMES)->words;
    if (compiler->in_place) {
        compiler->misfit |= !keeps(header, node, &nwn_keywords[NWN_TEXTURENAMES]);
        return;
    }
    ObInts offsets = {0};
    for (size_t i = 0; i < names.count; i++) {
        uint32_t offset = nwn_put_part(compiler, &compiler->model, (ObBytes){0},
                                       (ObBytes){(uint8_t *)names.at[i], strlen(names.at[i]) + 1});
        OB_PUSH(compiler->job, offsets, (int32_t)offset);
    }
    nwn_put_array(compiler, header, NWN_FLARE_TEXTURES_AT, 4, NWN_BYTES_OF(offsets));
}

/* A tree is the nodes of the model, or of one clip. */
typedef struct {
    NwnBlocks nodes;
    NwnFamily family;
    const int32_t *bound; /* Only a clip has this and the next. */
    const bool *dropped;
} Tree;

/* A clip's node that moves none of the model's gets -1 if its parent does, and else its index. */
static int32_t part_of(const NwnCompiler *compiler, const Tree *tree, int32_t index) {
    const NwnBlock *node = tree->nodes.at[index];
    if (!tree->bound) {
        return node->part;
    }
    if (tree->bound[index] != OB_NONE) {
        return compiler->nodes.at[tree->bound[index]]->part;
    }
    return node->parent == OB_NONE || tree->bound[node->parent] != OB_NONE ? OB_NONE : index;
}

/* A controller's id means something only with the node's type, which text need not state. */
static NwnType type_in_clip(const NwnBlock *node) {
    NwnType type = node->type;
    for (size_t i = 0; i < node->statements.count; i++) {
        const NwnKeyword *keyword = node->statements.at[i].keyword;
        bool telling = keyword && (keyword->controller || keyword->scopes == NWN_IN(ANIMMESH));
        if (telling && !nwn_applies(keyword, type)) {
            type = (NwnType)__builtin_ctz(keyword->scopes);
        }
    }
    return type;
}

static uint32_t put_node(NwnCompiler *compiler, const Tree *tree, int32_t index) {
    ObJob *job = compiler->job;
    bool in_clip = tree->bound;
    NwnBlock node = *tree->nodes.at[index];
    const NwnBlock *model_node = &node;
    if (in_clip) {
        model_node = tree->bound[index] == OB_NONE ? NULL : compiler->nodes.at[tree->bound[index]];
        node.type = model_node ? type_in_clip(&node) : node.type;
    }
    /* Whatever goes wrong with a clip's node is the clip's fault. */
    ObCulprit outer = ob_work_on(job, in_clip ? job->current_part : nwn_culprit(&node));
    NwnHeader header = begin_header(compiler, &node, node.type, in_clip);
    ObInts children = {0};
    for (int32_t child = tree->family.first_child[index]; child != OB_NONE;
         child = tree->family.next_sibling[child]) {
        if (!tree->dropped || !tree->dropped[child]) {
            int32_t offset = (int32_t)put_node(compiler, tree, child);
            OB_PUSH(job, children, offset);
        }
    }
    nwn_put_array(compiler, &header, NWN_CHILDREN_AT, 4, NWN_BYTES_OF(children));
    nwn_put_name(job, header.bytes + NWN_NODE_NAME_AT, NWN_NODE_NAME_SIZE, node.name);
    if (!header.before) {
        nwn_put_u32(&header, NWN_FLAGS_AT, nwn_layouts[node.type].flags);
    }
    if (!header.before || compiler->renumbered) {
        nwn_put_u32(&header, NWN_PART_AT, (uint32_t)part_of(compiler, tree, index));
    }
    nwn_compile_controllers(compiler, &header, &node);
    bool whole = nwn_has_whole_header(node.type, in_clip);
    if (whole) {
        put_fields(compiler, &header, &node);
    }
    if (whole && nwn_is_mesh(node.type) && !keeps(&header, &node, &nwn_keywords[NWN_RENDERHINT])) {
        nwn_put_u32(&header, NWN_RENDERHINT_AT,
                    choice_of(&node, NWN_RENDERHINT, nwn_render_hints, OB_COUNT(nwn_render_hints)));
    }
    if (nwn_is_mesh(node.type) && (whole || !compiler->in_place)) {
        nwn_compile_mesh(compiler, &header, node.type, whole ? &node : NULL, model_node);
    } else if (whole && node.type == NWN_LIGHT) {
        put_flare_textures(compiler, &header, &node);
    }
    ob_work_on(job, outer);
    return put_header(compiler, &header);
}

static Tree tree_of_clip(NwnCompiler *compiler, const NwnBlock *clip) {
    ObJob *job = compiler->job;
    NwnBlocks nodes = nwn_blocks(job, clip, NWN_NODE);
    const int32_t *by_name = nwn_bind(job, nodes, compiler->nodes, &compiler->names, false);
    /* The game plays all of a compiled clip, so one that was compiled before is cut only for a new
     * animroot. */
    bool is_cut = compiler->base.model.count == 0 || !nwn_keeps(clip, &nwn_keywords[NWN_ANIMROOT]);
    Tree tree = {nodes, nwn_rooted_family(job, nodes),
                 nwn_bind_by_path(job, nodes, compiler->nodes, &compiler->names, by_name),
                 is_cut ? nwn_beyond_animroot(job, clip, nodes) : NULL};
    for (size_t i = 0; !compiler->in_place && i < nodes.count; i++) {
        if (by_name[i] == OB_NONE || !nwn_has_keys(nodes.at[i])) {
            continue;
        }
        if (is_cut && tree.dropped[i]) {
            ob_warn_on(
                job, "keys-outside-animroot", OB_CULPRIT(CLIP, clip->name),
                "clip \"%s\" keys \"%s\", which is not under its animroot, so the game leaves "
                "those keys out",
                clip->name, nodes.at[i]->name);
        } else if (compiler->renumbered && tree.bound[i] != by_name[i]) {
            ob_warn_on(job, "clip-parents-differ", OB_CULPRIT(CLIP, clip->name),
                       "clip \"%s\" has \"%s\" under other parents than the model has, so the game "
                       "does not move it",
                       clip->name, nodes.at[i]->name);
        }
    }
    return tree;
}

static void put_tree(NwnCompiler *compiler, NwnHeader *header, const NwnBlock *block,
                     int32_t node_count) {
    Tree tree = block->type == NWN_CLIP
                    ? tree_of_clip(compiler, block)
                    : (Tree){.nodes = compiler->nodes, .family = compiler->family};
    nwn_put_u32(header, NWN_ROOT_AT,
                tree.nodes.count > 0 ? put_node(compiler, &tree, tree.family.first_root) : 0);
    nwn_put_name(compiler->job, header->bytes + NWN_NAME_AT, NWN_NAME_SIZE, block->name);
    put_fields(compiler, header, block);
    if (!header->before) {
        header->bytes[NWN_KIND_AT] = (uint8_t)nwn_layouts[block->type].flags;
    }
    if (block->type == NWN_CLIP ? !compiler->in_place : compiler->renumbered) {
        nwn_put_u32(header, NWN_NODE_COUNT_AT,
                    block->type == NWN_CLIP ? (uint32_t)tree.nodes.count : (uint32_t)node_count);
    }
}

static uint32_t put_clip(NwnCompiler *compiler, const NwnBlock *clip) {
    ObCulprit outer = ob_work_on(compiler->job, nwn_culprit(clip));
    NwnHeader header = begin_header(compiler, clip, NWN_CLIP, false);
    ObBytes before = nwn_old_array(compiler, &header, NWN_EVENTS_AT, NWN_EVENT_SIZE);
    ObBuffer events = {.job = compiler->job};
    for (size_t i = 0; i < clip->statements.count; i++) {
        const NwnStatement *event = &clip->statements.at[i];
        if (event->keyword == &nwn_keywords[NWN_EVENT]) {
            size_t start = events.bytes.count;
            uint8_t *record = ob_extend(&events, NWN_EVENT_SIZE);
            float time = ob_to_float(event->numbers.at[0]);
            if (start < before.count) {
                memcpy(record, before.at + start, NWN_EVENT_SIZE);
            }
            /* A time that is no number was read as 0. */
            if (time != 0 || isfinite(ob_load_f32(record))) {
                memcpy(record, &time, sizeof time);
            }
            nwn_put_name(compiler->job, record + sizeof time, NWN_NODE_NAME_SIZE,
                         event->words.at[0]);
        }
    }
    nwn_put_array(compiler, &header, NWN_EVENTS_AT, NWN_EVENT_SIZE, events.bytes);
    put_tree(compiler, &header, clip, 0);
    ob_work_on(compiler->job, outer);
    return put_header(compiler, &header);
}

static float radius_for(NwnBlocks nodes) {
    bool has_emitter = false;
    for (size_t i = 0; i < nodes.count; i++) {
        has_emitter |= nodes.at[i]->type == NWN_EMITTER;
    }
    return has_emitter ? 40 : 7;
}

static void put_model(NwnCompiler *compiler, const NwnFile *file) {
    /* The game's own files all have this box. */
    static const float bounds[] = {-5, -5, -1, 5, 5, 10};
    ObJob *job = compiler->job;
    const NwnBlock *model = file->model;
    NwnHeader header = begin_header(compiler, model, NWN_MODEL, false);
    ob_extend(&compiler->model.out, compiler->in_place ? 0 : header.size);
    put_tree(compiler, &header, model, file->part_count);
    NwnBlocks clips = nwn_blocks(job, model, NWN_NEWANIM);
    ObInts offsets;
    OB_NEW(job, offsets, clips.count);
    for (size_t i = 0; i < clips.count; i++) {
        offsets.at[i] = (int32_t)put_clip(compiler, clips.at[i]);
    }
    nwn_put_array(compiler, &header, NWN_CLIPS_AT, 4, NWN_BYTES_OF(offsets));
    if (!keeps(&header, model, &nwn_keywords[NWN_CLASSIFICATION])) {
        header.bytes[NWN_CLASSIFICATION_AT] = (uint8_t)choice_of(
            model, NWN_CLASSIFICATION, nwn_classifications, OB_COUNT(nwn_classifications));
    }
    if (!keeps(&header, model, &nwn_keywords[NWN_IGNOREFOG])) {
        header.bytes[NWN_FOG_AT] = nwn_number(model, NWN_IGNOREFOG) == 0;
    }
    if (!keeps(&header, model, &nwn_keywords[NWN_SUPERMODEL])) {
        const char *name = nwn_word(model, NWN_SUPERMODEL);
        nwn_put_name(job, header.bytes + NWN_SUPERMODEL_AT, NWN_NAME_SIZE, *name ? name : "NULL");
    }
    if (!header.before) {
        memcpy(header.bytes + NWN_BOUNDS_AT, bounds, sizeof bounds);
    }
    float radius = radius_for(compiler->nodes);
    if (!header.before || radius != radius_for(nwn_blocks(job, model->before, NWN_NODE))) {
        memcpy(header.bytes + NWN_RADIUS_AT, &radius, sizeof radius);
    }
    memcpy(compiler->model.out.bytes.at, header.bytes, header.size);
}

static void begin_section(NwnCompiler *compiler, NwnSection *section, ObBytes before) {
    *section = (NwnSection){.out = {.job = compiler->job}, .before = before};
    if (compiler->in_place) {
        ob_put(&section->out, before.at, before.count);
        section->written = ob_scratch(compiler->job, before.count, sizeof(bool));
    }
}

ObBytes nwn_compile(ObJob *job, const NwnFile *file, const NwnFile *base, ObFloats rest,
                    NwnBodyPart part, bool renumbered) {
    NwnCompiler compiler = {.job = job,
                            .nodes = nwn_blocks(job, file->model, NWN_NODE),
                            .part = part,
                            .renumbered = renumbered,
                            .same_rest = !renumbered};
    compiler.names = nwn_index_names(job, compiler.nodes);
    compiler.family = nwn_rooted_family(job, compiler.nodes);
    nwn_sort_children(job, compiler.nodes, &compiler.family, base && base->compiled);
    compiler.skeleton = nwn_skeleton(job, compiler.nodes, compiler.family, rest);
    for (size_t i = 0; i < compiler.nodes.count; i++) {
        const NwnBlock *node = compiler.skeleton.nodes.at[i];
        compiler.same_rest &=
            node == compiler.nodes.at[i] && nwn_keeps_all(node, NWN_POSITION, NWN_SCALE);
        if (i > 0 && node->parent == OB_NONE) {
            ob_warn_on(job, "second-root", OB_CULPRIT(NODE, node->name),
                       "a compiled model has one root, so \"%s\" is now parented to the first",
                       node->name);
        }
    }
    if (base && base->compiled) {
        compiler.base = nwn_sections(job, base->original);
        compiler.in_place = true;
    }
    for (bool again = true; again; compiler.in_place = compiler.in_place && !again) {
        compiler.misfit = false;
        begin_section(&compiler, &compiler.model, compiler.base.model);
        begin_section(&compiler, &compiler.raw, compiler.base.raw);
        put_model(&compiler, file);
        again = compiler.in_place && compiler.misfit;
    }
    ObBuffer out = {.job = job};
    ob_put_i32(&out, 0);
    ob_put_i32(&out, (int32_t)compiler.model.out.bytes.count);
    ob_put_i32(&out, (int32_t)compiler.raw.out.bytes.count);
    ob_put(&out, compiler.model.out.bytes.at, compiler.model.out.bytes.count);
    ob_put(&out, compiler.raw.out.bytes.at, compiler.raw.out.bytes.count);
    if (base && compiler.in_place) {
        ob_put(&out, base->original.at + out.bytes.count, base->original.count - out.bytes.count);
    }
    return out.bytes;
}
