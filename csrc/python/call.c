#include "python/call.h"

#include "python/memos.h"

typedef struct {
    Crossing crossing;
    const Call *call;
    PyObject *arguments, *keywords;
    void *data;
} Running;

static const char errors_module[] = "oldbones._errors";

static PyObject *message_of(const char *text) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "backslashreplace");
}

static PyObject *culprit_of(CoreState *state, const ObError *error) {
    static const char name[] = "Culprit";
    if (error->culprit_kind == OB_OF_MODEL) {
        return Py_NewRef(Py_None);
    }
    PyObject *type = module_member(state, name, errors_module, name);
    return type ? PyObject_CallFunction(type, "sN", ob_part_kind_names[error->culprit_kind],
                                        text_to_python(error->culprit_name))
                : NULL;
}

PyObject *raise_job_error(CoreState *state, const ObJob *job) {
    static const char *const classes[] = {
        [OB_BAD_ARGUMENT] = "ArgumentError", [OB_UNKNOWN_FORMAT] = "UnknownFormatError",
        [OB_DAMAGED] = "DamagedError",       [OB_OVER_LIMIT] = "LimitError",
        [OB_CANT_HOLD] = "CantHoldError",    [OB_OUT_OF_MEMORY] = "OutOfMemoryError",
    };
    const char *name = classes[job->error.kind];
    PyObject *type = PyErr_Occurred() ? NULL : module_member(state, name, errors_module, name);
    PyObject *error =
        type ? PyObject_CallFunction(type, "N", message_of(job->error.message)) : NULL;
    PyObject *culprit = error ? culprit_of(state, &job->error) : NULL;
    if (culprit && PyObject_SetAttrString(error, "culprit", culprit) == 0) {
        PyErr_SetObject(type, error);
    }
    Py_XDECREF(culprit);
    Py_XDECREF(error);
    return NULL;
}

static PyObject *warning_to_python(CoreState *state, const ObWarning *warning) {
    static const char name[] = "from_core";
    static const char *const severities[] = {
        [OB_NOTE] = "note", [OB_HINT] = "warning", [OB_WARNING] = "warning", [OB_ERROR] = "error"};
    PyObject *make = module_member(state, name, "oldbones._messages", name);
    return make ? PyObject_CallFunction(
                      make, "NssiinsNiN", message_of(warning->text), warning->code,
                      severities[warning->severity], (int)warning->is_finding, (int)warning->is_old,
                      (Py_ssize_t)warning->unlisted, ob_part_kind_names[warning->culprit_kind],
                      text_to_python(warning->culprit_name), (int)warning->culprit_index,
                      text_to_python(warning->model_name))
                : NULL;
}

static PyObject *warnings_of(CoreState *state, const ObJob *job) {
    PyObject *list = PyList_New((Py_ssize_t)job->warning_count);
    for (size_t i = 0; list && i < job->warning_count; i++) {
        PyObject *message = warning_to_python(state, &job->warnings[i]);
        if (!message || PyList_SetItem(list, (Py_ssize_t)i, message) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static void arguments_from_python(ObJob *job, void *data) {
    Running *running = data;
    running->data = ob_alloc(job, 1, running->call->size);
    Py_ssize_t positional = PyTuple_Size(running->arguments);
    Py_ssize_t given = positional + (running->keywords ? PyDict_Size(running->keywords) : 0);
    Py_ssize_t taken = 0;
    for (const Field *field = running->call->arguments; field->name; field++) {
        PyObject *value = NULL;
        if (taken < positional) {
            value = PyTuple_GetItem(running->arguments, taken);
        } else if (running->keywords) {
            value = PyDict_GetItemString(running->keywords, field->name);
        }
        if (value) {
            field_from_python(&running->crossing, field, value, running->data);
            taken++;
        } else if (!field->is_optional) {
            ob_fail(job, OB_BAD_ARGUMENT, "the argument %s is missing", field->name);
        }
    }
    if (taken < given) {
        ob_fail(job, OB_BAD_ARGUMENT, "an argument is unknown, or is given twice");
    }
}

static PyObject *run(Running *running, ObJob *job) {
    Crossing *crossing = &running->crossing;
    bool done = ob_job_run(job, arguments_from_python, running);
    if (done) {
        PyThreadState *thread = PyEval_SaveThread();
        done = ob_job_run(job, running->call->work, running->data);
        PyEval_RestoreThread(thread);
    }
    crossing->owner->arena = job->result;
    if (!done) {
        return raise_job_error(crossing->state, job);
    }
    PyObject *result = field_to_python(crossing, &running->call->result, running->data);
    return result && running->call->warns
               ? Py_BuildValue("NN", result, warnings_of(crossing->state, job))
               : result;
}

PyObject *run_call(PyObject *module, PyObject *arguments, PyObject *keywords, const Call *call) {
    ObJob job = {.zlib = run_zlib, .json = run_json, .png = run_png};
    Running running = {.crossing = {.state = PyModule_GetState(module), .job = &job},
                       .call = call,
                       .arguments = arguments,
                       .keywords = keywords};
    Crossing *crossing = &running.crossing;
    crossing->owner = new_handle(crossing->state);
    crossing->held = crossing->owner ? PyList_New(0) : NULL;
    PyObject *result = crossing->held ? run(&running, &job) : NULL;
    PyBuffer_Release(&crossing->borrowed);
    Py_XDECREF(crossing->held);
    Py_XDECREF((PyObject *)crossing->owner);
    return result;
}
