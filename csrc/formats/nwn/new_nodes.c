#include "formats/nwn/new_nodes.h"

typedef struct {
    const char *name;
    double number;
    const char *text;
} Start;

/* With these a new node can be seen in the game. The texture and the model are the game's own. */
static const Start starts[] = {
    {"update", .text = "Fountain"},  {"render_mode", .text = "Normal"},
    {"blend", .text = "Normal"},     {"texture", .text = "fxpa_flare"},
    {"refmodel", .text = "fx_ref"},  {"xgrid", .number = 1},
    {"ygrid", .number = 1},          {"p2p_sel", .number = 1},
    {"birthrate", .number = 10},     {"lifeexp", .number = 1},
    {"velocity", .number = 1},       {"colorstart", .number = 1},
    {"colorend", .number = 1},       {"alphastart", .number = 1},
    {"alphaend", .number = 1},       {"sizestart", .number = 0.2},
    {"sizeend", .number = 0.2},      {"radius", .number = 5},
    {"displacement", .number = 0.1}, {"tightness", .number = 3},
    {"period", .number = 6},
};

static Start start_of(const NwnKeyword *keyword) {
    for (size_t i = 0; i < OB_COUNT(starts); i++) {
        if (strcmp(starts[i].name, nwn_attribute_name(keyword)) == 0) {
            return starts[i];
        }
    }
    return (Start){nwn_attribute_name(keyword), keyword->fallback, NULL};
}

static void complete(ObJob *job, ObAttributes *attributes, const NwnKeyword *keyword) {
    Start start = start_of(keyword);
    const ObAttribute *given = ob_attribute_named(*attributes, start.name);
    if (given && (given->type != OB_TEXT || *given->text)) {
        return;
    }
    if (keyword->shape == NWN_WORD && start.text) {
        ob_set_text(job, attributes, (ObTextName){start.name}, start.text);
    } else if (keyword->shape == NWN_FLOATS) {
        const double numbers[] = {start.number, start.number, start.number};
        ob_add_floats(job, attributes, (ObFloatsName){start.name}, numbers, keyword->width);
    } else if (keyword->shape == NWN_BOOL || keyword->shape == NWN_INT) {
        ob_add_int(job, attributes, (ObIntsName){start.name}, (int32_t)start.number);
    }
}

void nwn_complete_settings(ObJob *job, ObAttributes *attributes, NwnType type) {
    ObAttributes given = *attributes;
    *attributes = (ObAttributes){0};
    for (size_t i = 0; i < given.count; i++) {
        OB_PUSH(job, *attributes, given.at[i]);
    }
    NWN_EACH_SETTING (keyword) {
        /* The middle of a particle's life shows nothing, and compilers number it differently. */
        if (keyword->scopes == 1U << type && type != NWN_ANIMMESH && !keyword->other_controller) {
            complete(job, attributes, keyword);
        }
    }
}
