#include "formats/nwn/writing.h"

#include "anim/pose.h"
#include "base/scanner.h"
#include "base/text.h"
#include "formats/companions.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/binary.h"
#include "formats/nwn/from_document.h"
#include "formats/nwn/nwn.h"
#include "formats/nwn/supermodels.h"
#include "formats/nwn/text.h"
#include "formats/nwn/text_values.h"
#include "image/keywords.h"
#include "image/tga.h"

static const char *material_file(ObJob *job, const char *material_name, const char *bitmap) {
    return ob_print(job, "%s.mtr", *material_name ? material_name : bitmap);
}

/* The game finds these by a texture's name. */
static const char *const texture_notes[] = {".txi", ".mtr"};

ObTexts nwn_needs_to_print(ObJob *job, const ObDocument *document, const char *target) {
    (void)target;
    ObTexts textures = ob_textures_of(job, document);
    ObTexts names = {0};
    for (size_t i = 0; i < textures.count; i++) {
        for (size_t k = 0; *textures.at[i] && k < OB_COUNT(texture_notes); k++) {
            OB_PUSH(job, names, ob_print(job, "%s%s", textures.at[i], texture_notes[k]));
        }
    }
    return names;
}

ObTexts nwn_needs_to_compile(ObJob *job, const ObDocument *document, const char *target) {
    ObTexts names = nwn_needs_to_print(job, document, target);
    for (const ObModel *model = document->models.at;
         model < document->models.at + document->models.count; model++) {
        OB_PUSH(job, names,
                ob_print(job, "%s.mdl", ob_get_text(model->attributes, NWN_ATTR_SUPERMODEL, "")));
        for (size_t i = 0; i < model->materials.count; i++) {
            const ObMaterial *material = &model->materials.at[i];
            OB_PUSH(job, names,
                    material_file(job, ob_get_text(material->attributes, NWN_ATTR_MATERIALNAME, ""),
                                  material->texture));
        }
    }
    return names;
}

ObTexts nwn_texture_names(ObJob *job, const ObDocument *document) {
    const ObTextName maps[] = {NWN_ATTR_TEXTURE1, NWN_ATTR_TEXTURE2};
    ObTexts names = ob_textures_of(job, document);
    for (const ObModel *model = document->models.at;
         model < document->models.at + document->models.count; model++) {
        for (size_t i = 0; i < model->materials.count; i++) {
            for (size_t k = 0; k < OB_COUNT(maps); k++) {
                OB_PUSH(job, names, ob_get_text(model->materials.at[i].attributes, maps[k], ""));
            }
        }
        for (size_t i = 0; i < model->nodes.count; i++) {
            ObAttributes attributes = model->nodes.at[i].attributes;
            OB_PUSH(job, names, ob_get_text(attributes, NWN_ATTR_TEXTURE, ""));
            for (const char *line = ob_get_text(attributes, NWN_ATTR_TEXTURENAMES, ""); *line;
                 line += *line == '\n') {
                OB_PUSH(job, names, ob_text_from_field(job, line, strcspn(line, "\n")));
                line += strcspn(line, "\n");
            }
        }
    }
    return names;
}

/* Compiling keeps no comments, nor any keyword that the game doesn't know. */
static void report_unknown_lines(ObJob *job, const NwnBlock *node) {
    static const char leftovers[] =
        " wirecolor center gizmo danglymesh showdispl displtype lightmapped clipu clipv clipw "
        "cliph update_sel render_sel blend_sel spawntype_sel p2p_type iconsize opacity chunky "
        "lensflares negativelight omni_light lightningsubdiv endlist ";
    for (size_t i = 0; i < node->statements.count; i++) {
        ObScanner scanner = {node->statements.at[i].text, 0, 0};
        for (ObBytes line; !node->statements.at[i].keyword && ob_next_line(&scanner, &line);) {
            ObBytes word = ob_next_word(&line);
            const char *spaced = ob_print(job, " %.*s ", (int)OB_MIN(word.count, 40), word.at);
            if (ob_lower(spaced[1]) >= 'a' && !ob_holds_ignoring_case(leftovers, spaced)) {
                ob_warn(job,
                        "the keyword%sof node \"%s\" is unknown, and a compiled model has no place "
                        "for it",
                        spaced, node->name);
            }
        }
    }
}

/* The hint that calls for tangents may stand in the mesh's MTR file instead. */
static void take_render_hint(ObJob *job, NwnBlock *node, ObFiles companions) {
    const ObFile *file =
        ob_find_file(companions, material_file(job, nwn_word(node, NWN_MATERIALNAME),
                                               nwn_word(node, NWN_BITMAP)));
    if (!file || *nwn_word(node, NWN_RENDERHINT)) {
        return;
    }
    const NwnKeyword *keyword = &nwn_keywords[NWN_RENDERHINT];
    const char *hint = ob_value_for(ob_texture_keywords(job, file->bytes), keyword->name, NULL);
    if (hint) {
        nwn_set(job, node, nwn_words(job, keyword, hint, NULL));
    }
}

static ObBytes compile(ObJob *job, const ObWriteRequest *request, const NwnExporter *exporter,
                       NwnFile *file) {
    const NwnFile *base = exporter->file;
    NwnBlocks nodes = nwn_blocks(job, file->model, NWN_NODE);
    for (size_t i = 0; i < nodes.count; i++) {
        report_unknown_lines(job, nodes.at[i]);
        if (nwn_is_mesh(nodes.at[i]->type) && !(base && base->compiled && nodes.at[i]->before)) {
            take_render_hint(job, nodes.at[i], request->companions);
        }
    }
    const char *supermodel = nwn_word(file->model, NWN_SUPERMODEL);
    bool renumbered = !(base && base->compiled && exporter->same_tree &&
                        ob_same_name(supermodel, nwn_word(base->model, NWN_SUPERMODEL)));
    if (renumbered) {
        NwnFiles chain = nwn_read_chain(job, file->model->name, supermodel, request->companions);
        if (*supermodel && chain.count == 0) {
            ob_warn(job, "without its supermodel the parts can't be numbered to match, so "
                         "inherited clips will play wrongly in the game");
        }
        nwn_number_parts(job, file, chain.count > 0 ? chain.at : NULL);
    }
    return nwn_compile(job, file, base, ob_rest_matrices(job, &exporter->model), renumbered);
}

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
        return compile(job, request, &exporter, &file);
    }
    validate_words(job, file.model);
    return nwn_print(job, file.model, base);
}

/* Writes or copies the material's image. Under a new name it takes its TXI and MTR files along.
 */
static void add_texture(ObJob *job, const ObWriteRequest *request, ObMaterial *material,
                        ObCompanions *companions) {
    const char *texture = material->texture;
    ObCompanion *file = NULL;
    if (material->images.count == 0) {
        file = ob_add_copy(job, request, companions, texture);
    } else if (*texture) {
        const char *name =
            ob_print(job, "%s.tga", ob_safe_stem(job, ob_print(job, "%s.", texture)));
        ObBytes bytes = ob_write_tga(job, &request->document->images.at[material->images.at[0]]);
        file = ob_add_companion(job, request, companions,
                                (ObCompanion){name, bytes, OB_FREE_NAME, .reference = texture});
    }
    if (!file || !file->is_renamed) {
        return;
    }
    material->texture = file->reference = ob_file_stem(job, file->name);
    for (size_t i = 0; material->origin != OB_NONE && i < OB_COUNT(texture_notes); i++) {
        const ObFile *note =
            ob_find_file(request->companions, ob_print(job, "%s%s", texture, texture_notes[i]));
        if (note) {
            ob_add_fixed_companion(job, companions,
                                   ob_print(job, "%s%s", material->texture, texture_notes[i]),
                                   note->bytes);
        }
    }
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
    OB_UNSHARE(job, model.materials);
    for (size_t i = 0; i < model.materials.count; i++) {
        add_texture(job, request, &model.materials.at[i], companions);
    }
    return write_model(job, request, &model, request->name, as_text);
}

ObBytes nwn_write_text(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    return write_all(job, request, companions, true);
}

ObBytes nwn_write_compiled(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    return write_all(job, request, companions, false);
}
