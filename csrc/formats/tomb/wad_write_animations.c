/* Writes the five sections that hold animations, with all frames and references numbered again. */
#include "formats/tomb/angles.h"
#include "formats/tomb/follow.h"
#include "formats/tomb/pieces.h"
#include "formats/tomb/slots.h"
#include "formats/tomb/wad.h"

typedef struct {
    const TombAnimation *animation;
    const char *owner;
    size_t first; /* This is the owner's first animation. */
    WadAnimation record;
} Row;

typedef struct {
    ObJob *job;
    const TombWad *wad;
    WadTables *tables;
    OB_ARRAY(Row) rows;
    int32_t *row_of; /* This is indexed by the number that the file gave an animation. */
    bool same_rows;  /* The rows are the file's animations, in their order. */
} Writer;

static int32_t old_number(const Writer *writer, const TombAnimation *before) {
    return before ? (int32_t)((size_t)(before->source.bytes.at -
                                       writer->wad->sections[WAD_ANIMATIONS].at) /
                              sizeof(WadAnimation))
                  : OB_NONE;
}

/* Frames run on through a moveable, with the gaps and overlaps that the file had. */
static int32_t first_frame(const Writer *writer, const Row *row, const Row *previous) {
    const TombAnimation *before = row->animation->before;
    if (!previous) {
        return before && row->first == (size_t)old_number(writer, before) ? row->record.first_frame
                                                                          : 0;
    }
    const TombAnimation *earlier = previous->animation;
    int32_t length = OB_MAX(earlier->last_frame, 0) + 1;
    if (before && earlier->before && earlier->before + 1 == before) {
        WadAnimation old;
        WAD_LOAD(old, earlier->before->source.bytes);
        int32_t growth = OB_MAX(earlier->last_frame, 0) - OB_MAX(earlier->before->last_frame, 0);
        length = row->record.first_frame - old.first_frame + growth;
    }
    return OB_MAX(previous->record.first_frame + length, 0);
}

static void add_rows(Writer *writer, const TombObject *object, const char *name) {
    size_t first = writer->rows.count;
    for (size_t i = 0; i < object->animations.count; i++) {
        const TombAnimation *animation = &object->animations.at[i];
        Row row = {animation, name, first, {0}};
        WAD_LOAD(row.record, animation->source.bytes);
        int32_t start = first_frame(writer, &row, i > 0 ? &writer->rows.at[first + i - 1] : NULL);
        bool as_before = animation->before && start == row.record.first_frame &&
                         animation->last_frame == animation->before->last_frame;
        if (!as_before &&
            (start + animation->last_frame > UINT16_MAX || animation->last_frame > INT16_MAX)) {
            ob_fail_on(writer->job, OB_CANT_HOLD, animation->culprit,
                       "the animations of %s pass the limit of 65,535 frames a moveable, or "
                       "of 32,767 in one",
                       name);
        }
        row.record.first_frame = (uint16_t)start;
        wad_store_animation(animation, &row.record);
        int32_t number = old_number(writer, animation->before);
        writer->same_rows &= number == (int32_t)writer->rows.count;
        if (number != OB_NONE) {
            writer->row_of[number] = (int32_t)writer->rows.count;
        }
        OB_PUSH(writer->job, writer->rows, row);
    }
}

/* Moveables keep the order that their animations had, which need not be that of their slots. */
static void add_all_rows(Writer *writer) {
    TombObjects objects = writer->wad->objects;
    TombSlots slots = tomb_slots_of(writer->job, writer->wad->game);
    int32_t *ranks = ob_scratch(writer->job, objects.count, sizeof *ranks);
    size_t *order = ob_scratch(writer->job, objects.count, sizeof *order);
    for (size_t i = 0; i < objects.count; i++) {
        const TombObject *before = objects.at[i].before;
        ranks[i] = before && before->slot == objects.at[i].slot && before->animations.count > 0
                       ? old_number(writer, before->animations.at)
                       : ranks[i - (i > 0)];
        size_t index = i;
        for (; index > 0 && ranks[order[index - 1]] > ranks[i]; index--) {
            order[index] = order[index - 1];
        }
        order[index] = i;
    }
    add_rows(writer, &writer->wad->unowned, "no moveable");
    for (size_t i = 0; i < objects.count; i++) {
        const TombObject *object = &objects.at[order[i]];
        writer->tables->first_animations[order[i]] = (int32_t)writer->rows.count;
        add_rows(writer, object, tomb_slot_name(&slots, false, object->slot));
    }
}

static uint16_t frame_in(const Row *row, int32_t frame) {
    return (uint16_t)tomb_round((double)frame + (row ? row->record.first_frame : 0), 0, UINT16_MAX);
}

static void store_link(const Writer *writer, const Row *row, TombLink link, uint16_t *number,
                       uint16_t *frame) {
    int64_t target = link.elsewhere ? writer->row_of[old_number(writer, link.elsewhere)]
                                    : (int64_t)row->first + link.animation;
    if (link.elsewhere && target == OB_NONE) {
        ob_warn(writer->job, "link-reset",
                "an animation of %s led to one that is gone, and now leads to its own start",
                row->owner);
        target = row - writer->rows.at;
        link.frame = 0;
    } else if (link.elsewhere) {
        /* An edit of the other moveable could not reach this link. */
        link.frame = tomb_follow_pose(writer->job, link.elsewhere,
                                      writer->rows.at[target].animation, link.frame);
    }
    *number = (uint16_t)target;
    *frame = frame_in(ob_in_range(target, writer->rows.count) ? &writer->rows.at[target] : NULL,
                      link.frame);
}

static size_t put_key(ObBuffer *out, const TombKey *key, const char *owner) {
    size_t start = out->bytes.count;
    wad_put_key_head(out, key, owner);
    for (size_t i = 0; i < key->angles.count; i++) {
        TombAngle angle = key->angles.at[i];
        tomb_pack_angle(&angle);
        ob_put(out, angle.words, angle.word_count * sizeof *angle.words);
    }
    return out->bytes.count - start;
}

/* All keys have the size of the longest. */
static WadPiece key_piece(const Writer *writer, Row *row) {
    const TombAnimation *animation = row->animation;
    const TombAnimation *before = animation->before;
    size_t count = animation->keys.count;
    size_t old_size = 2 * (size_t)row->record.key_words;
    size_t size = tomb_keeps_keys(animation) || count == 0 ? old_size : 0;
    ObBuffer out = {.job = writer->job};
    for (size_t i = 0; i < count; i++) {
        const TombKey *key = &animation->keys.at[i];
        size_t needed = tomb_is_kept(key->source) ? old_size : put_key(&out, key, row->owner);
        size = OB_MAX(size, needed);
        out.bytes.count = 0;
    }
    if (size > (size_t)2 * UINT8_MAX) {
        ob_fail(writer->job, OB_CANT_HOLD,
                "a key of %s needs %zu words, but a .wad holds 255; use fewer bones", row->owner,
                size / 2);
    }
    for (size_t i = 0; i < count; i++) {
        const TombKey *key = &animation->keys.at[i];
        if (tomb_is_kept(key->source)) {
            ob_put(&out, key->source.bytes.at, key->source.bytes.count);
        } else {
            put_key(&out, key, row->owner);
        }
        ob_extend(&out, (i + 1) * size - out.bytes.count);
    }
    row->record.key_words = (uint8_t)(size / 2);
    return (WadPiece){out.bytes, before && before->keys.count == count && size == old_size,
                      row->record.key_offset};
}

static WadPiece command_piece(const Writer *writer, const Row *row) {
    const TombAnimation *animation = row->animation;
    ObBuffer out = {.job = writer->job};
    for (size_t i = 0; i < animation->commands.count; i++) {
        TombCommand command = animation->commands.at[i];
        if (tomb_has_condition(command.operation)) {
            tomb_pack_condition(writer->job, &command);
            command.operands[0] = (int16_t)frame_in(row, command.operands[0]);
        }
        ob_put_u16(&out, (uint16_t)command.operation);
        for (size_t k = 0; k < wad_operand_count(command.operation); k++) {
            ob_put_u16(&out, (uint16_t)wad_short(writer->job, command.operands[k],
                                                 "a command's number", row->owner));
        }
    }
    size_t old_size = 0;
    for (size_t i = 0; animation->before && i < animation->before->commands.count; i++) {
        old_size += animation->before->commands.at[i].source.bytes.count;
    }
    return (WadPiece){out.bytes, animation->before && old_size == out.bytes.count,
                      2 * (size_t)row->record.first_command};
}

static WadPiece dispatch_piece(const Writer *writer, const Row *row, size_t index) {
    const TombChange *change = &row->animation->changes.at[index];
    const TombAnimation *before = row->animation->before;
    ObBuffer out = {.job = writer->job};
    for (size_t i = 0; i < change->dispatches.count; i++) {
        const TombDispatch *dispatch = &change->dispatches.at[i];
        uint16_t words[4] = {frame_in(row, dispatch->low), frame_in(row, dispatch->high)};
        store_link(writer, row, dispatch->next, &words[2], &words[3]);
        ob_put(&out, words, sizeof words);
    }
    const TombChange *old = before && before->changes.count == row->animation->changes.count
                                ? &before->changes.at[index]
                                : NULL;
    return (WadPiece){out.bytes, old && old->dispatches.count == change->dispatches.count,
                      old ? (size_t)8 * ob_load_u16(&old->source.bytes.at[4]) : 0};
}

static bool lay_out(Writer *writer, WadSection section, WadPieces pieces, bool may_stay) {
    ObBytes *bytes = &writer->tables->sections[section];
    *bytes = wad_lay_out(writer->job, pieces, writer->wad->sections[section], &may_stay, false);
    if (!may_stay && section != WAD_KEYS && bytes->count / wad_item_sizes[section] > UINT16_MAX) {
        ob_fail(writer->job, OB_CANT_HOLD,
                "it passes the limit of 65,535 state changes, dispatches or command words");
    }
    return may_stay;
}

/* A count that was junk stays so, as long as no reader can take it for a real one. */
static uint16_t stored_count(const Writer *writer, WadSection section, bool in_place, size_t count,
                             size_t old_count, uint16_t stored) {
    size_t room = writer->tables->sections[section].count / wad_item_sizes[section];
    return count == 0 && old_count == 0 && (in_place || stored > room) ? stored : (uint16_t)count;
}

static void write_changes(Writer *writer) {
    WadPieces dispatches = {0};
    bool may_stay = writer->same_rows;
    for (const Row *row = writer->rows.at; row < writer->rows.at + writer->rows.count; row++) {
        may_stay =
            may_stay && row->animation->changes.count == row->animation->before->changes.count;
        for (size_t i = 0; i < row->animation->changes.count; i++) {
            WadPiece piece = dispatch_piece(writer, row, i);
            OB_PUSH(writer->job, dispatches, piece);
        }
    }
    bool in_place = lay_out(writer, WAD_DISPATCHES, dispatches, may_stay);
    WadPieces pieces;
    OB_NEW(writer->job, pieces, writer->rows.count);
    for (size_t i = 0, next = 0; i < pieces.count; i++) {
        const Row *row = &writer->rows.at[i];
        ObBuffer out = {.job = writer->job};
        for (size_t k = 0; k < row->animation->changes.count && next < dispatches.count; k++) {
            const TombChange *change = &row->animation->changes.at[k];
            ob_put_u16(&out, (uint16_t)change->goal);
            ob_put_u16(&out,
                       in_place
                           ? ob_load_u16(&row->animation->before->changes.at[k].source.bytes.at[2])
                           : (uint16_t)change->dispatches.count);
            ob_put_u16(&out, (uint16_t)(dispatches.at[next++].offset / 8));
        }
        pieces.at[i] = (WadPiece){out.bytes, may_stay, (size_t)6 * row->record.first_change};
    }
    in_place = lay_out(writer, WAD_CHANGES, pieces, may_stay);
    for (size_t i = 0; i < pieces.count; i++) {
        Row *row = &writer->rows.at[i];
        row->record.first_change = (uint16_t)(pieces.at[i].offset / 6);
        row->record.change_count =
            in_place ? row->record.change_count : (uint16_t)row->animation->changes.count;
    }
}

void wad_write_animations(ObJob *job, const TombWad *wad, WadTables *tables) {
    size_t old_count = wad->sections[WAD_ANIMATIONS].count / sizeof(WadAnimation);
    Writer writer = {job, wad, tables, {0}, ob_scratch_indices(job, old_count), true};
    add_all_rows(&writer);
    writer.same_rows &= writer.rows.count == old_count;
    WadPieces keys;
    WadPieces commands;
    OB_NEW(job, keys, writer.rows.count);
    OB_NEW(job, commands, writer.rows.count);
    for (size_t i = 0; i < writer.rows.count; i++) {
        ObCulprit outer = ob_work_on(job, writer.rows.at[i].animation->culprit);
        keys.at[i] = key_piece(&writer, &writer.rows.at[i]);
        commands.at[i] = command_piece(&writer, &writer.rows.at[i]);
        ob_work_on(job, outer);
    }
    tables->keys_in_place = lay_out(&writer, WAD_KEYS, keys, writer.same_rows);
    bool in_place = lay_out(&writer, WAD_COMMANDS, commands, writer.same_rows);
    write_changes(&writer);
    ObBuffer out = {.job = job};
    for (size_t i = 0; i < writer.rows.count; i++) {
        Row *row = &writer.rows.at[i];
        const TombAnimation *animation = row->animation;
        row->record.key_offset = (uint32_t)keys.at[i].offset;
        row->record.first_command = (uint16_t)(commands.at[i].offset / 2);
        row->record.command_count = stored_count(
            &writer, WAD_COMMANDS, in_place, animation->commands.count,
            animation->before ? animation->before->commands.count : 1, row->record.command_count);
        store_link(&writer, row, animation->next, &row->record.next_animation,
                   &row->record.next_frame);
        ob_put(&out, &row->record, sizeof row->record);
    }
    tables->sections[WAD_ANIMATIONS] = out.bytes;
    for (size_t i = 0; i < wad->objects.count; i++) {
        size_t first = (size_t)tables->first_animations[i];
        tables->key_offsets[i] = (uint32_t)(first < keys.count ? keys.at[first].offset
                                                               : tables->sections[WAD_KEYS].count);
    }
}
