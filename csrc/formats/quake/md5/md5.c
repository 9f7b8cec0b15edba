#include "formats/quake/md5/md5.h"

#include "formats/companions.h"
#include "formats/quake/attributes.h"
#include "formats/quake/engines.h"
#include "formats/quake/game_code.h"
#include "formats/quake/md5/skins.h"
#include "formats/quake/ordering.h"
#include "formats/quake/palettes.h"

static ObTexts needs(ObJob *job, ObFile file, bool is_companion) {
    ObTexts names = {0};
    if (!is_companion) {
        quake_ask_for_original(job, file.name, &names);
        md5_ask_for_skins(job, file.bytes, &names);
        OB_PUSH(job, names, QUAKE_PALETTE_PATH);
    }
    return names;
}

static ObTexts needs_to_write(ObJob *job, const ObDocument *document, const char *target) {
    (void)document;
    ObTexts names = {0};
    quake_ask_for_original(job, target, &names);
    OB_PUSH(job, names, ob_print(job, "./%s" MD5_SCALES, ob_file_stem(job, target)));
    return names;
}

const ObFormat ob_md5_format = {"md5",
                                "MD5",
                                ".md5mesh " MD5_ANIMATION,
                                .game = "quake",
                                .metres_per_unit = 1.0 / 32,
                                .facing = OB_FACING_X,
                                .vertex_frames = OB_SOME_VERTEX_FRAMES,
                                .replaces = true,
                                .palette_path = QUAKE_PALETTE_PATH,
                                .base_folder = "id1",
                                .part_extensions = MD5_ANIMATION " " MD5_SCALES " .lmp",
                                .attributes = quake_attributes,
                                .sniff = md5_is_text,
                                .read = md5_read,
                                .write = md5_write,
                                .to_common = md5_to_common,
                                .from_common = md5_from_common,
                                .needs = needs,
                                .needs_to_write = needs_to_write,
                                .adopted = md5_adopted,
                                .to_kin = md5_to_kin,
                                .texture_names = ob_textures_of,
                                .remaster = md5_remaster,
                                .check = md5_check,
                                .arrange = quake_arrange_replacement,
                                .player_clips = mdl_player_clips,
                                .engines = quake_engine_titles};
