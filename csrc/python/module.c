#include "python/module.h"

#include "archives/index.h"
#include "base/limits.h"

static int start_module(PyObject *module) {
    CoreState *state = PyModule_GetState(module);

    state->handle_type = PyType_FromSpec(&handle_spec);
    state->view_type = state->handle_type ? PyType_FromSpec(&view_spec) : NULL;
    bool failed = !state->view_type ||
                  PyModule_AddObjectRef(module, "Handle", state->handle_type) < 0 ||
                  PyModule_AddIntConstant(module, "MAX_FILE_BYTES", (long)OB_MAX_FILE_BYTES) < 0 ||
                  PyModule_AddIntConstant(module, "MAX_MEMBERS", OB_MAX_MEMBERS) < 0 ||
                  PyModule_AddIntConstant(module, "MAX_KEYS", OB_MAX_KEYS) < 0 ||
                  PyModule_AddFunctions(module, record_functions) < 0 ||
                  PyModule_AddFunctions(module, archive_functions) < 0 ||
                  PyModule_AddFunctions(module, retargeting_functions) < 0 ||
                  PyModule_AddFunctions(module, image_functions) < 0 ||
                  PyModule_AddFunctions(module, rigging_functions) < 0 ||
                  PyModule_AddFunctions(module, game_functions) < 0 ||
                  PyModule_AddFunctions(module, clip_functions) < 0 ||
                  PyModule_AddFunctions(module, number_functions) < 0 ||
                  PyModule_AddFunctions(module, outline_functions) < 0;
    return failed ? -1 : 0;
}

static void free_module(void *module) {
    CoreState *state = PyModule_GetState(module);
    Py_CLEAR(state->handle_type);
    Py_CLEAR(state->view_type);
    for (size_t i = 0; i < MEMO_SIZE; i++) {
        Py_CLEAR(state->memos[i].object);
    }
}

static PyModuleDef_Slot slots[] = {{Py_mod_exec, start_module}, {0}};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "oldbones._core", .m_size = sizeof(CoreState),
    .m_slots = slots,      .m_free = free_module,
};

PyMODINIT_FUNC PyInit__core(void) { /* NOLINT(bugprone-reserved-identifier) */
    return PyModuleDef_Init(&definition);
}
