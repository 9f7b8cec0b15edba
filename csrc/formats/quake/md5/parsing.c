#include "base/limits.h"
#include "formats/quake/md5/records.h"

enum { VERSION = 10, LONGEST_PREAMBLE = 4096 };

bool md5_is_text(ObBytes file) {
    uint8_t room[LONGEST_PREAMBLE];
    Md5Reader reader = {.text = ob_text_start(file, (ObBytes){room, sizeof room})};
    return reader.text.count > 0 && md5_accept(&reader, "MD5Version");
}

static bool is_next(Md5Reader reader, const char *word) {
    return md5_accept(&reader, word);
}

/* Takes all that comes before the counts. A command line may hold quotes of its own. */
static Md5Reader begin(ObJob *job, ObBytes file, Md5Head *head) {
    Md5Reader reader = {job, .text = ob_text_of(job, file)};
    *head = (Md5Head){file, .text = reader.text};
    if (reader.text.count == 0) {
        ob_fail(job, OB_DAMAGED, "line 1: the file is empty");
    }
    md5_expect(&reader, "MD5Version");
    int32_t version = md5_take_int(&reader, "a version", 0, INT32_MAX);
    if (version != VERSION) {
        ob_fail(job, OB_UNKNOWN_FORMAT, "line 1: this is an MD5 of version %d; expected %d",
                version, VERSION);
    }
    if (is_next(reader, "commandline")) {
        while (!is_next(reader, "numJoints") && !is_next(reader, "numFrames") &&
               md5_take_word(&reader).count > 0) {
            head->command_words++;
        }
    }
    head->notes = md5_comments_ahead(&reader, MD5_NOTE);
    return reader;
}

bool md5_is_animation(ObJob *job, ObBytes file) {
    Md5Head head;
    return is_next(begin(job, file, &head), "numFrames");
}

static void count_joints(Md5Reader *reader, Md5Head *head) {
    size_t count = md5_take_count(reader, "numJoints", 7);
    if (count > OB_MAX_NODES) {
        ob_fail(reader->job, OB_OVER_LIMIT, "%zu joints pass the limit of 65,535 nodes a model",
                count);
    }
    OB_NEW(reader->job, head->joints, count);
}

static void name_joint(Md5Reader *reader, Md5Joint *joint, size_t index) {
    joint->place = md5_place(reader);
    joint->name = md5_take_text(reader, "a joint's name");
    joint->parent = md5_take_int(reader, "an earlier joint as its parent,", -1, (int64_t)index - 1);
}

static void take_pose(Md5Reader *reader, Md5Joint *joint) {
    joint->pose_place = md5_place(reader);
    md5_take_vector(reader, joint->pose, 3);
    md5_take_vector(reader, joint->pose + 3, 3);
}

static void open_block(Md5Reader *reader, const char *keyword) {
    md5_expect(reader, keyword);
    md5_expect(reader, "{");
}

static Md5Place close_block(Md5Reader *reader) {
    Md5Place place = md5_place(reader);
    md5_expect(reader, "}");
    return place;
}

static void take_mesh_head(Md5Reader *reader, Md5MeshFile *file) {
    count_joints(reader, &file->head);
    OB_NEW(reader->job, file->meshes, md5_take_count(reader, "numMeshes", 40));
    open_block(reader, "joints");
    for (size_t i = 0; i < file->head.joints.count; i++) {
        name_joint(reader, &file->head.joints.at[i], i);
        take_pose(reader, &file->head.joints.at[i]);
    }
    file->head.joints_end = close_block(reader);
}

static void take_animation_head(Md5Reader *reader, Md5Animation *animation) {
    OB_NEW(reader->job, animation->frames, md5_take_count(reader, "numFrames", 20));
    if (animation->frames.count == 0) {
        md5_fail(reader, "an animation needs at least one frame");
    }
    count_joints(reader, &animation->head);
    if (animation->frames.count * animation->head.joints.count > OB_MAX_KEYS) {
        ob_fail(reader->job, OB_OVER_LIMIT,
                "%zu frames of %zu joints pass the limit of 16 million poses an animation",
                animation->frames.count, animation->head.joints.count);
    }
    md5_expect(reader, "frameRate");
    animation->rate = md5_take_number(reader, "a frame rate");
    animation->width = md5_take_count(reader, "numAnimatedComponents", 2 * animation->frames.count);
    open_block(reader, "hierarchy");
    for (size_t i = 0; i < animation->head.joints.count; i++) {
        Md5Joint *joint = &animation->head.joints.at[i];
        name_joint(reader, joint, i);
        joint->flags = md5_take_int(reader, "flags", 0, MD5_ALL_FLAGS);
        int64_t last = (int64_t)animation->width - md5_count_flags(joint->flags);
        joint->first = md5_take_int(reader, "the place of its numbers in a frame",
                                    joint->flags ? 0 : INT32_MIN, joint->flags ? last : INT32_MAX);
    }
    animation->head.joints_end = close_block(reader);
}

Md5Head md5_parse_head(ObJob *job, ObBytes file) {
    Md5MeshFile mesh = {0};
    Md5Reader reader = begin(job, file, &mesh.head);
    if (is_next(reader, "numFrames")) {
        Md5Animation animation = {.head = mesh.head};
        take_animation_head(&reader, &animation);
        return animation.head;
    }
    take_mesh_head(&reader, &mesh);
    return mesh.head;
}

ObTexts md5_parse_shaders(ObJob *job, ObBytes file) {
    Md5Head head;
    Md5Reader reader = begin(job, file, &head);
    ObTexts shaders = {0};
    for (ObBytes word; (word = md5_take_word(&reader)).count > 0;) {
        if (*word.at == '{' && md5_accept(&reader, "name")) {
            md5_take_word(&reader);
        }
        if (*word.at == '{' && md5_accept(&reader, "shader")) {
            OB_PUSH(job, shaders, md5_take_text(&reader, "a shader"));
        }
    }
    return shaders;
}

/* This reads a list whose lines may come in any order, but must each come once. */
typedef struct {
    Md5Reader *reader;
    Md5List *list;
    const char *keyword;
    bool *is_seen;
    Md5Place place; /* This is that of the line that was last begun. */
} Lines;

static Lines begin_lines(Md5Reader *reader, Md5List *list, const char *keyword, size_t count) {
    OB_NEW(reader->job, list->order, count);
    return (Lines){reader, list, keyword, ob_scratch(reader->job, count, sizeof(bool)), 0};
}

static Lines count_lines(Md5Reader *reader, Md5List *list, const char *counter,
                         const char *keyword) {
    list->place = md5_place(reader);
    return begin_lines(reader, list, keyword, md5_take_count(reader, counter, 11));
}

static int32_t begin_line(Lines *lines, size_t position) {
    lines->place = md5_place(lines->reader);
    md5_expect(lines->reader, lines->keyword);
    int32_t number =
        md5_take_int(lines->reader, "its number", 0, (int64_t)lines->list->order.count - 1);
    if (lines->is_seen[number]) {
        md5_fail(lines->reader,
                 ob_print(lines->reader->job, "%s %d comes twice", lines->keyword, number));
    }
    lines->is_seen[number] = true;
    return lines->list->order.at[position] = number;
}

static void take_vertices(Md5Reader *reader, Md5Mesh *mesh) {
    Lines lines = count_lines(reader, &mesh->vertex_list, "numverts", "vert");
    OB_NEW(reader->job, mesh->vertices, mesh->vertex_list.order.count);
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        Md5Vertex *vertex = &mesh->vertices.at[begin_line(&lines, i)];
        vertex->place = lines.place;
        md5_take_vector(reader, vertex->uv, 2);
        vertex->first = md5_take_int(reader, "its first weight", 0, INT32_MAX);
        vertex->count = md5_take_int(reader, "a count of weights", 0, INT32_MAX);
    }
}

static void take_triangles(Md5Reader *reader, Md5Mesh *mesh) {
    Lines lines = count_lines(reader, &mesh->triangle_list, "numtris", "tri");
    OB_NEW(reader->job, mesh->triangles, mesh->triangle_list.order.count);
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        Md5Triangle *triangle = &mesh->triangles.at[begin_line(&lines, i)];
        triangle->place = lines.place;
        for (size_t k = 0; k < 3; k++) {
            triangle->vertices[k] =
                md5_take_int(reader, "a vertex", 0, (int64_t)mesh->vertices.count - 1);
        }
    }
}

static void take_weights(Md5Reader *reader, Md5Mesh *mesh, size_t joint_count) {
    Lines lines = count_lines(reader, &mesh->weight_list, "numweights", "weight");
    OB_NEW(reader->job, mesh->weights, mesh->weight_list.order.count);
    for (size_t i = 0; i < mesh->weights.count; i++) {
        Md5Weight *weight = &mesh->weights.at[begin_line(&lines, i)];
        weight->place = lines.place;
        weight->joint = md5_take_int(reader, "a joint", 0, (int64_t)joint_count - 1);
        weight->bias = md5_take_number(reader, "a weight");
        md5_take_vector(reader, weight->offset, 3);
    }
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        const Md5Vertex *vertex = &mesh->vertices.at[i];
        if (vertex->count > 0 &&
            (size_t)vertex->first + (size_t)vertex->count > mesh->weights.count) {
            reader->offset = vertex->place - 1;
            md5_take_word(reader);
            md5_fail(reader, ob_print(reader->job,
                                      "vert %zu has %d weights from number %d, but there are %zu",
                                      i, vertex->count, vertex->first, mesh->weights.count));
        }
    }
}

static void finish(Md5Reader *reader, Md5Head *head, const char *keyword, const char *counter) {
    head->end = md5_place(reader);
    head->has_commas = reader->has_commas;
    if (md5_accept(reader, keyword)) {
        md5_fail(reader,
                 ob_print(reader->job, "this %s is one more than %s says", keyword, counter));
    }
}

Md5MeshFile md5_parse_mesh(ObJob *job, ObBytes file) {
    Md5MeshFile parsed = {0};
    Md5Reader reader = begin(job, file, &parsed.head);
    take_mesh_head(&reader, &parsed);
    for (size_t i = 0; i < parsed.meshes.count; i++) {
        Md5Mesh *mesh = &parsed.meshes.at[i];
        mesh->place = md5_place(&reader);
        open_block(&reader, "mesh");
        mesh->names = md5_comments_ahead(&reader, MD5_MESH_NAME);
        mesh->has_label = md5_accept(&reader, "name");
        if (mesh->has_label) {
            md5_take_text(&reader, "a name");
        }
        md5_expect(&reader, "shader");
        mesh->shader = md5_take_text(&reader, "a shader");
        take_vertices(&reader, mesh);
        take_triangles(&reader, mesh);
        take_weights(&reader, mesh, parsed.head.joints.count);
        mesh->end = close_block(&reader);
    }
    finish(&reader, &parsed.head, "mesh", "numMeshes");
    return parsed;
}

Md5Animation md5_parse_animation(ObJob *job, ObBytes file) {
    Md5Animation animation = {0};
    Md5Reader reader = begin(job, file, &animation.head);
    take_animation_head(&reader, &animation);
    open_block(&reader, "bounds");
    for (size_t i = 0; i < animation.frames.count; i++) {
        animation.frames.at[i].bounds_place = md5_place(&reader);
        md5_take_vector(&reader, animation.frames.at[i].bounds[0], 3);
        md5_take_vector(&reader, animation.frames.at[i].bounds[1], 3);
    }
    animation.bounds_end = close_block(&reader);
    open_block(&reader, "baseframe");
    for (size_t i = 0; i < animation.head.joints.count; i++) {
        take_pose(&reader, &animation.head.joints.at[i]);
    }
    animation.frame_list.place = close_block(&reader);
    Lines lines = begin_lines(&reader, &animation.frame_list, "frame", animation.frames.count);
    for (size_t i = 0; i < animation.frames.count; i++) {
        Md5Frame *frame = &animation.frames.at[begin_line(&lines, i)];
        frame->place = lines.place;
        frame->numbers = ob_alloc(job, animation.width, sizeof *frame->numbers);
        md5_expect(&reader, "{");
        for (size_t k = 0; k < animation.width; k++) {
            frame->numbers[k] = md5_take_number(&reader, "a number");
        }
        close_block(&reader);
    }
    finish(&reader, &animation.head, "frame", "numFrames");
    return animation;
}
