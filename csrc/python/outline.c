/* Returns names and counts as plain tuples, for callers that should not wait for numpy. */
#include "python/module.h"

#include "anim/root_motion.h"
#include "formats/formats.h"

typedef PyObject *Describe(const void *item);

static PyObject *list_of(const void *items, size_t count, size_t size, Describe *describe) {
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *item = describe((const char *)items + i * size);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

#define LIST_OF(array, describe) list_of((array).at, (array).count, sizeof *(array).at, describe)

static PyObject *describe_node(const void *item) {
    return text_to_python(((const ObNode *)item)->name);
}

static PyObject *describe_event(const void *item) {
    const ObEvent *event = item;
    return Py_BuildValue("dN", event->time, text_to_python(event->name));
}

static PyObject *describe_clip(const void *item) {
    const ObClip *clip = item;
    size_t keys = 0;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        keys += clip->tracks.at[i].times.count;
    }
    return Py_BuildValue("NddNnNN", text_to_python(clip->name), clip->seconds, clip->rate,
                         PyBool_FromLong(clip->loop), (Py_ssize_t)keys,
                         LIST_OF(clip->events, describe_event), text_to_python(clip->inherited));
}

static PyObject *counts_of(const ObModel *model) {
    size_t vertices = 0;
    size_t triangles = 0;
    size_t frames = 0;
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        vertices += ob_vertex_count(mesh);
        triangles += ob_triangle_count(mesh);
        frames += mesh->frames.count;
    }
    return Py_BuildValue("{snsnsnsn}", "vertices", (Py_ssize_t)vertices, "triangles",
                         (Py_ssize_t)triangles, "frames", (Py_ssize_t)frames, "materials",
                         (Py_ssize_t)model->materials.count);
}

static PyObject *describe_model(const void *item) {
    const ObModel *model = item;
    return Py_BuildValue("NNNNNN", text_to_python(model->name),
                         PyBool_FromLong(model->is_companion), PyBool_FromLong(model->wraps),
                         LIST_OF(model->nodes, describe_node), LIST_OF(model->clips, describe_clip),
                         counts_of(model));
}

static const ObDocument *document_in(PyObject *module, PyObject *handle) {
    const CoreState *state = PyModule_GetState(module);
    if ((PyObject *)Py_TYPE(handle) != state->handle_type || !((Handle *)handle)->document) {
        PyErr_SetString(PyExc_TypeError, "expected a document's handle");
        return NULL;
    }
    return ((Handle *)handle)->document;
}

static PyObject *outline(PyObject *module, PyObject *handle) {
    const ObDocument *document = document_in(module, handle);
    return document ? Py_BuildValue("sdN", document->format, document->metres_per_unit,
                                    LIST_OF(document->models, describe_model))
                    : NULL;
}

typedef struct {
    const ObModel *model;
    const ObClip *clip;
    ObRootMotion motion;
} ChosenClip;

/* Takes a handle and two positions. The result has no clip if an error has been raised. */
static ChosenClip clip_in(PyObject *module, PyObject *arguments) {
    PyObject *handle = NULL;
    int index = 0;
    int clip = 0;
    const ObDocument *document = PyArg_ParseTuple(arguments, "Oii", &handle, &index, &clip)
                                     ? document_in(module, handle)
                                     : NULL;
    if (!document) {
        return (ChosenClip){0};
    }
    if (!ob_in_range(index, document->models.count) ||
        !ob_in_range(clip, document->models.at[index].clips.count)) {
        PyErr_SetString(PyExc_IndexError, "there is no such clip");
        return (ChosenClip){0};
    }
    const ObModel *model = &document->models.at[index];
    return (ChosenClip){.model = model, .clip = &model->clips.at[clip]};
}

static PyObject *describe_whole_event(const void *item) {
    const ObEvent *event = item;
    return Py_BuildValue("NddN", text_to_python(event->name), event->time, event->duration,
                         attributes_to_python(event->attributes));
}

static void find_root_motion(ObJob *job, void *data) {
    ChosenClip *chosen = data;
    chosen->motion = ob_root_motion(job, chosen->model, chosen->clip);
}

static PyObject *clip_facts(PyObject *module, PyObject *arguments) {
    ChosenClip chosen = clip_in(module, arguments);
    ObJob job = {0};
    bool found = chosen.clip && ob_job_run(&job, find_root_motion, &chosen);
    ob_arena_free(&job.result);
    if (!found) {
        return raise_job_error(PyModule_GetState(module), &job);
    }
    int32_t root = chosen.motion.node;
    const double *way = chosen.motion.way;
    return Py_BuildValue("NNN[ddd]", attributes_to_python(chosen.clip->attributes),
                         LIST_OF(chosen.clip->events, describe_whole_event),
                         root == OB_NONE ? Py_NewRef(Py_None)
                                         : describe_node(&chosen.model->nodes.at[root]),
                         way[0], way[1], way[2]);
}

/* Returns the words of a text that may be NULL, as a list. */
static PyObject *words_of(const char *text) {
    PyObject *whole = text_to_python(text);
    PyObject *words = whole ? PyUnicode_Split(whole, NULL, -1) : NULL;
    Py_XDECREF(whole);
    return words;
}

static PyObject *describe_format(const void *item) {
    static const char *const vertex_frames[] = {[OB_NO_VERTEX_FRAMES] = "NONE",
                                                [OB_SOME_VERTEX_FRAMES] = "SOME",
                                                [OB_ALL_VERTEX_FRAMES] = "ALL"};
    const ObFormat *format = *(const ObFormat *const *)item;
#define FLAG(member) {#member, PyBool_FromLong(format->member)}
#define TEXT(member) {#member, text_to_python(format->member)}
#define WORDS(member)                                                                              \
    {                                                                                              \
        #member, words_of(format->member)                                                          \
    }
    const struct {
        const char *name;
        PyObject *value;
    } fields[] = {
        TEXT(name),
        TEXT(title),
        TEXT(game),
        TEXT(saved_as),
        TEXT(palette_path),
        TEXT(base_folder),
        {"facing", PyLong_FromLong(format->facing)},
        {"key_rate", PyFloat_FromDouble(format->key_rate)},
        {"metres_per_unit", PyFloat_FromDouble(format->metres_per_unit)},
        {"vertex_frames", text_to_python(vertex_frames[format->vertex_frames])},
        {"names_textures", PyBool_FromLong(format->texture_names != NULL)},
        {"adopts_files", PyBool_FromLong(format->adopted != NULL)},
        FLAG(holds_many),
        FLAG(remasters),
        FLAG(is_only_clip),
        FLAG(holds_quads),
        FLAG(shows_backs),
        FLAG(sparse_keys),
        FLAG(lists_materials),
        FLAG(holds_empties),
        FLAG(holds_maps),
        FLAG(pools_textures),
        FLAG(shares_textures),
        FLAG(spells_out_textures),
        FLAG(guesses_skin),
        FLAG(replaces),
        FLAG(uses_paths),
        FLAG(uses_game_folder),
        FLAG(uses_cartridge),
        WORDS(extensions),
        WORDS(list_extensions),
        WORDS(part_extensions),
        WORDS(texture_note_extensions),
        WORDS(material_extensions),
        WORDS(sound_extensions),
    };
    PyObject *dict = PyDict_New();
    for (size_t i = 0; i < OB_COUNT(fields); i++) {
        if (dict &&
            (!fields[i].value || PyDict_SetItemString(dict, fields[i].name, fields[i].value) < 0)) {
            Py_CLEAR(dict);
        }
        Py_XDECREF(fields[i].value);
    }
    return dict;
}

static PyObject *formats(PyObject *module, PyObject *unused) {
    (void)module;
    (void)unused;
    size_t count = 0;
    while (ob_formats[count]) {
        count++;
    }
    return list_of((const void *)ob_formats, count, sizeof(void *), describe_format);
}

static PyObject *describe_setting(const void *item) {
    const ObSetting *setting = item;
    return Py_BuildValue("sssdN", setting->name, setting->owners, setting->kind, setting->fallback,
                         PyBool_FromLong(setting->keyable));
}

typedef struct {
    const char *format;
    ObSettings settings;
} Query;

static void find_settings(ObJob *job, void *data) {
    Query *query = data;
    const ObFormat *format = ob_format_named(job, query->format);
    query->settings = format->settings ? format->settings(job) : (ObSettings){0};
}

static PyObject *settings(PyObject *module, PyObject *format) {
    Query query = {.format = PyUnicode_AsUTF8AndSize(format, NULL)};
    ObJob job = {0};
    bool found = query.format && ob_job_run(&job, find_settings, &query);
    PyObject *list = found ? LIST_OF(query.settings, describe_setting)
                           : raise_job_error(PyModule_GetState(module), &job);
    ob_arena_free(&job.result);
    return list;
}

PyMethodDef outline_functions[] = {
    {"settings", settings, METH_O, NULL},
    {"outline", outline, METH_O, NULL},
    {"clip_facts", clip_facts, METH_VARARGS, NULL},
    {"formats", formats, METH_NOARGS, NULL},
    {0},
};
