/* Defines the state of the _core module, and its two types. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "model/document.h"

/* This is room for more than all the schemas and fields together. */
enum { MEMO_SIZE = 1024 };

/* A memo is an object that is made once, and is found by the address of a constant. */
typedef struct {
    const void *key;
    PyObject *object;
} Memo;

typedef struct {
    PyObject *handle_type;
    PyObject *view_type;
    Memo memos[MEMO_SIZE];
} CoreState;

/* A handle owns the memory that one call returned, which may hold a document. */
typedef struct {
    PyObject_HEAD
    ObArena arena;
    const ObDocument *document;
    PyObject *sources; /* These are the objects whose memory it points into. */
} Handle;

extern PyType_Spec handle_spec;
extern PyType_Spec view_spec;

Handle *new_handle(const CoreState *state);

/* Returns a read-only buffer over a handle's memory, which keeps the handle alive. `format` is a
 * static struct code; with a `width` above 1 the buffer has rows of that many items. */
PyObject *new_view(const CoreState *state, Handle *owner, ObBytes bytes, const char *format,
                   size_t item_size, size_t width);

/* Raises the job's error as the class of its kind, unless a Python error is set. Returns NULL. */
PyObject *raise_job_error(CoreState *state, const ObJob *job);

/* Returns text as a Python string. Bytes that are not UTF-8 travel as unpaired surrogates. */
PyObject *text_to_python(const char *text);

/* Returns attributes as a dictionary of plain values. */
PyObject *attributes_to_python(ObAttributes attributes);

ObZlib run_zlib;
ObEncoder run_json, run_png;

/* Moves a Python result, which may be NULL, into the arena, and clears any error. */
ObBytes take_bytes(ObArena *arena, PyObject *bytes);

/* These are the module's functions. */
extern PyMethodDef outline_functions[];
extern PyMethodDef record_functions[];
extern PyMethodDef archive_functions[];
extern PyMethodDef retargeting_functions[];
extern PyMethodDef image_functions[];
extern PyMethodDef rigging_functions[];
extern PyMethodDef game_functions[];
extern PyMethodDef clip_functions[];
extern PyMethodDef number_functions[];
