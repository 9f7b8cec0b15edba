/* Binds a skin to the model's nodes, or a body part's to its creature's. */
#include "base/cursor.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/vectors.h"
#include "formats/nwn/faces.h"
#include "formats/nwn/layout.h"

void nwn_list_bones(NwnCompiler *compiler, NwnHeader *header, ObBytes table) {
    memset(header->bytes + NWN_BONES_AT, 0xFF, 2 * (size_t)NWN_MOST_BONES);
    for (size_t i = 0; i < table.count / 2; i++) {
        int16_t slot = ob_load_i16(table.at + 2 * i);
        if (slot >= NWN_MOST_BONES) {
            ob_fail(compiler->job, OB_CANT_HOLD,
                    "the skin \"%.32s\" is weighted to more than the 64 bones that a compiled "
                    "model holds; divide it",
                    (char *)header->bytes + NWN_NODE_NAME_AT);
        }
        if (slot >= 0) {
            memcpy(header->bytes + NWN_BONES_AT + 2 * (size_t)slot, &(int16_t){(int16_t)i}, 2);
        }
        /* Nothing says how long the base's list is. */
        compiler->misfit |= slot >= NWN_OLD_BONES;
    }
    header->size = compiler->in_place ? header->size : NWN_LARGEST_HEADER;
}

static NwnSkeleton *skeleton_for(NwnCompiler *compiler, const NwnBlock *skin) {
    NwnBodyPart *part = &compiler->part;
    if (skin->has_nameless_weights && !nwn_get(skin, NWN_WEIGHTS)->keyword) {
        nwn_refuse_nameless_weights(compiler->job, skin);
    }
    if (part->creature_file && part->creature.nodes.count == 0) {
        ob_fail_on(compiler->job, OB_CANT_HOLD, nwn_culprit(skin),
                   "the skin \"%s\" of a body part is compiled for its creature, but %s was not "
                   "found; put it beside the model or in a search folder, or write text",
                   skin->name, part->creature_file);
    }
    return part->creature_file ? &part->creature : &compiler->skeleton;
}

/* A body part's own nodes all move with the one that carries it. */
static int32_t bone_named(NwnCompiler *compiler, NwnSkeleton *skeleton, const char *name) {
    int32_t bone = nwn_first_named(&skeleton->names, name);
    if (bone == OB_NONE && nwn_first_named(&compiler->names, name) != OB_NONE) {
        return compiler->part.carrier;
    }
    return bone == OB_NONE && ob_same_name(name, "root") ? 0 : bone;
}

static float *matrix_of(const NwnSkeleton *skeleton, size_t bone) {
    return &skeleton->rest.at[16 * (size_t)skeleton->nodes.at[bone]->node];
}

static void add_binds(const NwnCompiler *compiler, const NwnSkeleton *skeleton,
                      const NwnBlock *skin, NwnStreams *streams) {
    ObBuffer rotations = {.job = compiler->job};
    ObBuffer offsets = {.job = compiler->job};
    mat4 world;
    glm_mat4_copy((vec4 *)&compiler->skeleton.rest.at[16 * (size_t)skin->node], world);
    if (compiler->part.creature_file) {
        glm_mat4_mul((vec4 *)matrix_of(skeleton, (size_t)compiler->part.carrier), world, world);
    }
    for (size_t i = 0; i < skeleton->nodes.count; i++) {
        mat4 bind;
        versor rotation;
        nwn_bind_matrix(matrix_of(skeleton, i), world[0], bind[0]);
        /* Real files leave the bone's scale out. */
        glm_vec3_scale(bind[3], glm_vec3_norm(matrix_of(skeleton, i)), bind[3]);
        ob_put(&offsets, bind[3], 3 * sizeof(float));
        for (size_t axis = 0; axis < 3; axis++) {
            glm_vec3_normalize(bind[axis]);
        }
        glm_mat4_quat(bind, rotation);
        ob_put_f32(&rotations, rotation[3]);
        ob_put(&rotations, rotation, 3 * sizeof(float));
    }
    streams->of[NWN_S_BIND_ROTATIONS] = rotations.bytes;
    streams->of[NWN_S_BIND_OFFSETS] = offsets.bytes;
    OB_NEW(compiler->job, streams->of[NWN_S_BONE_CONSTANTS], 4 * skeleton->nodes.count);
}

typedef struct {
    NwnSkeleton *skeleton;
    int32_t *slot_of; /* Each of its nodes gets a slot when a vertex first uses it. */
    int32_t slot_count;
    ObBuffer weights, slots;
} Binder;

static void add_weight(Binder *binder, int32_t bone, double weight) {
    if (bone != OB_NONE && binder->slot_of[bone] == OB_NONE) {
        binder->slot_of[bone] = binder->slot_count++;
    }
    ob_put_f32(&binder->weights, ob_to_float(weight));
    ob_put_u16(&binder->slots, (uint16_t)(bone == OB_NONE ? OB_NONE : binder->slot_of[bone]));
}

static void report_unknown(const NwnCompiler *compiler, const NwnBlock *skin, const char *name) {
    if (compiler->part.creature_file) {
        ob_fail_on(
            compiler->job, OB_CANT_HOLD, nwn_culprit(skin),
            "the skin \"%s\" is weighted to \"%s\", which is no node of %s; correct the name",
            skin->name, name, compiler->part.creature_file);
    }
    ob_warn_on(compiler->job, "weight-without-node", OB_CULPRIT(MESH, skin->name),
               "the skin \"%s\" is weighted to \"%s\", which is no node of the model", skin->name,
               name);
}

/* The game does not make up for a lost weight, and collapses a vertex that has none. So the others
 * take its share, or else the vertex stays with its skin. */
static void add_vertex(NwnCompiler *compiler, Binder *binder, const NwnBlock *skin,
                       const NwnStatement *list, size_t vertex) {
    int32_t bones[NWN_MOST_WEIGHTS];
    double weights[NWN_MOST_WEIGHTS];
    size_t count = 0;
    double kept = 0;
    double lost = 0;
    for (size_t i = NWN_MOST_WEIGHTS * vertex;
         i < OB_MIN(NWN_MOST_WEIGHTS * (vertex + 1), list->words.count); i++) {
        if (!*list->words.at[i] || list->numbers.at[i] == 0) {
            continue;
        }
        bones[count] = bone_named(compiler, binder->skeleton, list->words.at[i]);
        weights[count] = list->numbers.at[i];
        if (bones[count] == OB_NONE) {
            report_unknown(compiler, skin, list->words.at[i]);
            lost += weights[count];
        } else {
            kept += weights[count++];
        }
    }
    if (count == 0) {
        bones[0] = bone_named(compiler, binder->skeleton, skin->name);
        weights[count++] = 1;
    }
    for (size_t i = 0; i < NWN_MOST_WEIGHTS; i++) {
        add_weight(binder, i < count ? bones[i] : OB_NONE,
                   i < count ? weights[i] * (kept > 0 ? 1 + lost / kept : 1) : 0);
    }
}

void nwn_build_skin(NwnCompiler *compiler, NwnHeader *header, const NwnBlock *node, ObInts picks,
                    NwnStreams *streams) {
    ObJob *job = compiler->job;
    const NwnStatement *list = nwn_get(node, NWN_WEIGHTS);
    NwnSkeleton *skeleton = skeleton_for(compiler, node);
    Binder binder = {
        skeleton, ob_scratch_indices(job, skeleton->nodes.count), 0, {.job = job}, {.job = job}};
    for (size_t i = 0; i < picks.count; i++) {
        add_vertex(compiler, &binder, node, list, (size_t)picks.at[i]);
    }
    ObBuffer table = {.job = job};
    for (size_t i = 0; i < skeleton->nodes.count; i++) {
        ob_put_u16(&table, (uint16_t)OB_MIN(binder.slot_of[i], INT16_MAX));
    }
    streams->of[NWN_S_WEIGHTS] = binder.weights.bytes;
    streams->of[NWN_S_SLOTS] = binder.slots.bytes;
    streams->of[NWN_S_SLOT_TABLE] = table.bytes;
    add_binds(compiler, skeleton, node, streams);
    nwn_list_bones(compiler, header, table.bytes);
}

bool nwn_keeps_binding(const NwnCompiler *compiler, const NwnBlock *skin) {
    if (!skin->has_nameless_weights) {
        return compiler->same_rest;
    }
    /* The creature's nodes are as they were, so only the skin's own place counts. */
    bool kept = true;
    for (const NwnBlock *node = skin; node;
         node = node->parent == OB_NONE ? NULL : compiler->nodes.at[node->parent]) {
        kept = kept && nwn_keeps_all(node, NWN_POSITION, NWN_SCALE);
    }
    return kept;
}
