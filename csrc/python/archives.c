/* Defines the functions of _core that read archives. _core.pyi documents them. */
#include "python/module.h"

#include "archives/index.h"
#include "archives/resource_types.h"

typedef struct {
    ObArchiveFile file;
    PyObject *read;
    PyObject *piece; /* This reference must outlast a jump out of the job. */
    ObArchiveIndex index;
} Reading;

/* The job keeps the GIL throughout, since it takes only milliseconds. */
static ObBytes read_range(ObJob *job, ObArchiveFile *file, uint64_t offset, size_t count) {
    Reading *reading = file->context;
    Py_CLEAR(reading->piece);
    reading->piece =
        PyObject_CallFunction(reading->read, "Kn", (unsigned long long)offset, (Py_ssize_t)count);
    if (!reading->piece || PyBytes_Size(reading->piece) != (Py_ssize_t)count) {
        ob_fail(job, OB_DAMAGED, "byte %llu: the file was cut short while it was being read",
                (unsigned long long)offset);
    }
    return (ObBytes){ob_clone(job, PyBytes_AsString(reading->piece), count, 1), count};
}

static void read_whole_index(ObJob *job, void *data) {
    Reading *reading = data;
    reading->index = ob_read_index(job, &reading->file);
}

static PyObject *blob(const void *bytes, size_t size) {
    return PyBytes_FromStringAndSize(bytes, (Py_ssize_t)size);
}

static PyObject *read_index(PyObject *module, PyObject *arguments) {
    Reading reading = {.file = {.read = read_range, .context = &reading}};
    unsigned long long size = 0;
    if (!PyArg_ParseTuple(arguments, "OK", &reading.read, &size)) {
        return NULL;
    }
    reading.file.size = size;
    ObJob job = {0};
    const ObArchiveIndex *index = &reading.index;
    PyObject *result =
        ob_job_run(&job, read_whole_index, &reading)
            ? Py_BuildValue("sNNN", index->format,
                            blob(index->members.at, index->members.count * sizeof(ObMember)),
                            blob(index->names.at, index->names.count),
                            blob(index->bif_names.at, index->bif_names.count))
            : raise_job_error(PyModule_GetState(module), &job);
    Py_XDECREF(reading.piece);
    ob_arena_free(&job.result);
    return result;
}

static PyObject *has_index(PyObject *module, PyObject *head) {
    (void)module;
    char *bytes = NULL;
    Py_ssize_t size = 0;
    if (PyBytes_AsStringAndSize(head, &bytes, &size) < 0) {
        return NULL;
    }
    return PyBool_FromLong(ob_has_index((ObBytes){(uint8_t *)bytes, (size_t)size}));
}

static PyObject *resource_types(PyObject *module, PyObject *unused) {
    (void)module;
    (void)unused;
    PyObject *types = PyDict_New();
    for (long type = 0; types && type < OB_RESOURCE_TYPES; type++) {
        const char *extension = ob_resource_extension((uint16_t)type);
        PyObject *number = extension ? PyLong_FromLong(type) : NULL;
        if (extension && (!number || PyDict_SetItemString(types, extension, number) < 0)) {
            Py_CLEAR(types);
        }
        Py_XDECREF(number);
    }
    return types;
}

PyMethodDef archive_functions[] = {
    {"read_index", read_index, METH_VARARGS, NULL},
    {"has_index", has_index, METH_O, NULL},
    {"resource_types", resource_types, METH_NOARGS, NULL},
    {0},
};
