#include "formats/quake/md5/animations.h"

#include <stdlib.h>

#include "base/scanner.h"

/* The library gives companions in lower case, and their own spellings as the lines of this one. */
#define SPELLINGS "spellings:"

bool md5_same_joints(Md5Joints a, Md5Joints b, bool by_name) {
    bool is_same = a.count == b.count;
    for (size_t i = 0; is_same && i < a.count; i++) {
        is_same = a.at[i].parent == b.at[i].parent &&
                  (!by_name || strcmp(a.at[i].name, b.at[i].name) == 0);
    }
    return is_same;
}

int32_t *md5_namesakes(ObJob *job, Md5Joints joints, Md5Joints others) {
    ObNameMap known = {0};
    for (size_t i = 0; i < others.count; i++) {
        ob_add_name(job, &known, others.at[i].name, (int32_t)i);
    }
    int32_t *namesakes = ob_scratch_indices(job, joints.count);
    for (size_t i = 0; i < joints.count; i++) {
        namesakes[i] = ob_value_named(&known, joints.at[i].name);
    }
    return namesakes;
}

const char *md5_entry_of(ObJob *job, const char *file_name, const char *stem) {
    const char *own = ob_file_stem(job, file_name);
    const char *rest = ob_starts_ignoring_case(own, stem) ? own + strlen(stem) : NULL;
    return rest && (*rest == 0 || *rest == OB_PREFIX_END) ? rest : own;
}

const char *md5_clip_name(const char *entry, const char *stem) {
    const char *mark = strchr(entry, OB_PREFIX_END);
    return mark && mark[1] ? mark + 1 : *entry ? entry : stem;
}

static Md5Reader reader_of(ObJob *job, const char *note) {
    return (Md5Reader){job, .text = {(uint8_t *)note, strlen(note)}};
}

static const char *take_name(Md5Reader *reader) {
    ObBytes word = md5_take_word(reader);
    return word.count > 1 ? ob_text_from_field(reader->job, word.at + 1, word.count - 2) : "";
}

ObTexts md5_noted(ObJob *job, ObTexts notes, const char *keyword) {
    ObTexts names = {0};
    for (size_t i = 0; i < notes.count; i++) {
        Md5Reader reader = reader_of(job, notes.at[i]);
        if (md5_accept(&reader, keyword)) {
            OB_PUSH(job, names, take_name(&reader));
        }
    }
    return names;
}

bool md5_take_noted_spans(ObJob *job, Md5Take *take) {
    ObTexts notes = take->animation.head.notes;
    size_t frame_count = take->animation.frames.count;
    QuakeSpans spans = {0};
    size_t next = 0;
    for (size_t i = 0; i < notes.count; i++) {
        Md5Reader reader = reader_of(job, notes.at[i]);
        if (md5_accept(&reader, "clip")) {
            const char *name = take_name(&reader);
            ObBytes word = md5_take_word(&reader);
            size_t count = strtoul(ob_text_from_field(job, word.at, word.count), NULL, 10);
            if (count == 0 || count > frame_count) {
                return false;
            }
            OB_PUSH(job, spans,
                    (QuakeSpan){name, next, count, .loop = md5_accept(&reader, "loop")});
            next += count;
        }
    }
    take->spans = spans;
    return next == frame_count ||
           (next == 0 && frame_count == 1 && md5_noted(job, notes, "rest").count > 0);
}

static ObNameMap map_of(ObJob *job, ObTexts names) {
    ObNameMap map = {0};
    for (size_t i = 0; i < names.count; i++) {
        ob_add_name(job, &map, names.at[i], (int32_t)i);
    }
    return map;
}

typedef struct {
    ObFile file;
    const char *entry;
    size_t rank;
    Md5Head head;
    ObFiles companions;
    Md5Take take;
} Candidate;

typedef OB_ARRAY(Candidate) Candidates;

static void read_head(ObJob *job, void *data) {
    Candidate *candidate = data;
    candidate->head = md5_parse_head(job, candidate->file.bytes);
}

static bool is_own(const Candidate *candidate) {
    return *candidate->entry == 0 || *candidate->entry == OB_PREFIX_END;
}

/* One that has the mesh's name counts even if it is damaged, so that its fault is told. */
static bool fits(ObJob *job, const Md5Head *mesh, Candidate *candidate) {
    if (!ob_attempt(job, read_head, candidate)) {
        if (job->error.kind == OB_OUT_OF_MEMORY) {
            ob_fail_in_file(job, candidate->file.name);
        }
        return is_own(candidate);
    }
    Md5Joints joints = candidate->head.joints;
    if (md5_same_joints(mesh->joints, joints, !is_own(candidate))) {
        return true;
    }
    const int32_t *namesakes = md5_namesakes(job, joints, mesh->joints);
    size_t shared = 0;
    for (size_t i = 0; i < joints.count; i++) {
        shared += namesakes[i] != OB_NONE;
    }
    bool is_alike = 2 * shared > OB_MIN(joints.count, mesh->joints.count);
    if (is_own(candidate) && !is_alike) {
        ob_warn(job, "companion-unreadable", "%s is left out: it has another skeleton's joints",
                candidate->file.name);
    }
    return is_own(candidate) && is_alike;
}

static int compare(const void *first, const void *second) {
    const Candidate *a = first;
    const Candidate *b = second;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : strcmp(md5_clip_name(a->entry, ""), md5_clip_name(b->entry, ""));
}

static Candidates list_animations(ObJob *job, const char *stem, ObFiles files) {
    const ObFile *spellings = ob_find_file(files, SPELLINGS);
    ObScanner lines = {spellings ? spellings->bytes : (ObBytes){0}, 0, 0};
    ObTexts spelt = {0};
    for (ObBytes line; ob_next_line(&lines, &line);) {
        OB_PUSH(job, spelt, ob_text_from_field(job, line.at, line.count));
    }
    ObNameMap places = map_of(job, spelt);
    ObNameMap seen = {0};
    Candidates all = {0};
    for (size_t i = 0; i < files.count; i++) {
        ObFile file = files.at[i];
        if (ob_ends_ignoring_case(file.name, MD5_ANIMATION) &&
            ob_add_name(job, &seen, file.name, 0)) {
            int32_t place = ob_value_named(&places, file.name);
            file.name = ob_in_range(place, spelt.count) ? spelt.at[place] : file.name;
            OB_PUSH(job, all,
                    (Candidate){file, md5_entry_of(job, file.name, stem), .companions = files});
        }
    }
    return all;
}

/* A mesh that lists its files takes no other of its name, since that is left from an earlier save.
 * Its own version of a shared file takes that one's place. */
static Candidates chosen(ObJob *job, ObFile file, const Md5Head *mesh, ObFiles files) {
    Candidates all = list_animations(job, ob_file_stem(job, file.name), files);
    ObNameMap listed = map_of(job, md5_noted(job, mesh->notes, "file"));
    ObNameMap refused = map_of(job, md5_noted(job, mesh->notes, "without"));
    Candidates taken = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < all.count; i++) {
            Candidate *each = &all.at[i];
            int32_t place = ob_value_named(&listed, each->entry);
            bool is_free = is_own(each) ? *each->entry == 0 || mesh->notes.count == 0
                                        : !strchr(each->entry, OB_PREFIX_END) &&
                                              ob_value_named(&refused, each->entry) == OB_NONE;
            if (is_own(each) == (pass == 0) && (place != OB_NONE || is_free) &&
                fits(job, mesh, each)) {
                each->rank = place != OB_NONE ? (size_t)place + 1 : *each->entry ? SIZE_MAX : 0;
                ob_add_name(job, &refused, md5_clip_name(each->entry, ""), 0);
                OB_PUSH(job, taken, *each);
            }
        }
    }
    if (taken.count > 1) {
        qsort(taken.at, taken.count, sizeof *taken.at, compare);
    }
    return taken;
}

ObTexts md5_adopted(ObJob *job, ObFile file, ObFiles nearby) {
    ObTexts names = {0};
    if (md5_is_animation(job, file.bytes)) {
        return names;
    }
    Md5Head mesh = md5_parse_head(job, file.bytes);
    Candidates taken = chosen(job, file, &mesh, nearby);
    for (size_t i = 0; i < taken.count; i++) {
        OB_PUSH(job, names, taken.at[i].file.name);
    }
    return names;
}

typedef struct {
    Md5Take *take;
    ObBytes file;
} Scaling;

static void read_scales(ObJob *job, void *data) {
    const Scaling *scaling = data;
    scaling->take->scales = md5_parse_scales(job, scaling->file, &scaling->take->animation);
}

Md5Take md5_read_take(ObJob *job, ObFile file, ObFiles companions) {
    Md5Take take = {"", file.name, .animation = md5_parse_animation(job, file.bytes)};
    const char *name = ob_print(job, "%s" MD5_SCALES, ob_file_stem(job, file.name));
    const ObFile *scales = ob_find_file(companions, name);
    if (scales && !ob_attempt(job, read_scales, &(Scaling){&take, scales->bytes})) {
        ob_fail_in_file(job, name);
    }
    return take;
}

static void read_whole(ObJob *job, void *data) {
    Candidate *candidate = data;
    candidate->take = md5_read_take(job, candidate->file, candidate->companions);
}

Md5Takes md5_read_takes(ObJob *job, ObFile file, const Md5Head *mesh, ObFiles companions) {
    Candidates taken = chosen(job, file, mesh, companions);
    Md5Takes takes = {0};
    for (size_t i = 0; i < taken.count; i++) {
        Candidate *each = &taken.at[i];
        if (ob_attempt(job, read_whole, each)) {
            each->take.entry = each->entry;
            each->take.has_own_joints =
                !md5_same_joints(mesh->joints, each->take.animation.head.joints, false);
            OB_PUSH(job, takes, each->take);
        } else if (is_own(each) || job->error.kind == OB_OUT_OF_MEMORY) {
            ob_fail_in_file(job, each->file.name);
        } else {
            ob_warn(job, "companion-unreadable", "%s is left out: %s", each->file.name,
                    job->error.message);
        }
    }
    return takes;
}
