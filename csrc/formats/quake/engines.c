#include "formats/quake/engines.h"

#include "base/text.h"
#include "formats/quake/attributes.h"

enum { GL_QUAKE = QUAKE_LOADS_MDL | QUAKE_NEEDS_CONTENT | QUAKE_EVENS_GROUPS };
enum {
    QUAKE_II = QUAKE_LOADS_MD2 | QUAKE_NEEDS_CONTENT | QUAKE_DRAWS_GL_COMMANDS |
    QUAKE_WRAPS_WEAPON_FRAMES
};

enum { REPLACING = QUAKE_LOADS_MD3 | QUAKE_LOADS_MD5 };
enum { NEW_QUAKE = REPLACING | QUAKE_REPLACES_MDL | QUAKE_NEEDS_ORIGINAL };

/* The figures are from the engines' source. Some are sizes of buffers that nothing guards. */
// clang-format off
static const QuakeEngine table[] = {
    /* The columns are in the order of QuakeLimit. */
    {"QUAKE2", "id's Quake II", QUAKE_II | QUAKE_NEEDS_PCX,
     {2000, 0, 0, 0, 0, 32, 480, 640, 512 * 256, 0, 2 << 20}},
    {"YAMAGI", "Yamagi", QUAKE_II | QUAKE_NEEDS_END_IN_FILE,
     {2048, 0, 0, 0, 0, 32, 480, 0, 0, 0, 0}},
    {"Q2PRO", "Q2PRO", QUAKE_LOADS_MD2 | QUAKE_NEEDS_ALIGNMENT | REPLACING | QUAKE_REPLACES_MD2,
     {2048, 6144, 6144, 1024, 0, 32, 8192, 8192, 0, 8232, 0}},
    {"WINQUAKE", "WinQuake", QUAKE_LOADS_MDL | QUAKE_NEEDS_CONTENT | QUAKE_NEEDS_WIDTH_BY_4,
     {2000, 0, 0, 0, 256, 0, 480, 0, 0, 0, 0}},
    {"GLQUAKE", "GLQuake", GL_QUAKE,
     {1024, 0, 2048, 256, 256, 32, 480, 0, 640 * 480, 0, 0}},
    {"QUAKESPASM", "QuakeSpasm", GL_QUAKE,
     {2000, 0, 4096, 1024, 0, 32, 0, 0, 0, 0, 0}},
    {"IRONWAIL", "Ironwail", GL_QUAKE | NEW_QUAKE,
     {32767, 0, 0, 1024, 0, 32, 0, 0, 0, 0, 0}},
    {"HEXEN2", "Hexen II", GL_QUAKE | QUAKE_LOADS_RAPO | QUAKE_IS_ASKED_FOR | QUAKE_NEEDS_WIDTH_BY_4,
     {2000, 2000, 2048, 256, 256, 32, 480, 0, 0, 0, 0}},
    {"DARKPLACES", "DarkPlaces", QUAKE_LOADS_MD2 | QUAKE_LOADS_MDL | QUAKE_LOADS_MD3 | QUAKE_REPLACES_MDL,
     {65535, 0, 65535, 0, 65535, 0, 0, 0, 0, 0, 0}},
    {"VKQUAKE", "vkQuake", NEW_QUAKE, {0}},
    {"QUAKE3", "Quake III", QUAKE_LOADS_MD3, {0}},
};
// clang-format on

QuakeEngines quake_engines(ObJob *job, QuakeTrait loads, ObAttributes options) {
    const char *chosen = ob_get_text(options, QUAKE_OPT_ENGINE, "");
    QuakeEngines engines = {0};
    for (const QuakeEngine *engine = table; engine < table + OB_COUNT(table); engine++) {
        bool is_chosen = ob_same_name(engine->name, chosen);
        bool is_usual = loads == QUAKE_LOADS_RAPO || !(engine->traits & QUAKE_IS_ASKED_FOR);
        if (engine->traits & loads && (is_chosen || is_usual)) {
            engines.count = is_chosen ? 0 : engines.count;
            OB_PUSH(job, engines, engine);
            if (is_chosen) {
                break;
            }
        }
    }
    return engines;
}

int32_t quake_lowest_limit(QuakeEngines engines, QuakeLimit limit, int32_t otherwise) {
    int32_t lowest = INT32_MAX;
    for (size_t i = 0; i < engines.count; i++) {
        int32_t most = engines.at[i]->most[limit];
        lowest = most > 0 ? OB_MIN(lowest, most) : lowest;
    }
    return lowest < INT32_MAX ? lowest : otherwise;
}

const char *quake_titles_with(ObJob *job, QuakeEngines engines, QuakeTrait trait) {
    const char *titles = "";
    for (size_t i = 0; i < engines.count; i++) {
        if (engines.at[i]->traits & trait) {
            titles = ob_print(job, "%s%s%s", titles, *titles ? ", " : "", engines.at[i]->title);
        }
    }
    return titles;
}

ObTextPairs quake_engine_titles(ObJob *job, const char *format) {
    QuakeTrait loads = strcmp(format, "md2") == 0       ? QUAKE_LOADS_MD2
                       : strcmp(format, "md3") == 0     ? QUAKE_LOADS_MD3
                       : strncmp(format, "md5", 3) == 0 ? QUAKE_LOADS_MD5
                                                        : QUAKE_LOADS_MDL;
    ObTextPairs titles = {0};
    for (const QuakeEngine *engine = table; engine < table + OB_COUNT(table); engine++) {
        if (engine->traits & loads) {
            OB_PUSH(job, titles, (ObTextPair){engine->name, engine->title});
        }
    }
    return titles;
}
