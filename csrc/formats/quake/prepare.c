#include "formats/quake/prepare.h"

#include <math.h>

#include "anim/edit.h"
#include "anim/frames.h"
#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/figure.h"
#include "formats/quake/kinds.h"
#include "formats/quake/ordering.h"
#include "formats/quake/quake.h"
#include "formats/quake/renumbering.h"
#include "formats/quake/vertices.h"

static void require_one_mesh(ObJob *job, const ObDocument *document, const ObFormat *format) {
    if (document->models.count != 1 || document->models.at[0].meshes.count != 1 ||
        document->models.at[0].nodes.count > 0) {
        ob_fail(job, OB_CANT_HOLD, "%s holds one model of one mesh, with no bones", format->title);
    }
}

QuakeFrameRun quake_run_of(const ObClip *clip) {
    if (clip->tracks.count == 0 || clip->tracks.at[0].channel != OB_FRAME) {
        return (QuakeFrameRun){clip->name, 0, 0};
    }
    ObFloats frames = clip->tracks.at[0].values;
    return (QuakeFrameRun){clip->name, (size_t)frames.at[0], frames.count};
}

/* A clip's only name in the file is that of its frames. */
static void pass_on_new_name(ObJob *job, ObModel *model, const ObClip *clip,
                             const ObDocument *base) {
    ObClips before = base && base->models.count > 0 ? base->models.at[0].clips : (ObClips){0};
    if (!ob_in_range(clip->origin, before.count) ||
        strcmp(before.at[clip->origin].name, clip->name) == 0) {
        return;
    }
    QuakeFrameRun run = quake_run_of(clip);
    OB_UNSHARE(job, model->meshes.at[0].frames);
    for (size_t i = 0; i < run.count; i++) {
        model->meshes.at[0].frames.at[run.first + i].name =
            quake_frame_name(job, clip->name, i, run.count);
    }
}

double quake_shortest_uneven_step(const ObClip *clip) {
    ObDoubles times = quake_run_of(clip).count > 0 ? clip->tracks.at[0].times : (ObDoubles){0};
    double shortest = HUGE_VAL;
    double longest = 0;
    for (size_t i = 0; i < times.count; i++) {
        double step = (i + 1 < times.count ? times.at[i + 1] : clip->seconds) - times.at[i];
        shortest = step > 0 ? fmin(shortest, step) : shortest;
        longest = fmax(longest, step);
    }
    return longest > 1.01 * shortest ? shortest : 0;
}

/* GL engines show all poses of a group for as long as the first, so an edited one is made even. */
static void space_evenly(ObClipEdit edit, const ObDocument *base) {
    const double most_poses = 256;
    ObClips before = base && base->models.count > 0 ? base->models.at[0].clips : (ObClips){0};
    ObClip *clip = edit.clip;
    double step = quake_shortest_uneven_step(clip);
    const ObClip *old = ob_in_range(clip->origin, before.count) ? &before.at[clip->origin] : NULL;
    if (step > 0 && clip->seconds > 0 && !(old && quake_shortest_uneven_step(old) > 0)) {
        clip->rate = fmin(ceil(clip->seconds / step - 0.01), most_poses) / clip->seconds;
        ob_conform_frames(edit);
    }
}

static ObModel conformed(ObJob *job, const ObModel *given, bool groups) {
    ObModel model = ob_editable_model(job, given);
    model.wraps = true;
    /* New clips go first: once they have their own frames, the old ones keep their positions. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < model.clips.count; i++) {
            if ((model.clips.at[i].origin == OB_NONE) != (pass == 0)) {
                continue;
            }
            ObClipEdit edit = ob_begin_edit(job, &model, i);
            if (edit.clip->rate == 0 &&
                !(groups && ob_get_int(edit.clip->attributes, QUAKE_ATTR_GROUP, 0))) {
                edit.clip->rate = QUAKE_FPS;
            }
            ob_conform_frames(edit);
        }
    }
    return model;
}

ObModel quake_as_written(ObJob *job, const ObModel *model) {
    return conformed(job, model, true);
}

static void report_clip(ObJob *job, const ObWriteRequest *request, const ObClip *clip,
                        bool groups) {
    bool grouped = ob_get_int(clip->attributes, QUAKE_ATTR_GROUP, 0);
    if (grouped && !groups) {
        ob_warn_on(job, "frame-group-lost", OB_CULPRIT(CLIP, clip->name),
                   "MD2 has no frame groups, so \"%s\" becomes plain frames", clip->name);
    }
    size_t count = quake_run_of(clip).count;
    if (!(grouped && groups) && fabs(clip->rate - QUAKE_FPS) > 1e-6) {
        ob_warn_on(
            job, "rate-differs", OB_CULPRIT(CLIP, clip->name),
            "the game plays 10 frames a second, so the %zu frames of \"%s\" last %g s there, "
            "not %g s",
            count, clip->name, (double)count / QUAKE_FPS, clip->seconds);
    }
    /* These two go into game code. */
    size_t lost = 0;
    for (size_t i = 0; i < clip->events.count; i++) {
        const char *name = clip->events.at[i].name;
        lost += !ob_get_int(request->options, QUAKE_OPT_HEADER, 0) ||
                !(ob_same_name(name, "fire") || ob_same_name(name, "pause"));
    }
    if (lost > 0) {
        ob_warn_on(job, "events-lost", OB_CULPRIT(CLIP, clip->name),
                   "Quake's formats hold no events, so those of \"%s\" are left out", clip->name);
    }
}

static bool joins_base_vertices(const QuakePrepared *prepared, size_t triangle, int32_t origin) {
    for (size_t corner = 0; origin != OB_NONE && corner < 3; corner++) {
        int32_t vertex = prepared->triangles.vertices[3 * triangle + corner];
        if (prepared->vertex_origins[vertex] !=
            prepared->base->corners.at[3 * (size_t)origin + corner]) {
            return false;
        }
    }
    return origin != OB_NONE;
}

static void compare_with_base(QuakePrepared *prepared) {
    const ObMesh *base = prepared->base;
    const ObTriangles *triangles = &prepared->triangles;
    size_t vertex_count = ob_vertex_count(prepared->mesh);
    bool same = vertex_count == ob_vertex_count(base) && triangles->count == ob_face_count(base);
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        prepared->vertex_origins[vertex] =
            ob_origin_of(prepared->mesh->vertex_origins, vertex, ob_vertex_count(base));
        same = same && prepared->vertex_origins[vertex] == (int32_t)vertex;
    }
    bool *survives = ob_scratch(prepared->job, ob_face_count(base), sizeof *survives);
    for (size_t i = 0; i < triangles->count; i++) {
        int32_t origin = ob_origin_of(prepared->mesh->face_origins, (size_t)triangles->faces[i],
                                      ob_face_count(base));
        bool kept = joins_base_vertices(prepared, i, origin);
        if (kept) {
            prepared->triangle_origins[i] = origin;
            survives[origin] = true;
        }
        for (size_t corner = 0; !kept && corner < 3; corner++) {
            prepared->refaced[triangles->vertices[3 * i + corner]] = true;
        }
        same = same && prepared->triangle_origins[i] == (int32_t)i;
    }
    bool *bereft = ob_scratch(prepared->job, ob_vertex_count(base), sizeof *bereft);
    for (size_t corner = 0; corner < base->corners.count; corner++) {
        bereft[base->corners.at[corner]] |= !survives[corner / 3];
    }
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        prepared->refaced[vertex] |=
            prepared->vertex_origins[vertex] != OB_NONE && bereft[prepared->vertex_origins[vertex]];
    }
    prepared->same_triangles = same;
}

/* Returns the whole figure with its frames as they are written. */
static ObModel with_final_frames(ObJob *job, const ObWriteRequest *request, bool is_mdl,
                                 const QuakePackedPoses *base_poses) {
    ObModel model = conformed(job, request->document->models.at, is_mdl);
    for (size_t i = 0; is_mdl && i < model.clips.count; i++) {
        space_evenly(ob_begin_edit(job, &model, i), request->base);
    }
    quake_order_frames(job, request, !is_mdl, &model);
    for (size_t i = 0; i < model.clips.count; i++) {
        pass_on_new_name(job, &model, &model.clips.at[i], request->base);
        report_clip(job, request, &model.clips.at[i], is_mdl);
    }
    ObMesh *mesh = model.meshes.at;
    if (mesh->frames.count == 0 && !(base_poses && base_poses->count == 0)) {
        OB_NEW(job, mesh->frames, 1);
        mesh->frames.at[0] =
            (ObFrame){.name = "frame1", .origin = OB_NONE, .positions = mesh->positions};
    }
    return model;
}

static QuakePrepared prepared_part(ObJob *job, const ObWriteRequest *request,
                                   const ObFormat *format, ObModel model,
                                   const QuakePackedPoses *base_poses) {
    QuakePrepared prepared = {.job = job, .request = request, .model = model};
    ObMesh *mesh = model.meshes.at;
    *mesh = quake_settle_vertices(job, request, quake_file_type(&model, format == &ob_md2_format),
                                  mesh);
    if (mesh->uv_sets.count > 1) {
        ob_note(job, "uv-maps-lost", OB_CULPRIT(MESH, mesh->name),
                "%s holds one UV map, so only \"%s\" is written", format->title,
                mesh->uv_sets.at[0].name);
    } else if (mesh->uv_sets.count == 0) {
        ob_warn_on(job, "no-uvs", OB_CULPRIT(MESH, mesh->name),
                   "the mesh has no UV map, so it shows one texel of its skin");
    }
    for (size_t face = 1; face < mesh->face_materials.count; face++) {
        if (mesh->face_materials.at[face] != mesh->face_materials.at[0]) {
            ob_warn_on(job, "materials-merged", OB_CULPRIT(MESH, mesh->name),
                       "the faces have several materials, but the game shows one skin on all");
            break;
        }
    }
    prepared.mesh = mesh;
    prepared.triangles = ob_triangulate(job, mesh);
    prepared.vertex_origins = ob_scratch_indices(job, ob_vertex_count(mesh));
    prepared.triangle_origins = ob_scratch_indices(job, prepared.triangles.count);
    prepared.refaced = ob_scratch(job, ob_vertex_count(mesh), sizeof(bool));
    if (base_poses) {
        prepared.base_model = request->base->models.at;
        prepared.base = prepared.base_model->meshes.at;
        prepared.base_poses = *base_poses;
        compare_with_base(&prepared);
    }
    return prepared;
}

QuakeFigure quake_prepare(ObJob *job, const ObWriteRequest *request, const ObFormat *format,
                          const QuakePackedPoses *base_poses) {
    require_one_mesh(job, request->document, format);
    bool is_md2 = format == &ob_md2_format;
    ObModel whole = with_final_frames(job, request, !is_md2, base_poses);
    /* A player's clips have just been given the numbers that the game knows. A write that is not
     * checked is only a step towards the file, as in a merge. */
    if (request->earlier && strcmp(request->earlier->format, format->name) == 0 &&
        quake_stated_kind(request) != QUAKE_PLAYER &&
        ob_get_int(request->options, OB_OPT_CHECKS, 1)) {
        quake_report_renumbering(job, &whole, request->earlier->models.at, is_md2);
    }
    ObTexts names = quake_part_names(job, &whole);
    QuakeFigure figure;
    OB_NEW(job, figure, names.count);
    for (size_t i = 0; i < names.count; i++) {
        figure.at[i] =
            prepared_part(job, quake_request_for_part(job, request, names.at[i], is_md2), format,
                          names.count > 1 ? quake_part(job, &whole, names.at[i]) : whole,
                          i == 0 ? base_poses : NULL);
    }
    return figure;
}

void quake_report_runs(const QuakePrepared *prepared, QuakeFrameRuns runs) {
    size_t frame_count = prepared->mesh->frames.count;
    size_t *run_ends = ob_scratch(prepared->job, frame_count, sizeof *run_ends);
    for (size_t i = 0; i < runs.count; i++) {
        run_ends[runs.at[i].first] = runs.at[i].first + runs.at[i].count;
    }
    for (size_t i = 0; i < prepared->model.clips.count; i++) {
        QuakeFrameRun run = quake_run_of(&prepared->model.clips.at[i]);
        if (run.count > 0 && run_ends[run.first] < run.first + run.count) {
            ob_note(prepared->job, "clip-unmarked", OB_CULPRIT(CLIP, run.name),
                    "clips are told by their frames' names, so \"%s\" (frames %zu to %zu) will not "
                    "read back as one clip of its own",
                    run.name, run.first, run.first + run.count - 1);
        }
    }
}

static int32_t texel_under(const QuakePrepared *prepared, double factor, int32_t size,
                           int32_t largest) {
    double texel = floor(factor * OB_MAX(size, 1));
    if (texel >= largest || texel < -largest) {
        ob_fail_on(prepared->job, OB_CANT_HOLD, OB_CULPRIT(MESH, prepared->mesh->name),
                   "a UV lies %.0f texels from the skin's corner, but the format reaches only %d; "
                   "move it onto the skin",
                   texel, largest);
    }
    /* The skin's far edge belongs to its last texel. */
    return (int32_t)texel - (factor == 1);
}

void quake_texels(const QuakePrepared *prepared, size_t triangle, QuakeTexel skin_size,
                  int32_t largest, QuakeTexel *texels) {
    for (size_t i = 0; prepared->mesh->uv_sets.count > 0 && i < 3; i++) {
        size_t corner = (size_t)prepared->triangles.corners[3 * triangle + quake_other_winding(i)];
        const float *uv = &prepared->mesh->uv_sets.at[0].uvs.at[2 * corner];
        texels[i] = (QuakeTexel){texel_under(prepared, uv[0], skin_size.s, largest),
                                 texel_under(prepared, 1.0 - uv[1], skin_size.t, largest)};
    }
}

bool quake_keeps_uvs(const QuakePrepared *prepared, size_t triangle) {
    int32_t origin = prepared->triangle_origins[triangle];
    bool same = origin != OB_NONE && prepared->mesh->uv_sets.count > 0;
    for (size_t i = 0; same && i < 3; i++) {
        size_t corner = (size_t)prepared->triangles.corners[3 * triangle + i];
        same = ob_same_bytes(&prepared->mesh->uv_sets.at[0].uvs.at[2 * corner],
                             &prepared->base->uv_sets.at[0].uvs.at[2 * (3 * (size_t)origin + i)],
                             2 * sizeof(float));
    }
    return same;
}

QuakeTexel quake_skin_size(const ObModel *model) {
    ObInts size = ob_get_ints(model->attributes, QUAKE_ATTR_SKIN_SIZE);
    return size.count == 2 ? (QuakeTexel){size.at[0], size.at[1]} : (QuakeTexel){0};
}

void quake_report_trailer(ObJob *job, ObAttributes attributes, ObBytesName name) {
    size_t size = ob_get_bytes(attributes, name).count;
    if (size > 0) {
        ob_warn(job, "trailing-bytes-lost",
                "the %zu bytes that followed the model in its own format are left out", size);
    }
}
