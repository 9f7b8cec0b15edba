/* Writes an MD2's two copies of its mesh: triangles with their texels, and GL commands. */
#include "base/buffer.h"
#include "base/cursor.h"
#include "base/map.h"
#include "formats/quake/md2.h"
#include "mesh/strips.h"

static bool keeps_everything(const Md2Writer *writer) {
    const QuakePrepared *prepared = &writer->prepared;
    bool same = prepared->same_triangles &&
                ob_same_bytes(&writer->header.skin_size, &writer->base->header.skin_size,
                              sizeof(QuakeTexel));
    for (size_t i = 0; same && i < prepared->triangles.count; i++) {
        same = quake_keeps_uvs(prepared, i);
    }
    return same;
}

typedef struct {
    ObBuffer records;
    bool *in_use; /* This marks the base's texels that are still used. */
    size_t base_count, next_free;
    ObMap numbers;
} TexelTable;

/* Corners that still show their texel keep its number in the table. */
static void keep_base_numbers(const Md2Writer *writer, const QuakeTexel *texels, TexelTable *table,
                              int32_t *numbers) {
    const QuakePrepared *prepared = &writer->prepared;
    for (size_t i = 0; i < 3 * prepared->triangles.count; i++) {
        int32_t origin = prepared->triangle_origins[i / 3];
        if (origin == OB_NONE) {
            continue;
        }
        size_t record = (size_t)writer->base->triangle_records.at[origin] * MD2_TRIANGLE_SIZE;
        size_t number =
            ob_load_u16(writer->base->sections[MD2_TRIANGLES].at + record + 6 + 2 * (i % 3));
        QuakeTexel stored = md2_texel(table->records.bytes, number);
        if (number < table->base_count && stored.s == texels[i].s && stored.t == texels[i].t) {
            numbers[i] = (int32_t)number;
            table->in_use[number] = true;
            *ob_map_slot(&table->numbers, (ObKey){{stored.s, stored.t}}) = numbers[i];
        }
    }
}

static int32_t number_of(TexelTable *table, QuakeTexel texel) {
    int32_t *number = ob_map_slot(&table->numbers, (ObKey){{texel.s, texel.t}});
    if (*number == OB_NONE) {
        while (table->next_free < table->base_count && table->in_use[table->next_free]) {
            table->next_free++;
        }
        if (table->next_free >= table->base_count) {
            ob_extend(&table->records, MD2_TEXEL_SIZE);
        }
        const int16_t record[] = {(int16_t)texel.s, (int16_t)texel.t};
        memcpy(table->records.bytes.at + table->next_free * MD2_TEXEL_SIZE, record, sizeof record);
        *number = (int32_t)table->next_free++;
    }
    return *number;
}

void md2_write_triangles(Md2Writer *writer) {
    const QuakePrepared *prepared = &writer->prepared;
    ObJob *job = prepared->job;
    if (keeps_everything(writer)) {
        writer->sections[MD2_TEXELS] = writer->base->sections[MD2_TEXELS];
        writer->sections[MD2_TRIANGLES] = writer->base->sections[MD2_TRIANGLES];
        return;
    }
    size_t corner_count = 3 * prepared->triangles.count;
    QuakeTexel *texels = ob_scratch(job, corner_count, sizeof *texels);
    for (size_t i = 0; i < prepared->triangles.count; i++) {
        quake_texels(prepared, i, writer->header.skin_size, -INT16_MIN, &texels[3 * i]);
    }
    int32_t *numbers = ob_scratch_indices(job, corner_count);
    ObBytes old = writer->base ? writer->base->sections[MD2_TEXELS] : (ObBytes){0};
    TexelTable table = {{.job = job},
                        ob_scratch(job, old.count, sizeof(bool)),
                        old.count / MD2_TEXEL_SIZE,
                        0,
                        ob_map_new(job, corner_count)};
    ob_put(&table.records, old.at, old.count);
    if (writer->base) {
        keep_base_numbers(writer, texels, &table, numbers);
    }
    ObBuffer out = {.job = job};
    for (size_t first = 0; first < corner_count; first += 3) {
        for (size_t corner = 0; corner < 3; corner++) {
            ob_put_u16(&out,
                       (uint16_t)prepared->triangles.vertices[first + quake_other_winding(corner)]);
        }
        for (size_t i = first; i < first + 3; i++) {
            ob_put_u16(&out, (uint16_t)(numbers[i] != OB_NONE ? numbers[i]
                                                              : number_of(&table, texels[i])));
        }
    }
    if (table.next_free > MD2_MOST_INDICES) {
        ob_fail_on(job, OB_CANT_HOLD, OB_CULPRIT(MESH, prepared->mesh->name),
                   "%zu different UVs, but MD2 holds 65,536; simplify the mesh", table.next_free);
    }
    writer->sections[MD2_TEXELS] = table.records.bytes;
    writer->sections[MD2_TRIANGLES] = out.bytes;
}

/* They are built from the sections just written, so the two copies agree. */
void md2_write_commands(Md2Writer *writer) {
    ObJob *job = writer->prepared.job;
    ObBytes records = writer->sections[MD2_TRIANGLES];
    size_t most = records.count / MD2_TRIANGLE_SIZE * 3;
    ObKey *corners = ob_scratch(job, most, sizeof *corners);
    ObInts points = {ob_scratch(job, most, sizeof(int32_t)), 0};
    ObMap first_alike = ob_map_new(job, most);
    for (size_t at = 0; at < records.count; at += MD2_TRIANGLE_SIZE) {
        bool usable = true;
        for (size_t i = 0; i < 3; i++) {
            size_t number = ob_load_u16(records.at + at + 6 + 2 * i);
            corners[points.count + i] =
                (ObKey){{ob_load_u16(records.at + at + 2 * i), (int32_t)number}};
            usable = usable && corners[points.count + i].parts[0] < writer->header.vertex_count;
        }
        for (size_t i = 0; usable && i < 3; i++, points.count++) {
            int32_t *point = ob_map_slot(&first_alike, corners[points.count]);
            *point = *point == OB_NONE ? (int32_t)points.count : *point;
            points.at[points.count] = *point;
        }
    }
    ObStrips strips = ob_build_strips(job, points);
    QuakeTexel size = writer->header.skin_size;
    ObBuffer out = {.job = job};
    for (size_t i = 0; i < strips.count; i++) {
        ObInts strip = strips.at[i].corners;
        ob_put_i32(&out, (int32_t)strip.count * (strips.at[i].fan ? -1 : 1));
        for (size_t k = 0; k < strip.count; k++) {
            const int32_t *corner = corners[strip.at[k]].parts;
            QuakeTexel texel = md2_texel(writer->sections[MD2_TEXELS], (size_t)corner[1]);
            ob_put_f32(&out, (float)((texel.s + 0.5) / OB_MAX(size.s, 1)));
            ob_put_f32(&out, (float)((texel.t + 0.5) / OB_MAX(size.t, 1)));
            ob_put_i32(&out, corner[0]);
        }
    }
    ob_put_i32(&out, 0);
    writer->sections[MD2_COMMANDS] = out.bytes;
    writer->header.command_count = (int32_t)(out.bytes.count / sizeof(int32_t));
}
