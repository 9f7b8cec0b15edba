#include "formats/nwn/writing.h"

#include "base/text.h"
#include "formats/companions.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/carried_parts.h"
#include "formats/nwn/compiling.h"
#include "formats/nwn/creatures.h"
#include "formats/nwn/kinds.h"
#include "formats/nwn/nwn.h"
#include "formats/nwn/printing.h"
#include "formats/nwn/splitting.h"
#include "formats/nwn/text.h"
#include "formats/nwn/text_values.h"
#include "formats/nwn/textures.h"
#include "formats/nwn/walkmeshes.h"

/* Text has no quotes, so some words would be read back as others. */
static void validate_words(ObJob *job, const NwnBlock *block) {
    for (size_t i = 0; i < block->statements.count; i++) {
        const NwnStatement *statement = &block->statements.at[i];
        if (statement->block) {
            validate_words(job, statement->block);
        }
        for (size_t k = 0; statement->text.count == 0 && k < statement->words.count; k++) {
            const char *word = statement->words.at[k];
            const char *read =
                *word ? nwn_name_in(job, (ObBytes){(uint8_t *)word, strlen(word)}) : word;
            if (statement->keyword->shape == NWN_LINES &&
                (ob_same_name(read, "endnode") || ob_same_name(read, "endlist"))) {
                ob_fail_on(job, OB_CANT_HOLD, nwn_culprit(block),
                           "the name \"%s\" would end the list of %s; rename it", word,
                           statement->keyword->name);
            }
            if (strcmp(read, word) != 0) {
                ob_warn(job, "name-cut", "the name \"%s\" is read as \"%s\" from a text file", word,
                        read);
            }
        }
    }
}

static ObBytes write_model(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                           const char *name, bool as_text) {
    const NwnFile *files = ob_base_encoding(request, &ob_nwn_ascii_format);
    files = files ? files : ob_base_encoding(request, &ob_nwn_binary_format);
    const ObModel *before = nwn_base_model(request, model);
    const NwnFile *base = before ? &files[model->origin] : NULL;
    const char *walkmesh = nwn_walkmesh_extension(name);
    bool is_first_compiled = !as_text && !(base && base->compiled);
    ObModel fitted =
        walkmesh ? *model : nwn_split_large_meshes(job, model, before, is_first_compiled);
    NwnExporter exporter = nwn_prepare(job, &fitted, before, base);
    NwnFile file = {.model = nwn_from_document(&exporter, walkmesh, as_text || walkmesh)};
    nwn_drop_creatures_nodes(&exporter, file.model);
    if (!walkmesh && !ob_same_name(file.model->name, ob_file_stem(job, name))) {
        bool is_old = before && ob_same_name(before->name, model->name) &&
                      ob_same_name(name, ob_get_text(request->options, OB_OPT_SOURCE, ""));
        ob_warn_with(
            job,
            (ObWarningFacts){.severity = is_old ? OB_NOTE : OB_WARNING,
                             .code = "file-name-differs"},
            "the game expects the model \"%s\" in a file of that name; rename the model or the "
            "file",
            file.model->name);
    }
    if (!as_text && !walkmesh) {
        return nwn_compile_model(job, request, &exporter, &file);
    }
    nwn_ready_for_text(&exporter, file.model);
    validate_words(job, file.model);
    return nwn_print(job, file.model, base);
}

/* Returns what an imported model was called in its file. */
static const char *old_name_of(ObJob *job, const ObWriteRequest *request, const ObModel *model) {
    const ObModel *before = nwn_base_model(request, model);
    if (before || model->origin == OB_NONE || model->nodes.count == 0) {
        return before ? before->name : model->name;
    }
    const char *source = ob_file_stem(job, ob_get_text(request->options, OB_OPT_SOURCE, ""));
    return ob_same_name(model->nodes.at[0].name, source) ? source : model->name;
}

static void add_walkmeshes(ObJob *job, const ObWriteRequest *request, ObModel *model,
                           const char *old_name, ObCompanions *companions) {
    NwnModels walkmeshes = nwn_walkmeshes(job, request, model, old_name);
    for (const ObModel *each = walkmeshes.at; each < walkmeshes.at + walkmeshes.count; each++) {
        const char *name = ob_print(job, "%s%s", ob_file_stem(job, request->name),
                                    nwn_walkmesh_extension(each->name));
        ob_add_fixed_companion(job, companions, name, write_model(job, request, each, name, true));
    }
}

static ObBytes write_all(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                         bool as_text) {
    if (request->document->models.count == 0) {
        ob_fail(job, OB_CANT_HOLD, "there is no model to write");
    }
    ObModel model = request->document->models.at[0];
    if (!nwn_walkmesh_extension(request->name)) {
        const char *old_name = old_name_of(job, request, &model);
        nwn_follow_name(job, &model, old_name);
        add_walkmeshes(job, request, &model, old_name, companions);
        if (strcmp(nwn_kind_of(&model), "TILE") == 0) {
            nwn_gather_moving_parts(job, &model);
        }
        nwn_fit_skeleton(job, request, &model);
    }
    nwn_add_textures(job, request, &model, companions);
    return write_model(job, request, &model, request->name, as_text);
}

ObBytes nwn_write_text(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    return write_all(job, request, companions, true);
}

ObBytes nwn_write_compiled(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    return write_all(job, request, companions, false);
}

ObTexts nwn_needs_to_write(ObJob *job, const ObDocument *document, const char *target) {
    ObTexts names = nwn_material_files(job, document);
    if (document->models.count == 0) {
        return names;
    }
    const char *supermodel = ob_get_text(document->models.at->attributes, NWN_ATTR_SUPERMODEL, "");
    const char *creature = nwn_creature_to_bind(job, document->models.at, target);
    if (*supermodel) {
        OB_PUSH(job, names, ob_print(job, "%s.mdl", supermodel));
    }
    if (nwn_is_robe(ob_file_name(target))) {
        const char *name = ob_file_name(target);
        OB_PUSH(job, names, ob_print(job, "%.*s.mdl", (int)strcspn(name, "_"), name));
    }
    if (creature) {
        OB_PUSH(job, names, creature);
    }
    OB_PUSH(job, names, ob_print(job, "./%s.wok", ob_file_stem(job, target)));
    return names;
}
