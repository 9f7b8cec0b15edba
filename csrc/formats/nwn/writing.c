#include "formats/nwn/writing.h"

#include "base/text.h"
#include "formats/companions.h"
#include "formats/nwn/compiling.h"
#include "formats/nwn/nwn.h"
#include "formats/nwn/text.h"
#include "formats/nwn/text_values.h"
#include "formats/nwn/textures.h"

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
                ob_warn(job, "the name \"%s\" is read as \"%s\" from a text file", word, read);
            }
        }
    }
}

static ObBytes write_model(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                           const char *name, bool as_text) {
    const NwnFile *files = ob_base_encoding(request, &ob_nwn_ascii_format);
    files = files ? files : ob_base_encoding(request, &ob_nwn_binary_format);
    bool was_here = files && ob_in_range(model->origin, request->base->models.count);
    const NwnFile *base = was_here ? &files[model->origin] : NULL;
    const char *walkmesh = nwn_walkmesh_extension(name);
    NwnExporter exporter =
        nwn_prepare(job, model, was_here ? &request->base->models.at[model->origin] : NULL, base);
    NwnFile file = {.model = nwn_from_document(&exporter, walkmesh, as_text || walkmesh)};
    if (!walkmesh && !ob_same_name(file.model->name, ob_file_stem(job, name))) {
        ob_warn(job,
                "the game expects the model \"%s\" in a file of that name; rename the model or the "
                "file",
                file.model->name);
    }
    if (!as_text && !walkmesh) {
        return nwn_compile_model(job, request, &exporter, &file);
    }
    validate_words(job, file.model);
    return nwn_print(job, file.model, base);
}

static ObBytes write_all(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                         bool as_text) {
    const ObDocument *document = request->document;
    for (size_t i = 1; i < document->models.count; i++) {
        const ObModel *model = &document->models.at[i];
        const char *extension = nwn_walkmesh_extension(model->name);
        if (!model->is_companion || !extension) {
            ob_fail(job, OB_CANT_HOLD,
                    "a file holds one model and its walkmeshes, whose names end in .wok, .pwk or "
                    ".dwk, but \"%s\" does not",
                    model->name);
        }
        const char *name = ob_print(job, "%s%s", ob_file_stem(job, request->name), extension);
        ob_add_fixed_companion(job, companions, name, write_model(job, request, model, name, true));
    }
    if (document->models.count == 0) {
        ob_fail(job, OB_CANT_HOLD, "there is no model to write");
    }
    ObModel model = document->models.at[0];
    nwn_add_textures(job, request, &model, companions);
    return write_model(job, request, &model, request->name, as_text);
}

ObBytes nwn_write_text(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    return write_all(job, request, companions, true);
}

ObBytes nwn_write_compiled(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    return write_all(job, request, companions, false);
}
