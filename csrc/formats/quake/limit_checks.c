#include "formats/quake/limit_checks.h"

#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/kinds.h"
#include "formats/quake/md2.h"
#include "mesh/creases.h"

static const char simplify[] = "simplify the mesh, as Repair does in Blender";
static const char shorten[] = "shorten or drop clips";
static const char shrink[] = "make the skin smaller";

static const struct {
    const char *what, *remedy;
} wording[QUAKE_LIMITS] = {
    [QUAKE_MOST_VERTICES] = {"vertices", simplify},
    [QUAKE_MOST_SPLIT_VERTICES] = {"vertices, counted once for each UV,", simplify},
    [QUAKE_MOST_TRIANGLES] = {"triangles", simplify},
    [QUAKE_MOST_POSES] = {"frames", shorten},
    [QUAKE_MOST_FRAME_NUMBERS] = {"frame numbers", shorten},
    [QUAKE_MOST_SKINS] = {"skins", "drop some"},
    [QUAKE_MOST_ROWS] = {"rows of skin", shrink},
    [QUAKE_MOST_COLUMNS] = {"columns of skin", shrink},
    [QUAKE_MOST_PIXELS] = {"pixels a skin", shrink},
    [QUAKE_MOST_FRAME_BYTES] = {"bytes a frame", "simplify the mesh, or turn HD off"},
    [QUAKE_MOST_FILE_BYTES] = {"bytes in the file", "simplify the mesh, or drop clips"},
};

static int64_t count_frame_numbers(const ObModel *model) {
    int64_t numbers = (int64_t)model->meshes.at[0].frames.count;
    for (const ObClip *clip = model->clips.at; clip < model->clips.at + model->clips.count;
         clip++) {
        if (ob_get_int(clip->attributes, QUAKE_ATTR_GROUP, 0)) {
            numbers -= (int64_t)quake_run_of(clip).count - 1;
        }
    }
    return numbers;
}

static const char *engines_passed(ObJob *job, QuakeEngines engines, QuakeLimit limit, int64_t count,
                                  size_t *passed) {
    const char *names = "";
    *passed = 0;
    for (size_t i = 0; i < engines.count; i++) {
        int32_t most = engines.at[i]->most[limit];
        if (most > 0 && count > most) {
            names = ob_print(job, "%s%s%s (%d)", names, ++*passed > 1 ? ", " : "",
                             engines.at[i]->title, most);
        }
    }
    return names;
}

void quake_check_limits(ObChecker *checker, const ObModel *model, bool is_md2, int32_t file_bytes) {
    ObJob *job = checker->job;
    const ObMesh *mesh = model->meshes.at;
    QuakeTexel skin = quake_skin_size(model);
    bool is_hd = ob_get_int(model->attributes, QUAKE_ATTR_HD, 0);
    const int64_t counts[QUAKE_LIMITS] = {
        [QUAKE_MOST_VERTICES] = (int64_t)ob_vertex_count(mesh),
        [QUAKE_MOST_SPLIT_VERTICES] = (int64_t)ob_count_with_uvs(job, mesh),
        [QUAKE_MOST_TRIANGLES] = (int64_t)ob_triangle_count(mesh),
        [QUAKE_MOST_POSES] = (int64_t)mesh->frames.count,
        [QUAKE_MOST_FRAME_NUMBERS] = count_frame_numbers(model),
        [QUAKE_MOST_SKINS] = (int64_t)model->materials.count,
        [QUAKE_MOST_ROWS] = skin.t,
        [QUAKE_MOST_COLUMNS] = skin.s,
        [QUAKE_MOST_PIXELS] = (int64_t)skin.s * skin.t,
        [QUAKE_MOST_FRAME_BYTES] = (int64_t)md2_frame_size(ob_vertex_count(mesh), is_hd),
        [QUAKE_MOST_FILE_BYTES] = file_bytes,
    };
    QuakeTrait type = quake_file_type(model, is_md2);
    QuakeEngines chosen = quake_engines(job, type, checker->options);
    QuakeEngines all = quake_engines(job, type, (ObAttributes){0});
    const char *wanted = ob_get_text(checker->options, QUAKE_OPT_ENGINE, "");
    bool is_aimed = chosen.count == 1 && ob_same_name(chosen.at[0]->name, wanted);
    for (QuakeLimit limit = 0; limit < QUAKE_LIMITS; limit++) {
        size_t passed = 0;
        const char *names = engines_passed(job, chosen, limit, counts[limit], &passed);
        if (passed > 0) {
            /* Engines beyond the table load a RAPO too. */
            engines_passed(job, all, limit, counts[limit], &passed);
            bool is_error = is_aimed || (passed == all.count && type != QUAKE_LOADS_RAPO);
            const char *remedy = wording[limit].remedy;
            if (limit == QUAKE_MOST_FRAME_BYTES && !is_hd) {
                remedy = simplify;
            }
            bool is_of_mesh = remedy == simplify;
            ob_add_finding(
                checker, is_error ? OB_ERROR : OB_WARNING, "engine-limit",
                is_of_mesh ? (ObPartIndex){OB_OF_MESH, 0} : OB_WHOLE_MODEL,
                "%lld %s are too many for %s, which may refuse it or crash; %s%s",
                (long long)counts[limit], wording[limit].what, names, remedy,
                is_aimed || is_error ? "" : ", or choose your engine, whose limits then count");
        }
    }
}
