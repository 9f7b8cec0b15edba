#include <math.h>

#include "base/cursor.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/nwn/binary.h"

typedef struct {
    NwnSections file;
    size_t room;     /* The file is large enough for this many more nodes. */
    NwnBlocks nodes; /* These belong to the model or clip being read. */
} Reader;

static size_t byte_of(const NwnSections *file, const uint8_t *address) {
    return NWN_FILE_HEADER_SIZE + (size_t)(address - file->model.at);
}

static double finite_at(const NwnSections *file, const uint8_t *address) {
    float number = ob_load_f32(address);
    if (!isfinite(number)) {
        ob_warn(file->job, "bad-number", "byte %zu: expected a finite number; it is read as 0",
                byte_of(file, address));
    }
    return isfinite(number) ? number : 0;
}

void nwn_add_floats(const NwnSections *file, NwnBlock *block, const NwnKeyword *keyword,
                    ObBytes floats, size_t width) {
    NwnStatement statement = nwn_rows(file->job, keyword, floats.count / sizeof(float) / width);
    for (size_t i = 0; i < nwn_row_count(&statement) * width; i++) {
        statement.numbers.at[i / width * statement.width + i % width] =
            finite_at(file, floats.at + i * sizeof(float));
    }
    if (floats.count > 0) {
        nwn_add_stored(file->job, block, statement);
    }
}

static void add_word(ObJob *job, NwnBlock *block, const NwnKeyword *keyword, const char *word) {
    if (*word) {
        nwn_add_stored(job, block, nwn_words(job, keyword, word, NULL));
    }
}

static void add_number(ObJob *job, NwnBlock *block, const NwnKeyword *keyword, double number) {
    nwn_add_stored(job, block, nwn_one_number(job, keyword, number));
}

static void read_fields(const NwnSections *file, NwnBlock *block) {
    for (const NwnKeyword *keyword = nwn_keywords; keyword < nwn_keywords + nwn_keyword_count;
         keyword++) {
        if (!keyword->at || !nwn_applies(keyword, block->type)) {
            continue;
        }
        uint8_t *field = file->model.at + block->at + keyword->at;
        if (keyword->shape == NWN_WORD) {
            add_word(file->job, block, keyword,
                     ob_text_from_field(file->job, field, keyword->size));
        } else if (keyword->shape == NWN_FLOATS) {
            nwn_add_floats(file, block, keyword, (ObBytes){field, keyword->size}, keyword->width);
        } else if (keyword->shape == NWN_ROWS) {
            nwn_add_floats(file, block, keyword,
                           nwn_array(file, field, keyword->width * sizeof(float), keyword->name),
                           keyword->width);
        } else {
            int32_t number = 0;
            memcpy(&number, field, keyword->size);
            /* Exporters leave the one field that all nodes have unsaid, and some readers expect
             * that. */
            if (number != 0 || keyword->scopes != NWN_IN_NODES) {
                add_number(file->job, block, keyword,
                           keyword->bit ? (number & keyword->bit) != 0 : number);
            }
        }
    }
}

static void read_flare_textures(const NwnSections *file, NwnBlock *node) {
    ObBytes offsets =
        nwn_array(file, file->model.at + node->at + NWN_FLARE_TEXTURES_AT, 4, "flare textures");
    NwnStatement names = {.keyword = &nwn_keywords[NWN_TEXTURENAMES]};
    for (size_t i = 0; i < offsets.count; i += 4) {
        uint32_t offset = ob_load_u32(offsets.at + i);
        const uint8_t *name = nwn_slice(file, offset, 1, 1, "a flare's texture").at;
        OB_PUSH(
            file->job, names.words,
            ob_text_from_field(file->job, name, OB_MIN(file->model.count - offset, NWN_NAME_SIZE)));
    }
    if (offsets.count > 0) {
        nwn_add_stored(file->job, node, names);
    }
}

static const NwnKeyword *controller_of(const NwnSections *file, uint32_t id, NwnType type) {
    for (const NwnKeyword *keyword = nwn_keywords; keyword < nwn_keywords + nwn_keyword_count;
         keyword++) {
        if (keyword->controller && nwn_controller_id(keyword, file->other_ids) == id &&
            nwn_applies(keyword, type)) {
            return keyword;
        }
    }
    return &nwn_keywords[NWN_UNKNOWN_CONTROLLER];
}

static void read_controller(const NwnSections *file, NwnBlock *node, const uint8_t *record,
                            ObBytes data, bool in_clip) {
    NwnKey key;
    memcpy(&key, record, sizeof key);
    NwnStatement statement = {.keyword = controller_of(file, key.id, node->type),
                              .controller = key.id};
    bool bezier = key.columns != NWN_NO_COLUMNS && (key.columns & NWN_BEZIER_COLUMNS);
    size_t width = statement.keyword->controller ? statement.keyword->width : key.columns & 3;
    width *= bezier ? 3 : 1;
    size_t count = data.count / sizeof(float);
    if ((size_t)key.first_time + key.rows > count ||
        (width > 0 && key.first_value + width * key.rows > count)) {
        ob_fail_on(
            file->job, OB_DAMAGED, OB_CULPRIT(NODE, node->name),
            "byte %zu: a controller of node \"%s\" reaches past its data; the file is damaged",
            byte_of(file, record), node->name);
    }
    bool keyed =
        in_clip || (width == 0 && key.columns != NWN_NO_COLUMNS) || !statement.keyword->controller;
    size_t rows = keyed ? key.rows : OB_MIN(key.rows, 1);
    statement.keying = bezier ? NWN_BEZIER : NWN_KEYED;
    statement.keying = keyed ? statement.keying : NWN_PLAIN;
    statement.width = keyed ? 1 + width : statement.keyword->width;
    OB_NEW(file->job, statement.numbers, rows * statement.width);
    double *number = statement.numbers.at;
    for (size_t row = 0; row < rows; row++) {
        if (keyed) {
            *number++ = finite_at(file, data.at + sizeof(float) * (key.first_time + row));
        }
        for (size_t i = 0; i < statement.width - keyed; i++) {
            *number++ =
                finite_at(file, data.at + sizeof(float) * (key.first_value + row * width + i));
        }
    }
    nwn_add_stored(file->job, node, statement);
}

static NwnType type_of(uint32_t flags) {
    for (int type = 0; type < NWN_NODE_TYPES; type++) {
        if (nwn_layouts[type].flags == flags) {
            return (NwnType)type;
        }
    }
    return NWN_DUMMY;
}

static void read_node(Reader *reader, uint32_t offset, int32_t parent, size_t depth, bool in_clip) {
    const NwnSections *file = &reader->file;
    ObJob *job = file->job;
    const uint8_t *header = nwn_slice(file, offset, 1, nwn_layouts[NWN_DUMMY].size, "a node").at;
    if (reader->room-- == 0 || depth > OB_MAX_DEPTH || reader->nodes.count == OB_MAX_NODES) {
        ob_fail(job, OB_DAMAGED,
                "byte %zu: the nodes go round in a circle, or pass the limit of 65,535 nodes or "
                "1,024 levels of nesting",
                byte_of(file, header));
    }
    NwnBlock *node =
        nwn_new_block(job, type_of(ob_load_u32(header + NWN_FLAGS_AT)),
                      ob_text_from_field(job, header + NWN_NODE_NAME_AT, NWN_NODE_NAME_SIZE));
    int32_t index = (int32_t)reader->nodes.count;
    node->at = offset;
    node->parent = parent;
    node->part = ob_load_i32(header + NWN_PART_AT);
    add_word(job, node, &nwn_keywords[NWN_PARENT],
             parent == OB_NONE ? "NULL" : reader->nodes.at[parent]->name);
    OB_PUSH(job, reader->nodes, node);
    if (nwn_has_whole_header(node->type, in_clip)) {
        nwn_slice(file, offset, 1, nwn_layouts[node->type].size, "a node");
        read_fields(file, node);
    }
    ObBytes keys = nwn_array(file, header + NWN_KEYS_AT, sizeof(NwnKey), "controllers");
    ObBytes data = nwn_array(file, header + NWN_KEY_DATA_AT, sizeof(float), "controllers' data");
    for (size_t i = 0; i < keys.count; i += sizeof(NwnKey)) {
        read_controller(file, node, keys.at + i, data, in_clip);
    }
    if (nwn_has_whole_header(node->type, in_clip) && nwn_is_mesh(node->type)) {
        uint32_t hint = ob_load_u32(header + NWN_RENDERHINT_AT);
        add_word(job, node, &nwn_keywords[NWN_RENDERHINT],
                 hint < OB_COUNT(nwn_render_hints) ? nwn_render_hints[hint] : "");
        nwn_decompile_mesh(file, node);
    } else if (!in_clip && node->type == NWN_LIGHT) {
        read_flare_textures(file, node);
    }
    ObBytes children = nwn_array(file, header + NWN_CHILDREN_AT, 4, "a node's children");
    for (size_t i = 0; i < children.count; i += 4) {
        read_node(reader, ob_load_u32(children.at + i), index, depth + 1, in_clip);
    }
}

static void read_tree(Reader *reader, NwnBlock *block) {
    uint32_t root = ob_load_u32(reader->file.model.at + block->at + NWN_ROOT_AT);
    reader->nodes = (NwnBlocks){0};
    if (root != 0) {
        read_node(reader, root, OB_NONE, 1, block->type == NWN_CLIP);
    }
    for (size_t i = 0; i < reader->nodes.count; i++) {
        NwnBlock *node = reader->nodes.at[i];
        if (block->type == NWN_MODEL && node->type == NWN_SKIN) {
            nwn_decompile_skin(&reader->file, node, reader->nodes);
        }
        nwn_add_stored(reader->file.job, block,
                       (NwnStatement){.keyword = &nwn_keywords[NWN_NODE], .block = node});
    }
}

static NwnBlock *read_clip(Reader *reader, uint32_t offset) {
    const NwnSections *file = &reader->file;
    ObJob *job = file->job;
    const uint8_t *header = nwn_slice(file, offset, 1, nwn_layouts[NWN_CLIP].size, "a clip").at;
    NwnBlock *clip =
        nwn_new_block(job, NWN_CLIP, ob_text_from_field(job, header + NWN_NAME_AT, NWN_NAME_SIZE));
    clip->at = offset;
    read_fields(file, clip);
    ObBytes events = nwn_array(file, header + NWN_EVENTS_AT, NWN_EVENT_SIZE, "events");
    for (size_t i = 0; i < events.count; i += NWN_EVENT_SIZE) {
        const char *name =
            ob_text_from_field(job, events.at + i + sizeof(float), NWN_NODE_NAME_SIZE);
        nwn_add_stored(job, clip, nwn_event(job, finite_at(file, events.at + i), name));
    }
    read_tree(reader, clip);
    return clip;
}

/* Text needs these even if the model has no name. */
static void add_bracket(ObJob *job, NwnBlock *model, NwnName name) {
    nwn_add_stored(job, model, nwn_words(job, &nwn_keywords[name], model->name, NULL));
}

NwnFile nwn_decompile(ObJob *job, ObBytes bytes) {
    Reader reader = {.file = nwn_sections(job, bytes)};
    const uint8_t *header = reader.file.model.at;
    reader.room = reader.file.model.count / nwn_layouts[NWN_DUMMY].size;
    NwnBlock *model = nwn_new_block(job, NWN_MODEL, nwn_compiled_name(job, bytes));
    uint8_t classification = header[NWN_CLASSIFICATION_AT];
    add_bracket(job, model, NWN_NEWMODEL);
    nwn_add_stored(job, model,
                   nwn_words(job, &nwn_keywords[NWN_SUPERMODEL], model->name,
                             nwn_compiled_supermodel(job, bytes)));
    add_word(job, model, &nwn_keywords[NWN_CLASSIFICATION],
             classification < OB_COUNT(nwn_classifications) ? nwn_classifications[classification]
                                                            : "");
    if (!header[NWN_FOG_AT]) {
        add_number(job, model, &nwn_keywords[NWN_IGNOREFOG], 1);
    }
    read_fields(&reader.file, model);
    add_bracket(job, model, NWN_BEGIN_GEOMETRY);
    read_tree(&reader, model);
    add_bracket(job, model, NWN_END_GEOMETRY);
    ObBytes clips = nwn_array(&reader.file, header + NWN_CLIPS_AT, 4, "clips");
    for (size_t i = 0; i < clips.count; i += 4) {
        nwn_add_stored(job, model,
                       (NwnStatement){.keyword = &nwn_keywords[NWN_NEWANIM],
                                      .block = read_clip(&reader, ob_load_u32(clips.at + i))});
    }
    add_bracket(job, model, NWN_DONEMODEL);
    /* Junk there must not overflow the numbers that follow from it. */
    int32_t part_count = (int32_t)(ob_load_u32(header + NWN_NODE_COUNT_AT) & 0xFFFFFF);
    return (NwnFile){model, bytes, true, part_count};
}
