/* Finds what the engines would get wrong in an MD3. */
#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/md3_skins.h"
#include "formats/quake/md3_tags.h"
#include "formats/quake/replacement_checks.h"

static const char split[] = "give some of its faces another material, or simplify the mesh";

static const QuakeCeiling most_vertices = {
    "vertices in a surface",
    split,
    {{"QUAKE3", 999}, {"Q2PRO", 6144}, {"IRONWAIL", 65535}, {"VKQUAKE", 65535}}};
static const QuakeCeiling most_triangles = {
    "triangles in a surface", split, {{"QUAKE3", 1999}, {"Q2PRO", 6144}}};
static const QuakeCeiling most_surfaces = {
    "surfaces", "use fewer materials", {{"Q2PRO", 32}, {"VKQUAKE", 32}}};

static void check_limits(ObChecker *checker, const Md3File *file, size_t part) {
    size_t vertices = 0;
    size_t triangles = 0;
    for (size_t i = 0; i < file->surfaces.count; i++) {
        vertices = OB_MAX(vertices, (size_t)file->surfaces.at[i].header.vertex_count);
        triangles = OB_MAX(triangles, (size_t)file->surfaces.at[i].header.triangle_count);
    }
    ObPartIndex mesh = {OB_OF_MESH, part};
    quake_check_ceiling(checker, QUAKE_LOADS_MD3, mesh, vertices, &most_vertices);
    quake_check_ceiling(checker, QUAKE_LOADS_MD3, mesh, triangles, &most_triangles);
    quake_check_ceiling(checker, QUAKE_LOADS_MD3, mesh, file->surfaces.count, &most_surfaces);
}

/* Ironwail takes a .skin file only if it names each surface, in its letter case, and no other. */
static void check_skin_file(ObChecker *checker, const Md3File *file, ObFile skin) {
    ObJob *job = checker->job;
    ObTextPairs lines = md3_skin_lines(job, skin.bytes);
    ObNameMap surfaces = {0};
    ObNameMap named = {0};
    for (size_t i = 0; i < file->surfaces.count; i++) {
        ob_add_name(job, &surfaces, file->surfaces.at[i].name, (int32_t)i);
    }
    bool fits = true;
    for (size_t i = 0; i < lines.count; i++) {
        int32_t surface = ob_value_named(&surfaces, lines.at[i].key);
        fits = fits && surface != OB_NONE &&
               strcmp(file->surfaces.at[surface].name, lines.at[i].key) == 0;
        ob_add_name(job, &named, lines.at[i].key, 0);
    }
    if (!fits || named.count != surfaces.count) {
        ob_add_finding(checker, OB_WARNING, "skin-file-ignored", OB_WHOLE_MODEL,
                       "%s does not name just the model's surfaces, so Ironwail ignores it; save "
                       "the model fresh",
                       skin.name);
    }
}

static void check_for_quake(ObChecker *checker, const Md3File *file) {
    if (file->surfaces.count == 0) {
        ob_add_finding(checker, OB_ERROR, "no-surfaces", OB_WHOLE_MODEL,
                       "it has no surfaces, and Quake's engines stop at that; give it a face");
    } else if (file->skins.count == 0) {
        ob_add_finding(checker, OB_HINT, "no-skin-file", OB_WHOLE_MODEL,
                       "it has no .skin file, so Ironwail and vkQuake look for images named after "
                       "its surfaces, and not its shaders; save it fresh to get one");
    }
    for (size_t i = 0; i < file->skins.count; i++) {
        check_skin_file(checker, file, file->skins.at[i]);
    }
}

static void check_player(ObChecker *checker, const Md3Encoding *encoding) {
    ObJob *job = checker->job;
    int32_t weapon = md3_find_tag(job, checker->model, "tag_weapon");
    if (weapon == OB_NONE ||
        checker->model->nodes.at[weapon].parent != checker->model->meshes.at[MD3_UPPER].node) {
        ob_add_finding(checker, OB_WARNING, "player-tag", OB_WHOLE_MODEL,
                       "the torso has no tag_weapon, so the weapon is drawn at the waist; add an "
                       "Empty or bone of that name");
    }
    if (!encoding->has_icon) {
        ob_add_finding(checker, OB_WARNING, "player-files", OB_WHOLE_MODEL,
                       "there is no %s, so the game may show its stock player; save him fresh",
                       md3_icon_name(job, "_default"));
    }
    const char *endings = ob_get_text(checker->model->attributes, QUAKE_ATTR_SKIN_ENDINGS, "");
    for (size_t part = 0; part < MD3_PARTS; part++) {
        const Md3File *file = &encoding->parts[part];
        if (ob_starts_ignoring_case(endings, "_default/") && file->skins.at[0].name) {
            continue;
        }
        if (file->surfaces.count == 0) {
            ob_add_finding(checker, OB_WARNING, "no-surfaces", (ObPartIndex){OB_OF_MESH, part},
                           "%s.md3 has no surfaces, so the game finds no skin for it; name a mesh "
                           "%s to put it there",
                           md3_part_names[part], md3_part_names[part]);
        } else {
            ob_add_finding(checker, OB_WARNING, "player-files", OB_WHOLE_MODEL,
                           "there is no %s_default.skin, so the game may show its stock player; "
                           "save him fresh",
                           md3_part_names[part]);
        }
    }
}

void md3_check(ObChecker *checker) {
    const Md3Encoding *encoding = checker->document->encoding;
    const QuakeOriginal *original = checker->document->original;
    if (!encoding || !original) {
        return;
    }
    ObAttributes options = checker->options;
    if (encoding->part_count > 1) {
        check_player(checker, encoding);
        QuakeEngines engines = quake_engines(checker->job, QUAKE_LOADS_MD3, options);
        if (engines.count > 1) {
            ob_set_text(checker->job, &checker->options, QUAKE_OPT_ENGINE, "QUAKE3");
        }
    }
    for (size_t part = 0; part < encoding->part_count; part++) {
        check_limits(checker, &encoding->parts[part], part);
    }
    const Md3File *file = encoding->parts;
    if (encoding->part_count == 1) {
        quake_check_replacement(checker, QUAKE_LOADS_MD3,
                                file->skins.count > 0 ? (int32_t)file->skins.count : OB_NONE);
        QuakeEngines engines = quake_engines_of_replacement(checker, QUAKE_LOADS_MD3);
        if (*quake_titles_with(checker->job, engines, QUAKE_NEEDS_ORIGINAL) &&
            !*quake_titles_with(checker->job, engines, QUAKE_REPLACES_MD2)) {
            check_for_quake(checker, file);
        }
    }
    checker->options = options;
}
