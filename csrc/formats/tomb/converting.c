#include "formats/tomb/converting.h"

#include <math.h>

#include "convert/picks.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/mesh_tree.h"
#include "formats/tomb/records.h"

/* Samples lie edge to edge, so in other games a face that reaches its edge shows its neighbour. */
static void inset_uvs(const ObImage *image, float *uvs, size_t corners) {
    for (size_t axis = 0; axis < 2; axis++) {
        float size = (float)(axis == 0 ? image->width : image->height);
        float low = HUGE_VALF;
        float high = -HUGE_VALF;
        for (size_t i = 0; i < corners; i++) {
            low = fminf(low, uvs[2 * i + axis]);
            high = fmaxf(high, uvs[2 * i + axis]);
        }
        for (size_t i = 0; i < corners && (high - low) * size > 0.9F; i++) {
            float *uv = &uvs[2 * i + axis];
            bool on_edge = fabsf(*uv * size - roundf(*uv * size)) < 0.01F;
            *uv += on_edge ? (float)((*uv == low) - (*uv == high)) * 0.5F / size : 0;
        }
    }
}

static void free_textures(ObJob *job, ObImages *images, ObModel *model) {
    OB_UNSHARE(job, model->meshes);
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        if (mesh->uv_sets.count == 0 || model->materials.count == 0) {
            continue;
        }
        OB_UNSHARE(job, mesh->uv_sets);
        OB_UNSHARE(job, mesh->uv_sets.at[0].uvs);
        for (size_t face = 0; face < ob_face_count(mesh); face++) {
            ObInts textures = model->materials.at[ob_material_of(mesh, face)].images;
            const int32_t *start = &mesh->face_starts.at[face];
            if (textures.count > 0) {
                inset_uvs(&images->at[textures.at[0]],
                          &mesh->uv_sets.at[0].uvs.at[2 * (size_t)*start],
                          (size_t)(start[1] - *start));
            }
        }
    }
    /* Magenta would show where pixels are blended, or drawn solid. */
    OB_UNSHARE(job, *images);
    for (ObImage *image = images->at; image < images->at + images->count; image++) {
        OB_UNSHARE(job, image->pixels);
        for (size_t i = 0; !ob_is_indexed(image) && i < image->pixels.count; i += 4) {
            memset(&image->pixels.at[i], 0, image->pixels.at[i + 3] == 0 ? 3 : 0);
        }
    }
}

ObModel tomb_to_common(ObJob *job, ObImages *images, const ObModel *model) {
    ObModel left = *model;
    free_textures(job, images, &left);
    bool *used = ob_scratch(job, images->count, sizeof *used);
    for (size_t i = 0; i < model->materials.count; i++) {
        ObInts own = model->materials.at[i].images;
        for (size_t k = 0; k < own.count; k++) {
            used[own.at[k]] = true;
        }
    }
    tomb_report_links(job, used, *images);
    OB_UNSHARE(job, left.clips);
    for (ObClip *clip = left.clips.at; clip < left.clips.at + left.clips.count; clip++) {
        OB_UNSHARE(job, clip->events);
        for (ObEvent *event = clip->events.at; event < clip->events.at + clip->events.count;
             event++) {
            /* Their names say all but the condition. */
            if (tomb_has_condition(ob_get_int(event->attributes, TOMB_ATTR_COMMAND, 0))) {
                event->attributes.count = 0;
            }
        }
    }
    if (left.clips.count > 0) {
        ob_warn(job, "states-lost",
                "state ids, state changes, links, speeds and the commands at a clip's end are "
                "left out");
    }
    for (size_t i = 0; i < model->materials.count; i++) {
        ObAttributes attributes = model->materials.at[i].attributes;
        if (ob_get_int(attributes, TOMB_ATTR_BLEND_MODE, 0) ||
            ob_get_int(attributes, TOMB_ATTR_TWO_SIDED, 0)) {
            ob_warn_on(job, "blend-modes-lost", OB_CULPRIT(MATERIAL, model->materials.at[i].name),
                       "the faces of \"%s\" become opaque and one-sided",
                       model->materials.at[i].name);
        }
    }
    return left;
}

/* The game has few bones, so those with no mesh at or below them go. In another game's model they
 * may mean something, and so are `reported`. */
static ObInts needed_nodes(ObJob *job, const ObModel *model, bool reported) {
    bool *needed = (bool *)ob_scratch(job, model->nodes.count + 1, sizeof *needed) + 1;
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        needed[mesh->node] = true;
        bool is_weighted = false;
        for (size_t i = 0; mesh->skin.nodes.count > 0 && i < mesh->skin.slots.count; i++) {
            is_weighted |= mesh->skin.weights.at[i] > 0;
            needed[mesh->skin.nodes.at[mesh->skin.slots.at[i]]] |= mesh->skin.weights.at[i] > 0;
        }
        if (mesh->skin.nodes.count > 0 && !is_weighted) {
            needed[mesh->skin.nodes.at[0]] = true;
        }
    }
    for (size_t i = model->nodes.count; i-- > 0;) {
        needed[model->nodes.at[i].parent] |= needed[i];
    }
    ObInts picks = {0};
    for (size_t i = 0; i < model->nodes.count; i++) {
        if (needed[i] || model->meshes.count == 0) {
            OB_PUSH(job, picks, (int32_t)i);
        } else if (reported) {
            ob_note(job, "node-lost", OB_CULPRIT(NODE, model->nodes.at[i].name),
                    "\"%s\" carries no mesh, and is left out", model->nodes.at[i].name);
        }
    }
    return picks;
}

ObModel tomb_from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                         const ObModel *model) {
    (void)images;
    if (model->origin != OB_NONE) {
        return *model; /* The writer fits new parts to the mesh tree. */
    }
    const char *source = request->document->format;
    /* Such a model's clips are nothing but frames, and its first frame is its shape, unless a
     * skeleton has been fitted to it. */
    bool only_frames =
        *source && ob_format_named(job, source)->vertex_frames == OB_ALL_VERTEX_FRAMES;
    for (size_t i = 0; i < model->meshes.count; i++) {
        only_frames &= model->meshes.at[i].skin.nodes.count == 0;
    }
    ObModel converted = ob_pick_nodes(job, model, needed_nodes(job, model, *source));
    for (size_t i = 0; converted.nodes.count == 0 && i < converted.meshes.count; i++) {
        ObMesh *mesh = &converted.meshes.at[i];
        if (mesh->frames.count > 1 && converted.clips.count > 0) {
            ob_fail_on(job, OB_CANT_HOLD, OB_CULPRIT(MESH, mesh->name),
                       "\"%s\" moves by vertex frames, but Tomb Raider only rotates rigid parts; "
                       "fit a skeleton to it first, as with --bones 20",
                       model->name);
        }
        mesh->positions =
            mesh->frames.count == 1 && only_frames ? mesh->frames.at[0].positions : mesh->positions;
        mesh->frames.count = only_frames ? 0 : mesh->frames.count;
    }
    converted.clips.count = only_frames ? 0 : converted.clips.count;
    return tomb_as_mesh_tree(job, &converted);
}
