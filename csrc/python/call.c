#include "python/call.h"

#include <stdio.h>

typedef struct {
    Crossing crossing;
    const Call *call;
    PyObject *arguments;
    void *data;
} Running;

static PyObject *message_of(const char *text) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "backslashreplace");
}

PyObject *raise_job_error(const CoreState *state, const ObJob *job) {
    PyObject *message = PyErr_Occurred() ? NULL : message_of(job->error);
    if (message) {
        PyErr_SetObject(state->error, message);
        Py_DECREF(message);
    }
    return NULL;
}

static PyObject *warnings_of(const ObJob *job) {
    PyObject *list = PyList_New((Py_ssize_t)job->warning_count);
    for (size_t i = 0; list && i < job->warning_count; i++) {
        const ObWarning *warning = &job->warnings[i];
        char counted[2 * OB_MESSAGE_SIZE];
        (void)snprintf(counted, sizeof counted, "%s (and %zu more like it)", warning->text,
                       warning->unlisted);
        PyObject *message = message_of(warning->unlisted > 0 ? counted : warning->text);
        if (!message || PyList_SetItem(list, (Py_ssize_t)i, message) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static void pack_arguments(ObJob *job, void *data) {
    Running *running = data;
    running->data = ob_alloc(job, 1, running->call->size);
    Py_ssize_t count = 0;
    for (const Field *field = running->call->arguments; field->name; field++) {
        if (field->is_optional && count == PyTuple_Size(running->arguments)) {
            return;
        }
        PyObject *value = PyTuple_GetItem(running->arguments, count++);
        if (!value) {
            ob_fail(job, "an argument is missing");
        }
        pack_field(&running->crossing, field, value, running->data);
    }
}

static PyObject *run(Running *running, ObJob *job) {
    Crossing *crossing = &running->crossing;
    bool done = ob_job_run(job, pack_arguments, running);
    if (done) {
        PyThreadState *thread = PyEval_SaveThread();
        done = ob_job_run(job, running->call->work, running->data);
        PyEval_RestoreThread(thread);
    }
    crossing->owner->arena = job->result;
    if (!done) {
        return raise_job_error(crossing->state, job);
    }
    PyObject *result = unpack_field(crossing, &running->call->result, running->data);
    return result && running->call->warns ? Py_BuildValue("NN", result, warnings_of(job)) : result;
}

PyObject *run_call(PyObject *module, PyObject *arguments, const Call *call) {
    ObJob job = {.zlib = run_zlib};
    Running running = {.crossing = {.state = PyModule_GetState(module), .job = &job},
                       .call = call,
                       .arguments = arguments};
    Crossing *crossing = &running.crossing;
    crossing->owner = new_handle(crossing->state);
    crossing->held = crossing->owner ? PyList_New(0) : NULL;
    PyObject *result = crossing->held ? run(&running, &job) : NULL;
    PyBuffer_Release(&crossing->lent);
    Py_XDECREF(crossing->held);
    Py_XDECREF((PyObject *)crossing->owner);
    return result;
}
