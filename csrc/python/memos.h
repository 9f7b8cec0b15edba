/* Caches the names, classes and functions that every record needs, since looking them up each time
 * would take longer than the rest of a call. Every result is a borrowed reference, or NULL with an
 * error set. */
#pragma once

#include "python/module.h"

/* Returns where the object for a constant is kept. It starts as NULL. */
PyObject **memo_for(CoreState *state, const void *constant);

PyObject *interned(CoreState *state, const char *constant);

/* Returns a member of a Python module. `key` is a constant that stands for it. */
PyObject *module_member(CoreState *state, const void *key, const char *module_name,
                        const char *name);
