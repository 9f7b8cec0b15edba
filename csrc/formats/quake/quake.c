#include "formats/quake/quake.h"

#include "base/cursor.h"
#include "formats/quake/converting.h"
#include "formats/quake/md2.h"
#include "formats/quake/mdl.h"

static bool is_md2(ObBytes bytes) {
    return ob_has_magic(bytes, "IDP2");
}

static bool is_mdl(ObBytes bytes) {
    return ob_has_magic(bytes, "IDPO");
}

#define QUAKE_FORMAT                                                                               \
    .game = "quake", .metres_per_unit = 1.0 / 32, .facing = OB_FACING_X, .leave = ob_quake_leave,  \
    .adopt = ob_quake_adopt

const ObFormat ob_md2_format = {"md2",
                                "Quake II MD2",
                                ".md2",
                                QUAKE_FORMAT,
                                .sniff = is_md2,
                                .read = ob_md2_read,
                                .write = ob_md2_write};
const ObFormat ob_quake_mdl_format = {"quake-mdl",          "Quake MDL",     ".mdl",
                                      QUAKE_FORMAT,         .sniff = is_mdl, .read = ob_mdl_read,
                                      .write = ob_mdl_write};
