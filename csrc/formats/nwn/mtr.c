#include "formats/nwn/mtr.h"

#include "base/text.h"
#include "formats/companions.h"
#include "formats/nwn/attributes.h"
#include "image/keywords.h"

static const char *const slot_keywords[NWN_SLOTS] = {"texture0", "texture1", "texture2",
                                                     "texture3", "texture4", "texture5"};
static const char mapped_hint[] = "NormalAndSpecMapped";

const char *nwn_mtr_file(ObJob *job, const char *material_name, const char *bitmap) {
    return ob_print(job, "%s.mtr", *material_name ? material_name : bitmap);
}

static const char *name_in(ObTextPairs keywords, size_t slot) {
    const char *name = ob_value_for(keywords, slot_keywords[slot], "");
    return ob_same_name(name, "null") ? "" : name;
}

static bool same_textures(ObJob *job, ObBytes a, ObBytes b) {
    ObTextPairs first = ob_texture_keywords(job, a);
    ObTextPairs second = ob_texture_keywords(job, b);
    bool same = true;
    for (size_t slot = 0; slot < NWN_SLOTS; slot++) {
        same &= ob_same_name(name_in(first, slot), name_in(second, slot));
    }
    return same;
}

/* A new material has only the file that it names, and not one that happens to share its texture's
 * name. The copy that came with an import counts while the material names no other. */
static NwnMtr former_mtr(const NwnTextureWriter *writer, const ObMaterial *material) {
    ObJob *job = writer->job;
    const ObMaterial *old = nwn_old_material(writer, material);
    const char *name = ob_get_text(material->attributes, NWN_ATTR_MATERIALNAME, "");
    const char *imported = ob_get_text(material->attributes, NWN_ATTR_MTR_NAME, NULL);
    if (imported) {
        return (NwnMtr){imported, ob_get_bytes(material->attributes, NWN_ATTR_MTR), false};
    }
    /* A texture that is only named anew brings its own file, if it has one. */
    bool has_own =
        old && material->images.count == 0 &&
        ob_find_file(writer->request->companions, nwn_mtr_file(job, name, material->texture));
    const char *file_name = nwn_mtr_file(job, name,
                                         has_own ? material->texture
                                         : old   ? old->texture
                                                 : "");
    const ObFile *file = ob_find_file(writer->request->companions, file_name);
    return (NwnMtr){file ? ob_file_stem(job, file_name) : name, file ? file->bytes : (ObBytes){0},
                    false};
}

/* Returns what the MTR file must have as texture0. It has none for a PLT, which the game would not
 * dye otherwise. */
static const char *apply_colours(ObMaterial *material, NwnTexture texture, const char *in_file) {
    bool is_changed = !ob_same_name(texture.name, *in_file ? in_file : material->texture);
    bool drops_line = texture.is_layered && (is_changed || texture.is_written);
    if (!*in_file || drops_line || (is_changed && !*texture.name) ||
        (is_changed && ob_same_name(material->texture, in_file))) {
        material->texture = texture.name;
    }
    return *in_file && !drops_line ? texture.name : "";
}

/* Returns what the MTR file must have for a map. A mesh that names the map goes on doing so. */
static const char *apply_map(ObJob *job, ObMaterial *material, size_t slot, const char *name,
                             const char *in_file) {
    ObTextName keyword = slot == 1 ? NWN_ATTR_TEXTURE1 : NWN_ATTR_TEXTURE2;
    const char *in_mesh = slot <= 2 ? ob_get_text(material->attributes, keyword, "") : "";
    if (!*in_mesh || ob_same_name(in_mesh, "null")) {
        return name;
    }
    if (!ob_same_name(name, *in_file ? in_file : in_mesh)) {
        ob_set_text(job, &material->attributes, keyword, name);
    }
    return *in_file ? name : "";
}

static bool calls_for_tangents(const char *hint) {
    return ob_starts_ignoring_case(hint, "Normal");
}

NwnMtr nwn_apply_maps(const NwnTextureWriter *writer, ObMaterial *material, const NwnMaps *maps) {
    ObJob *job = writer->job;
    NwnMtr mtr = former_mtr(writer, material);
    ObTextPairs keywords = ob_texture_keywords(job, mtr.bytes);
    ObTextPairs changes = {0};
    bool gains_map = false;
    for (size_t slot = 0; slot < NWN_SLOTS; slot++) {
        NwnTexture texture = maps->slots[slot];
        const char *in_file = name_in(keywords, slot);
        if (!texture.name) {
            continue;
        }
        const char *name = slot == 0 ? apply_colours(material, texture, in_file)
                                     : apply_map(job, material, slot, texture.name, in_file);
        bool differs = !ob_same_name(name, in_file);
        if (differs) {
            OB_PUSH(job, changes, (ObTextPair){slot_keywords[slot], name});
        }
        gains_map |= slot > 0 && *texture.name && (differs || texture.is_written);
    }
    const char *own_hint = ob_get_text(material->attributes, NWN_ATTR_RENDERHINT, "");
    if (gains_map && !calls_for_tangents(ob_value_for(keywords, "renderhint", ""))) {
        const char *hint = calls_for_tangents(own_hint) ? own_hint : mapped_hint;
        ob_set_text(job, &material->attributes, NWN_ATTR_RENDERHINT, hint);
        if (changes.count > 0) {
            OB_PUSH(job, changes, (ObTextPair){"renderhint", hint});
        }
    }
    mtr.bytes = changes.count > 0 ? ob_with_keywords(job, mtr.bytes, changes) : mtr.bytes;
    const char *sought = nwn_mtr_file(
        job, ob_get_text(material->attributes, NWN_ATTR_MATERIALNAME, ""), material->texture);
    bool is_lost = mtr.bytes.count > 0 && !ob_same_name(ob_file_stem(job, sought), mtr.name);
    const ObFile *beside = ob_find_file(writer->request->companions, ob_print(job, "./%s", sought));
    bool is_hidden = OB_FIND_ATTRIBUTE(material->attributes, NWN_ATTR_MTR_NAME) && beside &&
                     !same_textures(job, beside->bytes, mtr.bytes);
    mtr.is_changed = changes.count > 0 || is_lost || is_hidden;
    return mtr;
}

/* A new file does not take its texture's name. The game would find it by that alone, and so go on
 * using it when the material has lost its maps. */
void nwn_add_mtr(NwnTextureWriter *writer, ObMaterial *material, NwnMtr mtr, bool is_shared) {
    ObJob *job = writer->job;
    bool is_new = !*mtr.name || is_shared;
    const char *stem = ob_safe_stem(job, ob_print(job, "%s.", mtr.name));
    if (is_new) {
        bool is_own = false;
        for (size_t i = 0; i < writer->named.count; i++) {
            is_own |= ob_same_name(writer->named.at[i].name, material->texture);
        }
        const char *model = ob_file_stem(job, writer->request->name);
        stem = nwn_suffixed_name(job, is_own ? material->texture : model, "_m");
    }
    bool was_there = !is_new && (nwn_old_material(writer, material) ||
                                 OB_FIND_ATTRIBUTE(material->attributes, NWN_ATTR_MTR_NAME));
    bool is_models = nwn_is_named_after_model(writer, stem);
    ObCompanion file = {ob_print(job, "%s.mtr", stem), mtr.bytes, OB_FREE_NAME,
                        .is_pooled = was_there && !is_models,
                        .replaces_stock = was_there && is_models};
    const char *name =
        ob_file_stem(job, ob_add_companion(job, writer->request, writer->companions, file)->name);
    const char *stated = ob_get_text(material->attributes, NWN_ATTR_MATERIALNAME, "");
    if (ob_same_name(name, *stated ? stated : material->texture) && was_there) {
        return;
    }
    ob_set_text(job, &material->attributes, NWN_ATTR_MATERIALNAME, name);
    /* Compiling goes by the mesh's hint, since this file is not among those that it can read. */
    const char *hint = ob_value_for(ob_texture_keywords(job, mtr.bytes), "renderhint", "");
    if (calls_for_tangents(hint) &&
        !calls_for_tangents(ob_get_text(material->attributes, NWN_ATTR_RENDERHINT, ""))) {
        ob_set_text(job, &material->attributes, NWN_ATTR_RENDERHINT,
                    ob_same_name(hint, mapped_hint) ? mapped_hint : "NormalTangents");
    }
}
