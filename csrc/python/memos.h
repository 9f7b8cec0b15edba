/* Names, classes and functions that every record needs. Looking them up each time would take longer
 * than the rest of a crossing. All are borrowed, or NULL with an error set. */
#pragma once

#include "python/module.h"

/* Where the object for a constant is kept. It starts as NULL. */
PyObject **memo_for(CoreState *state, const void *constant);

PyObject *interned(CoreState *state, const char *constant);

/* A name in a module. `key` is a constant that stands for it. */
PyObject *module_member(CoreState *state, const void *key, const char *module_name,
                        const char *name);
