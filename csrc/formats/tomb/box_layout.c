#include "formats/tomb/box_layout.h"

#include "formats/tomb/attributes.h"

/* This is FNV-1a, a float at a time. */
static uint64_t hashed(uint64_t hash, const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        hash = (hash ^ bits) * 0x100000001B3U;
    }
    return hash;
}

static const uint64_t empty_hash = 0xCBF29CE484222325U;

/* The parts' hashes are summed, since Blender may hand them back in another order. */
static uint64_t fingerprint(const ObModel *model, const ObClip *clip) {
    uint64_t sum = hashed(empty_hash, (float[]){(float)clip->seconds}, 1);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        sum += hashed(empty_hash + i + model->nodes.count * (size_t)node->parent, node->translation,
                      3);
    }
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        sum += hashed(empty_hash + (size_t)mesh->node, mesh->positions.at, mesh->positions.count);
    }
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        float end = (float)track->times.at[track->times.count - 1];
        sum += hashed(hashed(empty_hash + (size_t)track->target, &end, 1), track->values.at,
                      track->values.count);
    }
    return sum;
}

void tomb_add_box_layout(ObJob *job, const ObModel *model, const TombAnimation *animation,
                         ObClip *clip) {
    uint64_t hash = fingerprint(model, clip);
    ObBytes bytes;
    OB_NEW(job, bytes, sizeof hash + animation->keys.count * sizeof(TombBox));
    memcpy(bytes.at, &hash, sizeof hash);
    for (size_t i = 0; i < animation->keys.count; i++) {
        memcpy(&bytes.at[sizeof hash + i * sizeof(TombBox)], &animation->keys.at[i].box,
               sizeof(TombBox));
    }
    ob_add_bytes(job, &clip->attributes, TOMB_ATTR_BOX_LAYOUT, bytes);
}

ObBytes tomb_box_layout_of(const ObModel *model, const ObClip *clip) {
    ObBytes bytes = ob_get_bytes(clip->attributes, TOMB_ATTR_BOX_LAYOUT);
    uint64_t hash = bytes.count > sizeof hash ? fingerprint(model, clip) : 0;
    return bytes.count > sizeof hash && ob_same_bytes(bytes.at, &hash, sizeof hash)
               ? (ObBytes){bytes.at + sizeof hash, bytes.count - sizeof hash}
               : (ObBytes){0};
}
