#include "archives/resource_types.h"

/* The types come in three runs. An empty name stands for a number that the game does not use. */
static const char common[][4] = {"res", "bmp", "mve", "tga", "wav", "wfx",
                                 "plt", "ini", "bmu", "mpg", "txt"};
static const char aurora[][4] = {
    "plh", "tex", "mdl", "thg", "",    "fnt", "",    "lua", "slt", "nss", "ncs", "mod",
    "are", "set", "ifo", "bic", "wok", "2da", "tlk", "",    "",    "",    "txi", "git",
    "bti", "uti", "btc", "utc", "",    "dlg", "itp", "btt", "utt", "dds", "bts", "uts",
    "ltr", "gff", "fac", "bte", "ute", "btd", "utd", "btp", "utp", "dft", "gic", "gui",
    "css", "ccs", "btm", "utm", "dwk", "pwk", "btg", "utg", "jrl", "sav", "utw", "4pc",
    "ssf", "hak", "nwm", "bik", "ndb", "ptm", "ptt", "bak", "dat", "shd", "xbc", "wbm",
    "mtr", "ktx", "ttf", "sql", "tml", "sq3", "lod", "gif", "png", "jpg", "caf", "jui"};
static const char containers[][4] = {"ids", "erf", "bif", "key"};

enum { FIRST_AURORA = 2000, FIRST_CONTAINER = 9996 };

const char *ob_resource_extension(uint16_t type) {
    const char *found = "";
    if (type < OB_COUNT(common)) {
        found = common[type];
    } else if (ob_in_range(type - FIRST_AURORA, OB_COUNT(aurora))) {
        found = aurora[type - FIRST_AURORA];
    } else if (ob_in_range(type - FIRST_CONTAINER, OB_COUNT(containers))) {
        found = containers[type - FIRST_CONTAINER];
    }
    return *found ? found : NULL;
}
