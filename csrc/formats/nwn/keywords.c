#include "formats/nwn/keywords.h"

#include "base/scanner.h"
#include "base/text.h"
#include "formats/nwn/attributes.h"

const char *const nwn_type_names[NWN_SCOPES] = {
    "dummy",   "trimesh",   "skin",   "danglymesh", "animmesh", "aabb",    "light",
    "emitter", "reference", "camera", "model",      "clip",     "material"};

enum {
    NODES = NWN_IN_NODES,
    MESHES = NWN_IN_MESHES,
    MATERIAL = NWN_IN_MESHES | NWN_IN(MATERIAL),
    DANGLY = NWN_IN(DANGLY),
    LIGHT = NWN_IN(LIGHT),
    EMITTER = NWN_IN(EMITTER),
    MODEL = NWN_IN(MODEL),
    CLIP = NWN_IN(CLIP),
};

// clang-format off
const NwnKeyword nwn_keywords[] = {
    [NWN_NODE] = {"node", MODEL | CLIP, NWN_SPECIAL, .width = 0},
    [NWN_PARENT] = {"parent", NODES, NWN_WORD, .width = 1},
    [NWN_POSITION] = {"position", NODES, NWN_FLOATS, .width = 3, .controller = 8},
    [NWN_ORIENTATION] = {"orientation", NODES, NWN_FLOATS, .width = 4, .controller = 20},
    [NWN_SCALE] = {"scale", NODES, NWN_FLOATS, .width = 1, .controller = 36, .fallback = 1},
    [NWN_VERTS] = {"verts", MESHES, NWN_ROWS, .width = 3},
    [NWN_FACES] = {"faces", MESHES, NWN_INT_ROWS, .width = 8},
    [NWN_TVERTS] = {"tverts", MESHES, NWN_ROWS, .width = 3},
    [NWN_TVERTS1] = {"tverts1", MESHES, NWN_ROWS, .width = 3},
    [NWN_TVERTS2] = {"tverts2", MESHES, NWN_ROWS, .width = 3},
    [NWN_TVERTS3] = {"tverts3", MESHES, NWN_ROWS, .width = 3},
    [NWN_TEXINDICES1] = {"texindices1", MESHES, NWN_INT_ROWS, .width = 3},
    [NWN_TEXINDICES2] = {"texindices2", MESHES, NWN_INT_ROWS, .width = 3},
    [NWN_TEXINDICES3] = {"texindices3", MESHES, NWN_INT_ROWS, .width = 3},
    [NWN_NORMALS] = {"normals", MESHES, NWN_ROWS, .width = 3},
    [NWN_TANGENTS] = {"tangents", MESHES, NWN_ROWS, .width = 4},
    [NWN_COLORS] = {"colors", MESHES, NWN_ROWS, .width = 3},
    [NWN_MIRRORLIST] = {"mirrorlist", MESHES, NWN_INT_ROWS, .width = 1},
    [NWN_WEIGHTS] = {"weights", NWN_IN(SKIN), NWN_LINES, .width = 4},
    [NWN_CONSTRAINTS] = {"constraints", DANGLY, NWN_ROWS, .width = 1},
    [NWN_TREE] = {"aabb", NWN_IN(AABB), NWN_ROWS, .width = 7},
    [NWN_ANIMVERTS] = {"animverts", NWN_IN(ANIMMESH), NWN_ROWS, .width = 3},
    [NWN_ANIMTVERTS] = {"animtverts", NWN_IN(ANIMMESH), NWN_ROWS, .width = 3},
    [NWN_BITMAP] = {"bitmap", MESHES, NWN_WORD, .width = 1, .at = 0xE8, .size = 64, .alias = "texture0"},
    [NWN_DETONATE] = {"detonate", EMITTER, NWN_FLOATS, .width = 0, .controller = 228},
    [NWN_UNKNOWN_CONTROLLER] = {"controller", 0, NWN_FLOATS, .width = 0},
    [NWN_NEWMODEL] = {"newmodel", MODEL, NWN_SPECIAL, .width = 0},
    [NWN_SUPERMODEL] = {"setsupermodel", MODEL, NWN_SPECIAL, .width = 0},
    [NWN_BEGIN_GEOMETRY] = {"beginmodelgeom", MODEL, NWN_SPECIAL, .width = 0},
    [NWN_END_GEOMETRY] = {"endmodelgeom", MODEL, NWN_SPECIAL, .width = 0},
    [NWN_BEGIN_WALKMESH] = {"beginwalkmeshgeom", MODEL, NWN_SPECIAL, .width = 0},
    [NWN_END_WALKMESH] = {"endwalkmeshgeom", MODEL, NWN_SPECIAL, .width = 0},
    [NWN_NEWANIM] = {"newanim", MODEL, NWN_SPECIAL, .width = 0},
    [NWN_DONEMODEL] = {"donemodel", MODEL, NWN_SPECIAL, .width = 0},
    [NWN_LENGTH] = {"length", CLIP, NWN_FLOATS, .width = 1, .at = 0x70, .size = 4},
    [NWN_EVENT] = {"event", CLIP, NWN_SPECIAL, .width = 0},
    [NWN_CLASSIFICATION] = {"classification", MODEL, NWN_WORD, .width = 1},
    [NWN_IGNOREFOG] = {"ignorefog", MODEL, NWN_BOOL, .width = 1},
    [NWN_ANIMATION_SCALE] = {"setanimationscale", MODEL, NWN_FLOATS, .width = 1, .at = 0xA4, .size = 4, .fallback = 1, .attribute = "animationscale"},
    [NWN_ANIMROOT] = {"animroot", CLIP, NWN_WORD, .width = 1, .at = 0x78, .size = 64},
    [NWN_RENDERHINT] = {"renderhint", MATERIAL, NWN_WORD, .width = 1},
    [NWN_MATERIALNAME] = {"materialname", MATERIAL, NWN_WORD, .width = 1, .at = 0x1A8, .size = 64},
    [NWN_SAMPLEPERIOD] = {"sampleperiod", NWN_IN(ANIMMESH), NWN_FLOATS, .width = 1, .at = 0x270, .size = 4},
    [NWN_TEXTURENAMES] = {"texturenames", LIGHT, NWN_LINES, .width = 1},
    [NWN_P2P_SEL] = {"p2p_sel", EMITTER, NWN_INT, .width = 1, .at = 0x144, .size = 4, .bit = 0x2},
    [NWN_TRANSTIME] = {"transtime", CLIP, NWN_FLOATS, .width = 1, .at = 0x74, .size = 4, .fallback = 0.25F},
    {"inheritcolor", NODES, NWN_BOOL, .width = 1, .at = 0x18, .size = 4},
    {"diffuse", MATERIAL, NWN_FLOATS, .width = 3, .at = 0xAC, .size = 12, .fallback = 1},
    {"ambient", MATERIAL, NWN_FLOATS, .width = 3, .at = 0xB8, .size = 12, .fallback = 1},
    {"specular", MATERIAL, NWN_FLOATS, .width = 3, .at = 0xC4, .size = 12},
    {"shininess", MATERIAL, NWN_FLOATS, .width = 1, .at = 0xD0, .size = 4, .fallback = 1},
    {"texture1", MATERIAL, NWN_WORD, .width = 1, .at = 0x128, .size = 64},
    {"texture2", MATERIAL, NWN_WORD, .width = 1, .at = 0x168, .size = 64},
    {"alpha", MESHES, NWN_FLOATS, .width = 1, .controller = 128, .fallback = 1},
    {"selfillumcolor", MESHES, NWN_FLOATS, .width = 3, .controller = 100},
    {"render", MESHES, NWN_BOOL, .width = 1, .at = 0xDC, .size = 4, .fallback = 1},
    {"shadow", MESHES, NWN_BOOL, .width = 1, .at = 0xD4, .size = 4, .fallback = 1},
    {"beaming", MESHES, NWN_BOOL, .width = 1, .at = 0xD8, .size = 4},
    {"transparencyhint", MESHES, NWN_INT, .width = 1, .at = 0xE0, .size = 4},
    {"tilefade", MESHES, NWN_INT, .width = 1, .at = 0x1E8, .size = 4},
    {"rotatetexture", MESHES, NWN_BOOL, .width = 1, .at = 0x265, .size = 1},
    {"multimaterial", MESHES, NWN_LINES, .width = 1},
    {"displacement", DANGLY, NWN_FLOATS, .width = 1, .at = 0x27C, .size = 4},
    {"tightness", DANGLY, NWN_FLOATS, .width = 1, .at = 0x280, .size = 4},
    {"period", DANGLY, NWN_FLOATS, .width = 1, .at = 0x284, .size = 4},
    {"color", LIGHT, NWN_FLOATS, .width = 3, .controller = 76, .fallback = 1},
    {"radius", LIGHT, NWN_FLOATS, .width = 1, .controller = 88},
    {"multiplier", LIGHT, NWN_FLOATS, .width = 1, .controller = 140, .fallback = 1},
    {"shadowradius", LIGHT, NWN_FLOATS, .width = 1, .controller = 96},
    {"verticaldisplacement", LIGHT, NWN_FLOATS, .width = 1, .controller = 100},
    {"lightpriority", LIGHT, NWN_INT, .width = 1, .at = 0xB0, .size = 4, .fallback = 5},
    {"ambientonly", LIGHT, NWN_BOOL, .width = 1, .at = 0xB4, .size = 4},
    {"ndynamictype", LIGHT, NWN_INT, .width = 1, .at = 0xB8, .size = 4, .fallback = 1, .alias = "isdynamic"},
    {"affectdynamic", LIGHT, NWN_BOOL, .width = 1, .at = 0xBC, .size = 4, .fallback = 1},
    {"shadow", LIGHT, NWN_BOOL, .width = 1, .at = 0xC0, .size = 4, .fallback = 1},
    {"generateflare", LIGHT, NWN_BOOL, .width = 1, .at = 0xC4, .size = 4},
    {"fadinglight", LIGHT, NWN_BOOL, .width = 1, .at = 0xC8, .size = 4, .fallback = 1},
    {"flareradius", LIGHT, NWN_FLOATS, .width = 1, .at = 0x70, .size = 4},
    {"flaresizes", LIGHT, NWN_ROWS, .width = 1, .at = 0x80},
    {"flarepositions", LIGHT, NWN_ROWS, .width = 1, .at = 0x8C},
    {"flarecolorshifts", LIGHT, NWN_ROWS, .width = 3, .at = 0x98},
    {"refmodel", NWN_IN(REFERENCE), NWN_WORD, .width = 1, .at = 0x70, .size = 64},
    {"reattachable", NWN_IN(REFERENCE), NWN_BOOL, .width = 1, .at = 0xB0, .size = 4},
    {"update", EMITTER, NWN_WORD, .width = 1, .at = 0x88, .size = 32},
    {"render", EMITTER, NWN_WORD, .width = 1, .at = 0xA8, .size = 32, .attribute = "render_mode"},
    {"blend", EMITTER, NWN_WORD, .width = 1, .at = 0xC8, .size = 32},
    {"texture", EMITTER, NWN_WORD, .width = 1, .at = 0xE8, .size = 64},
    {"chunkname", EMITTER, NWN_WORD, .width = 1, .at = 0x128, .size = 16},
    {"deadspace", EMITTER, NWN_FLOATS, .width = 1, .at = 0x70, .size = 4},
    {"blastradius", EMITTER, NWN_FLOATS, .width = 1, .at = 0x74, .size = 4},
    {"blastlength", EMITTER, NWN_FLOATS, .width = 1, .at = 0x78, .size = 4},
    {"xgrid", EMITTER, NWN_INT, .width = 1, .at = 0x7C, .size = 4},
    {"ygrid", EMITTER, NWN_INT, .width = 1, .at = 0x80, .size = 4},
    {"spawntype", EMITTER, NWN_INT, .width = 1, .at = 0x84, .size = 4},
    {"twosidedtex", EMITTER, NWN_BOOL, .width = 1, .at = 0x138, .size = 4},
    {"loop", EMITTER, NWN_BOOL, .width = 1, .at = 0x13C, .size = 4},
    {"renderorder", EMITTER, NWN_INT, .width = 1, .at = 0x140, .size = 2},
    {"p2p", EMITTER, NWN_BOOL, .width = 1, .at = 0x144, .size = 4, .bit = 0x1},
    {"affectedbywind", EMITTER, NWN_BOOL, .width = 1, .at = 0x144, .size = 4, .bit = 0x4},
    {"m_istinted", EMITTER, NWN_BOOL, .width = 1, .at = 0x144, .size = 4, .bit = 0x8},
    {"bounce", EMITTER, NWN_BOOL, .width = 1, .at = 0x144, .size = 4, .bit = 0x10},
    {"random", EMITTER, NWN_BOOL, .width = 1, .at = 0x144, .size = 4, .bit = 0x20},
    {"inherit", EMITTER, NWN_BOOL, .width = 1, .at = 0x144, .size = 4, .bit = 0x40},
    {"inheritvel", EMITTER, NWN_BOOL, .width = 1, .at = 0x144, .size = 4, .bit = 0x80},
    {"inherit_local", EMITTER, NWN_BOOL, .width = 1, .at = 0x144, .size = 4, .bit = 0x100},
    {"splat", EMITTER, NWN_BOOL, .width = 1, .at = 0x144, .size = 4, .bit = 0x200},
    {"inherit_part", EMITTER, NWN_BOOL, .width = 1, .at = 0x144, .size = 4, .bit = 0x400},
    {"birthrate", EMITTER, NWN_FLOATS, .width = 1, .controller = 88},
    {"lifeexp", EMITTER, NWN_FLOATS, .width = 1, .controller = 144},
    {"velocity", EMITTER, NWN_FLOATS, .width = 1, .controller = 192},
    {"randvel", EMITTER, NWN_FLOATS, .width = 1, .controller = 164},
    {"spread", EMITTER, NWN_FLOATS, .width = 1, .controller = 184},
    {"mass", EMITTER, NWN_FLOATS, .width = 1, .controller = 148},
    {"xsize", EMITTER, NWN_FLOATS, .width = 1, .controller = 196},
    {"ysize", EMITTER, NWN_FLOATS, .width = 1, .controller = 200},
    {"colorstart", EMITTER, NWN_FLOATS, .width = 3, .controller = 108},
    {"colormid", EMITTER, NWN_FLOATS, .width = 3, .controller = 452, .other_controller = 468},
    {"colorend", EMITTER, NWN_FLOATS, .width = 3, .controller = 96},
    {"alphastart", EMITTER, NWN_FLOATS, .width = 1, .controller = 84},
    {"alphamid", EMITTER, NWN_FLOATS, .width = 1, .controller = 448, .other_controller = 464},
    {"alphaend", EMITTER, NWN_FLOATS, .width = 1, .controller = 80},
    {"sizestart", EMITTER, NWN_FLOATS, .width = 1, .controller = 168},
    {"sizemid", EMITTER, NWN_FLOATS, .width = 1, .controller = 468, .other_controller = 484},
    {"sizeend", EMITTER, NWN_FLOATS, .width = 1, .controller = 172},
    {"sizestart_y", EMITTER, NWN_FLOATS, .width = 1, .controller = 176},
    {"sizemid_y", EMITTER, NWN_FLOATS, .width = 1, .controller = 472, .other_controller = 488},
    {"sizeend_y", EMITTER, NWN_FLOATS, .width = 1, .controller = 180},
    {"percentstart", EMITTER, NWN_FLOATS, .width = 1, .controller = 464, .other_controller = 480},
    {"percentmid", EMITTER, NWN_FLOATS, .width = 1, .controller = 465, .other_controller = 481},
    {"percentend", EMITTER, NWN_FLOATS, .width = 1, .controller = 466, .other_controller = 482},
    {"particlerot", EMITTER, NWN_FLOATS, .width = 1, .controller = 160},
    {"fps", EMITTER, NWN_FLOATS, .width = 1, .controller = 128},
    {"framestart", EMITTER, NWN_FLOATS, .width = 1, .controller = 136},
    {"frameend", EMITTER, NWN_FLOATS, .width = 1, .controller = 132},
    {"bounce_co", EMITTER, NWN_FLOATS, .width = 1, .controller = 92},
    {"blurlength", EMITTER, NWN_FLOATS, .width = 1, .controller = 204},
    {"combinetime", EMITTER, NWN_FLOATS, .width = 1, .controller = 120},
    {"drag", EMITTER, NWN_FLOATS, .width = 1, .controller = 124},
    {"grav", EMITTER, NWN_FLOATS, .width = 1, .controller = 140},
    {"threshold", EMITTER, NWN_FLOATS, .width = 1, .controller = 188},
    {"p2p_bezier2", EMITTER, NWN_FLOATS, .width = 1, .controller = 152},
    {"p2p_bezier3", EMITTER, NWN_FLOATS, .width = 1, .controller = 156},
    {"lightningdelay", EMITTER, NWN_FLOATS, .width = 1, .controller = 208},
    {"lightningradius", EMITTER, NWN_FLOATS, .width = 1, .controller = 212},
    {"lightningscale", EMITTER, NWN_FLOATS, .width = 1, .controller = 216},
};
// clang-format on

const size_t nwn_keyword_count = OB_COUNT(nwn_keywords);

const NwnKeyword *nwn_find_keyword(ObBytes word, uint32_t scopes) {
    for (const NwnKeyword *keyword = nwn_keywords; keyword < nwn_keywords + nwn_keyword_count;
         keyword++) {
        if ((keyword->scopes & scopes) && (ob_is_word(word, keyword->name) ||
                                           (keyword->alias && ob_is_word(word, keyword->alias)))) {
            return keyword;
        }
    }
    return NULL;
}

const NwnKeyword *nwn_keyword_named(const char *name, NwnType type) {
    return nwn_find_keyword((ObBytes){(uint8_t *)name, strlen(name)}, 1U << type);
}

const NwnKeyword *nwn_find_controller(const char *name) {
    const NwnKeyword *keyword = nwn_find_keyword((ObBytes){(uint8_t *)name, strlen(name)}, NODES);
    return keyword && keyword->controller ? keyword : NULL;
}

NwnType nwn_type_named(const char *word) {
    for (int type = 0; type < NWN_NODE_TYPES; type++) {
        if (ob_same_name(word, nwn_type_names[type])) {
            return (NwnType)type;
        }
    }
    return NWN_DUMMY;
}

float nwn_fallback(const NwnKeyword *keyword, NwnType type) {
    /* A walkmesh is neither drawn nor casts a shadow. */
    return type == NWN_AABB && keyword->shape == NWN_BOOL ? 0 : keyword->fallback;
}

ObSettings nwn_settings(ObJob *job) {
    static const char *const kinds[] = {
        [NWN_BOOL] = "bool", [NWN_INT] = "int", [NWN_FLOATS] = "float", [NWN_WORD] = "text"};
    ObSettings settings = {0};
    OB_PUSH(job, settings, (ObSetting){NWN_ATTR_SUPERMODEL.name, "model", "text", 0, false});
    NWN_EACH_SETTING (keyword) {
        const char *owners = "";
        for (int type = nwn_applies(keyword, NWN_MATERIAL) ? NWN_MATERIAL : 0; type < NWN_SCOPES;
             type++) {
            owners = nwn_applies(keyword, (NwnType)type)
                         ? ob_print(job, "%s %s", owners, nwn_type_names[type])
                         : owners;
        }
        if (keyword->shape <= NWN_WORD) {
            OB_PUSH(job, settings,
                    (ObSetting){nwn_attribute_name(keyword), owners,
                                keyword->width == 3 ? "colour" : kinds[keyword->shape],
                                keyword->fallback, keyword->controller > 0});
        }
    }
    return settings;
}
