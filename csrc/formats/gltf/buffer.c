/* Stores accessors and images in the file's buffer. Small accessors of one stride share a view. */
#include <math.h>

#include "base/limits.h"
#include "base/map.h"
#include "formats/gltf/writer.h"

enum { FOR_VERTICES = 34962, FOR_INDICES = 34963, WIDEST_ROW = 16, FIRST_ROOM = 256 };
/* Some engines copy an accessor's whole view to read it. */
enum { LARGEST_SHARED_VIEW = 1 << 16 };

/* The view for vertices of a stride is the one at FIRST_VERTEX_VIEW plus a quarter of it, less 1.
 */
enum {
    DATA_VIEW,
    MATRIX_VIEW,
    INDEX_VIEW,
    FIRST_VERTEX_VIEW,
    SHARED_VIEWS = FIRST_VERTEX_VIEW + 4
};

/* A view's pieces follow each other, and each is padded to four bytes. */
typedef struct {
    ObJson *json;
    OB_ARRAY(ObBytes) pieces;
    size_t size;
} View;

/* This is an accessor that later ones may be equal to. */
typedef struct {
    ObKey key;
    ObBytes bytes;
    int32_t accessor;
} Known;

struct GltfBuffer {
    OB_ARRAY(View) views;
    int32_t shared[SHARED_VIEWS];
    OB_ARRAY(Known) known;
    ObMap by_content;
    size_t room; /* The map has room for so many. */
};

GltfBuffer *gltf_new_buffer(ObJob *job) {
    GltfBuffer *buffer = ob_alloc(job, 1, sizeof *buffer);
    for (size_t i = 0; i < SHARED_VIEWS; i++) {
        buffer->shared[i] = OB_NONE;
    }
    return buffer;
}

uint64_t gltf_hash(ObBytes bytes) {
    uint64_t hash = bytes.count;
    for (size_t at = 0; at < bytes.count; at += sizeof hash) {
        uint64_t word = 0;
        if (at + sizeof word <= bytes.count) {
            memcpy(&word, bytes.at + at, sizeof word);
        } else {
            memcpy(&word, bytes.at + at, bytes.count - at);
        }
        hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 29;
    }
    return hash;
}

static int32_t new_view(GltfWriter *writer) {
    int32_t index = 0;
    View view = {.json = gltf_add(writer, "bufferViews", &index)};
    ob_json_int(view.json, "buffer", 0);
    OB_PUSH(writer->job, writer->buffer->views, view);
    return index;
}

/* Returns where in the view the bytes start. */
static size_t append(GltfWriter *writer, int32_t index, ObBytes bytes) {
    View *view = &writer->buffer->views.at[index];
    size_t start = (view->size + 3) / 4 * 4;
    OB_PUSH(writer->job, view->pieces, bytes);
    view->size = start + bytes.count;
    return start;
}

int32_t gltf_add_view(GltfWriter *writer, ObBytes bytes) {
    int32_t index = new_view(writer);
    append(writer, index, bytes);
    return index;
}

/* Puts bytes into one of the shared views, and says in `json` where they are. */
static void store(GltfWriter *writer, size_t shared, ObBytes bytes, ObJson *json) {
    int32_t *index = &writer->buffer->shared[shared];
    if (*index == OB_NONE ||
        writer->buffer->views.at[*index].size + bytes.count > LARGEST_SHARED_VIEW) {
        *index = new_view(writer);
        ObJson *view = writer->buffer->views.at[*index].json;
        if (shared >= INDEX_VIEW) {
            ob_json_int(view, "target", shared == INDEX_VIEW ? FOR_INDICES : FOR_VERTICES);
        }
        if (shared >= FIRST_VERTEX_VIEW) {
            ob_json_int(view, "byteStride", 4 * (int64_t)(shared - FIRST_VERTEX_VIEW + 1));
        }
    }
    ob_json_int(json, "bufferView", *index);
    size_t start = append(writer, *index, bytes);
    if (start > 0) {
        ob_json_int(json, "byteOffset", (int64_t)start);
    }
}

static size_t size_of(GltfComponent component) {
    return component >= GLTF_UNSIGNED_INT ? 4 : component >= GLTF_SHORT ? 2 : 1;
}

static ObJson *new_accessor(GltfWriter *writer, GltfLayout layout, size_t count, int32_t *index) {
    static const char *const types[WIDEST_ROW + 1] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [WIDEST_ROW] = "MAT4"};
    ObJson *accessor = gltf_add(writer, "accessors", index);
    ob_json_int(accessor, "componentType", layout.component);
    ob_json_int(accessor, "count", (int64_t)count);
    ob_json_text(accessor, "type", types[layout.width]);
    if (layout.is_normalized) {
        ob_json_bool(accessor, "normalized", true);
    }
    return accessor;
}

/* Returns the number as the layout stores it. */
static float stored(GltfLayout layout, float value) {
    static const float greatest[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX};
    if (layout.component == GLTF_FLOAT) {
        return value;
    }
    float most = greatest[layout.component - GLTF_BYTE];
    float least = layout.component == GLTF_BYTE || layout.component == GLTF_SHORT ? -most : 0;
    value = layout.is_normalized ? value * most : value;
    value = value > least ? OB_MIN(value, most) : least;
    return (float)(int32_t)(value + (value < 0 ? -0.5F : 0.5F));
}

/* `has_zeros` says that the accessor also has rows of zeros. */
static void add_bounds(ObJson *accessor, GltfLayout layout, ObFloats rows, bool has_zeros) {
    float low[3] = {0};
    float high[3] = {0};
    for (size_t k = 0; k < layout.width; k++) {
        float least = has_zeros ? 0 : rows.at[k];
        float most = least;
        for (size_t i = k; i < rows.count; i += layout.width) {
            least = OB_MIN(rows.at[i], least);
            most = OB_MAX(rows.at[i], most);
        }
        low[k] = stored(layout, least);
        high[k] = stored(layout, most);
    }
    ob_json_floats(accessor, "min", low, layout.width);
    ob_json_floats(accessor, "max", high, layout.width);
}

/* Returns the accessor that has these bytes in this layout, or else OB_NONE. The caller then adds
 * it as the next. */
static int32_t find_equal(GltfWriter *writer, GltfLayout layout, size_t view, ObBytes bytes) {
    GltfBuffer *buffer = writer->buffer;
    if (buffer->known.count == buffer->room) {
        buffer->room = OB_MAX(4 * buffer->room, FIRST_ROOM);
        buffer->by_content = ob_map_new(writer->job, buffer->room);
        for (size_t i = 0; i < buffer->known.count; i++) {
            *ob_map_slot(&buffer->by_content, buffer->known.at[i].key) = (int32_t)i;
        }
    }
    uint64_t hash = gltf_hash(bytes);
    size_t kind = layout.width << 8 | view << 2 | layout.is_normalized << 1 | layout.has_bounds;
    ObKey key = {{(int32_t)hash, (int32_t)(hash >> 32), (int32_t)layout.component, (int32_t)kind}};
    int32_t *slot = ob_map_slot(&buffer->by_content, key);
    if (*slot != OB_NONE && OB_SAME(buffer->known.at[*slot].bytes, bytes)) {
        return buffer->known.at[*slot].accessor;
    }
    *slot = (int32_t)buffer->known.count;
    OB_PUSH(writer->job, buffer->known,
            (Known){key, bytes, ob_json_last(ob_json_list(writer->root, "accessors")) + 1});
    return OB_NONE;
}

static ObBytes bytes_of(ObFloats rows) {
    return (ObBytes){(uint8_t *)rows.at, rows.count * sizeof(float)};
}

static ObBytes as_integers(ObJob *job, GltfLayout layout, size_t stride, ObFloats rows) {
    ObBytes bytes;
    OB_NEW(job, bytes, rows.count / layout.width * stride);
    uint8_t *row = bytes.at;
    for (size_t i = 0; i < rows.count; i += layout.width, row += stride) {
        for (size_t k = 0; k < layout.width; k++) {
            uint16_t number = (uint16_t)(int32_t)stored(layout, rows.at[i + k]);
            if (layout.component < GLTF_SHORT) {
                row[k] = (uint8_t)number;
            } else {
                memcpy(&row[2 * k], &number, sizeof number);
            }
        }
    }
    return bytes;
}

int32_t gltf_add_rows(GltfWriter *writer, GltfLayout layout, ObFloats rows) {
    size_t stride = layout.width * size_of(layout.component);
    stride = layout.is_vertex_data ? (stride + 3) / 4 * 4 : stride;
    size_t view = layout.is_vertex_data        ? FIRST_VERTEX_VIEW + stride / 4 - 1
                  : layout.width == WIDEST_ROW ? MATRIX_VIEW
                                               : DATA_VIEW;
    ObBytes bytes = layout.component == GLTF_FLOAT ? bytes_of(rows)
                                                   : as_integers(writer->job, layout, stride, rows);
    int32_t index = find_equal(writer, layout, view, bytes);
    if (index == OB_NONE) {
        ObJson *accessor = new_accessor(writer, layout, rows.count / layout.width, &index);
        store(writer, view, bytes, accessor);
        if (layout.has_bounds) {
            add_bounds(accessor, layout, rows, false);
        }
    }
    return index;
}

/* A list of triangles may not hold its type's greatest number, so that is left free. */
static ObBytes encode_indices(ObJob *job, ObInts indices, size_t limit, GltfComponent *component) {
    *component = limit < UINT16_MAX ? GLTF_UNSIGNED_SHORT : GLTF_UNSIGNED_INT;
    if (*component == GLTF_UNSIGNED_INT) {
        return (ObBytes){(uint8_t *)indices.at, indices.count * sizeof(int32_t)};
    }
    uint16_t *narrow = ob_alloc(job, indices.count, sizeof *narrow);
    for (size_t i = 0; i < indices.count; i++) {
        narrow[i] = (uint16_t)indices.at[i];
    }
    return (ObBytes){(uint8_t *)narrow, indices.count * sizeof *narrow};
}

int32_t gltf_add_indices(GltfWriter *writer, ObInts indices, size_t vertex_count) {
    GltfLayout layout = {GLTF_UNSIGNED_SHORT, .width = 1};
    ObBytes bytes = encode_indices(writer->job, indices, vertex_count, &layout.component);
    int32_t index = find_equal(writer, layout, INDEX_VIEW, bytes);
    if (index == OB_NONE) {
        store(writer, INDEX_VIEW, bytes, new_accessor(writer, layout, indices.count, &index));
    }
    return index;
}

int32_t gltf_add_sparse_rows(GltfWriter *writer, GltfLayout layout, size_t count, ObInts places,
                             ObFloats rows) {
    /* glTF wants at least one row. */
    if (places.count == 0) {
        OB_NEW(writer->job, places, 1);
        OB_NEW(writer->job, rows, layout.width);
    }
    int32_t index = 0;
    ObJson *accessor = new_accessor(writer, layout, count, &index);
    ObJson *sparse = ob_json_object(accessor, "sparse");
    GltfComponent component = GLTF_UNSIGNED_INT;
    ob_json_int(sparse, "count", (int64_t)places.count);
    /* Godot takes these two only in views of their own. */
    ObJson *indices = ob_json_object(sparse, "indices");
    ob_json_int(indices, "bufferView",
                gltf_add_view(writer, encode_indices(writer->job, places, count, &component)));
    ob_json_int(indices, "componentType", component);
    ob_json_int(ob_json_object(sparse, "values"), "bufferView",
                gltf_add_view(writer, bytes_of(rows)));
    if (layout.has_bounds) {
        add_bounds(accessor, layout, rows, places.count < count);
    }
    return index;
}

size_t gltf_close_buffer(GltfWriter *writer, const char *file_name) {
    size_t size = 0;
    for (size_t i = 0; i < writer->buffer->views.count; i++) {
        const View *view = &writer->buffer->views.at[i];
        ob_json_int(view->json, "byteOffset", (int64_t)size);
        ob_json_int(view->json, "byteLength", (int64_t)view->size);
        size += (view->size + 3) / 4 * 4;
    }
    if (size > OB_MAX_FILE_BYTES) {
        ob_fail(writer->job, OB_OVER_LIMIT, "it would pass the limit of 1 GiB a file");
    }
    if (size > 0) {
        ObJson *buffer = gltf_add(writer, "buffers", &(int32_t){0});
        ob_json_int(buffer, "byteLength", (int64_t)size);
        if (file_name) {
            ob_json_text(buffer, "uri", gltf_uri(writer->job, file_name));
        }
    }
    return size;
}

void gltf_put_buffer(const GltfWriter *writer, ObBuffer *out) {
    for (size_t i = 0; i < writer->buffer->views.count; i++) {
        const View *view = &writer->buffer->views.at[i];
        for (size_t k = 0; k < view->pieces.count; k++) {
            ob_put(out, view->pieces.at[k].at, view->pieces.at[k].count);
            ob_extend(out, -view->pieces.at[k].count % 4);
        }
    }
}
