#include "formats/gltf/gltf.h"

#include "base/text.h"
#include "formats/companions.h"
#include "formats/gltf/attributes.h"
#include "formats/gltf/incoming.h"
#include "formats/gltf/writer.h"

static ObAttributeSpecs attributes(ObJob *job) {
    (void)job;
    static const ObAttributeSpec specs[] = {GLTF_ATTRIBUTES(OB_SPEC)};
    return (ObAttributeSpecs){specs, OB_COUNT(specs)};
}

static size_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

static void put_chunk_header(ObBuffer *out, const char *kind, size_t size) {
    ob_put_i32(out, (int32_t)padded(size));
    ob_put(out, kind, 4);
}

static ObBytes write_glb(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    enum { HEADER = 12, CHUNK_HEADER = 8, VERSION = 2 };
    GltfWriter *writer = gltf_from_document(job, request, companions, true);
    size_t size = gltf_close_buffer(writer, NULL);
    ObBytes text = ob_encode_json(writer->root);
    size_t total = HEADER + CHUNK_HEADER + padded(text.count) + (size ? CHUNK_HEADER + size : 0);
    ObBuffer out = {.job = job};
    ob_reserve(&out, total);
    ob_put_text(&out, "glTF");
    ob_put_i32(&out, VERSION);
    ob_put_i32(&out, (int32_t)total);
    put_chunk_header(&out, "JSON", text.count);
    ob_put(&out, text.at, text.count);
    ob_put(&out, "   ", padded(text.count) - text.count);
    if (size > 0) {
        put_chunk_header(&out, "BIN", size);
        gltf_put_buffer(writer, &out);
    }
    return out.bytes;
}

static ObBytes write_gltf(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    GltfWriter *writer = gltf_from_document(job, request, companions, false);
    ObBuffer out = {.job = job};
    gltf_put_buffer(writer, &out);
    if (out.bytes.count > 0) {
        ObCompanion data = {ob_print(job, "%s.bin", ob_safe_stem(job, request->name)), out.bytes,
                            .naming = OB_FREE_NAME};
        gltf_close_buffer(writer, ob_add_companion(job, request, companions, data)->name);
    }
    return ob_encode_json(writer->root);
}

#define GLTF_FORMAT                                                                                \
    .game = "gltf", .attributes = attributes, .metres_per_unit = 1, .facing = OB_FACING_MINUS_Y,   \
    .vertex_frames = OB_SOME_VERTEX_FRAMES, .sparse_keys = true, .lists_materials = true,          \
    .part_extensions = ".bin .png .jpg .jpeg .webp", .remasters = true, .read = gltf_read,         \
    .to_common = gltf_to_common, .remaster = gltf_keep_looks

const ObFormat ob_glb_format = {"glb",       "binary glTF",           ".glb",
                                GLTF_FORMAT, .sniff = gltf_is_binary, .write = write_glb};
const ObFormat ob_gltf_format = {
    "gltf", "glTF", ".gltf", GLTF_FORMAT, .sniff = gltf_is_text, .write = write_gltf};
