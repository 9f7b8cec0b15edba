/* Shares a model's clips out among files, and writes them with the mesh. */
#include "anim/pose.h"
#include "formats/companions.h"
#include "formats/quake/attributes.h"
#include "formats/quake/engines.h"
#include "formats/quake/md5/converting.h"
#include "formats/quake/md5/rig.h"
#include "formats/quake/md5/skins.h"

/* A file that has the mesh's name is its own, whatever it holds. */
static const char any_version[] = ".*";

typedef struct {
    const char *entry;
    ObInts clips;
    const Md5Take *old;
} Plan;

typedef OB_ARRAY(Plan) Plans;

bool md5_is_for_quake(ObJob *job, const ObWriteRequest *request) {
    if (OB_FIND_ATTRIBUTE(request->options, QUAKE_OPT_ONE_ANIMATION)) {
        return ob_get_int(request->options, QUAKE_OPT_ONE_ANIMATION, 0);
    }
    QuakeOriginal original = quake_original_of(job, request->name, request->companions);
    return request->is_from_kin || md5_is_in_game(&original) ||
           *ob_get_text(request->options, QUAKE_OPT_KIND, "") ||
           quake_engines(job, QUAKE_LOADS_MD5, request->options).count == 1;
}

static const Md5Take *take_with(const Md5Source *source, const ObClip *clip) {
    for (size_t i = 0; source && i < source->takes.count; i++) {
        const Md5Take *take = &source->takes.at[i];
        if (ob_in_range((int64_t)clip->origin - (int64_t)take->first_clip, take->spans.count)) {
            return take;
        }
    }
    return NULL;
}

static const Md5Take *main_take(const Md5Source *source) {
    for (size_t i = 0; source && i < source->takes.count; i++) {
        if (!*source->takes.at[i].entry) {
            return &source->takes.at[i];
        }
    }
    return NULL;
}

static const char *new_entry(ObJob *job, const char *name, ObNameMap *taken) {
    enum { LONGEST = 100 };
    char *plain = (char *)ob_cut_text(job, name, LONGEST);
    plain = ob_clone(job, plain, strlen(plain) + 1, 1);
    for (char *letter = plain; *letter; letter++) {
        *letter = (char)((uint8_t)*letter < ' ' || strchr("/\\:*?\"<>|", *letter) ? '_' : *letter);
    }
    const char *entry = ob_print(job, "%c%s", OB_PREFIX_END, plain);
    for (size_t number = 2; !ob_add_name(job, taken, entry + 1, 0); number++) {
        entry = ob_print(job, "%c%s_%zu", OB_PREFIX_END, plain, number);
    }
    return entry;
}

/* Returns the file of its own that a clip keeps, if it has one and still has its name. */
static const char *kept_entry(ObJob *job, const Md5Take *take, const ObClip *clip,
                              ObNameMap *taken) {
    bool is_kept = take && *take->entry && take->spans.count == 1 &&
                   strcmp(take->spans.at[0].name, clip->name) == 0 &&
                   ob_add_name(job, taken, md5_clip_name(take->entry, ""), 0);
    return is_kept ? take->entry : NULL;
}

/* The mesh's namesake has all clips that are for Quake, or that were in it. Each other one has its
 * own file, but the first does not leave the namesake empty. */
static Plans plan_files(ObJob *job, const ObWriteRequest *request, bool is_lone) {
    const Md5Source *source = md5_earlier(request);
    const Md5Take *main = main_take(source);
    ObClips clips = request->document->models.at->clips;
    bool is_joined = (main && main->spans.count > 1) || md5_is_for_quake(job, request);
    bool takes_all = is_lone || ob_get_int(request->options, QUAKE_OPT_ONE_ANIMATION, 0);
    bool needs_main =
        main || !source || takes_all || (is_joined && source->takes.count == 0 && clips.count > 0);
    bool has_main = false;
    for (size_t i = 0; i < clips.count; i++) {
        has_main = has_main || (main && take_with(source, &clips.at[i]) == main);
    }
    Plans plans = {0};
    ObNameMap taken = {0};
    int32_t main_plan = OB_NONE;
    for (size_t i = 0; i < clips.count; i++) {
        const Md5Take *take = take_with(source, &clips.at[i]);
        bool was_main = take && take == main && (is_joined || main_plan == OB_NONE);
        bool fills_main = needs_main && !take && (is_joined || (!has_main && main_plan == OB_NONE));
        if (takes_all || was_main || fills_main) {
            if (main_plan == OB_NONE) {
                main_plan = (int32_t)plans.count;
                OB_PUSH(job, plans, (Plan){"", .old = main});
            }
            OB_PUSH(job, plans.at[main_plan].clips, (int32_t)i);
            continue;
        }
        Plan plan = {kept_entry(job, take, &clips.at[i], &taken), .old = take};
        OB_PUSH(job, plan.clips, (int32_t)i);
        OB_PUSH(job, plans, plan);
    }
    for (size_t i = 0; i < plans.count; i++) {
        Plan *plan = &plans.at[i];
        plan->entry =
            plan->entry ? plan->entry : new_entry(job, clips.at[plan->clips.at[0]].name, &taken);
    }
    if (needs_main && main_plan == OB_NONE) {
        OB_PUSH(job, plans, (Plan){"", .old = main});
    }
    return plans;
}

/* Several clips of one file have one rate, and each keeps its number of frames. */
static double rate_of(ObJob *job, const ObWriteRequest *request, const Plan *plan) {
    const ObClip *clips = request->document->models.at->clips.at;
    double own = plan->clips.count > 0 ? clips[plan->clips.at[0]].rate : 0;
    bool is_new = plan->clips.count > 0 && clips[plan->clips.at[0]].origin == OB_NONE;
    if (plan->old && (own == 0 || (plan->clips.count != 1 && !(is_new && own == QUAKE_FPS)))) {
        return plan->old->rate;
    }
    int32_t usual = ob_get_int(request->options, QUAKE_OPT_RATE, MD5_USUAL_RATE);
    return own > 0 ? own : md5_is_for_quake(job, request) ? QUAKE_FPS : OB_MAX(usual, 1);
}

static void add_own(ObJob *job, ObCompanions *companions, const char *stem, const char *extension,
                    ObBytes bytes) {
    const char *name = ob_print(job, "%s%s", stem, extension);
    OB_PUSH(job, *companions, (ObCompanion){name, bytes, .own_pattern = any_version, .name = name});
}

/* An .md5scale that is left from an earlier save would still count, so it is emptied. */
static void add_scales(ObJob *job, const ObWriteRequest *request, const char *stem, ObBytes bytes,
                       ObCompanions *companions) {
    const ObFile *there = ob_find_file(request->companions, ob_print(job, "./%s" MD5_SCALES, stem));
    if (bytes.count == 0 && there && there->bytes.count > 0) {
        bytes = md5_print_scales(job, NULL, &(Md5Animation){0});
    }
    if (bytes.count > 0) {
        add_own(job, companions, stem, MD5_SCALES, bytes);
    }
}

/* Adds a take's files, and returns the entry that they got. */
static const char *add_take(ObJob *job, const ObWriteRequest *request, const char *entry,
                            const Md5Take *take, ObCompanions *companions) {
    const char *stem = ob_file_stem(job, request->name);
    ObBytes bytes = md5_print_animation(job, &take->animation);
    /* A shared file can't have the mesh's name, by which it would be taken for the main one. */
    entry =
        *entry && ob_same_name(entry, stem) ? ob_print(job, "%c%s", OB_PREFIX_END, entry) : entry;
    if (*entry == 0 || *entry == OB_PREFIX_END) {
        const char *own = ob_print(job, "%s%s", stem, entry);
        add_own(job, companions, own, MD5_ANIMATION, bytes);
        add_scales(job, request, own, take->scales.file, companions);
        return entry;
    }
    ObCompanion shared = {ob_print(job, "%s" MD5_ANIMATION, entry), bytes, .naming = OB_PART_NAME};
    const ObCompanion *added = ob_add_companion(job, request, companions, shared);
    const char *name = added->name;
    if (take->scales.file.count > 0) {
        ob_add_follower(job, companions, (size_t)(added - companions->at), MD5_SCALES,
                        (ObCompanion){.bytes = take->scales.file});
    }
    return md5_entry_of(job, name, stem);
}

/* The mesh lists its files only where it would not find just those by itself. */
static ObTexts notes_of(ObJob *job, const Md5Source *source, ObTexts entries) {
    ObTexts before = source ? source->mesh.head.notes : (ObTexts){0};
    bool is_same = source ? source->takes.count == entries.count : false;
    ObNameMap kept = {0};
    for (size_t i = 0; i < entries.count; i++) {
        const char *old = is_same ? source->takes.at[i].entry : "";
        bool is_own_version = before.count == 0 && *entries.at[i] == OB_PREFIX_END &&
                              strcmp(entries.at[i] + 1, old) == 0;
        is_same = is_same && (strcmp(entries.at[i], old) == 0 || is_own_version);
        ob_add_name(job, &kept, entries.at[i], 0);
    }
    if (is_same) {
        return before;
    }
    ObTexts notes = {0};
    for (size_t i = 0; i < entries.count; i++) {
        OB_PUSH(job, notes, ob_print(job, "file \"%s\"", entries.at[i]));
    }
    ObTexts refused = md5_noted(job, before, "without");
    for (size_t i = 0; source && i < source->takes.count; i++) {
        OB_PUSH(job, refused, md5_clip_name(source->takes.at[i].entry, ""));
    }
    for (size_t i = 0; i < refused.count; i++) {
        const char *name = refused.at[i];
        bool has_own = ob_value_named(&kept, ob_print(job, "%c%s", OB_PREFIX_END, name)) != OB_NONE;
        if (*name && !has_own && ob_add_name(job, &kept, name, 0)) {
            OB_PUSH(job, notes, ob_print(job, "without \"%s\"", name));
        }
    }
    return notes;
}

/* Returns whether only an animation is written. A name that ends like the base's keeps its kind. */
static bool writes_lone(const ObWriteRequest *request) {
    const Md5Source *source = md5_earlier(request);
    const char *extension = source ? strrchr(source->file_name, '.') : NULL;
    if (extension && ob_ends_ignoring_case(request->name, extension)) {
        return source->is_lone;
    }
    return ob_ends_ignoring_case(request->name, MD5_ANIMATION) ||
           (source && source->is_lone && !ob_ends_ignoring_case(request->name, ".md5mesh"));
}

/* A model of several files gets the one that Quake plays as it enters a game, or if that is asked.
 */
static bool must_join(ObJob *job, const ObWriteRequest *request) {
    const Md5Source *source = md5_earlier(request);
    if (!source || source->is_lone || (source->takes.count == 1 && main_take(source)) ||
        writes_lone(request)) {
        return false;
    }
    QuakeOriginal original = quake_original_of(job, request->name, request->companions);
    bool enters =
        md5_is_in_game(&original) && !(request->base && md5_is_in_game(request->earlier->original));
    return ob_get_int(request->options, QUAKE_OPT_ONE_ANIMATION, enters);
}

static const ObWriteRequest *joining(ObJob *job, const ObWriteRequest *request) {
    ObWriteRequest *joined = ob_clone(job, request, 1, sizeof *request);
    ObDocument *document = ob_clone(job, request->document, 1, sizeof *document);
    joined->document = document;
    ob_set_ints(job, &joined->options, QUAKE_OPT_ONE_ANIMATION,
                (ObInts){ob_clone(job, &(int32_t){1}, 1, sizeof(int32_t)), 1});
    ObWriteRequest converting = *joined;
    converting.is_converted = true;
    OB_UNSHARE(job, document->models);
    ObModel *model = document->models.at;
    md5_drop_other_rates(job, model);
    md5_settle_frames(job, &converting, model);
    return joined;
}

/* An MD5 that came with an .md5scale keeps that, and a lone animation can't get further joints. */
static const ObWriteRequest *carrying_new_scales(ObJob *job, const ObWriteRequest *request) {
    if (!md5_loses_scales(job, request, request->document->models.at) || writes_lone(request) ||
        (md5_earlier(request) && md5_has_scale_keys(request->earlier->models.at))) {
        return request;
    }
    ObWriteRequest *carrying = ob_clone(job, request, 1, sizeof *request);
    ObDocument *document = ob_clone(job, request->document, 1, sizeof *document);
    carrying->document = document;
    OB_UNSHARE(job, document->models);
    md5_carry_scales(job, document->models.at);
    return carrying;
}

ObBytes md5_write(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    if (request->document->models.count != 1) {
        ob_fail(job, OB_CANT_HOLD, "an MD5 holds one model, but there are %zu",
                request->document->models.count);
    }
    request = must_join(job, request) ? joining(job, request) : request;
    request = carrying_new_scales(job, request);
    const ObModel *model = request->document->models.at;
    if (model->nodes.count == 0 && ob_posed_positions(job, model, NULL, 0).count > 0 &&
        !ob_base_encoding(request, &ob_md5_format)) {
        ob_fail(job, OB_CANT_HOLD, "an MD5's vertices hang on joints, but \"%s\" has none",
                model->name);
    }
    const Md5Source *earlier = md5_earlier(request);
    bool is_lone = writes_lone(request);
    md5_warn_of_frames(job, model);
    Md5Rig rig = md5_rig_of(job, request);
    Md5MeshFile mesh = {0};
    mesh.head = rig.source ? rig.source->mesh.head : mesh.head;
    mesh.head.joints = rig.joints;
    ObCompanions unwanted = {0};
    ObTexts shaders = md5_write_skins(job, request, is_lone ? &unwanted : companions);
    bool is_reshaped = md5_write_meshes(&rig, shaders, &mesh);
    Plans plans = plan_files(job, request, is_lone);
    ObTexts entries = {0};
    for (size_t i = 0; i < plans.count; i++) {
        const Plan *plan = &plans.at[i];
        const Md5Take *old = plan->old;
        if (is_lone && plan->clips.count > 0) {
            const Md5Take *own = take_with(earlier, &model->clips.at[plan->clips.at[0]]);
            old = own ? own : old;
        }
        Md5Take take = md5_write_take(&rig, &mesh, is_reshaped, plan->clips,
                                      rig.source ? old : NULL, rate_of(job, request, plan));
        if (is_lone) {
            add_scales(job, request, ob_file_stem(job, request->name), take.scales.file,
                       companions);
            return md5_print_animation(job, &take.animation);
        }
        OB_PUSH(job, entries, add_take(job, request, plan->entry, &take, companions));
    }
    mesh.head.notes = notes_of(job, earlier, entries);
    return md5_print_mesh(job, &mesh);
}
