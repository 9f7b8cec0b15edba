/* Checks what the game would make of a model. The folder checks has a file for each subject. */
#include "formats/nwn/checks.h"

#include "formats/nwn/checks/subject.h"

static void check_model(const NwnSubject *subject) {
    nwn_check_names(subject);
    nwn_check_tree(subject);
    nwn_check_meshes(subject);
    nwn_check_skins(subject);
    nwn_check_lists(subject);
    nwn_check_effects(subject);
    nwn_check_clips(subject);
    nwn_check_rig(subject);
    nwn_check_parts(subject);
}

void nwn_check(ObChecker *checker) {
    ObArena mark = checker->job->scratch;
    NwnSubject subject = nwn_subject(checker, checker->model);
    if (nwn_is_lone_walkmesh(subject.model)) {
        nwn_check_lone_walkmesh(&subject);
    } else {
        check_model(&subject);
        nwn_check_walkmeshes(&subject);
    }
    ob_arena_rewind(&checker->job->scratch, mark);
}
