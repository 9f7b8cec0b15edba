#include "formats/nwn/nwn.h"

#include "base/text.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/binary.h"
#include "formats/nwn/body_parts.h"
#include "formats/nwn/checks.h"
#include "formats/nwn/converting.h"
#include "formats/nwn/humanoid.h"
#include "formats/nwn/kinds.h"
#include "formats/nwn/remaster.h"
#include "formats/nwn/supermodels.h"
#include "formats/nwn/surfaces.h"
#include "formats/nwn/text.h"
#include "formats/nwn/textures.h"
#include "formats/nwn/writing.h"

static const char *const walkmeshes[] = {".wok", ".pwk", ".dwk"};

/* A base's encoding is one NwnFile for each of its models. */

const char *nwn_walkmesh_extension(const char *name) {
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < OB_COUNT(walkmeshes); i++) {
        if (ob_same_name(dot, walkmeshes[i])) {
            return walkmeshes[i];
        }
    }
    return NULL;
}

const ObModel *nwn_base_model(const ObWriteRequest *request, const ObModel *model) {
    bool has_base = ob_base_encoding(request, &ob_nwn_ascii_format) ||
                    ob_base_encoding(request, &ob_nwn_binary_format);
    return has_base && ob_in_range(model->origin, request->base->models.count)
               ? &request->base->models.at[model->origin]
               : NULL;
}

ObModel nwn_companion_model(ObJob *job, const ObFile *file) {
    bool was_quiet = job->quiet;
    job->quiet = true;
    NwnFile read = nwn_read_companion(job, file);
    ObModel model = {.name = file->name, .origin = OB_NONE};
    if (read.model) {
        NwnBuilder builder = nwn_nodes_to_document(job, &read, &model);
        nwn_meshes_to_document(&builder);
    }
    job->quiet = was_quiet;
    return model;
}

static ObTexts needs(ObJob *job, ObFile file, bool is_companion) {
    ObTexts names = {0};
    const char *supermodel = nwn_is_compiled(file.bytes) ? nwn_compiled_supermodel(job, file.bytes)
                                                         : nwn_text_supermodel(job, file.bytes);
    if (*supermodel) {
        OB_PUSH(job, names, ob_print(job, "%s.mdl", supermodel));
    }
    const char *creature = is_companion ? NULL : nwn_creature_needed(job, file.bytes);
    if (creature) {
        OB_PUSH(job, names, creature);
    }
    for (size_t i = 0;
         !is_companion && !nwn_walkmesh_extension(file.name) && i < OB_COUNT(walkmeshes); i++) {
        OB_PUSH(job, names, ob_print(job, "%s%s", ob_file_stem(job, file.name), walkmeshes[i]));
    }
    return names;
}

/* A walkmesh goes by its file's name, whose extension then tells its kind. */
static NwnBuilder add_model(ObJob *job, ObDocument *document, const NwnFile *file,
                            const char *file_name) {
    ObModel *model = &document->models.at[document->models.count];
    model->origin = (int32_t)document->models.count++;
    model->is_companion = model->origin > 0;
    model->name = *file->model->name ? file->model->name : ob_file_stem(job, file_name);
    model->name = model->is_companion ? file_name : model->name;
    return nwn_model_to_document(job, file, model);
}

static void read_all(ObJob *job, ObFile file, ObFiles companions, ObDocument *document) {
    NwnFile *files = ob_alloc(job, 1 + OB_COUNT(walkmeshes), sizeof *files);
    document->encoding = files;
    document->models.at = ob_alloc(job, 1 + OB_COUNT(walkmeshes), sizeof(ObModel));
    files[0] = nwn_read_file(job, file.bytes);
    nwn_name_creatures_weights(job, files, companions);
    NwnBuilder builder = add_model(job, document, files, file.name);
    NwnFiles chain =
        nwn_read_chain(job, files->model->name, nwn_word(files->model, NWN_SUPERMODEL), companions);
    if (!files->compiled) {
        nwn_number_parts(job, files, chain.count > 0 ? chain.at : NULL);
    }
    nwn_inherit_clips(&builder, chain);
    ob_set_text(job, &builder.model->attributes, NWN_ATTR_KIND, nwn_kind_of(builder.model));
    for (size_t i = 0; i < OB_COUNT(walkmeshes); i++) {
        const char *name = ob_print(job, "%s%s", ob_file_stem(job, file.name), walkmeshes[i]);
        const ObFile *found = ob_find_file(companions, name);
        NwnFile *walkmesh = &files[document->models.count];
        *walkmesh = found ? nwn_read_companion(job, found) : (NwnFile){0};
        if (walkmesh->model) {
            add_model(job, document, walkmesh, name);
        }
    }
}

/* A clip that plays on one arm alone goes over to the other. */
static void mirror(ObJob *job, const ObModel *model, const int32_t *twins, ObClip *clip) {
    int32_t root = nwn_node_named(model, ob_get_text(clip->attributes, NWN_ATTR_ANIMROOT, ""));
    if (root != OB_NONE && twins[root] != OB_NONE && twins[root] != root) {
        ob_set_text(job, &clip->attributes, NWN_ATTR_ANIMROOT, model->nodes.at[twins[root]].name);
    }
}

#define NWN_FORMAT                                                                                 \
    .holds_empties = true, .holds_maps = true, .game = "nwn", .attributes = nwn_attributes,        \
    .vertex_frames = OB_SOME_VERTEX_FRAMES, .sparse_keys = true, .shares_textures = true,          \
    .spells_out_textures = true, .texture_note_extensions = ".txi .mtr",                           \
    .material_extensions = ".mtr", .metres_per_unit = 1, .facing = OB_FACING_Y,                    \
    .check = nwn_check, .to_common = nwn_to_common, .from_common = nwn_from_common,                \
    .read = read_all, .needs = needs, .settings = nwn_settings,                                    \
    .texture_names = nwn_texture_names, .pools_textures = true, .surfaces = nwn_surfaces,          \
    .make = nwn_make, .mirror = mirror, .remaster = nwn_remaster,                                  \
    .needs_to_write = nwn_needs_to_write, .longest_stem = NWN_LONGEST_FILE_NAME

const ObFormat ob_nwn_ascii_format = {"nwn-ascii",           "Neverwinter Nights MDL",
                                      ".mdl .wok .pwk .dwk", NWN_FORMAT,
                                      .sniff = nwn_is_text,  .write = nwn_write_text};
const ObFormat ob_nwn_binary_format = {
    "nwn-binary", "compiled Neverwinter Nights MDL", ".mdl",
    NWN_FORMAT,   .sniff = nwn_is_compiled,          .write = nwn_write_compiled};
