/* Runs C work for Python. It converts the arguments, works without the GIL, and converts the
 * result. */
#pragma once

#include "python/schema.h"

/* The arguments and the result are fields of one struct, which the work receives. */
typedef struct {
    ObWork *work;
    size_t size;
    const Field *arguments;
    Field result;
    bool warns; /* Python gets (result, warnings). */
} Call;

/* Runs a call. `keywords` may be NULL, and gives arguments by the names of their fields. */
PyObject *run_call(PyObject *module, PyObject *arguments, PyObject *keywords, const Call *call);
