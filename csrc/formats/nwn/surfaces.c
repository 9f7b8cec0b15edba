#include "formats/nwn/surfaces.h"

#include "base/text.h"

// clang-format off
const NwnSurface nwn_surface_table[NWN_SURFACE_COUNT] = {
    {"NotDefined", false}, {"Dirt", true}, {"Obscuring", false}, {"Grass", true},
    {"Stone", true}, {"Wood", true}, {"Water", true}, {"Nonwalk", false},
    {"Transparent", false}, {"Carpet", true}, {"Metal", true}, {"Puddles", true},
    {"Swamp", true}, {"Mud", true}, {"Leaves", true}, {"Lava", false},
    {"BottomlessPit", false}, {"DeepWater", false}, {"Door", true}, {"Snow", true},
    {"Sand", true}, {"Barebones", true}, {"StoneBridge", true}, {"", false},
    {"", false}, {"", false}, {"", false}, {"", false},
    {"", false}, {"", false}, {"Trigger", true},
};
// clang-format on

ObAttributes nwn_surfaces(ObJob *job) {
    ObAttributes surfaces = {0};
    for (int32_t i = 0; i < NWN_SURFACE_COUNT; i++) {
        if (*nwn_surface_table[i].name) {
            ob_add_ints(job, &surfaces, (ObIntsName){nwn_surface_table[i].name},
                        (int32_t[]){i, nwn_surface_table[i].is_walkable}, 2);
        }
    }
    return surfaces;
}

int32_t nwn_surface_of_material(ObJob *job, const char *material) {
    static const char prefix[] = "wok_";
    if (!ob_starts_ignoring_case(material, prefix)) {
        return OB_NONE;
    }
    /* Blender adds a number like .001 to the name of a copy. */
    const char *name = ob_file_stem(job, material + strlen(prefix));
    for (int32_t i = 0; *name && i < NWN_SURFACE_COUNT; i++) {
        if (ob_same_name(nwn_surface_table[i].name, name)) {
            return i;
        }
    }
    return OB_NONE;
}
