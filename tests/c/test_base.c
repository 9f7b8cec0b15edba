#include "base/buffer.h"
#include "base/cursor.h"
#include "base/map.h"
#include "base/name_map.h"
#include "base/scanner.h"
#include "base/text.h"
#include "support.h"

static void allocate_too_much(ObJob *own, void *data) {
    (void)data;
    ob_alloc(own, SIZE_MAX / 2, 4);
}

TEST(memory_past_the_limit_is_refused_by_name) {
    ck_assert(fails_with(allocate_too_much, NULL, "2 GiB"));
}

static void take_from_eight_bytes(ObJob *own, void *count) {
    uint8_t bytes[8] = {0};
    ObCursor cursor = {own, {bytes, sizeof bytes}, 2};
    ob_take(&cursor, *(int64_t *)count, 2, "words");
}

TEST(a_cursor_names_the_byte_and_what_it_expected) {
    ck_assert(!fails_with(take_from_eight_bytes, &(int64_t){3}, ""));
    ck_assert(fails_with(take_from_eight_bytes, &(int64_t){4}, "byte 2: expected words"));
    ck_assert(fails_with(take_from_eight_bytes, &(int64_t){INT64_MAX}, "only 6 bytes remain"));
    ck_assert(fails_with(take_from_eight_bytes, &(int64_t){-1}, "is -1"));
}

TEST(arrays_and_buffers_keep_their_items_as_they_grow) {
    ObInts pushed = {0};
    ObBuffer buffer = {.job = job};
    for (int32_t i = 0; i < 1000; i++) {
        OB_PUSH(job, pushed, i * 3);
        ob_put_i32(&buffer, i * 3);
    }
    ck_assert_uint_eq(buffer.bytes.count, 4000);
    ck_assert_mem_eq(pushed.at, buffer.bytes.at, 4000);
    ck_assert_int_eq(pushed.at[999], 2997);
}

TEST(warnings_of_one_kind_are_counted_and_stay_on_one_line) {
    for (int i = 0; i < 100; i++) {
        ob_warn(job, "test", "name %s %d", "a\nb", i);
    }
    ck_assert_str_eq(job->warnings[0].text, "name a?b 0");
    ck_assert_uint_eq(job->warning_count + job->warnings[job->warning_count - 1].unlisted, 100);
    ck_assert_uint_lt(job->warning_count, 10);
}

TEST(floods_of_warnings_leave_room_for_the_first_of_each_kind) {
    enum { KINDS = 30, EACH = 10 };
    for (int kind = 0; kind < KINDS; kind++) {
        ObWarningFacts facts = {OB_WARNING, .code = "test", .wording = ob_print(job, "%d", kind)};
        for (int i = 0; i < EACH; i++) {
            ob_warn_with(job, facts, "%d", kind);
        }
    }
    for (int kind = 0; kind < KINDS; kind++) {
        size_t count = 0;
        for (const ObWarning *each = job->warnings; each < job->warnings + job->warning_count;
             each++) {
            count += strcmp(each->text, ob_print(job, "%d", kind)) == 0 ? 1 + each->unlisted : 0;
        }
        ck_assert_uint_eq(count, EACH);
    }
}

TEST(a_full_map_finds_every_key) {
    ObMap map = ob_map_new(job, 500);
    for (int32_t i = 0; i < 500; i++) {
        *ob_map_slot(&map, (ObKey){{i % 7, 0, i / 7}}) = i;
    }
    for (int32_t i = 0; i < 500; i++) {
        ck_assert_int_eq(*ob_map_slot(&map, (ObKey){{i % 7, 0, i / 7}}), i);
    }
    ck_assert_int_eq(*ob_map_slot(&map, (ObKey){{7}}), OB_NONE);
}

TEST(names_end_at_a_nul_or_with_their_field) {
    ck_assert_str_eq(ob_text_from_field(job, "run\0junk", 8), "run");
    ck_assert_str_eq(ob_text_from_field(job, "runjunk", 3), "run");
    ck_assert_str_eq(ob_file_stem(job, "C:\\art/../skin.old.pcx"), "skin.old");
}

TEST(an_absent_field_is_an_empty_text) {
    ck_assert_str_eq(ob_text_from_field(job, NULL, 0), "");
}

TEST(a_word_with_zero_bytes_is_not_compared_past_the_other) {
    ck_assert(ob_is_word((ObBytes){(uint8_t *)"Z", 1}, "z"));
    ck_assert(!ob_is_word((ObBytes){(uint8_t *)"Z\0", 2}, "z"));
    ck_assert(!ob_is_word((ObBytes){(uint8_t *)"Z\0\0", 3}, "z"));
}

TEST(a_name_keeps_its_first_value_in_any_case_as_the_map_grows) {
    ObNameMap map = {0};
    ck_assert_int_eq(ob_value_named(&map, ""), OB_NONE);
    for (int32_t i = 0; i < 1000; i++) {
        ck_assert(ob_add_name(job, &map, ob_print(job, "Bone%d", i), i));
    }
    for (int32_t i = 0; i < 1000; i++) {
        ck_assert(!ob_add_name(job, &map, ob_print(job, "bone%d", i), 7));
        ck_assert_int_eq(ob_value_named(&map, ob_print(job, "BONE%d", i)), i);
    }
    ck_assert_int_eq(ob_value_named(&map, "Bone1000"), OB_NONE);
}
