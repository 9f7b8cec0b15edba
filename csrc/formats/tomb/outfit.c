#include "formats/tomb/outfit.h"

#include "base/vectors.h"
#include "formats/tomb/slots.h"

typedef struct {
    int32_t limb, vertex; /* The limb is OB_NONE for a vertex that is free. */
} Weld;

typedef OB_ARRAY(Weld) Welds;

typedef struct {
    int32_t game;
    const TombObject *skin, *joints;
    Welds welds[TOMB_LIMBS]; /* Each vertex of each joint has one. */
} Outfit;

bool tomb_is_set(const char *slot) {
    return strstr(slot, "_ANIM") || strstr(slot, "_LARA") || strstr(slot, "VEHICLE_EXTRA");
}

int32_t tomb_slung_mesh(int32_t game) {
    return game == TOMB_ENGINE ? TOMB_TORSO : TOMB_HEAD;
}

static bool is_laras(const char *slot) {
    return strncmp(slot, "LARA", 4) == 0 || strncmp(slot, "HAIR", 4) == 0 || tomb_is_set(slot);
}

bool tomb_has_fixed_meshes(ObJob *job, int32_t game, int32_t slot) {
    TombSlots slots = tomb_slots_of(job, game);
    return is_laras(tomb_slot_name(&slots, false, slot));
}

static bool within_a_unit(const float *a, const float *b) {
    return fabsf(a[0] - b[0]) <= 1 && fabsf(a[1] - b[1]) <= 1 && fabsf(a[2] - b[2]) <= 1;
}

int32_t tomb_welded_vertex(ObFloats positions, const float *point) {
    for (size_t i = 0; i < positions.count; i += 3) {
        if (within_a_unit(&positions.at[i], point)) {
            return (int32_t)(i / 3);
        }
    }
    return OB_NONE;
}

static size_t vertex_count(const TombMesh *mesh) {
    return mesh->positions.count / 3;
}

static TombObject *in_slot(const TombSlots *slots, TombObjects objects, const char *name) {
    bool is_static = false;
    int32_t slot = tomb_slot_named(slots, name, &is_static);
    for (size_t i = 0; slot != OB_NONE && i < objects.count; i++) {
        if (!objects.at[i].is_static && objects.at[i].slot == slot) {
            return &objects.at[i];
        }
    }
    return NULL;
}

static bool has_limbs(const TombObject *object) {
    return object && object->bones.count == TOMB_LIMBS;
}

/* Moves a point from one limb's space into that of a limb of another object, at rest. */
static void change_limb(const TombObject *from, int32_t from_limb, const TombObject *to,
                        int32_t to_limb, float *point) {
    for (int32_t i = from_limb; i > 0; i = from->bones.at[i].parent) {
        glm_vec3_add(point, (float *)from->bones.at[i].offset, point);
    }
    for (int32_t i = to_limb; i > 0; i = to->bones.at[i].parent) {
        glm_vec3_sub(point, (float *)to->bones.at[i].offset, point);
    }
}

static Outfit outfit_of(ObJob *job, const TombWad *wad) {
    Outfit outfit = {0};
    if (!wad || wad->format->is_only_clip) {
        return outfit;
    }
    outfit.game = wad->game;
    TombSlots slots = tomb_slots_of(job, wad->game);
    outfit.skin = in_slot(&slots, wad->objects, "LARA_SKIN");
    outfit.joints = in_slot(&slots, wad->objects, "LARA_SKIN_JOINTS");
    for (int32_t limb = 1; has_limbs(outfit.skin) && has_limbs(outfit.joints) && limb < TOMB_LIMBS;
         limb++) {
        const TombMesh *joint = &outfit.joints->bones.at[limb].mesh;
        const int32_t sides[] = {limb, OB_MAX(outfit.skin->bones.at[limb].parent, 0)};
        for (size_t i = 0; i < OB_MIN(vertex_count(joint), TOMB_MOST_VERTICES); i++) {
            Weld weld = {OB_NONE, OB_NONE};
            for (size_t side = 0; weld.vertex == OB_NONE && side < 2; side++) {
                vec3 point;
                glm_vec3_copy(&joint->positions.at[3 * i], point);
                change_limb(outfit.joints, limb, outfit.skin, sides[side], point);
                weld.vertex =
                    tomb_welded_vertex(outfit.skin->bones.at[sides[side]].mesh.positions, point);
                weld.limb = weld.vertex == OB_NONE ? OB_NONE : sides[side];
            }
            OB_PUSH(job, outfit.welds[limb], weld);
        }
    }
    return outfit;
}

/* Marks the vertices of an old mesh that the engine knows by their numbers. */
static bool *numbered_vertices(ObJob *job, const Outfit *outfit, const char *slot, int32_t limb,
                               size_t count) {
    /* These hold the ponytail, and young Lara's two. The hair's own meshes join by their first. */
    static const size_t on_head[] = {37, 38, 39, 40, 68, 69, 70, 71, 76, 77, 78, 79};
    const size_t on_hair = 8;
    bool *numbered = ob_scratch(job, count, sizeof *numbered);
    bool is_joints = strcmp(slot, "LARA_SKIN_JOINTS") == 0;
    if (is_joints || strstr(slot, "HAIR")) {
        memset(numbered, true, is_joints ? count : OB_MIN(count, on_hair));
        return numbered;
    }
    bool is_set = tomb_is_set(slot);
    for (size_t i = 0; limb == TOMB_HEAD && !is_set && i < OB_COUNT(on_head) && on_head[i] < count;
         i++) {
        numbered[on_head[i]] = true;
    }
    bool is_slung = is_set && limb == tomb_slung_mesh(outfit->game);
    for (size_t joint = 0; !is_slung && joint < TOMB_LIMBS; joint++) {
        Welds welds = outfit->welds[joint];
        for (size_t i = 0; i < welds.count; i++) {
            if (welds.at[i].limb == limb && ob_in_range(welds.at[i].vertex, count)) {
                numbered[welds.at[i].vertex] = true;
            }
        }
    }
    return numbered;
}

typedef struct {
    ObJob *job;
    const TombObject *object;
    int32_t limb;
    TombMesh *mesh;
    const TombMesh *old;
    int32_t *holders; /* This has the vertex that gets each new number. */
    int32_t *numbers; /* This has each vertex's new number. */
} Renumbering;

/* A joint's vertex that lay on both of its limbs would be welded twice, past the engine's tables.
 */
static bool touches_another_limb(const Renumbering *work, size_t vertex) {
    const TombObject *object = work->object;
    for (int32_t other = 0; has_limbs(object) && other < TOMB_LIMBS; other++) {
        if (object->bones.at[other].parent == work->limb ||
            object->bones.at[work->limb].parent == other) {
            vec3 point;
            glm_vec3_copy(&work->mesh->positions.at[3 * vertex], point);
            change_limb(object, work->limb, object, other, point);
            if (tomb_welded_vertex(object->bones.at[other].mesh.positions, point) != OB_NONE) {
                return true;
            }
        }
    }
    return false;
}

/* Gives a vertex its number, and welds to it the new ones at its place, such as a sharp edge's. */
static void give_number(Renumbering *work, size_t vertex, int32_t number, const bool *is_old) {
    TombMesh *mesh = work->mesh;
    work->holders[number] = (int32_t)vertex;
    work->numbers[vertex] = number;
    for (size_t other = 0; other < vertex_count(mesh); other++) {
        if (work->numbers[other] == OB_NONE && !is_old[other] &&
            glm_vec3_distance(&mesh->positions.at[3 * other], &mesh->positions.at[3 * vertex]) <
                0.01F) {
            work->numbers[other] = number;
            if (mesh->normals.count > 0) {
                float *normal = &mesh->normals.at[3 * vertex];
                glm_vec3_add(normal, &mesh->normals.at[3 * other], normal);
                glm_vec3_scale_as(normal, TOMB_NORMAL_LENGTH, normal);
            }
        }
    }
}

static int32_t stand_in(const Renumbering *work, size_t number) {
    int32_t best = OB_NONE;
    float least = HUGE_VALF;
    for (size_t i = 0; i < vertex_count(work->mesh); i++) {
        float gap = glm_vec3_distance(&work->mesh->positions.at[3 * i],
                                      &work->old->positions.at[3 * number]);
        if (work->numbers[i] == OB_NONE && gap < least && !touches_another_limb(work, i)) {
            least = gap;
            best = (int32_t)i;
        }
    }
    return best;
}

/* Numbers the other vertices, which keep theirs where they can, and returns how many there are. */
static size_t number_the_rest(Renumbering *work, const int32_t *by_origin) {
    size_t count = 0;
    size_t size = 0;
    for (size_t i = 0; i < vertex_count(work->mesh); i++) {
        count += work->numbers[i] == OB_NONE || work->holders[work->numbers[i]] == (int32_t)i;
        size = OB_MAX(size, (size_t)(work->numbers[i] + 1));
    }
    size = OB_MAX(size, count);
    for (size_t number = 0; number < OB_MIN(size, vertex_count(work->old)); number++) {
        int32_t vertex = by_origin[number];
        if (vertex != OB_NONE && work->numbers[vertex] == OB_NONE &&
            work->holders[number] == OB_NONE) {
            work->holders[number] = vertex;
            work->numbers[vertex] = (int32_t)number;
        }
    }
    for (size_t i = 0, number = 0; i < vertex_count(work->mesh); i++) {
        while (work->numbers[i] == OB_NONE && work->holders[number] != OB_NONE) {
            number++;
        }
        if (work->numbers[i] == OB_NONE) {
            work->holders[number] = (int32_t)i;
            work->numbers[i] = (int32_t)number;
        }
    }
    return size;
}

/* A number that no vertex is left for gets a loose one, in the middle of the mesh. */
static void apply_numbers(Renumbering *work, size_t size) {
    TombMesh *mesh = work->mesh;
    ObInts picks = {ob_clone(work->job, work->holders, size, sizeof(int32_t)), size};
    for (size_t i = 0; i < size; i++) {
        picks.at[i] = OB_MAX(picks.at[i], 0);
    }
    TombBox box = tomb_box_around(mesh->positions);
    *mesh = tomb_pick_vertices(work->job, mesh, picks);
    for (size_t i = 0; i < size; i++) {
        if (work->holders[i] == OB_NONE) {
            glm_vec3_center(box.low, box.high, &mesh->positions.at[3 * i]);
        }
    }
    for (TombFace *face = mesh->faces.at; face < mesh->faces.at + mesh->faces.count; face++) {
        for (int32_t i = 0; i < face->count; i++) {
            face->source.changed |= work->numbers[face->vertices[i]] != face->vertices[i];
            face->vertices[i] = work->numbers[face->vertices[i]];
        }
    }
}

static void renumber(Renumbering work, const bool *numbered, bool takes_stand_ins) {
    size_t count = vertex_count(work.mesh);
    size_t old_count = vertex_count(work.old);
    work.holders = ob_scratch_indices(work.job, count + old_count);
    work.numbers = ob_scratch_indices(work.job, count);
    int32_t *by_origin = ob_scratch_indices(work.job, old_count);
    bool *is_old = ob_scratch(work.job, count, sizeof *is_old);
    for (size_t i = 0; work.mesh->original == work.old && i < count; i++) {
        int32_t origin = work.mesh->vertex_origins.at[i];
        is_old[i] = origin != OB_NONE && by_origin[origin] == OB_NONE;
        if (is_old[i]) {
            by_origin[origin] = (int32_t)i;
        }
    }
    for (size_t number = 0; number < old_count; number++) {
        if (numbered[number] && by_origin[number] != OB_NONE) {
            give_number(&work, (size_t)by_origin[number], (int32_t)number, is_old);
        }
    }
    size_t replaced = 0;
    for (size_t number = 0; takes_stand_ins && number < old_count; number++) {
        int32_t vertex =
            numbered[number] && by_origin[number] == OB_NONE ? stand_in(&work, number) : OB_NONE;
        if (vertex != OB_NONE) {
            give_number(&work, (size_t)vertex, (int32_t)number, is_old);
            replaced++;
        }
    }
    if (replaced > 0) {
        ob_warn_on(
            work.job, "weld-stand-in", work.mesh->culprit,
            "\"%s\" lacks %zu vertices that held Lara's joints or hair, so the nearest stand in",
            work.mesh->culprit.name, replaced);
    }
    apply_numbers(&work, number_the_rest(&work, by_origin));
}

void tomb_keep_numbered_vertices(ObJob *job, TombObjects objects, int32_t game, const TombWad *base,
                                 const TombWad *layout) {
    TombSlots slots = tomb_slots_of(job, game);
    bool is_static = false;
    if (tomb_slot_named(&slots, "LARA_SKIN_JOINTS", &is_static) == OB_NONE) {
        return;
    }
    const Outfit outfits[] = {outfit_of(job, layout), outfit_of(job, base)};
    for (TombObject *object = objects.at; object < objects.at + objects.count; object++) {
        const char *slot = tomb_slot_name(&slots, object->is_static, object->slot);
        bool stayed =
            object->original && base->game == game && object->original->slot == object->slot;
        const TombObject *old = stayed   ? object->original
                                : layout ? in_slot(&slots, layout->objects, slot)
                                         : NULL;
        bool is_hers =
            is_laras(slot) && object->slot != 0 && (has_limbs(object) || strstr(slot, "HAIR"));
        if (!old || !is_hers || old->bones.count != object->bones.count ||
            (object->original && !stayed)) {
            continue;
        }
        bool is_joints = strcmp(slot, "LARA_SKIN_JOINTS") == 0;
        for (int32_t limb = 0; limb < (int32_t)object->bones.count; limb++) {
            Renumbering work = {
                job,  object, limb, &object->bones.at[limb].mesh, &old->bones.at[limb].mesh,
                NULL, NULL};
            size_t count = vertex_count(work.mesh);
            if (work.mesh->source.changed && count > 0 &&
                count * vertex_count(work.old) < 1U << 24) {
                renumber(
                    work,
                    numbered_vertices(job, &outfits[stayed], slot, limb, vertex_count(work.old)),
                    !is_joints);
            }
        }
    }
}

/* Returns how many of the joint's vertices it moved. One that the artist has moved stays. */
static size_t weld_joint(ObJob *job, const Outfit *old, const TombObject *skin, TombObject *joints,
                         int32_t limb) {
    TombMesh *mesh = &joints->bones.at[limb].mesh;
    ObFloats before = old->joints->bones.at[limb].mesh.positions;
    Welds welds = old->welds[limb];
    vec3 *moves = ob_scratch(job, vertex_count(mesh), sizeof *moves);
    size_t count = OB_MIN(welds.count, vertex_count(mesh));
    size_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        Weld weld = welds.at[i];
        const TombMesh *side = &skin->bones.at[OB_MAX(weld.limb, 0)].mesh;
        float *position = &mesh->positions.at[3 * i];
        if (!ob_in_range(weld.vertex, vertex_count(side)) ||
            !glm_vec3_eqv(position, &before.at[3 * i])) {
            continue;
        }
        vec3 target;
        glm_vec3_copy(&side->positions.at[3 * (size_t)weld.vertex], target);
        bool is_whole = true;
        for (size_t axis = 0; axis < 3; axis++) {
            is_whole = is_whole && target[axis] == roundf(target[axis]);
        }
        change_limb(skin, weld.limb, joints, limb, target);
        /* The compilers cut off fractions, which may take a vertex a further unit away. */
        bool as_before = glm_vec3_eqv(
            &side->positions.at[3 * (size_t)weld.vertex],
            &old->skin->bones.at[weld.limb].mesh.positions.at[3 * (size_t)weld.vertex]);
        if (!(within_a_unit(target, position) && (is_whole || as_before))) {
            for (size_t axis = 0; axis < 3; axis++) {
                moves[i][axis] = roundf(target[axis]) - position[axis];
            }
            moved += !glm_vec3_eq(moves[i], 0);
        }
    }
    if (moved == 0) {
        return 0;
    }
    /* A free vertex, as in the middle of a knee, moves by the mean of its welded neighbours. */
    vec4 *sums = ob_scratch(job, vertex_count(mesh), sizeof *sums);
    for (const TombFace *face = mesh->faces.at; face < mesh->faces.at + mesh->faces.count; face++) {
        for (int32_t i = 0; i < 2 * face->count; i++) {
            size_t own = (size_t)face->vertices[i / 2];
            size_t other =
                (size_t)face->vertices[(i / 2 + (i % 2 ? 1 : face->count - 1)) % face->count];
            if (own < count && other < count && welds.at[own].limb == OB_NONE &&
                welds.at[other].limb != OB_NONE) {
                glm_vec4_add(sums[own],
                             (vec4){moves[other][0], moves[other][1], moves[other][2], 1},
                             sums[own]);
            }
        }
    }
    OB_UNSHARE(job, mesh->positions);
    for (size_t i = 0; i < count; i++) {
        float *position = &mesh->positions.at[3 * i];
        if (sums[i][3] > 0 && glm_vec3_eqv(position, &before.at[3 * i])) {
            glm_vec3_divs(sums[i], sums[i][3], moves[i]);
        }
        glm_vec3_add(position, moves[i], position);
    }
    mesh->source.changed = true;
    return moved;
}

static bool weld_alike(const Outfit *a, const Outfit *b) {
    bool same = true;
    for (size_t limb = 0; limb < TOMB_LIMBS; limb++) {
        same = same && OB_SAME(a->welds[limb], b->welds[limb]);
    }
    return same;
}

void tomb_weld_joints(ObJob *job, TombWad *wad, const TombWad *base, const TombWad *layout) {
    TombSlots slots = tomb_slots_of(job, wad->game);
    const TombObject *skin = in_slot(&slots, wad->objects, "LARA_SKIN");
    TombObject *joints = in_slot(&slots, wad->objects, "LARA_SKIN_JOINTS");
    if (!has_limbs(skin) || !has_limbs(joints)) {
        return;
    }
    /* The skin's numbers are those of the outfit that it came from, or else that it replaces. */
    Outfit of_skin = outfit_of(job, skin->original ? base : layout);
    Outfit old = outfit_of(job, joints->original ? base : joints->before == NULL ? NULL : layout);
    bool are_hers = (!skin->original || skin->original == of_skin.skin) &&
                    (!joints->original || joints->original == old.joints);
    if (!has_limbs(old.skin) || !has_limbs(old.joints) || !are_hers ||
        !weld_alike(&of_skin, &old)) {
        return;
    }
    OB_UNSHARE(job, joints->bones);
    for (int32_t limb = 1; limb < TOMB_LIMBS; limb++) {
        size_t moved = weld_joint(job, &old, skin, joints, limb);
        if (moved > 0) {
            ob_warn(job, "joints-moved",
                    "%zu vertices of mesh %d of LARA_SKIN_JOINTS follow the skin that they are "
                    "welded to",
                    moved, limb);
        }
    }
}
