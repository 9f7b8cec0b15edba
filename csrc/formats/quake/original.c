#include "formats/quake/original.h"

#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/prepare.h"
#include "formats/quake/quake.h"

/* The library looks for such a name only where the game would, as _originals.py explains. Alone it
 * asks for the folder. */
#define IN_GAME "game:"

static const char *const places[] = {IN_GAME "*.mdl", IN_GAME "../*.md2", IN_GAME "*.md2"};

/* Some engines load a replacement under the original's own name, and then there is no other. */
static bool can_replace(const char *file_name) {
    return !ob_ends_ignoring_case(file_name, ".mdl") && !ob_ends_ignoring_case(file_name, ".md2");
}

void quake_ask_for_original(ObJob *job, const char *file_name, ObTexts *names) {
    OB_PUSH(job, *names, IN_GAME);
    for (size_t i = 0; can_replace(file_name) && i < OB_COUNT(places); i++) {
        OB_PUSH(job, *names, ob_fill_name(job, places[i], ob_file_stem(job, file_name)));
    }
}

const char *quake_folder_in_game(ObJob *job, ObFiles companions) {
    const ObFile *folder = ob_find_file(companions, IN_GAME);
    return folder && folder->bytes.count > 0
               ? ob_text_from_field(job, folder->bytes.at, folder->bytes.count)
               : "";
}

typedef struct {
    const ObFormat *format;
    ObFile file;
    ObDocument *document;
} Reading;

static void read_original(ObJob *job, void *data) {
    const Reading *reading = data;
    reading->format->read(job, reading->file, (ObFiles){0}, reading->document);
    ob_validate_document(job, reading->document);
}

static void number_frames(ObJob *job, QuakeOriginal *original) {
    ObClips clips = original->model->clips;
    for (const ObClip *clip = clips.at; clip < clips.at + clips.count; clip++) {
        size_t count =
            ob_get_int(clip->attributes, QUAKE_ATTR_GROUP, 0) ? 1 : quake_run_of(clip).count;
        OB_PUSH(job, original->spans,
                (QuakeSpan){clip->name, original->frame_count, count, clip->loop, clip});
        original->frame_count += count;
    }
}

QuakeOriginal quake_original_of(ObJob *job, const char *file_name, ObFiles companions) {
    QuakeOriginal original = {quake_folder_in_game(job, companions),
                              .stem = ob_file_stem(job, file_name),
                              .has_own_name = !can_replace(file_name)};
    const ObFile *file = NULL;
    for (size_t i = 0; !file && can_replace(file_name) && i < OB_COUNT(places); i++) {
        file = ob_find_file(companions, ob_fill_name(job, places[i], original.stem));
    }
    if (!file) {
        return original;
    }
    original.is_md2 = ob_ends_ignoring_case(file->name, ".md2");
    original.file_name = ob_print(job, "%s.%s", original.stem, original.is_md2 ? "md2" : "mdl");
    Reading reading = {original.is_md2 ? &ob_md2_format : &ob_quake_mdl_format,
                       {original.file_name, file->bytes},
                       ob_alloc(job, 1, sizeof(ObDocument))};
    if (!reading.format->sniff(file->bytes)) {
        original.damage = ob_print(job, "it is no %s", reading.format->title);
        return original;
    }
    reading.document->format = reading.format->name;
    reading.document->metres_per_unit = reading.format->metres_per_unit;
    bool was_quiet = job->quiet;
    bool skimmed = job->skims;
    job->quiet = true;
    job->skims = false;
    bool is_read = ob_attempt(job, read_original, &reading);
    job->quiet = was_quiet;
    job->skims = skimmed;
    if (!is_read) {
        if (job->error.kind == OB_OUT_OF_MEMORY) {
            ob_fail_in_file(job, original.file_name);
        }
        original.damage = ob_print(job, "%s", job->error.message);
        return original;
    }
    original.model = reading.document->models.at;
    number_frames(job, &original);
    return original;
}

QuakeSpans quake_take_original(ObJob *job, ObFile file, ObFiles companions, size_t frame_count,
                               ObDocument *document) {
    QuakeOriginal original = quake_original_of(job, file.name, companions);
    original.own_frame_count = frame_count;
    document->original = ob_clone(job, &original, 1, sizeof original);
    QuakeSpans spans = {0};
    for (size_t i = 0; i < original.spans.count && original.spans.at[i].first < frame_count; i++) {
        QuakeSpan span = original.spans.at[i];
        span.count = OB_MIN(span.count, frame_count - span.first);
        OB_PUSH(job, spans, span);
    }
    if (spans.count > 0 && frame_count > original.frame_count) {
        OB_PUSH(job, spans,
                (QuakeSpan){"extra", original.frame_count,
                            .count = frame_count - original.frame_count});
    }
    return spans;
}
