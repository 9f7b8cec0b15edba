/* Writes a node's controllers, in the order of their statements. */
#include "base/cursor.h"
#include "base/numbers.h"
#include "formats/nwn/keys.h"
#include "formats/nwn/layout.h"

static bool is_controller(const NwnStatement *statement) {
    return statement->keyword && (statement->keyword->controller ||
                                  statement->keyword == &nwn_keywords[NWN_UNKNOWN_CONTROLLER]);
}

static bool keeps_controllers(const NwnHeader *header, const NwnBlock *node) {
    size_t count = 0;
    for (size_t i = 0; i < node->statements.count; i++) {
        count += is_controller(&node->statements.at[i]);
        if (is_controller(&node->statements.at[i]) && !node->statements.at[i].stored) {
            return false;
        }
    }
    return header->before && count == ob_load_u32(header->before + NWN_KEYS_AT + 4);
}

static void add_controller(const NwnCompiler *compiler, const NwnBlock *node,
                           const NwnStatement *statement, ObBuffer *keys, ObBuffer *data) {
    bool keyed = statement->keying != NWN_PLAIN;
    bool bezier = statement->keying == NWN_BEZIER;
    size_t rows = statement->width > 0 ? nwn_row_count(statement) : 1;
    size_t first = data->bytes.count / sizeof(float);
    size_t width = statement->width - keyed;
    const NwnKeyword *keyword = statement->keyword;
    if (first + rows * (width + 1) > UINT16_MAX) {
        ob_fail(compiler->job, OB_CANT_HOLD,
                "node \"%s\" has more keys in one clip than the 65,535 numbers that a compiled "
                "model holds; reduce them",
                node->name);
    }
    size_t columns = bezier ? NWN_BEZIER_COLUMNS | width / 3 : width;
    NwnKey key = {keyword->controller ? nwn_controller_id(keyword, compiler->base.other_ids)
                                      : statement->controller,
                  (uint16_t)rows,
                  (uint16_t)first,
                  (uint16_t)(first + rows),
                  (uint8_t)(statement->width > 0 ? columns : NWN_NO_COLUMNS),
                  0};
    ob_put(keys, &key, sizeof key);
    for (size_t row = 0; row < rows; row++) {
        ob_put_f32(data, keyed ? ob_to_float(statement->numbers.at[row * statement->width]) : 0);
    }
    ObFloats values = nwn_columns(compiler->job, statement, rows, keyed, width);
    ob_put(data, values.at, values.count * sizeof(float));
}

void nwn_compile_controllers(NwnCompiler *compiler, NwnHeader *header, const NwnBlock *node) {
    ObBuffer keys = {.job = compiler->job};
    ObBuffer data = {.job = compiler->job};
    bool kept = keeps_controllers(header, node);
    for (size_t i = 0; !kept && i < node->statements.count; i++) {
        const NwnStatement *statement = &node->statements.at[i];
        const NwnKeyword *keyword = statement->keyword;
        bool counts =
            is_controller(statement) && (!keyword->controller || nwn_applies(keyword, node->type));
        bool is_bare = keyword == &nwn_keywords[NWN_DETONATE] && statement->keying == NWN_PLAIN;
        if (!counts || (!is_bare && nwn_row_count(statement) == 0)) {
            continue;
        }
        /* The game would play such a curve as a vector's. */
        bool is_curved =
            keyword == &nwn_keywords[NWN_ORIENTATION] && statement->keying == NWN_BEZIER;
        NwnStatement played =
            is_curved ? nwn_straightened(compiler->job, statement, node->name) : *statement;
        add_controller(compiler, node, &played, &keys, &data);
    }
    nwn_put_array(compiler, header, NWN_KEYS_AT, sizeof(NwnKey),
                  kept ? nwn_old_array(compiler, header, NWN_KEYS_AT, sizeof(NwnKey)) : keys.bytes);
    nwn_put_array(compiler, header, NWN_KEY_DATA_AT, sizeof(float),
                  kept ? nwn_old_array(compiler, header, NWN_KEY_DATA_AT, sizeof(float))
                       : data.bytes);
}
