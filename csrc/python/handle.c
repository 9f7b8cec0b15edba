#include "python/module.h"

typedef struct {
    PyObject_HEAD
    PyObject *owner;
    ObBytes bytes;
    const char *format;
    Py_ssize_t shape[2], strides[2];
} View;

static void free_instance(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

static void free_handle(PyObject *self) {
    ob_arena_free(&((Handle *)self)->arena);
    Py_XDECREF(((Handle *)self)->sources);
    free_instance(self);
}

static void free_view(PyObject *self) {
    Py_XDECREF(((View *)self)->owner);
    free_instance(self);
}

static int get_view_buffer(PyObject *self, Py_buffer *buffer, int flags) {
    static uint8_t nothing[1];
    View *view = (View *)self;
    if (PyBuffer_FillInfo(buffer, self, view->bytes.at ? view->bytes.at : nothing,
                          (Py_ssize_t)view->bytes.count, 1, flags) < 0) {
        return -1;
    }
    if ((flags & PyBUF_ND) && (flags & PyBUF_FORMAT)) {
        buffer->format = (char *)view->format;
        buffer->itemsize = view->strides[1];
        buffer->ndim = view->shape[1] > 1 ? 2 : 1;
        buffer->shape = view->shape;
        buffer->strides = (flags & PyBUF_STRIDES) == PyBUF_STRIDES ? view->strides : NULL;
    }
    return 0;
}

static PyType_Slot handle_slots[] = {{Py_tp_dealloc, free_handle}, {0}};
static PyType_Slot view_slots[] = {
    {Py_tp_dealloc, free_view}, {Py_bf_getbuffer, get_view_buffer}, {0}};

enum { TYPE_FLAGS = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION };

PyType_Spec handle_spec = {"oldbones._core.Handle", sizeof(Handle), 0, TYPE_FLAGS, handle_slots};
PyType_Spec view_spec = {"oldbones._core.View", sizeof(View), 0, TYPE_FLAGS, view_slots};

Handle *new_handle(const CoreState *state) {
    Handle *handle = (Handle *)PyType_GenericAlloc((PyTypeObject *)state->handle_type, 0);
    if (handle) {
        /* A list frees a long chain of handles without deep recursion. */
        handle->sources = PyList_New(0);
        if (!handle->sources) {
            Py_CLEAR(handle);
        }
    }
    return handle;
}

PyObject *new_view(const CoreState *state, Handle *owner, ObBytes bytes, const char *format,
                   size_t item_size, size_t width) {
    View *view = (View *)PyType_GenericAlloc((PyTypeObject *)state->view_type, 0);
    if (view) {
        view->owner = Py_XNewRef((PyObject *)owner);
        view->bytes = bytes;
        view->format = format;
        view->shape[0] = (Py_ssize_t)(bytes.count / item_size / width);
        view->shape[1] = (Py_ssize_t)width;
        view->strides[0] = (Py_ssize_t)(item_size * width);
        view->strides[1] = (Py_ssize_t)item_size;
    }
    return (PyObject *)view;
}
