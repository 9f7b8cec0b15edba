/* Runs a quick form of `make sweep`, and the inputs that once broke something. */
#include <glob.h>

#include "../fuzz/sweeps.h"
#include "support.h"

/* Each specimen gets about this many cuts, and changed bytes and failed allocations in
 * proportion. */
enum { CUTS = 12 };

TEST(damaged_files_are_refused_or_can_be_used) {
    Specimens specimens = read_specimens(job, NULL);
    Tally tally = {0};
    for (const Specimen *each = specimens.at; each < specimens.at + specimens.count; each++) {
        size_t stride = 1 + each->files.at[each->damaged].bytes.count / CUTS;
        sweep(each, (Strides){stride, 97}, &tally);
    }
    ck_assert_uint_eq(tally.faults, 0);
    ck_assert_uint_gt(tally.allocations, 100);
    ck_assert_uint_gt(tally.loaded, 1000);
    ck_assert_uint_gt(tally.cuts + tally.changes + tally.allocations, tally.loaded + 1000);
}

TEST(whole_files_can_be_used_in_every_way) {
    Specimens specimens = read_specimens(job, NULL);
    for (const Specimen *each = specimens.at; each < specimens.at + specimens.count; each++) {
        /* A stride with no factor in common with the ways' meets each edit and each format. */
        for (size_t way = 0; each->damaged == 0 && way < way_count(); way += 19) {
            Outcome outcome = exercise((Trial){each, each->files.at->bytes, way, 0});
            ck_assert_msg(outcome.loaded && !*outcome.fault, "%s: %s", each->path, outcome.fault);
        }
    }
}

TEST(what_was_fixed_stays_so) {
    Specimens specimens = read_specimens(job, NULL);
    glob_t found;
    ck_assert_int_eq(glob("tests/fuzz/fixed/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        ObBytes bytes = read_file(job, found.gl_pathv[i]);
        const Specimen *specimen = take_specimen(specimens, &bytes);
        ck_assert_msg(specimen, "%s names no specimen", found.gl_pathv[i]);
        Outcome outcome = exercise((Trial){specimen, bytes, way_for(bytes), 0});
        ck_assert_msg(!*outcome.fault, "%s: %s", found.gl_pathv[i], outcome.fault);
    }
    globfree(&found);
}
