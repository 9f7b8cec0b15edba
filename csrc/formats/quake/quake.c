#include "formats/quake/quake.h"

#include "base/cursor.h"
#include "formats/companions.h"
#include "formats/quake/attributes.h"
#include "formats/quake/checks.h"
#include "formats/quake/converting.h"
#include "formats/quake/engines.h"
#include "formats/quake/game_code.h"
#include "formats/quake/md2.h"
#include "formats/quake/mdl.h"
#include "formats/quake/ordering.h"
#include "formats/quake/palettes.h"
#include "formats/quake/remaster.h"
#include "formats/quake/roles.h"
#include "formats/quake/timeline.h"

/* Of the 63 bytes of a skin's path, this leaves 39 for its folders. */
enum { LONGEST_SKIN_STEM = 20 };

static bool is_md2(ObBytes bytes) {
    return ob_has_magic(bytes, "IDP2");
}

static bool is_mdl(ObBytes bytes) {
    return ob_has_magic(bytes, "IDPO") || ob_has_magic(bytes, "RAPO");
}

static ObTexts mdl_needs(ObJob *job, ObFile file, bool is_companion) {
    (void)file;
    ObTexts names = {0};
    if (!is_companion) {
        OB_PUSH(job, names, QUAKE_PALETTE_PATH);
    }
    return names;
}

/* A player who is written into another folder takes his weapon along. */
static ObTexts md2_needs_to_write(ObJob *job, const ObDocument *document, const char *target) {
    ObTexts names = {0};
    if (ob_same_name(target, "tris.md2") && document->models.count > 0 &&
        quake_seems_a_player(document->models.at, true)) {
        OB_PUSH(job, names, MD2_WEAPON_FILE);
    }
    return names;
}

static void read_md2(ObJob *job, ObFile file, ObFiles companions, ObDocument *document) {
    md2_read(job, file, companions, document);
    ObModel *model = document->models.at;
    QuakeRoleClips roles[QUAKE_ROLES];
    bool is_weapon = quake_find_roles(model, roles);
    for (size_t role = 0; is_weapon && role < QUAKE_ROLES; role++) {
        for (int32_t clip = roles[role].first; clip <= roles[role].last; clip++) {
            ob_add_text(job, &model->clips.at[clip].attributes, QUAKE_ATTR_ROLE,
                        quake_role_names[role]);
        }
    }
}

#define QUAKE_FORMAT                                                                               \
    .game = "quake", .attributes = quake_attributes, .vertex_frames = OB_ALL_VERTEX_FRAMES,        \
    .lists_materials = true, .guesses_skin = true, .metres_per_unit = 1.0 / 32,                    \
    .facing = OB_FACING_X, .to_common = quake_to_common, .to_kin = quake_to_kin,                   \
    .engines = quake_engine_titles

const ObFormat ob_md2_format = {"md2",
                                "Quake II MD2",
                                ".md2",
                                QUAKE_FORMAT,
                                .longest_stem = LONGEST_SKIN_STEM,
                                .uses_paths = true,
                                .uses_game_folder = true,
                                .palette_path = QUAKE2_PALETTE_PATH,
                                .base_folder = "baseq2",
                                .from_common = md2_from_common,
                                .needs_to_write = md2_needs_to_write,
                                .texture_names = ob_textures_of,
                                .sniff = is_md2,
                                .read = read_md2,
                                .check = md2_check,
                                .remaster = md2_remaster,
                                .arrange = md2_arrange,
                                .make = md2_make,
                                .paletted = md2_paletted,
                                .player_clips = md2_player_clips,
                                .stats = md2_stats,
                                .write = md2_write};
const ObFormat ob_quake_mdl_format = {"quake-mdl",
                                      "Quake MDL",
                                      ".mdl",
                                      QUAKE_FORMAT,
                                      .sniff = is_mdl,
                                      .read = mdl_read,
                                      .check = mdl_check,
                                      .remaster = mdl_remaster,
                                      .palette_path = QUAKE_PALETTE_PATH,
                                      .base_folder = "id1",
                                      .from_common = mdl_from_common,
                                      .needs = mdl_needs,
                                      .arrange = mdl_arrange,
                                      .make = mdl_make,
                                      .paletted = mdl_paletted,
                                      .player_clips = mdl_player_clips,
                                      .write = mdl_write};
