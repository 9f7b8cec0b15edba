#include "formats/picotron/picotron.h"

#include "base/text.h"
#include "formats/companions.h"
#include "formats/picotron/animations.h"
#include "formats/picotron/attributes.h"
#include "formats/picotron/bank.h"

static const char palette_path[] = "pal/0.pal";

typedef struct {
    PodFile file;
    PodFile banks[PICO_MOST_BANKS];
} Encoding;

static const ObFormat *format_of(ObJob *job, const Pod *root) {
    if (pod_is(pod_get(root, "anims"), POD_TABLE)) {
        return &ob_picotron_anim_format;
    }
    if (pico_is_bank(job, root)) {
        return &ob_picotron_gfx_format;
    }
    return pico_is_scrub(root) ? &ob_picotron_scrub_format : &ob_picotron_pod_format;
}

/* Returns the field that names an .anim's .gfx, or NULL. Its key is not documented, so the value
 * tells. */
static const PodField *bank_reference(const Pod *root) {
    for (size_t i = 0; i < pod_field_count(root); i++) {
        const PodField *field = &root->fields.at[i];
        const char *dot =
            pod_is(field->value, POD_STRING) ? strrchr(field->value->text, '.') : NULL;
        if (dot && ob_same_name(dot, ".gfx")) {
            return field;
        }
    }
    return NULL;
}

static const char *namesake_bank(ObJob *job, const char *name) {
    return ob_print(job, "%s.gfx", ob_file_stem(job, name));
}

/* Takes off the cartridge's folder, which Picotron itself sees as /ram/cart. */
static const char *within_cart(const char *path) {
    static const char cart[] = "/ram/cart/";
    return ob_starts_ignoring_case(path, cart) ? path + strlen(cart) : path;
}

static const char *bank_path(ObJob *job, const Pod *root, const char *name) {
    const PodField *reference = bank_reference(root);
    return within_cart(reference ? reference->value->text : namesake_bank(job, name));
}

static const char *numbered_bank(ObJob *job, size_t bank) {
    return ob_print(job, "gfx/%zu.gfx", bank);
}

static ObTexts needs(ObJob *job, ObFile file, bool is_companion) {
    ObTexts names = {0};
    const Pod *root = is_companion ? NULL : pod_read(job, file.bytes).root;
    const ObFormat *format = format_of(job, root);
    if (format != &ob_picotron_pod_format) {
        OB_PUSH(job, names, palette_path);
    }
    if (format == &ob_picotron_anim_format) {
        OB_PUSH(job, names, bank_path(job, root, file.name));
    } else if (format == &ob_picotron_scrub_format) {
        PicoBankSet used = pico_scrub_banks(job, root);
        for (size_t bank = 0; bank < PICO_MOST_BANKS; bank++) {
            if (bank == 0 || used.has[bank]) {
                OB_PUSH(job, names, numbered_bank(job, bank));
            }
        }
        OB_PUSH(job, names, namesake_bank(job, file.name));
    }
    return names;
}

typedef struct {
    ObBytes bytes;
    PodFile file;
} Reading;

static void read_pod(ObJob *job, void *data) {
    Reading *reading = data;
    /* It may be saved as a file of its own, which must then load. */
    if (!pod_sniff(reading->bytes)) {
        ob_fail(job, OB_UNKNOWN_FORMAT, "byte 0: expected a POD");
    }
    reading->file = pod_read(job, reading->bytes);
}

static PodFile read_companion(ObJob *job, ObFiles companions, const char *name) {
    const ObFile *file = ob_find_file(companions, name);
    Reading reading = {.bytes = file ? file->bytes : (ObBytes){0}};
    if (file && !ob_attempt(job, read_pod, &reading)) {
        ob_warn(job, "companion-unreadable", "%s can't be read: %s", name, job->error.message);
    }
    return reading.file;
}

static void read_clips(ObJob *job, const PodFile *file, bool is_scrub, ObModel *model) {
    const Pod *table = is_scrub ? file->root : pod_get(file->root, "anims");
    double unit = is_scrub ? pico_scrub_unit(job, file) : 0;
    for (size_t i = 0; i < pod_field_count(table); i++) {
        PodField field = table->fields.at[i];
        if (!pod_is(field.key, POD_STRING)) {
            ob_warn(job, "clip-unnamed", "animation %zu has no name; it is kept, but not shown",
                    i + 1);
        } else if (pod_is_overridden(table, i)) {
            ob_warn_on(job, "clip-namesakes", OB_CULPRIT(CLIP, field.key->text),
                       "two animations are named \"%s\"; as in Picotron, the later one counts",
                       field.key->text);
        } else if (is_scrub) {
            pico_read_scrub(job, model, field.key->text, field.value, unit);
        } else {
            pico_read_anim(job, model, field.key->text, field.value);
        }
    }
    const PodField *reference = bank_reference(file->root);
    if (reference && pod_is(reference->key, POD_STRING)) {
        ob_add_text(job, &model->attributes, PICO_ATTR_GFX_KEY, reference->key->text);
        ob_add_text(job, &model->attributes, PICO_ATTR_GFX, reference->value->text);
    }
}

/* Returns a bank, or an empty file. `missing` is the name for a warning, or NULL for none. */
static PodFile read_bank(ObJob *job, ObFiles companions, const char *path, const char *missing) {
    PodFile bank = read_companion(job, companions, path);
    if (pico_is_bank(job, bank.root)) {
        return bank;
    }
    if (missing) {
        ob_warn(job, "bank-missing", "its sprites were not found; put %s beside it", missing);
    }
    return (PodFile){0};
}

/* Scrub takes sprite n from gfx/<n / 256>.gfx. Where there is no gfx/0.gfx, the file of the .anm's
 * own name stands in, as it does for Scrub's demo. */
static void read_scrub_banks(ObJob *job, const char *name, ObFiles companions, Encoding *encoding,
                             ObModel *model) {
    PicoBankSet used = pico_scrub_banks(job, encoding->file.root);
    const char *first = numbered_bank(job, 0);
    if (!ob_find_file(companions, first) && ob_find_file(companions, namesake_bank(job, name))) {
        first = namesake_bank(job, name);
        ob_add_int(job, &model->attributes, PICO_ATTR_NAMESAKE_BANK, 1);
    }
    bool needs_first = used.has[0] || !memchr(used.has, true, sizeof used.has);
    encoding->banks[0] = read_bank(job, companions, first, needs_first ? first : NULL);
    for (size_t bank = 1; bank < PICO_MOST_BANKS; bank++) {
        if (used.has[bank]) {
            const char *path = numbered_bank(job, bank);
            encoding->banks[bank] = read_bank(job, companions, path, path);
        }
    }
}

static void add_sprites(ObJob *job, const Encoding *encoding, ObFiles companions,
                        ObDocument *document) {
    PodList roots = {ob_scratch(job, PICO_MOST_BANKS, sizeof(void *)), 0};
    for (size_t bank = 0; bank < PICO_MOST_BANKS; bank++) {
        roots.at[bank] = encoding->banks[bank].root;
        roots.count = roots.at[bank] ? bank + 1 : roots.count;
    }
    if (roots.count > 0) {
        pico_read_banks(job, roots, read_companion(job, companions, palette_path).root, document);
    }
}

static void read_any(ObJob *job, ObFile file, ObFiles companions, ObDocument *document) {
    Encoding *encoding = ob_alloc(job, 1, sizeof *encoding);
    encoding->file = pod_read(job, file.bytes);
    const Pod *root = encoding->file.root;
    const ObFormat *format = format_of(job, root);
    document->format = format->name;
    document->encoding = encoding;
    OB_PUSH(job, document->models, (ObModel){.name = ob_file_stem(job, file.name), .wraps = true});
    ObModel *model = document->models.at;
    if (format == &ob_picotron_pod_format) {
        ob_add_bytes(job, &model->attributes, PICO_ATTR_POD, pod_text(job, root));
        return;
    }
    bool is_bank = format == &ob_picotron_gfx_format;
    if (is_bank) {
        encoding->banks[0] = encoding->file;
    } else if (format == &ob_picotron_scrub_format) {
        read_scrub_banks(job, file.name, companions, encoding, model);
    } else {
        const char *path = bank_path(job, root, file.name);
        encoding->banks[0] = read_bank(job, companions, path, ob_file_name(path));
    }
    add_sprites(job, encoding, companions, document);
    pico_add_layers(job, model, 1);
    if (is_bank) {
        OB_PUSH(job, model->meshes, pico_bank_mesh(job, model, document->images.at));
    } else {
        read_clips(job, &encoding->file, format == &ob_picotron_scrub_format, model);
    }
}

static const ObModel *only_model(ObJob *job, const ObWriteRequest *request) {
    if (request->document->models.count != 1) {
        ob_fail(job, OB_CANT_HOLD, "a Picotron file holds one model, not %zu",
                request->document->models.count);
    }
    return request->document->models.at;
}

static const PodFile *base_file(const ObWriteRequest *request, const ObFormat *format) {
    const Encoding *encoding = ob_base_encoding(request, format);
    return encoding ? &encoding->file : NULL;
}

/* Returns the encoding of a base in any of these formats, if it had sprites. */
static const Encoding *base_with_bank(ObJob *job, const ObWriteRequest *request) {
    const ObDocument *base = request->base;
    bool is_ours = base && base->encoding && ob_format_named(job, base->format)->read == read_any;
    return is_ours && pico_sheet(base) ? base->encoding : NULL;
}

static ObBytes bank_bytes(ObJob *job, const ObWriteRequest *request, size_t bank, bool *changed) {
    const Encoding *base = base_with_bank(job, request);
    const Pod *old = base ? base->banks[bank].root : NULL;
    const Pod *root =
        pico_with_sprites(job, old, request->document, bank, base ? request->base : NULL);
    *changed = root != old;
    return pod_write(job, root, old ? &base->banks[bank] : NULL);
}

/* Of several banks, a .gfx takes the one whose number is its name. */
static size_t bank_named(ObJob *job, const ObWriteRequest *request) {
    ObInts sizes = pico_bank_sizes(job, request->document->models.at);
    const char *stem = ob_file_stem(job, request->name);
    for (size_t bank = 0; bank < sizes.count; bank++) {
        if (sizes.count == 1 || (sizes.at[bank] > 0 && !strcmp(stem, ob_print(job, "%zu", bank)))) {
            return bank;
        }
    }
    ob_fail(job, OB_CANT_HOLD,
            "a .gfx holds one bank; name it after the one to write, such as %zu.gfx",
            sizes.count - 1);
}

static ObBytes write_gfx(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    (void)companions;
    const ObModel *model = only_model(job, request);
    if (!pico_sheet(request->document)) {
        ob_fail(job, OB_CANT_HOLD, "\"%s\" has no sprites to write", model->name);
    }
    if (model->clips.count > 0) {
        ob_warn(job, "clips-lost", "a .gfx holds no clips; save an .anim for them");
    }
    pico_warn_of_the_rest(job, model);
    return bank_bytes(job, request, bank_named(job, request), &(bool){false});
}

/* Adds the .gfx that the file looks for at `path`, and returns the path that now leads to it. */
static const char *add_bank(ObJob *job, const ObWriteRequest *request, const char *path,
                            ObNaming naming, ObCompanions *files) {
    ObInts sizes = pico_bank_sizes(job, request->document->models.at);
    if (!pico_sheet(request->document) || sizes.at[0] == 0) {
        return path;
    }
    const char *name = ob_print(job, "%s.gfx", ob_safe_stem(job, path));
    bool changed = false;
    ObBytes bytes = bank_bytes(job, request, 0, &changed);
    ObCompanion *bank = ob_add_companion(
        job, request, files,
        (ObCompanion){name, bytes, naming, within_cart(path), .is_copy = !changed});
    if (bank->is_renamed) {
        bank->reference = bank->name;
        return bank->name;
    }
    if (changed && !ob_same_name(name, within_cart(path))) {
        ob_warn(job, "bank-elsewhere", "%s is written beside it; copy that to %s, which it names",
                name, path);
    }
    return path;
}

/* Returns the old table with the model's clips. `unit` is that of Scrub's durations, or 0 for the
 * Anim Editor. */
static const Pod *with_clips(ObJob *job, const Pod *old, const ObWriteRequest *request,
                             double unit) {
    const ObModel *model = only_model(job, request);
    if (OB_FIND_ATTRIBUTE(model->attributes, PICO_ATTR_POD)) {
        ob_fail(job, OB_CANT_HOLD, "\"%s\" is data that holds no sprites or animations",
                model->name);
    }
    ObClips known = old ? request->base->models.at->clips : (ObClips){0};
    ObTexts names = {0};
    PodList animations = {0};
    for (size_t i = 0; i < model->clips.count; i++) {
        const ObClip *clip = &model->clips.at[i];
        for (size_t k = 0; k < i; k++) {
            if (strcmp(names.at[k], clip->name) == 0) {
                ob_fail_on(job, OB_CANT_HOLD, OB_CULPRIT(CLIP, clip->name),
                           "two clips are named \"%s\"; rename one", clip->name);
            }
        }
        bool is_known = ob_in_range(clip->origin, known.count);
        const Pod *before = is_known ? pod_get(old, known.at[clip->origin].name) : NULL;
        OB_PUSH(job, names, clip->name);
        OB_PUSH(job, animations,
                unit > 0 ? pico_with_scrub(job, before, model, clip, unit)
                         : pico_with_anim(job, before, model, clip));
    }
    pico_warn_of_the_rest(job, model);
    return pod_with_names(job, old, names, animations);
}

static ObBytes write_anim(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    const PodFile *base = base_file(request, &ob_picotron_anim_format);
    const Pod *root = base ? base->root : NULL;
    root = pod_with_field(job, root, "anims", with_clips(job, pod_get(root, "anims"), request, 0));
    ObAttributes attributes = request->document->models.at->attributes;
    if (pico_bank_sizes(job, request->document->models.at).count > 1) {
        ob_warn(job, "sprites-lost",
                "an .anim has one bank, so the sprites from 256 on are left out");
    }
    const PodField *reference = bank_reference(root);
    const char *path = ob_get_text(attributes, PICO_ATTR_GFX, namesake_bank(job, request->name));
    path = reference ? reference->value->text : path;
    /* A file that names no bank has the one of its own name. */
    bool can_name = !base || (reference && pod_is(reference->key, POD_STRING));
    const char *written =
        add_bank(job, request, path, can_name ? OB_FREE_NAME : OB_FIXED_NAME, companions);
    if (!base || written != path) {
        const char *key =
            reference ? reference->key->text : ob_get_text(attributes, PICO_ATTR_GFX_KEY, "gfx");
        root = pod_with_field(job, root, key, pod_new(job, (Pod){POD_STRING, .text = written}));
    }
    return pod_write(job, root, base);
}

/* The banks go where Scrub looks for them. Outside a cartridge, the target's folder stands for one,
 * and a bank that had the .anm's own name keeps that. */
static void add_scrub_banks(ObJob *job, const ObWriteRequest *request, PicoBankSet used,
                            ObCompanions *files) {
    const ObModel *model = request->document->models.at;
    const char *folder = ob_get_text(request->options, PICO_OPT_BANK_FOLDER, NULL);
    ObInts sizes = pico_sheet(request->document) ? pico_bank_sizes(job, model) : (ObInts){0};
    for (size_t bank = 0; bank < sizes.count; bank++) {
        if (bank == 0 && !folder && ob_get_int(model->attributes, PICO_ATTR_NAMESAKE_BANK, 0)) {
            add_bank(job, request, namesake_bank(job, request->name), OB_FIXED_NAME, files);
            continue;
        }
        bool changed = false;
        ObBytes bytes =
            sizes.at[bank] > 0 ? bank_bytes(job, request, bank, &changed) : (ObBytes){0};
        bool is_wanted = used.has[bank] || sizes.count == 1 || (changed && request->base);
        if (bytes.count > 0 && is_wanted) {
            const char *path = numbered_bank(job, bank);
            ob_add_companion(job, request, files,
                             (ObCompanion){ob_file_name(path), bytes, OB_FIXED_NAME, path,
                                           .is_copy = !changed, .folder = folder ? folder : "gfx"});
        }
    }
}

static ObBytes write_scrub(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    const PodFile *base = base_file(request, &ob_picotron_scrub_format);
    const Pod *root = with_clips(job, base ? base->root : NULL, request,
                                 base ? pico_scrub_unit(job, base) : PICO_TICKS_A_SECOND);
    if (pod_field_count(root) == 0) {
        ob_fail(job, OB_CANT_HOLD, "an .anm needs a clip");
    }
    add_scrub_banks(job, request, pico_scrub_banks(job, root), companions);
    /* Without `dt`, a fraction of a tick would make the durations read back as seconds. */
    static const char header[] = "--[[pod,dt=1]]";
    PodFile style = {{(uint8_t *)header, strlen(header)}, .is_lz4 = true};
    return pod_write(job, root, base ? base : &style);
}

static ObBytes write_pod(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    (void)companions;
    ObBytes text = ob_get_bytes(only_model(job, request)->attributes, PICO_ATTR_POD);
    if (text.count == 0) {
        ob_fail(job, OB_CANT_HOLD, "sprites and their clips are saved as .gfx, .anim or .anm");
    }
    return pod_write(job, pod_read(job, text).root, base_file(request, &ob_picotron_pod_format));
}

static ObModel to_common(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
    ob_fail(job, OB_CANT_HOLD, "\"%s\" is made of sprites, which other games' models can't hold",
            model->name);
}

static ObModel from_common(ObJob *job, const ObWriteRequest *request, ObImages *images,
                           const ObModel *model) {
    (void)request;
    (void)images;
    ob_fail(job, OB_CANT_HOLD,
            "Picotron holds sprites, not meshes; use Render to Sprites on \"%s\" in Blender",
            model->name);
}

#define PICOTRON_FORMAT                                                                            \
    .game = "picotron", .is_sprites = true, .attributes = pico_attributes, .holds_quads = true,    \
    .lists_materials = true, .shares_textures = true, .metres_per_unit = 1.0 / 16,                 \
    .facing = OB_FACING_MINUS_Y, .sniff = pod_sniff, .read = read_any, .needs = needs,             \
    .to_common = to_common, .from_common = from_common, .paletted = pico_paletted

const ObFormat ob_picotron_gfx_format = {
    "picotron-gfx",  "Picotron GFX",     ".gfx",
    PICOTRON_FORMAT, .write = write_gfx, .stats = pico_bank_stats,
};
const ObFormat ob_picotron_anim_format = {
    "picotron-anim",    "Picotron ANIM",          ".anim",
    PICOTRON_FORMAT,    .write = write_anim,      .part_extensions = ".gfx",
    .uses_paths = true, .stats = pico_bank_stats,
};
const ObFormat ob_picotron_scrub_format = {
    "picotron-scrub-anm",
    "Scrub ANM",
    ".anm",
    PICOTRON_FORMAT,
    .write = write_scrub,
    .part_extensions = ".gfx",
    .uses_paths = true,
    .uses_cartridge = true,
    .stats = pico_bank_stats,
};
const ObFormat ob_picotron_pod_format = {
    "picotron-pod", "Picotron POD", ".pod", PICOTRON_FORMAT, .write = write_pod,
};
