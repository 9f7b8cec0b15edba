/* Meshes that came from one file go back into it. Any other gets a file of its own. */
#include "base/map.h"
#include "base/text.h"
#include "formats/cal3d/attributes.h"
#include "formats/cal3d/first_face.h"
#include "formats/cal3d/from_document.h"
#include "mesh/moving.h"
#include "mesh/picking.h"

static int32_t part_of(const ObMesh *mesh) {
    ObInts noted = ob_get_ints(mesh->attributes, CAL_ATTR_LAYOUT);
    return noted.count > 0 ? noted.at[0] : OB_NONE;
}

static void add_submesh(const CalExporter *exporter, const ObMesh *mesh, int32_t thread,
                        CalPart *part) {
    CalPiece piece = {(int32_t)part->pieces.count, "",
                      .submesh = cal_submesh_from_document(exporter, mesh, part->layout)};
    piece.submesh.material = thread;
    OB_PUSH(exporter->job, part->pieces, piece);
}

/* Adds a submesh for each of a mesh's materials, in the model's space. */
static void add_submeshes(const CalExporter *exporter, const ObMesh *given, CalPart *part) {
    ObJob *job = exporter->job;
    ObMesh mesh = *given;
    if (mesh.corners.count > 3 * ob_face_count(&mesh)) {
        mesh = ob_triangulated_mesh(job, &mesh);
    }
    if (mesh.node != OB_NONE) {
        mesh = ob_moved_mesh(job, &mesh, &exporter->matrices.at[16 * (size_t)mesh.node]);
        ob_validate_mesh(job, &mesh); /* Moving may overflow. */
    }
    size_t count = exporter->model->materials.count;
    if (count == 0 || ob_face_count(&mesh) == 0) {
        add_submesh(exporter, &mesh, ob_get_int(mesh.attributes, CAL_ATTR_THREAD, OB_NONE), part);
        return;
    }
    ObInts *faces = ob_scratch(job, count, sizeof *faces);
    for (size_t face = 0; face < ob_face_count(&mesh); face++) {
        OB_PUSH(job, faces[ob_material_of(&mesh, face)], (int32_t)face);
    }
    for (size_t material = 0; material < count; material++) {
        if (faces[material].count > 0) {
            bool whole = faces[material].count == ob_face_count(&mesh);
            ObMesh own = whole ? mesh : ob_pick_faces(job, &mesh, faces[material]);
            add_submesh(exporter, &own, exporter->threads[material], part);
        }
    }
}

/* Takes the morph of that name out of the submesh. The result is empty if it has none. */
static CalMorph take_morph(CalSubmesh *submesh, const char *name) {
    for (size_t i = 0; i < submesh->morphs.count; i++) {
        CalMorph morph = submesh->morphs.at[i];
        if (strcmp(morph.name, name) == 0) {
            memmove(&submesh->morphs.at[i], &submesh->morphs.at[i + 1],
                    (--submesh->morphs.count - i) * sizeof morph);
            return morph;
        }
    }
    return (CalMorph){name, {0}};
}

/* A morph that the mesh's file can't hold is a whole mesh listed after it. So is one that came so,
 * unless a version was asked for. Its name is added to `targets`. */
static void add_target(CalExporter *exporter, CalPart *owner, const ObMesh *mesh, const char *name,
                       ObTexts *targets) {
    ObJob *job = exporter->job;
    CalFileNote note = cal_target_file(job, name);
    const char *file = ob_get_text(mesh->attributes, note.file, "");
    if (exporter->options.only_kind == CAL_MESH ||
        (owner->layout.morphs && (!*file || exporter->options.version))) {
        return;
    }
    if (!*file && strpbrk(name, "/\\:*?\"<>|")) {
        ob_warn(job, "morph-renamed",
                "no file can be named for the morph \"%s\", so it gets another name; rename it, or "
                "choose version 1300",
                name);
    }
    const char *stem = *file ? ob_file_stem(job, file)
                             : ob_print(job, "%s_%s", ob_file_stem(job, owner->file), name);
    CalPart target = cal_new_part(exporter, CAL_MESH, mesh->attributes, note, stem);
    target.is_target = true;
    bool found = false;
    for (size_t i = 0; i < owner->pieces.count; i++) {
        CalSubmesh *submesh = &owner->pieces.at[i].submesh;
        size_t before = submesh->morphs.count;
        CalMorph morph = take_morph(submesh, name);
        found = found || submesh->morphs.count < before;
        CalSubmesh shape = cal_morphed(job, submesh, &morph);
        if (!target.layout.xml) {
            cal_lead_target_with_a_face(job, &shape);
        }
        OB_PUSH(job, target.pieces, (CalPiece){(int32_t)i, "", .submesh = shape});
    }
    if (found) {
        OB_PUSH(job, exporter->parts, target);
        OB_PUSH(job, *targets, name);
    }
}

/* The library numbers a submesh's own morphs, and then its file's targets. */
static ObInts morph_ids(ObJob *job, const ObMesh *mesh, const CalSubmesh *submesh,
                        ObTexts targets) {
    ObInts ids = {0};
    size_t own = 0;
    for (size_t i = 0; i < mesh->frames.count; i++) {
        const char *name = mesh->frames.at[i].name;
        size_t target = 0;
        while (target < targets.count && strcmp(targets.at[target], name) != 0) {
            target++;
        }
        size_t id = target < targets.count ? submesh->morphs.count + target : own++;
        OB_PUSH(job, ids, (int32_t)id);
    }
    return ids;
}

static void add_file(CalExporter *exporter, ObInts members) {
    ObJob *job = exporter->job;
    const ObMesh *meshes = exporter->model->meshes.at;
    const ObMesh *first = &meshes[members.at[0]];
    const char *file = ob_get_text(first->attributes, CAL_ATTR_FILE, NULL);
    CalPart part = cal_new_part(exporter, CAL_MESH, first->attributes, CAL_OWN_FILE,
                                file ? ob_file_stem(job, file) : first->name);
    part.culprit = OB_CULPRIT(MESH, first->name);
    for (size_t i = 0; i < members.count; i++) {
        const ObMesh *mesh = &meshes[members.at[i]];
        if (exporter->options.only_kind == CAL_MESH && mesh->frames.count > 0 &&
            !part.layout.morphs) {
            ob_warn(job, "version-raised",
                    "with no .cfg to list morph targets, the file has version 1300 for them");
            part.layout = cal_layout(part.layout.xml, 1300, part.layout.lit);
        }
        size_t index = part.pieces.count;
        add_submeshes(exporter, mesh, &part);
        for (; index < part.pieces.count; index++) {
            OB_PUSH(job, exporter->submeshes[members.at[i]], (int32_t)index);
        }
        exporter->names_morphs |= part.layout.lit && mesh->frames.count > 0;
    }
    OB_PUSH(job, exporter->parts, part);
    ObTexts targets = {0};
    for (size_t i = 0; i < members.count; i++) {
        const ObMesh *mesh = &meshes[members.at[i]];
        for (size_t frame = 0; frame < mesh->frames.count; frame++) {
            add_target(exporter, &part, mesh, mesh->frames.at[frame].name, &targets);
        }
    }
    for (size_t i = 0; i < members.count; i++) {
        const CalPiece *piece = &part.pieces.at[exporter->submeshes[members.at[i]].at[0]];
        exporter->morph_ids[members.at[i]] =
            morph_ids(job, &meshes[members.at[i]], &piece->submesh, targets);
    }
}

/* A morph animation by itself still needs the numbers that the meshes would get. */
static void number_only(CalExporter *exporter, ObInts members) {
    size_t count = exporter->parts.count;
    bool was_quiet = exporter->job->quiet;
    exporter->job->quiet = true;
    add_file(exporter, members);
    exporter->job->quiet = was_quiet;
    exporter->parts.count = count;
}

/* Returns for each mesh the next one that goes into the same file, or OB_NONE. */
static const int32_t *next_in_file(const CalExporter *exporter) {
    size_t count = exporter->model->meshes.count;
    int32_t *next = ob_scratch_indices(exporter->job, count);
    ObMap firsts = ob_map_new(exporter->job, count);
    for (size_t i = count; i-- > 0;) {
        int32_t part =
            exporter->options.only_kind == CAL_MESH ? 0 : part_of(&exporter->model->meshes.at[i]);
        if (part != OB_NONE) {
            int32_t *first = ob_map_slot(&firsts, (ObKey){{part}});
            next[i] = *first;
            *first = (int32_t)i;
        }
    }
    return next;
}

void cal_meshes_from_document(CalExporter *exporter) {
    ObJob *job = exporter->job;
    const int32_t *next = next_in_file(exporter);
    size_t count = exporter->model->meshes.count;
    exporter->mesh_files = ob_scratch_indices(job, count);
    exporter->submeshes = ob_scratch(job, count, sizeof(ObInts));
    exporter->morph_ids = ob_scratch(job, count, sizeof(ObInts));
    int32_t file = 0;
    for (size_t first = 0; first < count; first++) {
        if (exporter->mesh_files[first] != OB_NONE) {
            continue;
        }
        ObInts members = {0};
        for (int32_t i = (int32_t)first; i != OB_NONE; i = next[i]) {
            exporter->mesh_files[i] = file;
            OB_PUSH(job, members, i);
        }
        file++;
        if (cal_wants(exporter, CAL_MESH)) {
            add_file(exporter, members);
        } else if (cal_wants(exporter, CAL_MORPH_ANIMATION)) {
            number_only(exporter, members);
        }
    }
}
