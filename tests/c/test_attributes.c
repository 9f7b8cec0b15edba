#include "formats/nwn/attributes.h"
#include "support.h"

static bool lists(ObAttributeSpecs table, ObAttributeSpec wanted) {
    for (size_t i = 0; i < table.count; i++) {
        if (strcmp(table.at[i].name, wanted.name) == 0 && table.at[i].type == wanted.type &&
            table.at[i].owners == wanted.owners) {
            return true;
        }
    }
    return false;
}

TEST(the_settings_that_code_names_are_keywords) {
    static const ObAttributeSpec named[] = {NWN_NAMED_SETTINGS(OB_SPEC)};
    for (size_t i = 0; i < OB_COUNT(named); i++) {
        ck_assert_msg(lists(nwn_attributes(job), named[i]), "%s", named[i].name);
    }
}

static void require_agreement(ObAttributeSpecs ours, ObAttributeSpecs theirs) {
    for (const ObAttributeSpec *a = ours.at; a < ours.at + ours.count; a++) {
        for (const ObAttributeSpec *b = theirs.at; b < theirs.at + theirs.count; b++) {
            bool clash = (a->owners & b->owners) && strcmp(a->name, b->name) == 0;
            if (clash) {
                ck_assert_msg(a->type == b->type, "%s", a->name);
            }
        }
    }
}

/* A scene may carry several games' settings, so one must never be read as another of its name. */
TEST(no_two_tables_give_one_name_different_types) {
    static const ObAttributeSpec common[] = {OB_COMMON_ATTRIBUTES(OB_SPEC)};
    for (const ObFormat *const *ours = ob_formats; *ours; ours++) {
        require_agreement((*ours)->attributes(job), (ObAttributeSpecs){common, OB_COUNT(common)});
        for (const ObFormat *const *theirs = ours; *theirs; theirs++) {
            require_agreement((*ours)->attributes(job), (*theirs)->attributes(job));
        }
    }
}

TEST(a_pattern_covers_only_its_own_names) {
    const ObAttributeSpec numbered = {.name = "map #"};
    const ObAttributeSpec open = {.name = "target * file"};
    ck_assert(ob_spec_has_name(&numbered, ob_fill_name(job, numbered.name, "12")));
    ck_assert(ob_spec_has_name(&open, ob_fill_name(job, open.name, "* big smile")));
    static const char *const others[] = {"map ",     "map #",       "map 1x", "map",
                                         "target a", "target file", ""};
    for (size_t i = 0; i < OB_COUNT(others); i++) {
        ck_assert(!ob_spec_has_name(&numbered, others[i]) && !ob_spec_has_name(&open, others[i]));
    }
}
