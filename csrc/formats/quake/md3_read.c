#include <math.h>

#include "base/cursor.h"
#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/clips.h"
#include "formats/quake/md3_skins.h"
#include "formats/quake/md3_tags.h"
#include "formats/quake/poses.h"

ObTexts md3_needs(ObJob *job, ObFile file, bool is_companion) {
    ObTexts names = {0};
    if (is_companion) {
        return names;
    }
    quake_ask_for_original(job, file.name, &names);
    md3_ask_for_skins(job, file.name, &names);
    int32_t part = md3_part_named(job, file.name);
    if (part != OB_NONE) {
        OB_PUSH(job, names, MD3_ANIMATIONS_FILE);
    }
    if (part == MD3_LOWER) {
        OB_PUSH(job, names, md3_icon_name(job, "_default"));
    }
    for (size_t other = MD3_UPPER; part == MD3_LOWER && other < MD3_PARTS; other++) {
        const char *name = ob_print(job, "%s.md3", md3_part_names[other]);
        OB_PUSH(job, names, name);
        md3_ask_for_skins(job, name, &names);
    }
    return names;
}

static void add_triangles(ObJob *job, const Md3File *file, size_t index, ObMesh *mesh) {
    const Md3Surface *surface = &file->surfaces.at[index];
    ObBytes stored = surface->sections[MD3_TRIANGLES];
    for (size_t i = 0; i < (size_t)surface->header.triangle_count; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            const uint8_t *at = stored.at + (3 * i + quake_other_winding(corner)) * sizeof(int32_t);
            int32_t vertex = ob_load_i32(at);
            if (!ob_in_range(vertex, (size_t)surface->header.vertex_count)) {
                ob_fail(job, OB_DAMAGED,
                        "byte %zu: triangle %zu names vertex %d of %d; the file is damaged",
                        (size_t)(at - file->bytes.at), i, vertex, surface->header.vertex_count);
            }
            md3_uv(surface, (size_t)vertex, &mesh->uv_sets.at[0].uvs.at[2 * mesh->corners.count]);
            mesh->corners.at[mesh->corners.count++] = (int32_t)surface->first_vertex + vertex;
        }
        mesh->face_materials.at[ob_face_count(mesh)] = (int32_t)(file->first_surface + index);
        mesh->face_starts.at[mesh->face_starts.count++] = (int32_t)mesh->corners.count;
    }
}

static void read_frames(ObJob *job, const Md3File *file, ObMesh *mesh) {
    float sines[256];
    for (size_t i = 0; i < OB_COUNT(sines); i++) {
        sines[i] = (float)sin((double)i * GLM_PI / 128);
    }
    size_t size = 3 * file->vertex_count;
    OB_NEW(job, mesh->frames, (size_t)file->header.frame_count);
    float *all = ob_alloc(job, 2 * mesh->frames.count, size * sizeof(float));
    for (size_t i = 0; i < mesh->frames.count; i++) {
        const uint8_t *name = file->frames.at + i * sizeof(Md3Frame) + offsetof(Md3Frame, name);
        mesh->frames.at[i] = (ObFrame){ob_text_from_field(job, name, QUAKE_POSE_NAME_SIZE),
                                       (int32_t)i,
                                       {all + 2 * size * i, size},
                                       {all + 2 * size * i + size, size},
                                       {0}};
    }
    for (size_t s = 0; s < file->surfaces.count; s++) {
        const Md3Surface *surface = &file->surfaces.at[s];
        size_t count = (size_t)surface->header.vertex_count;
        for (size_t i = 0; count > 0 && i < mesh->frames.count; i++) {
            float *position = &mesh->frames.at[i].positions.at[3 * surface->first_vertex];
            float *normal = &mesh->frames.at[i].normals.at[3 * surface->first_vertex];
            for (size_t k = 0; k < count; k++, position += 3, normal += 3) {
                Md3Vertex vertex = md3_vertex(surface, i, k);
                for (size_t axis = 0; axis < 3; axis++) {
                    position[axis] = (float)vertex.position[axis] / MD3_STEPS;
                }
                normal[0] = sines[(vertex.azimuth + 64) % 256] * sines[vertex.polar];
                normal[1] = sines[vertex.azimuth] * sines[vertex.polar];
                normal[2] = sines[(vertex.polar + 64) % 256];
            }
        }
    }
}

static ObMesh mesh_of(ObJob *job, const Md3File *file, size_t rest_frame) {
    size_t count = 0;
    for (size_t i = 0; i < file->surfaces.count; i++) {
        count += (size_t)file->surfaces.at[i].header.triangle_count;
    }
    ObMesh mesh = {.node = OB_NONE};
    mesh.face_starts = (ObInts){ob_alloc(job, count + 1, sizeof(int32_t)), 1};
    mesh.corners.at = ob_alloc(job, 3 * count, sizeof(int32_t));
    OB_NEW(job, mesh.face_materials, count);
    OB_NEW(job, mesh.uv_sets, 1);
    mesh.uv_sets.at[0].name = "UVMap";
    OB_NEW(job, mesh.uv_sets.at[0].uvs, 6 * count);
    for (size_t i = 0; i < file->surfaces.count; i++) {
        add_triangles(job, file, i, &mesh);
    }
    read_frames(job, file, &mesh);
    mesh.positions = mesh.frames.at[rest_frame].positions;
    return mesh;
}

/* Adds a file's mesh and its tags to the model, as they are in that frame. */
static void add_part(ObJob *job, Md3File *file, size_t part, size_t rest_frame, ObModel *model) {
    ObMesh mesh = mesh_of(job, file, rest_frame);
    mesh.origin = (int32_t)part;
    mesh.name = part > 0 ? md3_part_names[part] : model->name;
    mesh.node = part > 0 ? md3_find_tag(job, model, md3_joint_names[part]) : OB_NONE;
    OB_PUSH(job, model->meshes, mesh);
    OB_NEW(job, file->tag_nodes, (size_t)file->header.tag_count);
    bool lacks_joint = part > 0;
    for (size_t i = 0; i < file->tag_nodes.count; i++) {
        ObNode node = ob_plain_node(
            ob_text_from_field(job, md3_tag(file, 0, i).name, MD3_NAME_SIZE), mesh.node);
        if (lacks_joint && strcmp(node.name, md3_joint_names[part]) == 0) {
            file->tag_nodes.at[i] = OB_NONE;
            lacks_joint = false;
            continue;
        }
        Md3Tag tag = md3_tag(file, rest_frame, i);
        md3_place_node(&tag, &node);
        glm_vec3_one(node.scale);
        node.origin = file->tag_nodes.at[i] = (int32_t)model->nodes.count;
        OB_PUSH(job, model->nodes, node);
    }
}

/* Most files give all frames one name, which would not tell them apart in an editor. */
static void name_frames(ObJob *job, ObMesh *mesh, QuakeFrameRun run) {
    for (size_t i = 0; i < run.count; i++) {
        mesh->frames.at[run.first + i].name = quake_frame_name(job, run.name, i, run.count);
    }
}

static void add_plain_clips(ObJob *job, const Md3File *file, QuakeSpans spans, ObModel *model) {
    ObMesh *mesh = model->meshes.at;
    QuakeFrameRuns runs = {0};
    for (size_t i = 0; i < spans.count; i++) {
        OB_PUSH(job, runs, (QuakeFrameRun){spans.at[i].name, spans.at[i].first, spans.at[i].count});
    }
    bool are_alike = mesh->frames.count > 1;
    for (size_t i = 1; i < mesh->frames.count; i++) {
        are_alike = are_alike && strcmp(mesh->frames.at[i].name, mesh->frames.at[0].name) == 0;
    }
    if (spans.count == 0 && are_alike) {
        OB_PUSH(job, runs, (QuakeFrameRun){"frames", 0, mesh->frames.count});
    } else if (spans.count == 0) {
        quake_runs_by_name(job, mesh->frames, 0, mesh->frames.count, &runs);
    }
    for (size_t i = 0; i < runs.count; i++) {
        if (are_alike) {
            name_frames(job, mesh, runs.at[i]);
        }
        quake_add_clip(job, model, runs.at[i]);
        ObClip *clip = &model->clips.at[i];
        clip->loop = spans.count > 0 ? spans.at[i].loop : clip->loop;
        ObTrack frames = clip->tracks.at[0];
        clip->tracks = (ObTracks){0};
        OB_PUSH(job, clip->tracks, frames);
        md3_key_tags(job, file, &frames, clip);
    }
}

static void key_part(ObJob *job, const Md3Encoding *encoding, size_t part, Md3Row row,
                     ObClip *clip) {
    ObTrack frames = ob_empty_track(OB_FRAME, (int32_t)part);
    OB_NEW(job, frames.times, (size_t)row.count);
    OB_NEW(job, frames.values, (size_t)row.count);
    for (int32_t i = 0; i < row.count; i++) {
        frames.times.at[i] = i / row.fps;
        frames.values.at[i] = (float)(row.first + (row.is_reversed ? row.count - 1 - i : i));
    }
    OB_PUSH(job, clip->tracks, frames);
    md3_key_tags(job, &encoding->parts[part], &frames, clip);
}

static void add_player_clips(ObJob *job, const Md3Encoding *encoding, ObModel *model) {
    const Md3Animations *animations = &encoding->animations;
    for (size_t i = 0; i < animations->count; i++) {
        Md3Row row = animations->rows[i];
        ObClip clip = {md3_row_names[i], (int32_t)i, row.count / row.fps, row.fps,
                       .loop = row.loop_frames > 0};
        if (clip.loop && row.loop_frames < row.count) {
            ob_add_int(job, &clip.attributes, QUAKE_ATTR_LOOP_FRAMES, row.loop_frames);
        }
        if (md3_row_moves_legs(i)) {
            key_part(job, encoding, MD3_LOWER, row, &clip);
        }
        if (md3_row_moves_torso(i)) {
            key_part(job, encoding, MD3_UPPER, row, &clip);
        }
        OB_PUSH(job, model->clips, clip);
    }
    /* A frame that several clips show is named after the first. */
    for (size_t i = animations->count; i-- > 0;) {
        Md3Row row = animations->rows[i];
        QuakeFrameRun run = {strchr(md3_row_names[i], '_') + 1, (size_t)row.first,
                             (size_t)row.count};
        if (md3_row_moves_legs(i)) {
            name_frames(job, &model->meshes.at[MD3_LOWER], run);
        }
        if (md3_row_moves_torso(i)) {
            name_frames(job, &model->meshes.at[MD3_UPPER], run);
        }
    }
    model->attributes = animations->settings;
}

static bool has_tag(const Md3File *file, const char *name) {
    for (size_t i = 0; i < (size_t)file->header.tag_count; i++) {
        if (strncmp(md3_tag(file, 0, i).name, name, MD3_NAME_SIZE) == 0) {
            return true;
        }
    }
    return false;
}

typedef struct {
    ObBytes bytes;
    Md3File *file;
} Parsing;

/* Its triangles are tried too, so that an error in them names the right file. */
static void parse_part(ObJob *job, void *data) {
    const Parsing *parsing = data;
    *parsing->file = md3_parse(job, parsing->bytes);
    ObJobMark mark = ob_mark(job);
    mesh_of(job, parsing->file, 0);
    ob_rewind(job, mark);
}

/* Finds the rest of the player whose legs the encoding has. Returns what he lacks, or NULL. */
static const char *find_player(ObJob *job, ObFiles companions, Md3Encoding *encoding) {
    const ObFile *list = ob_find_file(companions, MD3_ANIMATIONS_FILE);
    if (!list) {
        return "there is no " MD3_ANIMATIONS_FILE;
    }
    for (size_t part = MD3_UPPER; part < MD3_PARTS; part++) {
        const char *name = ob_print(job, "%s.md3", md3_part_names[part]);
        const ObFile *file = ob_find_file(companions, name);
        const Md3File *last = &encoding->parts[part - 1];
        if (!file) {
            return ob_print(job, "there is no %s", name);
        }
        if (!has_tag(last, md3_joint_names[part])) {
            return ob_print(job, "%s.md3 has no %s", md3_part_names[part - 1],
                            md3_joint_names[part]);
        }
        if (!ob_attempt(job, parse_part, &(Parsing){file->bytes, &encoding->parts[part]})) {
            ob_fail_in_file(job, name);
        }
        encoding->parts[part].first_surface = last->first_surface + last->surfaces.count;
    }
    encoding->animations =
        md3_read_animations(job, list->bytes, encoding->parts[MD3_LOWER].header.frame_count,
                            encoding->parts[MD3_UPPER].header.frame_count);
    if (encoding->animations.count < MD3_TEAM_ROWS) {
        return ob_print(job, MD3_ANIMATIONS_FILE " has only %zu of the %d clips",
                        encoding->animations.count, MD3_TEAM_ROWS);
    }
    encoding->part_count = MD3_PARTS;
    encoding->has_icon = ob_find_file(companions, md3_icon_name(job, "_default"));
    return NULL;
}

void md3_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document) {
    Md3Encoding *encoding = ob_alloc(job, 1, sizeof *encoding);
    document->encoding = encoding;
    encoding->parts[0] = md3_parse(job, file.bytes);
    encoding->part_count = 1;
    int32_t part = md3_part_named(job, file.name);
    if (part == MD3_LOWER && has_tag(encoding->parts, md3_joint_names[MD3_UPPER])) {
        const char *lack = find_player(job, companions, encoding);
        if (lack) {
            ob_warn(job, "player-incomplete",
                    "%s, so the player's legs are read alone, and the game would not load him",
                    lack);
        }
    } else if (part > MD3_LOWER && ob_find_file(companions, MD3_ANIMATIONS_FILE)) {
        ob_note(job, "player-part", OB_NO_CULPRIT,
                "it is one part of a player; open lower.md3 for all of him");
    }
    OB_NEW(job, document->models, 1);
    ObModel *model = document->models.at;
    model->name = ob_file_stem(job, file.name);
    model->wraps = true;
    const Md3Row *rows = encoding->animations.rows;
    const int32_t standing[MD3_PARTS] = {rows[MD3_LEGS_IDLE].first, rows[MD3_TORSO_STAND].first, 0};
    for (size_t i = 0; i < encoding->part_count; i++) {
        add_part(job, &encoding->parts[i], i, (size_t)standing[i], model);
    }
    QuakeSpans spans = quake_take_original(job, file, companions,
                                           (size_t)encoding->parts[0].header.frame_count, document);
    if (encoding->part_count > 1) {
        add_player_clips(job, encoding, model);
    } else {
        add_plain_clips(job, encoding->parts, spans, model);
    }
    md3_read_skins(job, file.name, companions, encoding, model);
    if (model->meshes.at[0].corners.count == 0 && model->nodes.count == 0) {
        ob_warn(job, "nothing-to-see", "it has no %s, so there is nothing to see", "triangles");
    }
}
