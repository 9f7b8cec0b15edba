#include "base/text.h"
#include "formats/tomb/wad.h"

static size_t offset_of(const TombWad *wad, const uint8_t *bytes) {
    return (size_t)(bytes - wad->file.bytes.at);
}

void wad_add_blank_pages(ObJob *job, TombWad *wad, size_t count) {
    OB_NEW(job, wad->images, count);
    for (size_t page = 0; page < count; page++) {
        ObImage *image = &wad->images.at[page];
        *image =
            (ObImage){.name = ob_print(job, "%s page %zu", ob_file_stem(job, wad->file.name), page),
                      .origin = (int32_t)page,
                      .width = TOMB_PAGE,
                      .height = TOMB_PAGE};
        OB_NEW(job, image->pixels, 4 * ob_pixel_count(image));
    }
}

static void read_pages(ObJob *job, TombWad *wad) {
    ObBytes pixels = wad->sections[WAD_PIXELS];
    wad_add_blank_pages(job, wad, (pixels.count + WAD_PAGE_BYTES - 1) / WAD_PAGE_BYTES);
    for (size_t page = 0; page < wad->images.count; page++) {
        ObImage *image = &wad->images.at[page];
        const uint8_t *from = &pixels.at[page * WAD_PAGE_BYTES];
        size_t count = OB_MIN(pixels.count - page * WAD_PAGE_BYTES, WAD_PAGE_BYTES) / 3;
        for (size_t i = 0; i < count; i++) {
            memcpy(&image->pixels.at[4 * i], &from[3 * i], 3);
            image->pixels.at[4 * i + 3] = UINT8_MAX;
        }
        tomb_key_magenta(image);
    }
}

/* Returns the items of a section that a record at `owner` refers to. */
static const uint8_t *items_at(ObJob *job, const TombWad *wad, WadSection section, size_t first,
                               size_t count, const uint8_t *owner) {
    size_t size = wad_item_sizes[section];
    size_t total = wad->sections[section].count / size;
    if (count > 0 && (first > total || count > total - first)) {
        ob_fail(job, OB_DAMAGED,
                "byte %zu: expected %zu %s from number %zu on, but there are %zu; it is damaged",
                offset_of(wad, owner), count, wad_section_names[section], first, total);
    }
    return count > 0 ? &wad->sections[section].at[first * size] : NULL;
}

static void read_meshes(ObJob *job, const TombWad *wad, const WadDialect *dialect,
                        TombObject *object, size_t first, size_t count) {
    const uint8_t *pointers =
        items_at(job, wad, WAD_POINTERS, first, count, object->source.bytes.at);
    OB_NEW(job, object->bones, count);
    for (size_t i = 0; i < count; i++) {
        object->bones.at[i].parent = OB_NONE;
        object->bones.at[i].mesh =
            dialect->read_mesh(job, wad, ob_load_u32(&pointers[4 * i]), dialect->context);
    }
}

static void read_moveable(ObJob *job, const TombWad *wad, const WadDialect *dialect,
                          TombObject *object) {
    WadMoveable record;
    WAD_LOAD(record, object->source.bytes);
    object->slot = (int32_t)record.slot;
    read_meshes(job, wad, dialect, object, record.first_pointer, record.mesh_count);
    size_t count = record.mesh_count > 0 ? record.mesh_count - 1U : 0;
    const uint8_t *links =
        items_at(job, wad, WAD_LINKS, record.first_link, 4 * count, object->source.bytes.at);
    for (size_t i = 0; i < count; i++) {
        TombBone *bone = &object->bones.at[i + 1];
        bone->source.bytes = (ObBytes){(uint8_t *)&links[16 * i], 16};
        bone->operation = ob_load_i32(bone->source.bytes.at);
        for (size_t axis = 0; axis < 3; axis++) {
            bone->offset[axis] = (float)ob_load_i32(&bone->source.bytes.at[4 * (axis + 1)]);
        }
    }
    tomb_follow_operations(job, object);
}

static void read_static(ObJob *job, const TombWad *wad, const WadDialect *dialect,
                        TombObject *object) {
    WadStatic record;
    WAD_LOAD(record, object->source.bytes);
    object->slot = (int32_t)record.slot;
    object->flags = record.flags;
    object->visibility = wad_load_box((const uint8_t *)record.visibility);
    object->collision = wad_load_box((const uint8_t *)record.collision);
    read_meshes(job, wad, dialect, object, record.pointer, 1);
}

void wad_read_objects(ObJob *job, TombWad *wad, const WadDialect *dialect) {
    TombSlots slots = tomb_slots_of(job, wad->game);
    for (WadSection section = WAD_MOVEABLES; section <= WAD_STATICS; section++) {
        size_t size = wad_item_size(dialect, section);
        for (size_t at = 0; at < wad->sections[section].count; at += size) {
            TombObject object = {.is_static = section == WAD_STATICS,
                                 .source = {{&wad->sections[section].at[at], size}, false}};
            /* Both kinds of record start with their slot. */
            job->current_model =
                tomb_slot_name(&slots, object.is_static, ob_load_i32(object.source.bytes.at));
            (object.is_static ? read_static : read_moveable)(job, wad, dialect, &object);
            OB_PUSH(job, wad->objects, object);
        }
    }
    wad_read_animations(job, wad, dialect, &slots);
}

void wad_read(ObJob *job, TombWad *wad) {
    ObCursor cursor = {job, wad->file.bytes, 0};
    wad->game = ob_take_i32(&cursor, "the version") == WAD_TRNG_VERSION ? TOMB_TRNG : TOMB_TR4;
    for (size_t i = 0; i < TOMB_SECTIONS; i++) {
        uint32_t count = (uint32_t)ob_take_i32(&cursor, wad_section_names[i]);
        wad->sections[i] = ob_take(&cursor, count, wad_item_sizes[i], wad_section_names[i]);
    }
    wad->body = ob_take_rest(&cursor);
    read_pages(job, wad);
    wad_read_objects(job, wad, &(WadDialect){.read_mesh = wad_read_mesh});
}
