#include "formats/tomb/records.h"

const char *tomb_being_read(const ObJob *job) {
    return job->current_model ? job->current_model : "no model";
}

void tomb_add_face(ObJob *job, TombMesh *mesh, TombFace face, size_t offset) {
    for (int32_t i = 0; i < face.count; i++) {
        if (!ob_in_range(face.vertices[i], mesh->positions.count / 3)) {
            ob_warn(job, "bad-face",
                    "a face of %s, at byte %zu, has a vertex that does not exist, and is not shown",
                    tomb_being_read(job), offset);
            return;
        }
    }
    OB_PUSH(job, mesh->faces, face);
}

void tomb_report_untextured(ObJob *job, const TombMesh *mesh, size_t offset) {
    size_t bare = 0;
    for (size_t i = 0; i < mesh->faces.count; i++) {
        bare += mesh->faces.at[i].image == OB_NONE;
    }
    if (bare > 0) {
        ob_warn(job, "bad-face-texture",
                "%zu faces of %s, in the mesh at byte %zu, have a texture that does not exist",
                bare, tomb_being_read(job), offset);
    }
}

bool *tomb_used_images(ObJob *job, TombObjects objects, size_t count) {
    bool *used = (bool *)ob_scratch(job, count + 1, sizeof *used) + 1;
    for (const TombObject *object = objects.at; object < objects.at + objects.count; object++) {
        for (size_t i = 0; i < object->bones.count + (object->skin != NULL); i++) {
            const TombMesh *mesh =
                i < object->bones.count ? &object->bones.at[i].mesh : object->skin;
            for (size_t face = 0; face < mesh->faces.count; face++) {
                used[mesh->faces.at[face].image] = true;
            }
        }
    }
    return used;
}

void tomb_played_weights(const TombWeight *stored, size_t bones, int32_t usual,
                         TombWeight *played) {
    memset(played, 0, TOMB_WEIGHTS * sizeof *played);
    for (size_t i = 0; stored && i < TOMB_WEIGHTS; i++) {
        if (ob_in_range(stored[i].bone, bones)) {
            tomb_add_weight(played, stored[i]);
        }
    }
    if (played->weight == 0) {
        *played = (TombWeight){usual, 1};
    }
}

void tomb_add_weight(TombWeight *weights, TombWeight added) {
    TombWeight *lightest = weights;
    for (TombWeight *each = weights; each < weights + TOMB_WEIGHTS; each++) {
        if (each->weight > 0 && each->bone == added.bone) {
            each->weight += added.weight;
            return;
        }
        lightest = each->weight < lightest->weight ? each : lightest;
    }
    if (added.weight > lightest->weight) {
        *lightest = added;
    }
}

void tomb_normalise_weights(TombWeight *weights) {
    float sum = 0;
    for (size_t i = 0; i < TOMB_WEIGHTS; i++) {
        sum += weights[i].weight;
    }
    for (size_t i = 0; sum > 0 && i < TOMB_WEIGHTS; i++) {
        weights[i].weight /= sum;
    }
}

#define COPY_ROW(job, from, to, array, width, row)                                                 \
    for (size_t i = 0; (from)->array.count > 0 && i < (width); i++) {                              \
        OB_PUSH(job, (to)->array, (from)->array.at[(width) * (row) + i]);                          \
    }

void tomb_copy_vertex(ObJob *job, const TombMesh *from, size_t vertex, TombMesh *to){
    COPY_ROW(job, from, to, positions, 3, vertex) COPY_ROW(job, from, to, normals, 3, vertex)
        COPY_ROW(job, from, to, colours, 3, vertex) COPY_ROW(job, from, to, effects, 2, vertex)
            COPY_ROW(job, from, to, weights, TOMB_WEIGHTS, vertex)
                COPY_ROW(job, from, to, vertex_origins, 1, vertex)}

TombMesh tomb_pick_vertices(ObJob *job, const TombMesh *mesh, ObInts picks) {
    TombMesh picked = *mesh;
    picked.positions = picked.normals = picked.colours = (ObFloats){0};
    picked.effects = picked.vertex_origins = (ObInts){0};
    picked.weights.at = NULL;
    picked.weights.count = 0;
    for (size_t i = 0; i < picks.count; i++) {
        tomb_copy_vertex(job, mesh, (size_t)picks.at[i], &picked);
    }
    return picked;
}

void tomb_follow_operations(ObJob *job, TombObject *object) {
    int32_t *stack = ob_scratch(job, object->bones.count, sizeof *stack);
    size_t depth = 0;
    for (size_t i = 0; i < object->bones.count; i++) {
        TombBone *bone = &object->bones.at[i];
        bone->parent = (int32_t)i - 1;
        if (i > 0 && (bone->operation & TOMB_POP)) {
            if (depth == 0) {
                ob_warn(job, "bad-parent",
                        "mesh %zu of %s pops an empty stack, so it is shown on the root", i,
                        tomb_being_read(job));
            }
            bone->parent = depth > 0 ? stack[--depth] : 0;
        }
        if (i > 0 && (bone->operation & TOMB_PUSH)) {
            stack[depth++] = bone->parent;
        }
    }
}

void tomb_find_operations(ObJob *job, TombObject *object) {
    bool *has_later_child = ob_scratch(job, object->bones.count, sizeof *has_later_child);
    for (size_t i = object->bones.count; i-- > 1;) {
        TombBone *bone = &object->bones.at[i];
        bone->operation = (bone->parent != (int32_t)i - 1 ? TOMB_POP : 0) |
                          (has_later_child[bone->parent] ? TOMB_PUSH : 0);
        has_later_child[bone->parent] = true;
    }
}

void tomb_key_magenta(ObImage *image) {
    for (uint8_t *pixel = image->pixels.at; pixel < image->pixels.at + image->pixels.count;
         pixel += 4) {
        pixel[3] = pixel[0] == 255 && pixel[1] == 0 && pixel[2] == 255 ? 0 : pixel[3];
    }
}

void tomb_report_links(ObJob *job, const bool *used, ObImages images) {
    for (size_t i = 0; i < images.count; i++) {
        if (used[i] && *ob_link_of(&images.at[i])) {
            ob_warn(job, "texture-unlinked",
                    "the texture \"%s\" is linked to a file, but gets the wad's copy of its pixels",
                    images.at[i].name);
        }
    }
}

void tomb_note_extra(ObJob *job, TombWad *wad, const char *what) {
    for (size_t i = 0; i < wad->extras.count; i++) {
        if (strcmp(wad->extras.at[i], what) == 0) {
            return;
        }
    }
    OB_PUSH(job, wad->extras, what);
}

void tomb_add_standalone_animation(ObJob *job, TombWad *wad, TombAnimation animation) {
    TombObject object = {.slot = OB_NONE};
    size_t count = 1;
    for (size_t i = 0; i < animation.keys.count; i++) {
        count = OB_MAX(count, animation.keys.at[i].angles.count);
    }
    OB_NEW(job, object.bones, count);
    object.bones.at[0].parent = OB_NONE;
    OB_PUSH(job, object.animations, animation);
    OB_PUSH(job, wad->objects, object);
}
