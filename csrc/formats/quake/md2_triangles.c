/* An MD2's two copies of its mesh: triangles with their texels, and GL commands. */
#include "base/buffer.h"
#include "base/cursor.h"
#include "base/map.h"
#include "formats/quake/md2.h"
#include "mesh/strips.h"

static bool keeps_everything(const Md2Writer *writer) {
    const ObDraft *draft = &writer->draft;
    bool same =
        draft->same_triangles &&
        ob_same_bytes(&writer->header.skin_size, &writer->base->header.skin_size, sizeof(ObTexel));
    for (size_t i = 0; same && i < draft->triangles.count; i++) {
        same = ob_quake_keeps_uvs(draft, i);
    }
    return same;
}

typedef struct {
    ObBuffer records;
    bool *in_use; /* of the base's */
    size_t base_count, next_free;
    ObMap places;
} TexelTable;

/* Corners that still show their texel keep its place in the table. */
static void keep_base_places(const Md2Writer *writer, const ObTexel *texels, TexelTable *table,
                             int32_t *places) {
    const ObDraft *draft = &writer->draft;
    for (size_t i = 0; i < 3 * draft->triangles.count; i++) {
        int32_t origin = draft->triangle_origins[i / 3];
        if (origin == OB_NONE) {
            continue;
        }
        size_t record = (size_t)writer->base->triangle_records.at[origin] * MD2_TRIANGLE_SIZE;
        size_t place =
            ob_load_u16(writer->base->sections[MD2_TRIANGLES].at + record + 6 + 2 * (i % 3));
        ObTexel stored = ob_md2_texel(table->records.bytes, place);
        if (place < table->base_count && stored.s == texels[i].s && stored.t == texels[i].t) {
            places[i] = (int32_t)place;
            table->in_use[place] = true;
            *ob_map_slot(&table->places, (ObKey){{stored.s, stored.t}}) = places[i];
        }
    }
}

static int32_t place_of(TexelTable *table, ObTexel texel) {
    int32_t *place = ob_map_slot(&table->places, (ObKey){{texel.s, texel.t}});
    if (*place == OB_NONE) {
        while (table->next_free < table->base_count && table->in_use[table->next_free]) {
            table->next_free++;
        }
        if (table->next_free >= table->base_count) {
            ob_extend(&table->records, MD2_TEXEL_SIZE);
        }
        const int16_t record[] = {(int16_t)texel.s, (int16_t)texel.t};
        memcpy(table->records.bytes.at + table->next_free * MD2_TEXEL_SIZE, record, sizeof record);
        *place = (int32_t)table->next_free++;
    }
    return *place;
}

void ob_md2_write_triangles(Md2Writer *writer) {
    const ObDraft *draft = &writer->draft;
    ObJob *job = draft->job;
    if (keeps_everything(writer)) {
        writer->sections[MD2_TEXELS] = writer->base->sections[MD2_TEXELS];
        writer->sections[MD2_TRIANGLES] = writer->base->sections[MD2_TRIANGLES];
        return;
    }
    size_t corner_count = 3 * draft->triangles.count;
    ObTexel *texels = ob_scratch(job, corner_count, sizeof *texels);
    for (size_t i = 0; i < draft->triangles.count; i++) {
        ob_quake_texels(draft, i, writer->header.skin_size, -INT16_MIN, &texels[3 * i]);
    }
    int32_t *places = ob_scratch_indices(job, corner_count);
    ObBytes old = writer->base ? writer->base->sections[MD2_TEXELS] : (ObBytes){0};
    TexelTable table = {{.job = job},
                        ob_scratch(job, old.count, sizeof(bool)),
                        old.count / MD2_TEXEL_SIZE,
                        0,
                        ob_map_new(job, corner_count)};
    ob_put(&table.records, old.at, old.count);
    if (writer->base) {
        keep_base_places(writer, texels, &table, places);
    }
    ObBuffer out = {.job = job};
    for (size_t first = 0; first < corner_count; first += 3) {
        for (size_t corner = 0; corner < 3; corner++) {
            ob_put_u16(&out, (uint16_t)draft->triangles.vertices[first + ob_other_winding(corner)]);
        }
        for (size_t i = first; i < first + 3; i++) {
            ob_put_u16(&out,
                       (uint16_t)(places[i] != OB_NONE ? places[i] : place_of(&table, texels[i])));
        }
    }
    if (table.next_free > MD2_MOST_INDICES) {
        ob_fail_on(job, OB_CANT_HOLD, OB_CULPRIT(MESH, draft->mesh->name),
                   "%zu different UVs, but MD2 holds 65,536; simplify the mesh", table.next_free);
    }
    writer->sections[MD2_TEXELS] = table.records.bytes;
    writer->sections[MD2_TRIANGLES] = out.bytes;
}

/* They are built from the sections just written, so the two copies agree. */
void ob_md2_write_commands(Md2Writer *writer) {
    ObJob *job = writer->draft.job;
    ObBytes records = writer->sections[MD2_TRIANGLES];
    size_t most = records.count / MD2_TRIANGLE_SIZE * 3;
    ObKey *corners = ob_scratch(job, most, sizeof *corners);
    ObInts points = {ob_scratch(job, most, sizeof(int32_t)), 0};
    ObMap first_alike = ob_map_new(job, most);
    for (size_t at = 0; at < records.count; at += MD2_TRIANGLE_SIZE) {
        bool usable = true;
        for (size_t i = 0; i < 3; i++) {
            size_t place = ob_load_u16(records.at + at + 6 + 2 * i);
            corners[points.count + i] =
                (ObKey){{ob_load_u16(records.at + at + 2 * i), (int32_t)place}};
            usable = usable && corners[points.count + i].parts[0] < writer->header.vertex_count;
        }
        for (size_t i = 0; usable && i < 3; i++, points.count++) {
            int32_t *point = ob_map_slot(&first_alike, corners[points.count]);
            *point = *point == OB_NONE ? (int32_t)points.count : *point;
            points.at[points.count] = *point;
        }
    }
    ObStrips strips = ob_build_strips(job, points);
    ObTexel size = writer->header.skin_size;
    ObBuffer out = {.job = job};
    for (size_t i = 0; i < strips.count; i++) {
        ObInts strip = strips.at[i].corners;
        ob_put_i32(&out, (int32_t)strip.count * (strips.at[i].fan ? -1 : 1));
        for (size_t k = 0; k < strip.count; k++) {
            const int32_t *corner = corners[strip.at[k]].parts;
            ObTexel texel = ob_md2_texel(writer->sections[MD2_TEXELS], (size_t)corner[1]);
            ob_put_f32(&out, (float)((texel.s + 0.5) / OB_MAX(size.s, 1)));
            ob_put_f32(&out, (float)((texel.t + 0.5) / OB_MAX(size.t, 1)));
            ob_put_i32(&out, corner[0]);
        }
    }
    ob_put_i32(&out, 0);
    writer->sections[MD2_COMMANDS] = out.bytes;
    writer->header.command_count = (int32_t)(out.bytes.count / sizeof(int32_t));
}
