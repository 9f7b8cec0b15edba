#include "formats/quake/md5/records.h"

static void put_count(Md5Printer *printer, const char *gap, const char *keyword, size_t count) {
    md5_put_word(printer, gap, keyword);
    md5_put_number(printer, " ", (double)count);
}

static Md5Printer begin(ObJob *job, const Md5Head *head) {
    Md5Printer printer = md5_start_printing(job, head->text);
    put_count(&printer, "", "MD5Version", 10);
    for (size_t i = 0; i < (head->text.count > 0 ? head->command_words : 2); i++) {
        md5_put_any(&printer, i == 0 ? "\n" : " ", i == 0 ? "commandline" : "\"\"");
    }
    md5_put_comments(&printer, "\n", MD5_NOTE, head->notes);
    return printer;
}

/* A text keeps its mark of UTF-8. One in UTF-16, which no engine reads, stays so only unedited. */
static ObBytes finish(Md5Printer *printer, const Md5Head *head) {
    printer->next = head->end;
    ObBytes text = md5_finish_printing(printer);
    if (OB_SAME(text, head->text)) {
        return head->file;
    }
    if (head->file.count < 3 || !ob_same_bytes(head->file.at, "\xEF\xBB\xBF", 3)) {
        return text;
    }
    ObBuffer marked = {.job = printer->out.job};
    ob_put(&marked, head->file.at, 3);
    ob_put(&marked, text.at, text.count);
    return marked.bytes;
}

static void open_block(Md5Printer *printer, const char *keyword) {
    md5_put_word(printer, "\n\n", keyword);
    md5_put_word(printer, " ", "{");
}

static void close_block(Md5Printer *printer, Md5Place place) {
    printer->next = place;
    md5_put_word(printer, "\n", "}");
}

static void name_joint(Md5Printer *printer, const Md5Joint *joint) {
    printer->next = joint->place;
    md5_put_text(printer, "\n\t", joint->name);
    md5_put_number(printer, "\t", joint->parent);
}

static void put_pose(Md5Printer *printer, const char *gap, const Md5Joint *joint) {
    printer->next = joint->pose_place;
    md5_put_vector(printer, gap, joint->pose, 3);
    md5_put_vector(printer, " ", joint->pose + 3, 3);
}

static void begin_list(Md5Printer *printer, Md5List list, const char *counter, size_t count) {
    printer->next = list.place;
    put_count(printer, "\n\n\t", counter, count);
}

static size_t number_at(Md5List list, size_t position, size_t count) {
    return list.order.count == count ? (size_t)list.order.at[position] : position;
}

static void put_mesh(Md5Printer *printer, const Md5Mesh *mesh) {
    printer->next = mesh->place;
    open_block(printer, "mesh");
    md5_put_comments(printer, "\n\t", MD5_MESH_NAME, mesh->names);
    if (mesh->has_label) {
        md5_put_word(printer, "\n\t", "name");
        md5_put_any(printer, " ", "\"\"");
    }
    md5_put_word(printer, "\n\t", "shader");
    md5_put_text(printer, " ", mesh->shader);
    begin_list(printer, mesh->vertex_list, "numverts", mesh->vertices.count);
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        size_t number = number_at(mesh->vertex_list, i, mesh->vertices.count);
        const Md5Vertex *vertex = &mesh->vertices.at[number];
        printer->next = vertex->place;
        put_count(printer, "\n\t", "vert", number);
        md5_put_vector(printer, " ", vertex->uv, 2);
        md5_put_number(printer, " ", vertex->first);
        md5_put_number(printer, " ", vertex->count);
    }
    begin_list(printer, mesh->triangle_list, "numtris", mesh->triangles.count);
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        size_t number = number_at(mesh->triangle_list, i, mesh->triangles.count);
        printer->next = mesh->triangles.at[number].place;
        put_count(printer, "\n\t", "tri", number);
        for (size_t k = 0; k < 3; k++) {
            md5_put_number(printer, " ", mesh->triangles.at[number].vertices[k]);
        }
    }
    begin_list(printer, mesh->weight_list, "numweights", mesh->weights.count);
    for (size_t i = 0; i < mesh->weights.count; i++) {
        size_t number = number_at(mesh->weight_list, i, mesh->weights.count);
        const Md5Weight *weight = &mesh->weights.at[number];
        printer->next = weight->place;
        put_count(printer, "\n\t", "weight", number);
        md5_put_number(printer, " ", weight->joint);
        md5_put_number(printer, " ", weight->bias);
        md5_put_vector(printer, " ", weight->offset, 3);
    }
    close_block(printer, mesh->end);
}

ObBytes md5_print_mesh(ObJob *job, const Md5MeshFile *file) {
    const Md5Head *head = &file->head;
    Md5Printer printer = begin(job, head);
    put_count(&printer, "\n\n", "numJoints", head->joints.count);
    put_count(&printer, "\n", "numMeshes", file->meshes.count);
    open_block(&printer, "joints");
    for (size_t i = 0; i < head->joints.count; i++) {
        name_joint(&printer, &head->joints.at[i]);
        put_pose(&printer, " ", &head->joints.at[i]);
    }
    close_block(&printer, head->joints_end);
    for (size_t i = 0; i < file->meshes.count; i++) {
        put_mesh(&printer, &file->meshes.at[i]);
    }
    return finish(&printer, head);
}

/* Each joint's numbers start a line. `places` has room for those of a frame of the base. */
static void put_frame(Md5Printer *printer, const Md5Animation *animation, size_t number,
                      const bool *starts_line, Md5Place *places) {
    const Md5Frame *frame = &animation->frames.at[number];
    printer->next = frame->place;
    put_count(printer, "\n\n", "frame", number);
    md5_put_word(printer, " ", "{");
    Md5Reader old = {printer->out.job, printer->old, .offset = printer->next - 1};
    for (size_t i = 0; i <= animation->old_width; i++) {
        places[i] = frame->place ? md5_place(&old) : 0;
        if (frame->place) {
            md5_take_word(&old);
        }
    }
    for (size_t i = 0; i < animation->width; i++) {
        int32_t origin = animation->number_origins.at[i];
        printer->next = origin == OB_NONE ? 0 : places[origin];
        md5_put_number(printer, starts_line[i] ? "\n\t" : " ", frame->numbers[i]);
    }
    close_block(printer, places[animation->old_width]);
}

ObBytes md5_print_animation(ObJob *job, const Md5Animation *animation) {
    const Md5Head *head = &animation->head;
    Md5Printer printer = begin(job, head);
    put_count(&printer, "\n\n", "numFrames", animation->frames.count);
    put_count(&printer, "\n", "numJoints", head->joints.count);
    md5_put_word(&printer, "\n", "frameRate");
    md5_put_number(&printer, " ", animation->rate);
    put_count(&printer, "\n", "numAnimatedComponents", animation->width);
    open_block(&printer, "hierarchy");
    bool *starts_line = ob_scratch(job, animation->width, sizeof *starts_line);
    for (size_t i = 0; i < head->joints.count; i++) {
        const Md5Joint *joint = &head->joints.at[i];
        name_joint(&printer, joint);
        md5_put_number(&printer, " ", joint->flags);
        md5_put_number(&printer, " ", joint->first);
        if (joint->flags) {
            starts_line[joint->first] = true;
        }
    }
    close_block(&printer, head->joints_end);
    open_block(&printer, "bounds");
    for (size_t i = 0; i < animation->frames.count; i++) {
        printer.next = animation->frames.at[i].bounds_place;
        md5_put_vector(&printer, "\n\t", animation->frames.at[i].bounds[0], 3);
        md5_put_vector(&printer, " ", animation->frames.at[i].bounds[1], 3);
    }
    close_block(&printer, animation->bounds_end);
    open_block(&printer, "baseframe");
    for (size_t i = 0; i < head->joints.count; i++) {
        put_pose(&printer, "\n\t", &head->joints.at[i]);
    }
    close_block(&printer, animation->frame_list.place);
    Md5Place *places = ob_scratch(job, animation->old_width + 1, sizeof *places);
    for (size_t i = 0; i < animation->frames.count; i++) {
        put_frame(&printer, animation, number_at(animation->frame_list, i, animation->frames.count),
                  starts_line, places);
    }
    return finish(&printer, head);
}
