/* Reads and writes WADMerger's file of one animation. */
#include "formats/tomb/angles.h"
#include "formats/tomb/standalone.h"
#include "formats/tomb/wad.h"

enum { VERSION = 190, KIND = 5, STEPS = 1024, ARRAY_HEAD_BYTES = 10 };

bool trw_sniff(ObBytes bytes) {
    enum { RARE_VERSION = 170 };
    return bytes.count >= 8 && ob_load_i32(&bytes.at[4]) == KIND &&
           (ob_load_i32(bytes.at) == VERSION || ob_load_i32(bytes.at) == RARE_VERSION);
}

static size_t take_count(ObCursor *cursor, const char *what) {
    return ob_load_u16(ob_take(cursor, 1, 2, what).at);
}

static ObBytes since(const ObCursor *cursor, size_t start) {
    return (ObBytes){&cursor->bytes.at[start], cursor->offset - start};
}

static void read_commands(ObCursor *cursor, TombAnimation *animation) {
    int16_t words[4];
    ObBytes all =
        ob_take(cursor, (int64_t)take_count(cursor, "commands"), sizeof words, "commands");
    for (size_t at = 0; at < all.count; at += sizeof words) {
        ObBytes bytes = {&all.at[at], sizeof words};
        WAD_LOAD(words, bytes);
        TombCommand command = {words[0], {words[1], words[2], words[3]}, {bytes, false}};
        tomb_unpack_condition(&command);
        OB_PUSH(cursor->job, animation->commands, command);
    }
}

static TombKey read_key(ObCursor *cursor) {
    TombKey key = {0};
    size_t start = cursor->offset;
    wad_load_key_head(ob_take(cursor, WAD_KEY_HEAD_WORDS, 2, "a key").at, &key);
    ObBytes angles = ob_take(cursor, (int64_t)take_count(cursor, "a key"), 6, "a key's angles");
    OB_NEW(cursor->job, key.angles, angles.count / 6);
    for (size_t i = 0; i < angles.count / 2; i++) {
        key.angles.at[i / 3].degrees[i % 3] =
            (float)ob_load_u16(&angles.at[2 * i]) * (360.0F / STEPS);
    }
    key.source.bytes = since(cursor, start);
    return key;
}

static TombChange read_change(ObCursor *cursor) {
    size_t start = cursor->offset;
    TombChange change = {.goal = (int32_t)take_count(cursor, "a state change")};
    size_t count = take_count(cursor, "a state change");
    ob_take(cursor, 1, 2 + ARRAY_HEAD_BYTES, "a state change");
    for (size_t i = 0; i < count; i++) {
        int16_t words[4];
        ObBytes bytes = ob_take(cursor, 1, sizeof words, "a dispatch");
        WAD_LOAD(words, bytes);
        OB_PUSH(cursor->job, change.dispatches,
                (TombDispatch){.low = words[0],
                               .high = words[1],
                               .next = {words[2], words[3], NULL},
                               .source = {bytes, false}});
    }
    ob_take(cursor, 1, ARRAY_HEAD_BYTES + 4 * count, "a state change");
    change.source.bytes = since(cursor, start);
    return change;
}

void trw_read(ObJob *job, TombWad *wad) {
    ObCursor cursor = {job, wad->file.bytes, 0};
    if (ob_take_i32(&cursor, "the version") != VERSION) {
        ob_fail(job, OB_UNKNOWN_FORMAT,
                "byte 0: expected a .trw of version 190; save it again with a later WADMerger");
    }
    ob_take_i32(&cursor, "the kind");
    WadAnimation record;
    ObBytes header = ob_take(&cursor, 1, sizeof record + sizeof(int32_t), "the animation");
    TombAnimation animation = {.source = {header, false}};
    WAD_LOAD(record, header);
    wad_load_animation(&record, &animation);
    animation.next = (TombLink){(int16_t)record.next_animation, (int16_t)record.next_frame, NULL};
    read_commands(&cursor, &animation);
    wad->sections[WAD_KEYS] = ob_take(&cursor, 3, sizeof(int32_t), "the numbers of keys");
    uint32_t key_count = ob_load_u32(&wad->sections[WAD_KEYS].at[8]);
    ob_limit_keys(job, key_count, cursor.offset - sizeof key_count);
    for (uint32_t i = 0; i < key_count; i++) {
        TombKey key = read_key(&cursor);
        OB_PUSH(job, animation.keys, key);
    }
    for (size_t i = 0; i < record.change_count; i++) {
        TombChange change = read_change(&cursor);
        OB_PUSH(job, animation.changes, change);
    }
    wad->body = ob_take_rest(&cursor);
    tomb_add_standalone_animation(job, wad, animation);
}

static void put_short(ObBuffer *out, double value) {
    ob_put_u16(out, (uint16_t)wad_short(out->job, value, "a number", "the animation"));
}

static void put_command(ObBuffer *out, TombCommand command) {
    if (tomb_put_if_kept(out, command.source)) {
        return;
    }
    if (tomb_has_condition(command.operation)) {
        tomb_pack_condition(out->job, &command);
    }
    put_short(out, command.operation);
    for (size_t i = 0; i < 3; i++) {
        put_short(out, command.operands[i]);
    }
}

static void put_key(ObBuffer *out, const TombKey *key) {
    if (tomb_put_if_kept(out, key->source)) {
        return;
    }
    wad_put_key_head(out, key, "the animation");
    put_short(out, (double)key->angles.count);
    for (size_t i = 0; i < 3 * key->angles.count; i++) {
        ob_put_u16(out, (uint16_t)tomb_steps_of(key->angles.at[i / 3].degrees[i % 3], STEPS));
    }
}

/* Writes an array's head as Visual Basic stores it: its dimensions, its length, and its first
 * index. */
static void put_array_head(ObBuffer *out, size_t count) {
    ob_put_u16(out, 1);
    ob_put_i32(out, (int32_t)count);
    ob_put_i32(out, 0);
}

static void put_change(ObBuffer *out, const TombChange *change, size_t first, int32_t number) {
    size_t count = change->dispatches.count;
    if (tomb_put_if_kept(out, change->source)) {
        return;
    }
    put_short(out, change->goal);
    put_short(out, (double)count);
    put_short(out, (double)first);
    put_array_head(out, count);
    for (const TombDispatch *each = change->dispatches.at; each < change->dispatches.at + count;
         each++) {
        put_short(out, each->low);
        put_short(out, each->high);
        put_short(out, (double)each->next.animation - number);
        put_short(out, each->next.frame);
    }
    put_array_head(out, count);
    memset(ob_extend(out, 4 * count), 0xFF, 4 * count);
}

ObBytes trw_write(ObJob *job, const TombWad *wad, const TombAnimation *animation, int32_t number) {
    bool same_keys =
        tomb_keeps_keys(animation) && animation->before->last_frame == animation->last_frame;
    WadAnimation record;
    WAD_LOAD(record, animation->source.bytes);
    wad_store_animation(animation, &record);
    record.next_animation = (uint16_t)(animation->next.animation - (int64_t)number);
    record.next_frame = (uint16_t)animation->next.frame;
    record.change_count = (uint16_t)animation->changes.count;
    if (!tomb_is_kept(animation->source)) {
        record.command_count = (uint16_t)animation->commands.count;
    }
    if (!same_keys) {
        size_t words = WAD_KEY_HEAD_WORDS +
                       (animation->keys.count > 0 ? 2 * animation->keys.at[0].angles.count : 0);
        record.key_words = (uint8_t)OB_MIN(words, UINT8_MAX);
    }
    ObBuffer out = {.job = job};
    ob_put(&out, (int32_t[]){VERSION, KIND}, 2 * sizeof(int32_t));
    ob_put(&out, &record, sizeof record);
    ob_put_i32(&out, animation->before ? ob_load_i32(&animation->source.bytes.at[sizeof record])
                                       : OB_NONE);
    put_short(&out, (double)animation->commands.count);
    for (size_t i = 0; i < animation->commands.count; i++) {
        put_command(&out, animation->commands.at[i]);
    }
    int32_t keys = (int32_t)animation->keys.count;
    int32_t counts[] = {record.key_words * keys, animation->last_frame + 1, keys};
    ob_put(&out, same_keys ? wad->sections[WAD_KEYS].at : (uint8_t *)counts, sizeof counts);
    for (size_t i = 0; i < animation->keys.count; i++) {
        put_key(&out, &animation->keys.at[i]);
    }
    for (size_t i = 0, first = 0; i < animation->changes.count; i++) {
        put_change(&out, &animation->changes.at[i], first, number);
        first += animation->changes.at[i].dispatches.count;
    }
    ob_put(&out, wad->body.at, wad->body.count);
    return out.bytes;
}
