#include "formats/tomb/records.h"

void tomb_add_face(ObJob *job, TombMesh *mesh, TombFace face, size_t offset) {
    for (int32_t i = 0; i < face.count; i++) {
        if (!ob_in_range(face.vertices[i], mesh->positions.count / 3)) {
            ob_warn(job, "byte %zu: a face has a vertex that does not exist, and is not shown",
                    offset);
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
        ob_warn(job, "byte %zu: %zu faces of a mesh have a texture that does not exist", offset,
                bare);
    }
}

void tomb_follow_operations(ObJob *job, TombObject *object) {
    int32_t *stack = ob_scratch(job, object->bones.count, sizeof *stack);
    size_t depth = 0;
    for (size_t i = 0; i < object->bones.count; i++) {
        TombBone *bone = &object->bones.at[i];
        bone->parent = (int32_t)i - 1;
        if (i > 0 && (bone->operation & TOMB_POP)) {
            if (depth == 0) {
                ob_warn(job,
                        "mesh %zu of moveable %d pops an empty stack, so it is shown on the root",
                        i, object->slot);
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
