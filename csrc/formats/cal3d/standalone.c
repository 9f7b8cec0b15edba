#include "formats/cal3d/standalone.h"

#include <math.h>

#include "base/text.h"
#include "formats/cal3d/config.h"
#include "formats/cal3d/misfit.h"
#include "formats/cal3d/to_document.h"

static const char selected_name[] = "selected:";

ObTexts cal_standalone_needs(ObJob *job, const char *name) {
    ObTexts names = {0};
    OB_PUSH(job, names, "skeletons/*.csf.xsf");
    OB_PUSH(job, names, ob_print(job, "actor_defs/*.xml.cfg?%s", name));
    return names;
}

static bool is_of_a_name(char letter) {
    return letter && (!strchr(" \t\r\n\"'<>=/\\", letter));
}

static bool mentions(const char *text, const char *file) {
    size_t length = strlen(file);
    for (const char *at = text; *at; at++) {
        if ((at == text || !is_of_a_name(at[-1])) && ob_starts_ignoring_case(at, file) &&
            !is_of_a_name(at[length])) {
            return true;
        }
    }
    return false;
}

static bool is_definition(const ObFile *file) {
    const char *dot = strrchr(file->name, '.');
    return dot && (ob_same_name(dot, ".xml") || ob_same_name(dot, ".cfg"));
}

static const char *text_of(ObJob *job, const ObFile *file) {
    ObBytes text = ob_text_of(job, file->bytes);
    return ob_text_from_field(job, text.at, text.count);
}

/* Returns the text of each character that has the part: a whole .cfg, an <actor> of Eternal Lands
 * or a <character> of Delta3D. They are not parsed, since they may use entities of other files. */
static ObTexts characters_with(ObJob *job, const CalPart *part, ObFiles companions) {
    ObTexts found = {0};
    for (size_t i = 0; i < companions.count; i++) {
        const char *start = is_definition(&companions.at[i]) ? text_of(job, &companions.at[i]) : "";
        for (const char *at = start; *start; at++) {
            if (!*at || ob_starts_ignoring_case(at, "</actor>") ||
                ob_starts_ignoring_case(at, "</character>")) {
                const char *text = ob_text_from_field(job, start, (size_t)(at - start));
                if (mentions(text, part->file)) {
                    OB_PUSH(job, found, text);
                }
                start = at;
            }
        }
    }
    return found;
}

typedef struct {
    CalPart skeleton;
    bool is_listed; /* A character has both it and the part. */
    double misfit;
} Candidate;

typedef OB_ARRAY(Candidate) Candidates;

static Candidates candidates_for(ObJob *job, const CalPart *part, ObFiles companions) {
    ObTexts characters = characters_with(job, part, companions);
    size_t needed = cal_bones_needed(part);
    Candidates candidates = {0};
    for (const ObFile *file = companions.at; file < companions.at + companions.count; file++) {
        Candidate each = {.skeleton = {.file = file->name, .bytes = file->bytes}};
        if (is_definition(file)) {
            continue;
        }
        if (!ob_attempt(job, cal_read_in_place, &each.skeleton)) {
            ob_warn(job, "companion-unreadable", "%s is passed over: %s", file->name,
                    job->error.message);
        } else if (each.skeleton.kind == CAL_SKELETON && each.skeleton.pieces.count >= needed) {
            for (size_t i = 0; i < characters.count; i++) {
                each.is_listed = each.is_listed || mentions(characters.at[i], file->name);
            }
            each.misfit = cal_misfit(job, part, &each.skeleton);
            OB_PUSH(job, candidates, each);
        }
    }
    return candidates;
}

static bool is_selected(const Candidate *candidate) {
    return strcmp(candidate->skeleton.file, selected_name) == 0;
}

/* Returns one that is listed before any that is not, and then the one that fits best. */
static const Candidate *closest(Candidates candidates) {
    const Candidate *best = candidates.at;
    for (const Candidate *each = best; each < candidates.at + candidates.count; each++) {
        if (each->is_listed != best->is_listed ? each->is_listed : each->misfit < best->misfit) {
            best = each;
        }
    }
    return best;
}

/* Scores skeletons that fit alike. A longer shared start of the names counts most, and then fewer
 * bones. */
static int64_t likeness_of(const CalPart *skeleton, const CalPart *part) {
    size_t shared = 0;
    while (part->file[shared] && ob_lower(part->file[shared]) == ob_lower(skeleton->file[shared])) {
        shared++;
    }
    return ((int64_t)(shared < 3 ? 0 : shared) << 20) - (int64_t)skeleton->pieces.count;
}

static const CalPart *choose(ObJob *job, const CalPart *part, Candidates candidates) {
    const Candidate *end = candidates.at + candidates.count;
    const Candidate *best = closest(candidates);
    for (const Candidate *each = candidates.at; each < end; each++) {
        if (is_selected(each) && each->misfit <= 1.5 * best->misfit + 0.01) {
            return &each->skeleton;
        }
    }
    const CalPart *chosen = NULL;
    size_t alike = 1;
    for (const Candidate *each = candidates.at; each < end; each++) {
        if (each->is_listed == best->is_listed && each->misfit <= 1.02 * best->misfit + 1e-3) {
            alike += !OB_SAME(each->skeleton.stored, best->skeleton.stored);
            if (!chosen || likeness_of(&each->skeleton, part) > likeness_of(chosen, part)) {
                chosen = &each->skeleton;
            }
        }
    }
    chosen = chosen ? chosen : &best->skeleton;
    if (alike > 1 && !best->is_listed) {
        ob_warn(job, "several-skeletons",
                "%zu skeletons fit, and %s is taken; list the right one in a .cfg", alike,
                chosen->file);
    }
    return chosen;
}

void cal_add_skeleton_for(ObJob *job, const CalPart *part, ObFiles companions, CalParts *parts) {
    Candidates candidates = candidates_for(job, part, companions);
    if (candidates.count > 0) {
        OB_PUSH(job, *parts, *choose(job, part, candidates));
    } else if (cal_bones_needed(part) > 0) {
        ob_warn(job, "skeleton-missing", "no skeleton of %zu bones or more was found beside it",
                cal_bones_needed(part));
    }
}

ObBytes cal_config_listing(ObJob *job, CalParts parts, ObFiles companions) {
    for (const ObFile *file = companions.at; file < companions.at + companions.count; file++) {
        const char *text =
            is_definition(file) && cal_is_config(file->bytes) ? text_of(job, file) : "";
        bool lists_all = true;
        for (size_t i = 0; i < parts.count; i++) {
            lists_all = lists_all && mentions(text, parts.at[i].file);
        }
        if (lists_all) {
            return file->bytes;
        }
    }
    return (ObBytes){0};
}
