#include "formats/quake/md3_skins.h"

#include "base/buffer.h"
#include "base/map.h"
#include "base/scanner.h"
#include "base/text.h"
#include "formats/companions.h"
#include "formats/quake/attributes.h"

/* Quake's engines try these two before a skin's number. */
static const char *const numbered_endings[] = {".md3_", "_"};
static const char *const usual_endings[] = {"_default", "_red", "_blue"};

static const char *skin_file_name(ObJob *job, const char *file_name, const char *ending) {
    return ob_print(job, "%s%s.skin", ob_file_stem(job, file_name), ending);
}

void md3_ask_for_skins(ObJob *job, const char *file_name, ObTexts *names) {
    for (size_t i = 0; i < OB_COUNT(usual_endings); i++) {
        OB_PUSH(job, *names, skin_file_name(job, file_name, usual_endings[i]));
    }
    if (md3_part_named(job, file_name) != OB_NONE) {
        OB_PUSH(job, *names, "*.skin");
        return;
    }
    for (size_t i = 0; i < OB_COUNT(numbered_endings) * MD3_MOST_SKINS; i++) {
        const char *ending = ob_print(job, "%s%zu", numbered_endings[i % 2], i / 2);
        OB_PUSH(job, *names, skin_file_name(job, file_name, ending));
    }
}

static const char *unquoted(ObJob *job, ObBytes text) {
    text = ob_trimmed(text);
    bool is_quoted = text.count >= 2 && text.at[0] == '"' && text.at[text.count - 1] == '"';
    return text.count > 0
               ? ob_text_from_field(job, text.at + is_quoted, text.count - 2 * (size_t)is_quoted)
               : "";
}

ObTextPairs md3_skin_lines(ObJob *job, ObBytes text) {
    ObTextPairs lines = {0};
    ObScanner scanner = ob_start_scanning(job, text);
    for (ObBytes line; ob_next_line(&scanner, &line);) {
        line = ob_trimmed(line);
        const uint8_t *comma = line.count > 0 ? memchr(line.at, ',', line.count) : NULL;
        if (comma && !(line.count > 1 && line.at[0] == '/' && line.at[1] == '/')) {
            size_t length = (size_t)(comma - line.at);
            ObBytes texture = {line.at + length + 1, line.count - length - 1};
            OB_PUSH(
                job, lines,
                (ObTextPair){unquoted(job, (ObBytes){line.at, length}), unquoted(job, texture)});
        }
    }
    return lines;
}

static void add_ending(ObJob *job, const char *ending, ObTexts *endings) {
    for (size_t i = 0; i < endings->count; i++) {
        if (ob_same_name(endings->at[i], ending)) {
            return;
        }
    }
    if (endings->count < MD3_MOST_SKINS) {
        OB_PUSH(job, *endings, ending);
    }
}

static ObTexts find_endings(ObJob *job, const char *file_name, ObFiles companions) {
    ObTexts endings = {0};
    for (size_t number = 0; number == endings.count && number < MD3_MOST_SKINS; number++) {
        for (size_t i = 0; number == endings.count && i < OB_COUNT(numbered_endings); i++) {
            const char *ending = ob_print(job, "%s%zu", numbered_endings[i], number);
            if (ob_find_file(companions, skin_file_name(job, file_name, ending))) {
                OB_PUSH(job, endings, ending);
            }
        }
    }
    if (endings.count > 0) {
        return endings;
    }
    for (size_t i = 0; i < OB_COUNT(usual_endings); i++) {
        if (ob_find_file(companions, skin_file_name(job, file_name, usual_endings[i]))) {
            OB_PUSH(job, endings, usual_endings[i]);
        }
    }
    const char *start = ob_print(job, "%s_", ob_file_stem(job, file_name));
    for (size_t i = 0; md3_part_named(job, file_name) != OB_NONE && i < companions.count; i++) {
        const char *name = companions.at[i].name;
        if (ob_starts_ignoring_case(name, start) && ob_ends_ignoring_case(name, ".skin")) {
            add_ending(job, ob_file_stem(job, name) + strlen(start) - 1, &endings);
        }
    }
    return endings;
}

static const char *shader_of(ObJob *job, const Md3Surface *surface, size_t index) {
    ObBytes shaders = surface->sections[MD3_SHADERS];
    return index < (size_t)surface->header.shader_count
               ? ob_text_from_field(job, shaders.at + index * MD3_SHADER_SIZE, MD3_NAME_SIZE)
               : "";
}

/* Quake III takes an ending such as "_1" off a surface's name, which marks a level of detail. */
static int32_t line_of(ObJob *job, const ObNameMap *lines, const char *surface) {
    size_t length = strlen(surface);
    int32_t line = ob_value_named(lines, surface);
    return line == OB_NONE && length > 2 && surface[length - 2] == '_'
               ? ob_value_named(lines, ob_text_from_field(job, surface, length - 2))
               : line;
}

static void take_skin(ObJob *job, Md3File *file, const ObFile *skin) {
    ObTextPairs lines = skin ? md3_skin_lines(job, skin->bytes) : (ObTextPairs){0};
    ObNameMap by_surface = {0};
    for (size_t i = 0; i < lines.count; i++) {
        ob_add_name(job, &by_surface, lines.at[i].key, (int32_t)i);
    }
    for (size_t i = 0; i < file->surfaces.count; i++) {
        Md3Surface *surface = &file->surfaces.at[i];
        int32_t line = line_of(job, &by_surface, surface->name);
        const char *texture = ob_in_range(line, lines.count) ? lines.at[line].value
                              : surface->textures.count > 0  ? surface->textures.at[0]
                                                             : shader_of(job, surface, 0);
        OB_PUSH(job, surface->textures, texture);
    }
    OB_PUSH(job, file->skins, skin ? *skin : (ObFile){0});
}

static void take_shaders(ObJob *job, Md3Surface *surface) {
    for (int32_t i = 0; i < OB_MAX(OB_MIN(surface->header.shader_count, MD3_MOST_SKINS), 1); i++) {
        OB_PUSH(job, surface->textures, shader_of(job, surface, (size_t)i));
    }
}

static void add_materials(ObJob *job, const Md3File *file, size_t skin, const char *label,
                          ObModel *model) {
    for (size_t i = 0; i < file->surfaces.count; i++) {
        const Md3Surface *surface = &file->surfaces.at[i];
        if (skin < surface->textures.count) {
            ObMaterial material = {
                skin > 0 ? ob_print(job, "%s_%s", surface->name, label) : surface->name,
                (int32_t)model->materials.count, .texture = surface->textures.at[skin]};
            ob_add_int(job, &material.attributes, QUAKE_ATTR_SURFACE,
                       (int32_t)(file->first_surface + i));
            OB_PUSH(job, model->materials, material);
        }
    }
}

void md3_read_skins(ObJob *job, const char *file_name, ObFiles companions, Md3Encoding *encoding,
                    ObModel *model) {
    ObTexts endings = find_endings(job, file_name, companions);
    const char *listed = "";
    for (size_t i = 0; i < endings.count; i++) {
        listed = ob_print(job, "%s%s/", listed, endings.at[i]);
    }
    if (endings.count > 0) {
        ob_set_text(job, &model->attributes, QUAKE_ATTR_SKIN_ENDINGS, listed);
    }
    for (size_t part = 0; part < encoding->part_count; part++) {
        Md3File *file = &encoding->parts[part];
        const char *name = part > 0 ? md3_part_names[part] : file_name;
        for (size_t i = 0; i < endings.count; i++) {
            take_skin(job, file,
                      ob_find_file(companions, skin_file_name(job, name, endings.at[i])));
        }
        for (size_t i = 0; endings.count == 0 && i < file->surfaces.count; i++) {
            take_shaders(job, &file->surfaces.at[i]);
        }
    }
    for (size_t skin = 0; skin < MD3_MOST_SKINS; skin++) {
        const char *label =
            skin < endings.count ? strchr(endings.at[skin], '_') + 1 : ob_print(job, "%zu", skin);
        for (size_t part = 0; part < encoding->part_count; part++) {
            add_materials(job, &encoding->parts[part], skin, label, model);
        }
    }
}

static bool is_variant(const ObMaterial *material) {
    return ob_get_int(material->attributes, OB_ATTR_VARIANT, 0);
}

static size_t *count_faces(ObJob *job, const ObModel *model) {
    size_t *faces = ob_scratch(job, model->materials.count + 1, sizeof *faces);
    for (size_t i = 0; i < model->meshes.count; i++) {
        for (size_t face = 0; face < ob_face_count(&model->meshes.at[i]); face++) {
            faces[ob_material_of(&model->meshes.at[i], face)]++;
        }
    }
    return faces;
}

static int32_t surface_of(const ObMaterial *material) {
    return ob_get_int(material->attributes, QUAKE_ATTR_SURFACE, OB_NONE);
}

/* Returns the material whose look the variants without a surface join, or NULL. It is the one that
 * shows, unless a new skin shows in the place of a surface's own. */
static const ObMaterial *host_of_variants(ObJob *job, const ObModel *model) {
    const size_t *faces = count_faces(job, model);
    const ObMaterial *materials = model->materials.at;
    const ObMaterial *host = NULL;
    ObMap shown = ob_map_new(job, model->materials.count);
    for (size_t i = model->materials.count; i-- > 0;) {
        if (faces[i] > 0) {
            *ob_map_slot(&shown, (ObKey){{surface_of(&materials[i])}}) = 1;
            host = is_variant(&materials[i]) ? &materials[i] : host;
        }
    }
    for (size_t i = 0; host && surface_of(host) == OB_NONE && i < model->materials.count; i++) {
        int32_t surface = surface_of(&materials[i]);
        if (surface != OB_NONE && is_variant(&materials[i]) &&
            *ob_map_slot(&shown, (ObKey){{surface}}) == OB_NONE) {
            host = &materials[i];
        }
    }
    return host;
}

/* The skins that were read keep their order, and new ones follow. */
static void add_to_look(ObJob *job, const ObModel *model, int32_t index, ObInts *look) {
    const ObMaterial *materials = model->materials.at;
    OB_PUSH(job, *look, index);
    for (size_t i = look->count - 1;
         i > 0 && (uint32_t)materials[look->at[i - 1]].origin > (uint32_t)materials[index].origin;
         i--) {
        look->at[i] = look->at[i - 1];
        look->at[i - 1] = index;
    }
}

Md3Looks md3_looks_of(ObJob *job, const ObModel *model) {
    size_t count = model->materials.count;
    const ObMaterial *host = host_of_variants(job, model);
    Md3Looks looks = {{ob_scratch(job, count, sizeof(Md3Look)), 0},
                      ob_scratch(job, count + 1, sizeof(int32_t))};
    ObMap known = ob_map_new(job, count);
    for (size_t i = 0; i < count; i++) {
        const ObMaterial *material = &model->materials.at[i];
        int32_t surface = surface_of(material);
        if (surface == OB_NONE && host && is_variant(material)) {
            material = host;
            surface = surface_of(host);
        }
        int32_t own = surface == OB_NONE ? (int32_t)(material - model->materials.at) : OB_NONE;
        int32_t *look = ob_map_slot(&known, (ObKey){{surface, own}});
        if (*look == OB_NONE) {
            *look = (int32_t)looks.all.count;
            looks.all.at[looks.all.count++].surface = surface;
        }
        looks.of_material[i] = *look;
        add_to_look(job, model, (int32_t)i, &looks.all.at[*look].materials);
    }
    return looks;
}

static bool changes_with_skin(const ObModel *model, const Md3Look *look) {
    const ObMaterial *first = &model->materials.at[look->materials.at[0]];
    for (size_t i = 1; i < look->materials.count; i++) {
        const ObMaterial *other = &model->materials.at[look->materials.at[i]];
        if (strcmp(first->texture, other->texture) != 0 || !OB_SAME(first->images, other->images)) {
            return true;
        }
    }
    return false;
}

ObModel md3_with_variants(ObJob *job, const ObModel *model) {
    Md3Looks looks = md3_looks_of(job, model);
    const size_t *faces = count_faces(job, model);
    int32_t chosen = OB_NONE;
    size_t most = 0;
    size_t changing = 0;
    for (size_t i = 0; i < model->materials.count; i++) {
        if (faces[i] > 0 && changes_with_skin(model, &looks.all.at[looks.of_material[i]])) {
            changing++;
            chosen = faces[i] > most ? looks.of_material[i] : chosen;
            most = OB_MAX(most, faces[i]);
        }
    }
    if (changing > 1) {
        ob_warn(job, "skins-lost", "the further skins of only the largest surface are kept");
    }
    ObModel marked = *model;
    OB_UNSHARE(job, marked.materials);
    for (size_t i = 0; i < marked.materials.count; i++) {
        int32_t is_chosen = looks.of_material[i] == chosen;
        ob_set_ints(job, &marked.materials.at[i].attributes, OB_ATTR_VARIANT,
                    (ObInts){ob_clone(job, &is_chosen, 1, sizeof is_chosen), 1});
    }
    return marked;
}

const char *md3_icon_name(ObJob *job, const char *ending) {
    return ob_print(job, "icon%s.tga", ending);
}

/* A player's new skin is named after its material, since the game's menu lists it. */
static const char *named_ending(ObJob *job, const ObModel *model, Md3Looks looks, size_t skin) {
    for (size_t i = 0; skin > 0 && i < looks.all.count; i++) {
        ObInts materials = looks.all.at[i].materials;
        if (skin < materials.count) {
            const char *start = ob_print(job, "%s_", model->materials.at[materials.at[0]].name);
            const char *own = model->materials.at[materials.at[skin]].name;
            own += ob_starts_ignoring_case(own, start) ? strlen(start) : 0;
            char *name = (char *)ob_print(job, "_%.20s", ob_identifier(job, own));
            for (char *letter = name; *letter; letter++) {
                *letter = (char)ob_lower(*letter);
            }
            return name;
        }
    }
    return usual_endings[0];
}

ObTexts md3_listed_endings(ObJob *job, const ObModel *model) {
    ObTexts endings = {0};
    const char *listed = ob_get_text(model->attributes, QUAKE_ATTR_SKIN_ENDINGS, "");
    for (const char *end; (end = strchr(listed, '/')); listed = end + 1) {
        OB_PUSH(job, endings, ob_text_from_field(job, listed, (size_t)(end - listed)));
    }
    return endings;
}

ObTexts md3_skin_endings(ObJob *job, const ObModel *model, Md3Looks looks, const char *file_name,
                         bool keeps_own) {
    ObTexts endings = keeps_own ? md3_listed_endings(job, model) : (ObTexts){0};
    const char *first = endings.count > 0 ? endings.at[0] : "";
    const char *start = strcmp(first, "_0") == 0 ? numbered_endings[1] : numbered_endings[0];
    bool is_numbered =
        *first ? ob_ends_ignoring_case(first, "_0") : md3_part_named(job, file_name) == OB_NONE;
    ObNameMap taken = {0};
    for (size_t i = 0; i < endings.count; i++) {
        ob_add_name(job, &taken, endings.at[i], 0);
    }
    size_t count = 1;
    for (size_t i = 0; i < looks.all.count; i++) {
        count = OB_MAX(count, looks.all.at[i].materials.count);
    }
    for (size_t skin = endings.count; skin < count; skin++) {
        const char *ending = is_numbered ? ob_print(job, "%s%zu", start, skin)
                                         : named_ending(job, model, looks, skin);
        while (!ob_add_name(job, &taken, ending, 0)) {
            ending = ob_print(job, "%s%zu", ending, skin);
        }
        OB_PUSH(job, endings, ending);
    }
    endings.count = count;
    return endings;
}

static const char *texture_in(const Md3Surface *surface, size_t skin) {
    return surface->textures.at[skin < surface->textures.count ? skin : 0];
}

static bool is_as_in_base(const Md3File *file, const Md3File *base, size_t skin) {
    bool same = base && file->surfaces.count == base->surfaces.count &&
                (skin < base->skins.count || base->skins.count == 0);
    for (size_t i = 0; same && i < file->surfaces.count; i++) {
        const Md3Surface *now = &file->surfaces.at[i];
        const Md3Surface *old = &base->surfaces.at[i];
        same = strcmp(now->name, old->name) == 0 &&
               strcmp(texture_in(now, skin), texture_in(old, skin)) == 0;
    }
    return same;
}

static void put_line(ObBuffer *out, const char *surface, const char *texture) {
    if (strpbrk(surface, ",\r\n") || strpbrk(texture, "\r\n")) {
        ob_fail(out->job, OB_CANT_HOLD,
                "a .skin file holds no line break in a path, nor that or a comma in a surface's "
                "name; rename it");
    }
    ob_put_text(out, ob_print(out->job, "%s,%s\n", surface, texture));
}

void md3_write_skins(ObJob *job, const Md3Part *part, const Md3File *file, size_t skin_count,
                     ObCompanions *companions) {
    bool are_wanted = part->base && part->base->skins.count > 0;
    for (size_t skin = 0; skin < skin_count; skin++) {
        for (size_t i = 0; i < file->surfaces.count && !are_wanted; i++) {
            are_wanted =
                *texture_in(&file->surfaces.at[i], skin) && !is_as_in_base(file, part->base, skin);
        }
    }
    /* Quake II's engines load it under an MD2's name, and go by its shaders. */
    are_wanted = are_wanted && !ob_ends_ignoring_case(part->name, ".md2");
    for (size_t skin = 0; are_wanted && skin < skin_count; skin++) {
        ObBuffer out = {.job = job};
        if (part->base && skin < part->base->skins.count && is_as_in_base(file, part->base, skin)) {
            if (!part->base->skins.at[skin].name) {
                continue;
            }
            out.bytes = part->base->skins.at[skin].bytes;
        } else {
            for (size_t i = 0; i < file->surfaces.count; i++) {
                const Md3Surface *surface = &file->surfaces.at[i];
                put_line(&out, surface->name, texture_in(surface, skin));
            }
        }
        const char *name = skin_file_name(job, part->name, part->endings.at[skin]);
        /* Any file of such a name is a skin of the model that it is named after. */
        OB_PUSH(
            job, *companions,
            (ObCompanion){.wanted = name, .name = name, .bytes = out.bytes, .own_pattern = ".*"});
    }
}
