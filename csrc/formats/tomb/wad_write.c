#include "base/text.h"
#include "formats/tomb/pages.h"
#include "formats/tomb/pieces.h"
#include "formats/tomb/slots.h"

typedef struct {
    ObJob *job;
    const TombWad *wad;
    WadTables tables;
    bool same_objects;
    WadPieces pointers, links; /* Each object has one of each. */
} Writer;

static bool lay_out(Writer *writer, WadSection section, WadPieces pieces, bool may_stay) {
    writer->tables.sections[section] = wad_lay_out(
        writer->job, pieces, writer->wad->sections[section], &may_stay, section == WAD_MESHES);
    return may_stay;
}

static bool keeps_bone_count(const TombObject *object) {
    return object->before && object->before->bones.count == object->bones.count;
}

static WadPieces mesh_pieces(Writer *writer) {
    ObJob *job = writer->job;
    const TombWad *wad = writer->wad;
    TombSlots slots = tomb_slots_of(job, wad->game);
    WadPages *pages = wad_begin_pages(job, wad);
    WadPieces pieces = {0};
    for (const TombObject *object = wad->objects.at; object < wad->objects.at + wad->objects.count;
         object++) {
        const char *owner = tomb_slot_name(&slots, object->is_static, object->slot);
        writer->same_objects &= keeps_bone_count(object);
        for (size_t i = 0; i < object->bones.count; i++) {
            const TombMesh *mesh = &object->bones.at[i].mesh;
            ObBytes old = mesh->source.bytes;
            WadPiece piece = {
                wad_write_mesh(job, mesh, pages, ob_print(job, "mesh %zu of %s", i, owner)), false,
                old.count > 0 ? (size_t)(old.at - wad->sections[WAD_MESHES].at) : 0};
            piece.has_offset = old.count == piece.bytes.count;
            OB_PUSH(job, pieces, piece);
        }
    }
    wad_finish_pages(pages, writer->tables.sections);
    return pieces;
}

static void write_meshes(Writer *writer) {
    TombObjects objects = writer->wad->objects;
    WadPieces meshes = mesh_pieces(writer);
    lay_out(writer, WAD_MESHES, meshes, writer->same_objects);
    if (meshes.count > UINT16_MAX) {
        ob_fail(writer->job, OB_CANT_HOLD, "it passes the limit of 65,535 meshes a .wad");
    }
    OB_NEW(writer->job, writer->pointers, objects.count);
    for (size_t i = 0, next = 0; i < objects.count; i++) {
        const TombObject *object = &objects.at[i];
        ObBuffer out = {.job = writer->job};
        for (size_t k = 0; k < object->bones.count && next < meshes.count; k++) {
            ob_put_i32(&out, (int32_t)meshes.at[next++].offset);
        }
        size_t field =
            object->is_static ? offsetof(WadStatic, pointer) : offsetof(WadMoveable, first_pointer);
        writer->pointers.at[i] = (WadPiece){
            out.bytes, object->before != NULL,
            object->before ? (size_t)4 * ob_load_u16(&object->source.bytes.at[field]) : 0};
    }
    lay_out(writer, WAD_POINTERS, writer->pointers, writer->same_objects);
}

static void write_links(Writer *writer) {
    TombObjects objects = writer->wad->objects;
    OB_NEW(writer->job, writer->links, objects.count);
    for (size_t i = 0; i < objects.count; i++) {
        const TombObject *object = &objects.at[i];
        ObBuffer out = {.job = writer->job};
        for (size_t k = 1; k < object->bones.count; k++) {
            const TombBone *bone = &object->bones.at[k];
            ob_put_i32(&out, bone->operation);
            for (size_t axis = 0; axis < 3; axis++) {
                ob_put_i32(&out, tomb_is_kept(bone->source)
                                     ? ob_load_i32(&bone->source.bytes.at[4 * (axis + 1)])
                                     : tomb_round(bone->offset[axis], INT32_MIN, INT32_MAX));
            }
        }
        WadMoveable old;
        WAD_LOAD(old, object->source.bytes);
        writer->links.at[i] =
            (WadPiece){out.bytes, object->before != NULL, (size_t)4 * old.first_link};
    }
    lay_out(writer, WAD_LINKS, writer->links, writer->same_objects);
}

static void put_moveable(const Writer *writer, size_t index, ObBuffer *out) {
    const TombObject *object = &writer->wad->objects.at[index];
    WadMoveable old;
    WAD_LOAD(old, object->source.bytes);
    WadMoveable record = {(uint32_t)object->slot,
                          (uint16_t)object->bones.count,
                          (uint16_t)(writer->pointers.at[index].offset / 4),
                          (uint32_t)(writer->links.at[index].offset / 4),
                          writer->tables.key_offsets[index],
                          OB_NONE};
    if (object->animations.count > 0) {
        record.first_animation = wad_short(writer->job, writer->tables.first_animations[index],
                                           "the number of animations", "the .wad");
    }
    if (object->before && writer->tables.keys_in_place) {
        record.key_offset = old.key_offset;
        record.first_animation = old.first_animation;
    }
    ob_put(out, &record, sizeof record);
}

static void put_static(const Writer *writer, size_t index, ObBuffer *out) {
    const TombObject *object = &writer->wad->objects.at[index];
    WadStatic record = {.slot = (uint32_t)object->slot,
                        .pointer = (uint16_t)(writer->pointers.at[index].offset / 4),
                        .flags = (uint16_t)object->flags};
    wad_store_box(object->visibility, record.visibility);
    wad_store_box(object->collision, record.collision);
    ob_put(out, &record, sizeof record);
}

ObBytes wad_write(ObJob *job, const TombWad *wad) {
    size_t count = wad->objects.count;
    Writer writer = {job, wad,
                     .tables = {.first_animations = ob_scratch(job, count, sizeof(int32_t)),
                                .key_offsets = ob_scratch(job, count, sizeof(uint32_t))},
                     .same_objects =
                         count == wad->sections[WAD_MOVEABLES].count / sizeof(WadMoveable) +
                                      wad->sections[WAD_STATICS].count / sizeof(WadStatic)};
    write_meshes(&writer);
    write_links(&writer);
    wad_write_animations(job, wad, &writer.tables);
    ObBuffer records[] = {{.job = job}, {.job = job}};
    for (size_t i = 0; i < count; i++) {
        bool is_static = wad->objects.at[i].is_static;
        (is_static ? put_static : put_moveable)(&writer, i, &records[is_static]);
    }
    writer.tables.sections[WAD_MOVEABLES] = records[0].bytes;
    writer.tables.sections[WAD_STATICS] = records[1].bytes;
    ObBuffer out = {.job = job};
    ob_put_i32(&out, wad->game == TOMB_TRNG ? WAD_TRNG_VERSION : WAD_VERSION);
    for (size_t i = 0; i < TOMB_SECTIONS; i++) {
        ObBytes section = writer.tables.sections[i];
        ob_put_i32(&out, (int32_t)(section.count / wad_item_sizes[i]));
        ob_put(&out, section.at, section.count);
    }
    ob_put(&out, wad->body.at, wad->body.count);
    return out.bytes;
}
