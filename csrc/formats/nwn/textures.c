#include "formats/nwn/textures.h"

#include "base/text.h"
#include "formats/companions.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/mtr.h"
#include "image/keywords.h"

ObTexts nwn_material_files(ObJob *job, const ObDocument *document) {
    ObTexts names = {0};
    for (const ObModel *model = document->models.at;
         model < document->models.at + document->models.count; model++) {
        for (const ObMaterial *each = model->materials.at;
             each < model->materials.at + model->materials.count; each++) {
            const char *former = ob_get_text(each->attributes, NWN_ATTR_FORMER_NAME, each->texture);
            const char *stated = ob_get_text(each->attributes, NWN_ATTR_MATERIALNAME, "");
            if (*former) {
                OB_PUSH(job, names, ob_print(job, "%s.txi", former));
            }
            if (*former && !*stated && !ob_same_name(former, each->texture)) {
                OB_PUSH(job, names, nwn_mtr_file(job, "", former));
            }
            if ((*stated || *each->texture) &&
                !OB_FIND_ATTRIBUTE(each->attributes, OB_ATTR_MAP_OF)) {
                const char *file = nwn_mtr_file(job, stated, each->texture);
                OB_PUSH(job, names, file);
                OB_PUSH(job, names, ob_print(job, "./%s", file));
            }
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

void nwn_take_render_hint(ObJob *job, NwnBlock *node, ObFiles companions) {
    const ObFile *file =
        ob_find_file(companions, nwn_mtr_file(job, nwn_word(node, NWN_MATERIALNAME),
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

/* Turns each material's index of a node into that node's index of the material, which lasts. */
static void tie_to_nodes(ObJob *job, ObModel *model) {
    OB_UNSHARE(job, model->materials);
    OB_UNSHARE(job, model->nodes);
    for (size_t i = 0; i < model->materials.count; i++) {
        ObAttributes *own = &model->materials.at[i].attributes;
        int32_t node = ob_get_int(*own, NWN_ATTR_IS_FOR_NODE, OB_NONE);
        if (ob_in_range(node, model->nodes.count)) {
            ObInts tied = ob_get_ints(model->nodes.at[node].attributes, NWN_ATTR_MATERIALS);
            OB_APPEND(job, tied, (int32_t)i);
            ob_set_ints(job, &model->nodes.at[node].attributes, NWN_ATTR_MATERIALS, tied);
            ob_set_ints(job, own, NWN_ATTR_IS_FOR_NODE, (ObInts){0});
        }
    }
}

void nwn_fit_materials(ObJob *job, ObModel *model) {
    tie_to_nodes(job, model);
    for (ObMaterial *each = model->materials.at;
         each < model->materials.at + model->materials.count; each++) {
        if (each->origin != OB_NONE) {
            continue;
        }
        each->images.count = OB_MIN(each->images.count, 1);
        each->image_ends.count = 0;
        ObDoubles colour = ob_get_floats(each->attributes, OB_ATTR_COLOUR);
        if (each->images.count == 0 && colour.count == 3 &&
            !OB_FIND_ATTRIBUTE(each->attributes, NWN_ATTR_DIFFUSE)) {
            ob_set_floats(job, &each->attributes, NWN_ATTR_DIFFUSE, colour);
        }
    }
}

/* This says whether faces show a material, and which materials are its maps. */
typedef struct {
    bool is_shown;
    const ObMaterial *maps[NWN_SLOTS];
} Use;

static Use *uses_of(ObJob *job, const ObModel *model) {
    Use *uses = ob_scratch(job, model->materials.count + 1, sizeof *uses);
    for (size_t i = 0; i < model->meshes.count; i++) {
        uses[ob_material_of(&model->meshes.at[i], 0)].is_shown = true;
    }
    for (size_t i = 0; i < model->materials.count; i++) {
        ObInts place = ob_get_ints(model->materials.at[i].attributes, OB_ATTR_MAP_OF);
        if (place.count == 2 && ob_in_range(place.at[0], model->materials.count) &&
            ob_in_range(place.at[1], NWN_SLOTS)) {
            uses[place.at[0]].maps[place.at[1]] = &model->materials.at[i];
        }
    }
    return uses;
}

/* A new picture must not hide one that the model only names. */
static void reserve_names(NwnTextureWriter *writer, const Use *uses) {
    const ObModel *model = writer->model;
    for (size_t i = 0; i < model->materials.count; i++) {
        for (size_t slot = 0; uses[i].is_shown && slot < NWN_SLOTS; slot++) {
            const ObMaterial *map = uses[i].maps[slot];
            map = map || slot > 0 ? map : &model->materials.at[i];
            if (map && map->images.count == 0) {
                ob_add_name(writer->job, &writer->taken, map->texture, 0);
            }
        }
    }
}

static NwnMaps add_maps(NwnTextureWriter *writer, const ObMaterial *material, const Use *use) {
    static const char *const suffixes[NWN_SLOTS] = {"", "_n", "_s", "_r", "_h", "_i"};
    ObJob *job = writer->job;
    NwnMaps maps = {0};
    NwnTexture colours = nwn_add_texture(writer, use->maps[0] ? use->maps[0] : material, NULL);
    const ObMaterial *old = nwn_old_material(writer, material);
    if (use->maps[0] || material->images.count > 0 ||
        !ob_same_name(colours.name, material->texture) ||
        (old && !ob_same_name(colours.name, old->texture))) {
        maps.slots[0] = colours;
    }
    const char *stem = colours.is_written ? colours.name : ob_file_stem(job, writer->request->name);
    for (size_t slot = 1; slot < NWN_SLOTS; slot++) {
        if (use->maps[slot]) {
            maps.slots[slot] = nwn_add_texture(writer, use->maps[slot],
                                               nwn_suffixed_name(job, stem, suffixes[slot]));
        }
    }
    return maps;
}

/* Returns the lines of a text with one of them replaced. */
static const char *with_line(ObJob *job, const char *lines, const char *old, const char *name) {
    const char *text = "";
    while (*lines) {
        const char *line = ob_text_from_field(job, lines, strcspn(lines, "\n"));
        lines += strlen(line);
        text = ob_print(job, "%s%s%.1s", text, ob_same_name(line, old) ? name : line, lines);
        lines += *lines == '\n';
    }
    return text;
}

/* Returns whether the model had a texture of that name when it was read. */
static bool was_named(const NwnTextureWriter *writer, const char *name) {
    const ObDocument *base = writer->request->base;
    ObTexts names = base ? nwn_texture_names(writer->job, base) : (ObTexts){0};
    for (size_t i = 0; i < names.count; i++) {
        if (ob_same_name(names.at[i], name)) {
            return true;
        }
    }
    return false;
}

/* A light has several textures for its lens flares, and an emitter has one. */
static void add_node_textures(NwnTextureWriter *writer, ObNode *node) {
    ObJob *job = writer->job;
    ObInts tied = ob_get_ints(node->attributes, NWN_ATTR_MATERIALS);
    bool is_light = strcmp(ob_get_text(node->attributes, NWN_ATTR_NODE_TYPE, ""), "light") == 0;
    for (size_t i = 0; i < tied.count && ob_in_range(tied.at[i], writer->model->materials.count);
         i++) {
        ObMaterial material = writer->model->materials.at[tied.at[i]];
        if (!*material.texture) {
            material.texture = ob_get_text(node->attributes, NWN_ATTR_TEXTURE, "");
        }
        if (was_named(writer, material.texture)) {
            ob_set_text(job, &material.attributes, NWN_ATTR_FORMER_NAME, material.texture);
        }
        const char *name = nwn_add_texture(writer, &material, NULL).name;
        const char *flares = ob_get_text(node->attributes, NWN_ATTR_TEXTURENAMES, "");
        ob_set_text(job, &node->attributes, is_light ? NWN_ATTR_TEXTURENAMES : NWN_ATTR_TEXTURE,
                    is_light ? with_line(job, flares, material.texture, name) : name);
    }
}

void nwn_add_textures(ObJob *job, const ObWriteRequest *request, ObModel *model,
                      ObCompanions *companions) {
    tie_to_nodes(job, model);
    NwnTextureWriter writer = {job, request, companions, .model = model};
    size_t count = model->materials.count;
    const Use *uses = uses_of(job, model);
    reserve_names(&writer, uses);
    NwnMtr *files = ob_scratch(job, count, sizeof *files);
    ObTexts unchanged = {0};
    for (size_t i = 0; i < count; i++) {
        if (uses[i].is_shown) {
            NwnMaps maps = add_maps(&writer, &model->materials.at[i], &uses[i]);
            files[i] = nwn_apply_maps(&writer, &model->materials.at[i], &maps);
            OB_PUSH(job, unchanged, files[i].is_changed ? "" : files[i].name);
        }
    }
    for (size_t i = 0; i < count; i++) {
        bool is_shared = false;
        for (size_t k = 0; files[i].is_changed && k < unchanged.count; k++) {
            is_shared |= ob_same_name(unchanged.at[k], files[i].name);
        }
        if (files[i].is_changed) {
            nwn_add_mtr(&writer, &model->materials.at[i], files[i], is_shared);
        }
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        add_node_textures(&writer, &model->nodes.at[i]);
    }
}
