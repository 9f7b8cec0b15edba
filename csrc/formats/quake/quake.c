#include "formats/quake/quake.h"

#include "base/cursor.h"
#include "formats/quake/md2.h"
#include "formats/quake/mdl.h"

static bool is_md2(ObBytes bytes) {
    return ob_has_magic(bytes, "IDP2");
}

static bool is_mdl(ObBytes bytes) {
    return ob_has_magic(bytes, "IDPO");
}

const ObFormat ob_md2_format = {"md2",       "Quake II MD2", ".md2", 1.0 / 32, is_md2,
                                ob_md2_read, ob_md2_write,   NULL,   NULL,     NULL};
const ObFormat ob_quake_mdl_format = {"quake-mdl", "Quake MDL",  ".mdl", 1.0 / 32, is_mdl,
                                      ob_mdl_read, ob_mdl_write, NULL,   NULL,     NULL};
