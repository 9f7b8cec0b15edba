#include <float.h>
#include <math.h>

#include "base/limits.h"
#include "model/document.h"

/* This is the part being validated, for the error. */
typedef struct {
    ObJob *job;
    const char *kind, *name;
    ObCulprit culprit;
} Subject;

static Subject part(ObJob *job, ObPartKind kind, const char *name) {
    return (Subject){job, ob_part_kind_names[kind], name, {kind, name}};
}

static _Noreturn void refuse(Subject subject, ObErrorKind kind, const char *fault) {
    ob_fail_on(subject.job, kind, subject.culprit, "%s \"%s\" %s", subject.kind, subject.name,
               fault);
}

static void require(Subject subject, bool holds, const char *otherwise) {
    if (!holds) {
        refuse(subject, OB_DAMAGED, otherwise);
    }
}

static void require_at_most(Subject subject, size_t count, size_t limit, const char *otherwise) {
    if (count > limit) {
        refuse(subject, OB_OVER_LIMIT, otherwise);
    }
}

static void require_finite(Subject subject, const float *values, size_t count) {
    int finite = 1;
    for (size_t i = 0; i < count; i++) {
        finite &= fabsf(values[i]) <= FLT_MAX;
    }
    require(subject, finite, "holds a number that is not finite");
}

static void require_floats(Subject subject, ObFloats floats, size_t count) {
    require(subject, floats.count == count, "has an array of the wrong length");
    require_finite(subject, floats.at, count);
}

static void require_indices(Subject subject, ObInts indices, size_t count) {
    for (size_t i = 0; i < indices.count; i++) {
        require(subject, ob_in_range(indices.at[i], count), "holds an index that is out of range");
    }
}

static void require_all_or_none(Subject subject, ObInts values, size_t count) {
    require(subject, values.count == 0 || values.count == count,
            "has an array of the wrong length");
}

/* `starts` must cut `total` items into runs of `least` to `most`. */
static void require_runs(Subject subject, ObInts starts, size_t total, int64_t least,
                         int64_t most) {
    bool sound =
        starts.count > 0 && starts.at[0] == 0 && (size_t)starts.at[starts.count - 1] == total;
    for (size_t i = 1; sound && i < starts.count; i++) {
        int64_t length = (int64_t)starts.at[i] - starts.at[i - 1];
        sound = length >= least && length <= most;
    }
    require(subject, sound, "has faces or weights that don't add up");
}

static void require_sorted(Subject subject, ObDoubles times) {
    for (size_t i = 0; i < times.count; i++) {
        require(subject, isfinite(times.at[i]), "has a time that is not finite");
        require(subject, i == 0 || times.at[i - 1] <= times.at[i], "has times out of order");
    }
}

static void require_rotation(Subject subject, const float *q) {
    float squared = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    require(subject, fabsf(squared - 1) < 0.01F, "has a rotation that is not a unit quaternion");
}

void ob_validate_image(ObJob *job, const ObImage *image) {
    Subject subject = {job, "image", image->name, {0}};
    require(subject, image->width > 0 && image->height > 0, "has no size");
    bool indexed = ob_is_indexed(image);
    require(subject, indexed || image->pixels.count == 4 * ob_pixel_count(image),
            "has the wrong number of pixels");
    require(subject,
            image->palette.count == OB_PALETTE_BYTES || (!indexed && image->palette.count == 0),
            "lacks a whole palette");
}

static void validate_skin(Subject subject, const ObSkin *skin, size_t vertex_count) {
    require_floats(subject, skin->inverse_binds, 16 * skin->nodes.count);
    require(subject, skin->starts.count == vertex_count + 1, "lacks weights for some vertices");
    require_runs(subject, skin->starts, skin->slots.count, 0, INT32_MAX);
    require_indices(subject, skin->slots, skin->nodes.count);
    require_floats(subject, skin->weights, skin->slots.count);
}

static bool is_shared(ObFloats a, ObFloats b) {
    return a.at == b.at && a.count == b.count;
}

void ob_validate_mesh(ObJob *job, const ObMesh *mesh) {
    Subject subject = part(job, OB_OF_MESH, mesh->name);
    size_t vertex_count = ob_vertex_count(mesh);
    require_floats(subject, mesh->positions, 3 * vertex_count);
    require_runs(subject, mesh->face_starts, mesh->corners.count, 3, 4);
    require_indices(subject, mesh->corners, vertex_count);
    require_all_or_none(subject, mesh->face_materials, ob_face_count(mesh));
    require_all_or_none(subject, mesh->face_origins, ob_face_count(mesh));
    require_all_or_none(subject, mesh->vertex_origins, vertex_count);
    for (size_t i = 0; i < mesh->uv_sets.count; i++) {
        require_floats(subject, mesh->uv_sets.at[i].uvs, 2 * mesh->corners.count);
    }
    const size_t sizes[OB_DOMAIN_COUNT] = {vertex_count, ob_face_count(mesh), mesh->corners.count};
    for (size_t i = 0; i < mesh->layers.count; i++) {
        const ObLayer *layer = &mesh->layers.at[i];
        require(subject,
                ob_in_range(layer->domain, OB_DOMAIN_COUNT) && ob_in_range(layer->width, 5) &&
                    layer->values.count == (layer->width > 0 ? 0 : sizes[layer->domain]),
                "has a layer of the wrong length");
        require_floats(subject, layer->floats, (size_t)layer->width * sizes[layer->domain]);
    }
    if (mesh->skin.nodes.count > 0) {
        validate_skin(subject, &mesh->skin, vertex_count);
    }
    for (size_t i = 0; i < mesh->frames.count; i++) {
        const ObFrame *frame = &mesh->frames.at[i];
        Subject named = {job, "frame", frame->name, subject.culprit};
        /* Frames may share their vertices. */
        if (i == 0 || !is_shared(frame->positions, frame[-1].positions) ||
            !is_shared(frame->normals, frame[-1].normals)) {
            require_floats(named, frame->positions, 3 * vertex_count);
            require_floats(named, frame->normals, frame->normals.count > 0 ? 3 * vertex_count : 0);
        }
        require_floats(named, frame->uvs, frame->uvs.count > 0 ? 2 * mesh->corners.count : 0);
    }
}

void ob_validate_track(ObJob *job, const ObTrack *track, const char *clip_name) {
    static const int32_t widths[OB_CHANNEL_COUNT] = {
        [OB_TRANSLATION] = 3, [OB_ROTATION] = 4, [OB_SCALE] = 3, [OB_FRAME] = 1, [OB_WEIGHT] = 1};
    Subject subject = {job, "a track of clip", clip_name, OB_CULPRIT(CLIP, clip_name)};
    bool rotates = track->channel == OB_ROTATION;
    require(subject, ob_in_range(track->channel, OB_CHANNEL_COUNT), "has an unknown channel");
    require(subject,
            ob_in_range(track->interpolation, OB_INTERPOLATION_COUNT) &&
                track->interpolation != (rotates ? OB_LINEAR : OB_SLERP) &&
                (track->channel != OB_FRAME || track->interpolation != OB_BEZIER),
            "has an interpolation that does not suit its channel");
    require(subject,
            track->channel == OB_PROPERTY ? track->width > 0 && track->width <= 4
                                          : track->width == widths[track->channel],
            "has values of the wrong width");
    require(subject, track->times.count > 0, "has no keys");
    require_at_most(subject, track->times.count, OB_MAX_KEYS,
                    "passes the limit of 16 million keys a track");
    require_sorted(subject, track->times);
    require_floats(subject, track->values, track->times.count * ob_key_size(track));
    for (size_t key = 0; rotates && key < track->times.count; key++) {
        require_rotation(subject, &track->values.at[key * ob_key_size(track)]);
    }
}

static void validate_target(Subject subject, const ObModel *model, const ObTrack *track) {
    bool of_mesh = ob_moves_vertices(track);
    require(subject, ob_in_range(track->target, of_mesh ? model->meshes.count : model->nodes.count),
            "moves a part that does not exist");
    if (!of_mesh) {
        return;
    }
    size_t frame_count = model->meshes.at[track->target].frames.count;
    bool exists = track->channel == OB_FRAME || ob_in_range(track->frame, frame_count);
    for (size_t key = 0; track->channel == OB_FRAME && key < track->values.count; key++) {
        float frame = track->values.at[key];
        exists = exists && frame >= 0 && frame < (float)frame_count && frame == floorf(frame);
    }
    require(subject, exists, "shows a frame that does not exist");
}

static void validate_clip(ObJob *job, const ObModel *model, const ObClip *clip) {
    Subject subject = part(job, OB_OF_CLIP, clip->name);
    require(subject, isfinite(clip->seconds), "has no valid length");
    require(subject, isfinite(clip->rate) && clip->rate >= 0, "has no valid rate");
    for (size_t i = 0; i < clip->tracks.count; i++) {
        ob_validate_track(job, &clip->tracks.at[i], clip->name);
        validate_target(subject, model, &clip->tracks.at[i]);
    }
    for (size_t i = 0; i < clip->events.count; i++) {
        const ObEvent *event = &clip->events.at[i];
        require(subject, isfinite(event->time + event->duration) && event->duration >= 0,
                "has an event with no valid time");
    }
}

void ob_validate_nodes(ObJob *job, const ObModel *model) {
    require_at_most(part(job, OB_OF_MODEL, model->name), model->nodes.count, OB_MAX_NODES,
                    "passes the limit of 65,535 nodes a model");
    int32_t *depths = ob_scratch(job, model->nodes.count, sizeof *depths);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        Subject subject = part(job, OB_OF_NODE, node->name);
        require(subject, node->parent == OB_NONE || ob_in_range(node->parent, i),
                "does not follow its parent");
        depths[i] = node->parent == OB_NONE ? 1 : depths[node->parent] + 1;
        require_at_most(subject, (size_t)depths[i], OB_MAX_DEPTH,
                        "passes the limit of 1,024 levels of nesting");
        require_finite(subject, node->translation, 3);
        require_finite(subject, node->scale, 3);
        require_rotation(subject, node->rotation);
    }
}

static void validate_model(ObJob *job, const ObDocument *document, const ObModel *model) {
    ob_validate_nodes(job, model);
    for (size_t i = 0; i < model->materials.count; i++) {
        const ObMaterial *material = &model->materials.at[i];
        Subject subject = part(job, OB_OF_MATERIAL, material->name);
        require_indices(subject, material->images, document->images.count);
        require_sorted(subject, material->image_ends);
        require(subject,
                material->image_ends.count == material->images.count ||
                    (material->image_ends.count == 0 && material->images.count == 1),
                "needs one time for each of its images");
    }
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        Subject subject = part(job, OB_OF_MESH, mesh->name);
        ob_validate_mesh(job, mesh);
        require(subject, mesh->node == OB_NONE || ob_in_range(mesh->node, model->nodes.count),
                "is parented to a node that does not exist");
        require_indices(subject, mesh->face_materials, model->materials.count);
        require_indices(subject, mesh->skin.nodes, model->nodes.count);
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        validate_clip(job, model, &model->clips.at[i]);
    }
}

void ob_validate_document(ObJob *job, const ObDocument *document) {
    require((Subject){job, "a document of format", document->format, {0}},
            isfinite(document->metres_per_unit) && document->metres_per_unit > 0,
            "has no valid unit");
    for (size_t i = 0; i < document->images.count; i++) {
        ob_validate_image(job, &document->images.at[i]);
    }
    for (size_t i = 0; i < document->models.count; i++) {
        validate_model(job, document, &document->models.at[i]);
    }
}
