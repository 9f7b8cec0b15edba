#include "rigging/anatomy.h"

#include "base/name_map.h"
#include "base/text.h"
#include "rigging/biped.h"

/* A chain that reaches less far is no limb, and one nearer to the middle has no side. */
static const float shortest_limb = 0.12F, least_side = 0.05F;

/* Returns the bone that is nearest to all others, by their weight. A heavy one is preferred. */
static int32_t central_bone(const ObArmature *armature) {
    int32_t best = 0;
    float least = INFINITY;
    for (size_t i = 0; i < armature->count; i++) {
        ObBone *own = &armature->bones[i];
        float sum = 0;
        for (size_t other = 0; other < armature->count; other++) {
            float gap = glm_vec3_distance(own->usual, armature->bones[other].usual);
            sum += sqrtf(armature->bones[other].mass) * gap;
        }
        sum = sum / sqrtf(sqrtf(sqrtf(own->mass))) * (own->scales ? 100.0F : 1.0F);
        best = sum < least ? (int32_t)i : best;
        least = fminf(sum, least);
    }
    return best;
}

typedef struct {
    ObArmature *armature;
    ObNameMap taken;
    int32_t *ends;  /* The longest chain from each bone ends in this one. */
    float *reaches; /* It is so long. */
    float floor;
    bool is_biped;
} Naming;

static void measure_chains(Naming *naming, int32_t index) {
    ObBone *bones = naming->armature->bones;
    naming->ends[index] = index;
    naming->floor = fminf(naming->floor, bones[index].usual[2]);
    for (int32_t child = 0; child < (int32_t)naming->armature->count; child++) {
        if (bones[child].parent != index) {
            continue;
        }
        measure_chains(naming, child);
        float reach =
            naming->reaches[child] + glm_vec3_distance(bones[child].centre, bones[index].centre);
        if (!bones[index].name && ob_border(naming->armature, index, child)->has_edges &&
            reach > naming->reaches[index]) {
            naming->reaches[index] = reach;
            naming->ends[index] = naming->ends[child];
            bones[index].aim = child;
        }
    }
}

/* Returns the stem with the first free number from `number` on. A 0 is left out, and then so is 1.
 */
static const char *free_name(Naming *naming, const char *stem, size_t number, const char *side) {
    ObJob *job = naming->armature->job;
    const char *name = ob_print(job, "%s%.0zu%s", stem, number, side);
    for (number = OB_MAX(number, 1); !ob_add_name(job, &naming->taken, name, 0);) {
        name = ob_print(job, "%s%zu%s", stem, ++number, side);
    }
    return name;
}

/* Returns what a chain is, by where it leads from its parent, or NULL if it is too short to say. */
static const char *kind_of_chain(const Naming *naming, int32_t first, const char *above) {
    ObBone *bones = naming->armature->bones;
    ObBone *parent = &bones[bones[first].parent];
    float *end = bones[naming->ends[first]].usual;
    vec3 way;
    glm_vec3_sub(end, parent->usual, way);
    float length = glm_vec3_norm(way);
    if (strncmp(above, "hand.", 5) == 0 && bones[first].part != parent->part) {
        return "prop";
    }
    if (bones[first].scales ||
        !ob_border(naming->armature, bones[first].parent, first)->has_edges) {
        return "part";
    }
    bool is_alone = naming->ends[first] == first;
    if (length < shortest_limb || (naming->is_biped && is_alone) || strchr(above, '.')) {
        return NULL;
    }
    bool is_central =
        fabsf(end[1] - bones[naming->armature->root].usual[1]) < fmaxf(least_side, 0.3F * length);
    if (naming->is_biped) {
        return is_central && way[0] < 0 && parent->parent == OB_NONE ? "tail" : "limb";
    }
    if (!is_central && way[2] < -0.5F * length && end[2] < naming->floor + 0.1F) {
        return "leg";
    }
    if (is_central && fabsf(way[0]) > 0.7F * length) {
        return way[0] > 0 ? "head" : "tail";
    }
    return is_alone && length < 2 * shortest_limb ? NULL : "limb";
}

/* Names the chain that starts with that bone, and returns the first name. */
static const char *name_chain(Naming *naming, int32_t first, const char *parent) {
    ObArmature *armature = naming->armature;
    ObBone *bones = armature->bones;
    const char *stem = kind_of_chain(naming, first, parent);
    const char *side = strchr(parent, '.') ? strchr(parent, '.') : "";
    float left = bones[naming->ends[first]].usual[1] - bones[armature->root].usual[1];
    if (!stem) {
        const char *extra = strstr(parent, "_extra");
        size_t length = extra ? (size_t)(extra - parent) : strcspn(parent, ".");
        stem = ob_print(armature->job, "%.*s_extra", (int)length, parent);
    } else if (strcmp(stem, "part") == 0) {
        side = "";
    } else if (!*side && fabsf(left) > least_side && stem[0] == 'l') {
        /* Only legs and other limbs come in pairs. */
        side = left > 0 ? ".L" : ".R";
    }
    const char *own = bones[first].name = free_name(naming, stem, 0, side);
    stem = ob_print(armature->job, "%.*s_", (int)strcspn(own, "."), own);
    for (int32_t next = bones[first].aim; next != OB_NONE; next = bones[next].aim) {
        bones[next].name = free_name(naming, stem, 2, side);
    }
    return own;
}

static void name_children(Naming *naming, int32_t index, const char *name) {
    for (int32_t child = 0; child < (int32_t)naming->armature->count; child++) {
        const ObBone *own = &naming->armature->bones[child];
        if (own->parent == index) {
            name_children(naming, child, own->name ? own->name : name_chain(naming, child, name));
        }
    }
}

/* Returns how far the rest is from being its own mirror image along an axis. */
static float asymmetry(const ObCloud *cloud, size_t axis) {
    const size_t probes = 48;
    float sum = 0;
    for (size_t probe = 0; probe < probes; probe++) {
        vec3 image;
        glm_vec3_copy(cloud->rest[probe * cloud->count / probes], image);
        image[axis] = -image[axis];
        float least = INFINITY;
        for (size_t point = 0; point < cloud->count; point++) {
            float square = glm_vec3_distance2(image, cloud->rest[point]);
            least = OB_MIN(least, square);
        }
        sum += sqrtf(least);
    }
    return sum;
}

int32_t ob_facing_of(const ObCloud *cloud, int32_t usual) {
    float along = asymmetry(cloud, (size_t)usual % 2);
    float across = asymmetry(cloud, 1 - (size_t)usual % 2);
    /* Artists make models that face +X or -Y. */
    int32_t other = usual % 2 == 0 ? 3 : 0;
    return along + 0.05F < 0.3F * across ? other : usual;
}

ObArmature ob_armature_of(ObJob *job, const ObSkinning *skinning, int32_t facing) {
    ObArmature armature = ob_loose_bones(job, skinning, facing);
    Naming naming = {.armature = &armature,
                     .ends = ob_scratch(job, armature.count, sizeof(int32_t)),
                     .reaches = ob_scratch(job, armature.count, sizeof(float)),
                     .floor = INFINITY,
                     .is_biped = ob_rig_biped(&armature)};
    if (!naming.is_biped) {
        ob_grow_tree(&armature, central_bone(&armature));
        ObBone *root = &armature.bones[armature.root];
        root->name = "body";
        glm_vec3_copy(root->centre, root->head);
    }
    measure_chains(&naming, armature.root);
    name_children(&naming, armature.root, naming.is_biped ? "hips" : "body");
    ob_place_bones(&armature);
    return armature;
}
