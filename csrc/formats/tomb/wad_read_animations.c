#include "base/text.h"
#include "formats/tomb/wad.h"

typedef struct {
    ObJob *job;
    TombWad *wad;
    const WadDialect *dialect;
    WadAnimation *records;
    TombAnimation *all;
    size_t count;
    /* The current moveable owns the animations in this range. */
    size_t first, end;
} Reader;

static size_t offset_of(const Reader *reader, size_t index) {
    return (size_t)(reader->all[index].source.bytes.at - reader->wad->file.bytes.at);
}

/* Returns the number that an animation has within the current moveable. */
static int32_t number_of(const Reader *reader, size_t index) {
    return (int32_t)index - (int32_t)reader->first;
}

static ObCulprit culprit_of(const Reader *reader, size_t index) {
    ObJob *job = reader->job;
    return OB_CULPRIT(CLIP,
                      ob_print(job, "%s_%03d", tomb_being_read(job), number_of(reader, index)));
}

/* Returns the bytes of each key. Plain keys tell that by the count of their rotations. */
static size_t key_size(const Reader *reader, const WadAnimation *record) {
    ObBytes keys = reader->wad->sections[WAD_KEYS];
    size_t count_at = (size_t)record->key_offset + (size_t)2 * WAD_KEY_HEAD_WORDS;
    if (reader->dialect->angles != TOMB_PLAIN_ANGLES) {
        return 2 * (size_t)record->key_words;
    }
    return count_at + 2 > keys.count
               ? 0
               : 2 * (WAD_KEY_HEAD_WORDS + 1 + 2 * (size_t)ob_load_u16(&keys.at[count_at]));
}

/* Keys reach to where those of the next animation start. */
static size_t key_count(const Reader *reader, size_t index) {
    const WadAnimation *record = &reader->records[index];
    size_t size = reader->wad->sections[WAD_KEYS].count;
    size_t end = index + 1 < reader->count ? reader->records[index + 1].key_offset : size;
    if (key_size(reader, record) / 2 < WAD_KEY_HEAD_WORDS || record->key_offset >= size) {
        return 0;
    }
    size_t room = (OB_MAX(OB_MIN(end, size), record->key_offset) - record->key_offset) /
                  key_size(reader, record);
    if (end < record->key_offset) {
        ob_warn_on(reader->job, "bad-keys", culprit_of(reader, index),
                   "the keys of animation %d of %s have no end, and are left out",
                   number_of(reader, index), tomb_being_read(reader->job));
    }
    ob_limit_keys(reader->job, (int64_t)room, offset_of(reader, index));
    return room;
}

static void read_keys(const Reader *reader, size_t index, size_t bones) {
    const WadAnimation *record = &reader->records[index];
    TombAnimation *animation = &reader->all[index];
    size_t size = key_size(reader, record);
    TombAngleKind kind = reader->dialect->angles;
    size_t head = 2 * ((size_t)WAD_KEY_HEAD_WORDS + (kind == TOMB_PLAIN_ANGLES));
    OB_NEW(reader->job, animation->keys, key_count(reader, index));
    for (size_t i = 0; i < animation->keys.count; i++) {
        TombKey *key = &animation->keys.at[i];
        uint8_t *bytes = &reader->wad->sections[WAD_KEYS].at[record->key_offset + i * size];
        ObBytes words = {bytes + head, size - head};
        key->source.bytes = (ObBytes){bytes, size};
        wad_load_key_head(bytes, key);
        key->angles.at = ob_alloc(reader->job, OB_MIN(bones, words.count / 2), sizeof(TombAngle));
        while (key->angles.count < bones &&
               tomb_unpack_angle(&words, kind, &key->angles.at[key->angles.count])) {
            key->angles.count++;
        }
    }
}

static TombLink link_to(const Reader *reader, size_t from, size_t target, int32_t frame) {
    TombLink link = {number_of(reader, target), frame, NULL};
    if (target >= reader->count) {
        ob_warn_on(reader->job, "bad-link", culprit_of(reader, from),
                   "animation %d of %s leads to animation %d, which does not exist",
                   number_of(reader, from), tomb_being_read(reader->job),
                   number_of(reader, target));
        return link;
    }
    link.frame -= reader->records[target].first_frame;
    link.elsewhere = target >= reader->first && target < reader->end ? NULL : &reader->all[target];
    return link;
}

/* Returns a section's items, or NULL if they don't fit. Some stock files have uninitialised
 * counts. */
static uint8_t *items(const Reader *reader, WadSection section, size_t first, size_t count) {
    ObBytes bytes = reader->wad->sections[section];
    size_t size = wad_item_sizes[section];
    return (first + count) * size <= bytes.count ? &bytes.at[first * size] : NULL;
}

static void read_changes(const Reader *reader, size_t index) {
    const WadAnimation *record = &reader->records[index];
    TombAnimation *animation = &reader->all[index];
    uint8_t *changes = items(reader, WAD_CHANGES, record->first_change, record->change_count);
    OB_NEW(reader->job, animation->changes, changes ? record->change_count : 0);
    for (size_t i = 0; changes && i < animation->changes.count; i++) {
        TombChange *change = &animation->changes.at[i];
        uint16_t words[4];
        change->source.bytes = (ObBytes){&changes[6 * i], 6};
        WAD_LOAD(words, change->source.bytes);
        change->goal = words[0];
        uint8_t *dispatches = items(reader, WAD_DISPATCHES, words[2], words[1]);
        OB_NEW(reader->job, change->dispatches, dispatches ? words[1] : 0);
        for (size_t k = 0; dispatches && k < change->dispatches.count; k++) {
            ObBytes bytes = {&dispatches[sizeof words * k], sizeof words};
            WAD_LOAD(words, bytes);
            change->dispatches.at[k] =
                (TombDispatch){.low = words[0] - record->first_frame,
                               .high = words[1] - record->first_frame,
                               .next = link_to(reader, index, words[2], words[3]),
                               .source = {bytes, false}};
        }
    }
}

static void read_commands(const Reader *reader, size_t index) {
    const WadAnimation *record = &reader->records[index];
    TombAnimation *animation = &reader->all[index];
    size_t word = record->first_command;
    size_t count =
        items(reader, WAD_COMMANDS, word, record->command_count) ? record->command_count : 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t *bytes = items(reader, WAD_COMMANDS, word, 1);
        TombCommand command = {.operation = bytes ? ob_load_i16(bytes) : 0};
        size_t words = 1 + wad_operand_count(command.operation);
        if (!bytes || !items(reader, WAD_COMMANDS, word, words) ||
            !ob_in_range(command.operation, TOMB_EFFECT + 1)) {
            ob_warn_on(reader->job, "bad-commands", culprit_of(reader, index),
                       "the commands of animation %d of %s are damaged, and left out",
                       number_of(reader, index), tomb_being_read(reader->job));
            animation->commands.count = 0;
            return;
        }
        for (size_t k = 1; k < words; k++) {
            command.operands[k - 1] = ob_load_i16(&bytes[2 * k]);
        }
        if (tomb_has_frame(command.operation)) {
            command.operands[0] = (uint16_t)command.operands[0] - record->first_frame;
            tomb_unpack_condition(&command);
        }
        command.source.bytes = (ObBytes){bytes, 2 * words};
        OB_PUSH(reader->job, animation->commands, command);
        word += words;
    }
}

static void read_owned(Reader *reader, TombObject *object, size_t first, size_t end) {
    reader->first = first;
    reader->end = end;
    object->animations.at = &reader->all[first];
    object->animations.count = end - first;
    for (size_t i = first; i < end; i++) {
        const WadAnimation *record = &reader->records[i];
        wad_load_animation(record, &reader->all[i]);
        reader->all[i].next = link_to(reader, i, record->next_animation, record->next_frame);
        read_keys(reader, i, object->bones.count);
        read_changes(reader, i);
        read_commands(reader, i);
    }
}

static WadAnimation load_record(ObBytes bytes) {
    const size_t head = offsetof(WadAnimation, motion[TOMB_SIDE_SPEED]);
    WadAnimation record = {0};
    memcpy(&record, bytes.at, head);
    /* What a short record lacks lies between its head and the rest. */
    memcpy((uint8_t *)&record + sizeof record - (bytes.count - head), &bytes.at[head],
           bytes.count - head);
    return record;
}

void wad_read_animations(ObJob *job, TombWad *wad, const WadDialect *dialect,
                         const TombSlots *slots) {
    ObBytes section = wad->sections[WAD_ANIMATIONS];
    size_t size = wad_item_size(dialect, WAD_ANIMATIONS);
    size_t count = section.count / size;
    Reader reader = {job,
                     wad,
                     dialect,
                     ob_scratch(job, count, sizeof(WadAnimation)),
                     ob_alloc(job, count, sizeof(TombAnimation)),
                     count,
                     0,
                     0};
    for (size_t i = 0; i < count; i++) {
        reader.all[i].source.bytes = (ObBytes){&section.at[i * size], size};
        reader.records[i] = load_record(reader.all[i].source.bytes);
    }
    /* No count is stored: a moveable owns those up to where another's start. */
    int32_t *owners = ob_scratch_indices(job, count);
    for (size_t i = 0; i < wad->objects.count && !wad->objects.at[i].is_static; i++) {
        WadMoveable record;
        WAD_LOAD(record, wad->objects.at[i].source.bytes);
        if (ob_in_range(record.first_animation, count) &&
            !(dialect->first_claim_wins && owners[record.first_animation] != OB_NONE)) {
            owners[record.first_animation] = (int32_t)i;
        }
    }
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && owners[end] == OB_NONE) {
            end++;
        }
        bool is_owned = owners[first] != OB_NONE;
        TombObject *owner = is_owned ? &wad->objects.at[owners[first]] : &wad->unowned;
        job->current_model = is_owned ? tomb_slot_name(slots, false, owner->slot) : NULL;
        read_owned(&reader, owner, first, end);
    }
    job->current_model = NULL;
    for (size_t i = 0; i < wad->unowned.animations.count; i++) {
        reader.all[i].before = &reader.all[i];
        tomb_note_extra(job, wad, "animations that belong to no moveable");
    }
}
