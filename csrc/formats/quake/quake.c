#include "formats/quake/quake.h"

#include "base/cursor.h"
#include "formats/companions.h"
#include "formats/quake/attributes.h"
#include "formats/quake/checks.h"
#include "formats/quake/converting.h"
#include "formats/quake/game_code.h"
#include "formats/quake/md2.h"
#include "formats/quake/mdl.h"
#include "formats/quake/roles.h"

/* Of the 63 bytes of a skin's path, this leaves 39 for its folders. */
enum { LONGEST_SKIN_STEM = 20 };

static bool is_md2(ObBytes bytes) {
    return ob_has_magic(bytes, "IDP2");
}

static bool is_mdl(ObBytes bytes) {
    return ob_has_magic(bytes, "IDPO");
}

static void read_md2(ObJob *job, ObFile file, ObFiles companions, ObDocument *document) {
    md2_read(job, file, companions, document);
    ObModel *model = document->models.at;
    int32_t clips[QUAKE_ROLES];
    bool is_weapon = quake_find_roles(model, clips);
    for (size_t role = 0; is_weapon && role < QUAKE_ROLES; role++) {
        ob_add_text(job, &model->clips.at[clips[role]].attributes, QUAKE_ATTR_ROLE,
                    quake_role_names[role]);
    }
}

#define QUAKE_FORMAT                                                                               \
    .game = "quake", .attributes = quake_attributes, .vertex_frames = OB_ALL_VERTEX_FRAMES,        \
    .lists_materials = true, .guesses_skin = true, .metres_per_unit = 1.0 / 32,                    \
    .facing = OB_FACING_X, .to_common = quake_to_common, .from_common = quake_from_common

const ObFormat ob_md2_format = {"md2",
                                "Quake II MD2",
                                ".md2",
                                QUAKE_FORMAT,
                                .longest_stem = LONGEST_SKIN_STEM,
                                .uses_paths = true,
                                .uses_game_folder = true,
                                .texture_names = ob_textures_of,
                                .sniff = is_md2,
                                .read = read_md2,
                                .check = md2_check,
                                .arrange = md2_arrange,
                                .make = md2_make,
                                .player_clips = md2_player_clips,
                                .stats = md2_stats,
                                .write = md2_write};
const ObFormat ob_quake_mdl_format = {"quake-mdl",        "Quake MDL",       ".mdl",
                                      QUAKE_FORMAT,       .sniff = is_mdl,   .read = mdl_read,
                                      .check = mdl_check, .write = mdl_write};
