#include "python/memos.h"

PyObject **memo_for(CoreState *state, const void *constant) {
    size_t index = (size_t)((uintptr_t)constant * UINT64_C(0x9E3779B97F4A7C15) >> 40) % MEMO_SIZE;
    while (state->memos[index].key && state->memos[index].key != constant) {
        index = (index + 1) % MEMO_SIZE;
    }
    state->memos[index].key = constant;
    return &state->memos[index].object;
}

PyObject *interned(CoreState *state, const char *constant) {
    PyObject **memo = memo_for(state, constant);
    *memo = *memo ? *memo : PyUnicode_InternFromString(constant);
    return *memo;
}

PyObject *module_member(CoreState *state, const void *key, const char *module_name,
                        const char *name) {
    PyObject **memo = memo_for(state, key);
    if (!*memo) {
        PyObject *module = PyImport_ImportModule(module_name);
        PyObject *member = module ? PyObject_GetAttrString(module, name) : NULL;
        Py_XDECREF(module);
        /* Another thread may have run during the import. */
        if (*memo) {
            Py_XDECREF(member);
        } else {
            *memo = member;
        }
    }
    return *memo;
}
