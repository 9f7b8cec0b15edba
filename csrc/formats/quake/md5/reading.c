#include "formats/quake/attributes.h"
#include "formats/quake/clips.h"
#include "formats/quake/md5/md5.h"
#include "formats/quake/md5/poses.h"
#include "formats/quake/md5/skins.h"
#include "mesh/shading.h"
#include "mesh/variants.h"

/* The rate that id's exporter gives, and the range of those that make sense. */
static const double usual_rate = 24;
static const double least_rate = 0.01;
static const double most_rate = 10000;

/* Returns the joints in the model's space. An animation has them within their parents. */
static Md5Pose *bind_poses(ObJob *job, const Md5Source *source) {
    Md5Joints joints = source->mesh.head.joints;
    Md5Pose *poses = ob_scratch(job, joints.count, sizeof *poses);
    for (size_t i = 0; i < joints.count; i++) {
        poses[i] = md5_unpacked(joints.at[i].pose);
        if (source->is_lone && joints.at[i].parent != OB_NONE) {
            poses[i] = md5_placed(&poses[joints.at[i].parent], poses[i]);
        }
    }
    return poses;
}

static void add_nodes(ObJob *job, Md5Joints joints, const Md5Pose *poses, ObModel *model) {
    for (size_t i = 0; i < joints.count; i++) {
        int32_t parent = joints.at[i].parent;
        ObNode node = ob_plain_node(joints.at[i].name, parent);
        Md5Pose local = parent == OB_NONE ? poses[i] : md5_within(&poses[parent], poses[i]);
        node.origin = (int32_t)i;
        md5_store_floats(local.position, 3, node.translation);
        md5_store_floats(local.rotation, 4, node.rotation);
        OB_PUSH(job, model->nodes, node);
    }
}

/* Returns the node that holds each joint's vertices, and adds those that MD5_SCALED_END names. */
static int32_t *add_holders(ObJob *job, const Md5Source *source, ObModel *model) {
    Md5Joints joints = source->mesh.head.joints;
    bool *is_scaled = ob_scratch(job, joints.count, sizeof *is_scaled);
    for (size_t t = 0; t < source->takes.count; t++) {
        const Md5Take *take = &source->takes.at[t];
        size_t total = take->animation.frames.count * joints.count;
        for (size_t i = 0; take->scales.factors && !take->has_own_joints && i < total; i++) {
            is_scaled[i % joints.count] |= take->scales.factors[i] != 1;
        }
    }
    int32_t *holders = ob_scratch(job, joints.count, sizeof *holders);
    for (size_t i = 0; i < joints.count; i++) {
        int32_t parent = joints.at[i].parent;
        holders[i] = (int32_t)i;
        if (parent != OB_NONE && is_scaled[parent] && holders[parent] == parent) {
            ObNode node =
                ob_plain_node(ob_print(job, "%s" MD5_SCALED_END, joints.at[parent].name), parent);
            holders[parent] = node.origin = (int32_t)model->nodes.count;
            OB_PUSH(job, model->nodes, node);
        }
    }
    return holders;
}

static void store_inverse(const Md5Pose *pose, float *matrix) {
    for (size_t column = 0; column < 4; column++) {
        double axis[4] = {0};
        axis[column] = 1;
        if (column < 3) {
            md5_rotate(pose->rotation, -1, axis, axis);
        } else {
            md5_point_within(pose, axis, axis);
        }
        md5_store_floats(axis, 4, &matrix[4 * column]);
    }
}

typedef struct {
    ObJob *job;
    const Md5Pose *poses;
    const int32_t *holders;
    int32_t *slots; /* This has each joint's slot in the mesh that is being made, or OB_NONE. */
} Skinning;

/* Computes a vertex at rest, and returns how far its weights disagree on where that is. */
static double place_vertex(const Skinning *work, const Md5Mesh *block, size_t index,
                           float *position) {
    const Md5Vertex *vertex = &block->vertices.at[index];
    double sum[3] = {0};
    double first[3] = {0};
    double total = 0;
    double gap = 0;
    for (int32_t i = 0; i < vertex->count; i++) {
        const Md5Weight *weight = &block->weights.at[vertex->first + i];
        double point[3];
        md5_place_point(&work->poses[weight->joint], weight->offset, point);
        for (size_t axis = 0; axis < 3; axis++) {
            first[axis] = i == 0 ? point[axis] : first[axis];
            sum[axis] += weight->bias * point[axis];
            gap = fmax(gap, fabs(weight->bias * (point[axis] - first[axis])));
        }
        total += weight->bias;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        position[axis] = ob_to_float(fabs(total) > 1e-6 ? sum[axis] / total : first[axis]);
    }
    return gap;
}

static void add_vertices(const Skinning *work, const Md5Mesh *block, ObMesh *mesh) {
    const double noticeable = 0.05;
    ObJob *job = work->job;
    ObSkin *skin = &mesh->skin;
    size_t total = 0;
    for (size_t i = 0; i < block->vertices.count; i++) {
        total += (size_t)block->vertices.at[i].count;
    }
    OB_NEW(job, mesh->positions, 3 * block->vertices.count);
    OB_NEW(job, skin->slots, total);
    OB_NEW(job, skin->weights, total);
    OB_NEW(job, skin->starts, total > 0 ? block->vertices.count + 1 : 0);
    ObInts joints = {0};
    double gap = 0;
    for (size_t i = 0, next = 0; total > 0 && i < block->vertices.count; i++) {
        gap = fmax(gap, place_vertex(work, block, i, &mesh->positions.at[3 * i]));
        for (int32_t k = 0; k < block->vertices.at[i].count; k++, next++) {
            const Md5Weight *weight = &block->weights.at[block->vertices.at[i].first + k];
            if (work->slots[weight->joint] == OB_NONE) {
                work->slots[weight->joint] = (int32_t)joints.count;
                OB_PUSH(job, joints, weight->joint);
            }
            skin->slots.at[next] = work->slots[weight->joint];
            skin->weights.at[next] = (float)weight->bias;
        }
        skin->starts.at[i + 1] = (int32_t)next;
    }
    OB_NEW(job, skin->nodes, joints.count);
    OB_NEW(job, skin->inverse_binds, 16 * joints.count);
    for (size_t i = 0; i < joints.count; i++) {
        skin->nodes.at[i] = work->holders[joints.at[i]];
        store_inverse(&work->poses[joints.at[i]], &skin->inverse_binds.at[16 * i]);
        work->slots[joints.at[i]] = OB_NONE;
    }
    if (gap > noticeable) {
        ob_note(job, "weights-disagree", OB_CULPRIT(MESH, mesh->name),
                "the weights of \"%s\" put a vertex in places %.2g units apart, so it rests "
                "between them and may move a little otherwise",
                mesh->name, gap);
    }
}

/* The engines shade smoothly across all the vertices that lie in one place. */
static ObLayer normals_of(ObJob *job, const ObMesh *mesh) {
    size_t count = ob_vertex_count(mesh);
    int32_t *places = ob_scratch(job, count, sizeof *places);
    int32_t *firsts = ob_scratch_indices(job, ob_refine_kinds(job, places, mesh->positions, 3));
    ObInts welded = mesh->corners;
    OB_UNSHARE(job, welded);
    int32_t *masks = ob_scratch(job, welded.count / 3, sizeof *masks);
    for (size_t i = 0; i < welded.count; i++) {
        int32_t *first = &firsts[places[welded.at[i]]];
        welded.at[i] = *first = *first == OB_NONE ? welded.at[i] : *first;
        masks[i / 3] = 1;
    }
    return (ObLayer){"normal", OB_PER_CORNER, .width = 3,
                     .floats = ob_smooth_normals(job, mesh->positions, welded, masks)};
}

static void add_faces(ObJob *job, const Md5Mesh *block, int32_t material, ObMesh *mesh) {
    size_t count = block->triangles.count;
    OB_NEW(job, mesh->face_starts, count + 1);
    OB_NEW(job, mesh->face_materials, count);
    OB_NEW(job, mesh->corners, 3 * count);
    ObUvSet set = {.name = "UVMap"};
    OB_NEW(job, set.uvs, 6 * count);
    for (size_t i = 0; i < 3 * count; i++) {
        int32_t vertex = block->triangles.at[i / 3].vertices[2 - i % 3];
        mesh->corners.at[i] = vertex;
        set.uvs.at[2 * i] = (float)block->vertices.at[vertex].uv[0];
        set.uvs.at[2 * i + 1] = (float)(1 - block->vertices.at[vertex].uv[1]);
        mesh->face_starts.at[i / 3 + 1] = (int32_t)i + 1;
        mesh->face_materials.at[i / 3] = material;
    }
    OB_PUSH(job, mesh->uv_sets, set);
    if (count > 0) {
        OB_PUSH(job, mesh->layers, normals_of(job, mesh));
    }
}

static void add_meshes(const Skinning *work, const Md5MeshFile *file, const int32_t *materials,
                       ObModel *model) {
    ObJob *job = work->job;
    OB_NEW(job, model->meshes, file->meshes.count);
    for (size_t i = 0; i < file->meshes.count; i++) {
        const Md5Mesh *block = &file->meshes.at[i];
        ObMesh *mesh = &model->meshes.at[i];
        *mesh = (ObMesh){block->names.count > 0 ? block->names.at[0] : ob_print(job, "mesh%zu", i),
                         (int32_t)i, .node = OB_NONE};
        add_vertices(work, block, mesh);
        add_faces(job, block, materials[i], mesh);
    }
}

/* A take's own notes tell its clips, or else those of the model that it replaces. */
static void find_spans(ObJob *job, Md5Take *take, const char *stem, QuakeSpans of_original) {
    double rate = take->animation.rate;
    take->rate = of_original.count > 0                     ? QUAKE_FPS
                 : rate >= least_rate && rate <= most_rate ? rate
                                                           : usual_rate;
    if (md5_take_noted_spans(job, take)) {
        return;
    }
    take->spans = of_original;
    if (of_original.count == 0) {
        const char *name = md5_clip_name(take->entry, stem);
        OB_APPEND(job, take->spans,
                  ((QuakeSpan){name, 0, take->animation.frames.count,
                               .loop = quake_is_named_as_loop(name)}));
    }
}

static Md5Source *parse(ObJob *job, ObFile file, ObFiles companions) {
    Md5Source *source = ob_alloc(job, 1, sizeof *source);
    source->file_name = file.name;
    source->is_lone = md5_is_animation(job, file.bytes);
    if (source->is_lone) {
        OB_PUSH(job, source->takes, md5_read_take(job, file, companions));
        source->mesh.head.joints = source->takes.at[0].animation.head.joints;
    } else {
        source->mesh = md5_parse_mesh(job, file.bytes);
        source->takes = md5_read_takes(job, file, &source->mesh.head, companions);
    }
    return source;
}

void md5_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document) {
    Md5Source *source = parse(job, file, companions);
    document->encoding = source;
    size_t frame_count = 0;
    for (size_t i = 0; i < source->takes.count; i++) {
        frame_count += *source->takes.at[i].entry ? 0 : source->takes.at[i].animation.frames.count;
    }
    QuakeSpans spans = quake_take_original(job, file, companions, frame_count, document);
    OB_NEW(job, document->models, 1);
    ObModel *model = document->models.at;
    *model = (ObModel){ob_file_stem(job, file.name), 0, .wraps = true};
    Md5Joints joints = source->mesh.head.joints;
    Skinning work = {job, bind_poses(job, source), .slots = ob_scratch_indices(job, joints.count)};
    add_nodes(job, joints, work.poses, model);
    work.holders = add_holders(job, source, model);
    add_meshes(&work, &source->mesh, md5_read_skins(job, &source->mesh, companions, document),
               model);
    /* A lone MESH@walk is called walk, as it is when it comes with its mesh. */
    const char *stem = source->is_lone ? md5_clip_name(model->name, "") : model->name;
    for (size_t i = 0; i < source->takes.count; i++) {
        Md5Take *take = &source->takes.at[i];
        find_spans(job, take, stem, *take->entry ? (QuakeSpans){0} : spans);
        take->first_clip = model->clips.count;
        md5_add_clips(job, source, take, work.holders, model);
    }
    if (source->is_lone) {
        ob_add_int(job, &model->attributes, OB_ATTR_JOINS_RIG, 1);
    }
}

void md5_cut_as(ObJob *job, const Md5Source *source, const Md5Take *take,
                const QuakeOriginal *original, ObModel *model) {
    Md5Take whole = *take;
    whole.spans = (QuakeSpans){0};
    whole.scales = (Md5Scales){0};
    size_t frame_count = take->animation.frames.count;
    for (size_t i = 0; i < original->spans.count && original->spans.at[i].first < frame_count;
         i++) {
        QuakeSpan span = original->spans.at[i];
        span.count = OB_MIN(span.count, frame_count - span.first);
        OB_PUSH(job, whole.spans, span);
    }
    model->clips = (ObClips){0};
    md5_add_clips(job, source, &whole, ob_scratch_indices(job, model->nodes.count), model);
}
