/* Provides Python's zlib to the core, which otherwise works without the GIL. */
#include "python/module.h"

static PyObject *convert(ObBytes bytes, size_t most) {
    PyObject *zlib = PyImport_ImportModule("zlib");
    const char *data = bytes.at ? (const char *)bytes.at : "";
    if (!zlib || most == 0) {
        PyObject *packed =
            zlib ? PyObject_CallMethod(zlib, "compress", "y#", data, (Py_ssize_t)bytes.count)
                 : NULL;
        Py_XDECREF(zlib);
        return packed;
    }
    PyObject *stream = PyObject_CallMethod(zlib, "decompressobj", NULL);
    PyObject *plain = stream ? PyObject_CallMethod(stream, "decompress", "y#n", data,
                                                   (Py_ssize_t)bytes.count, (Py_ssize_t)most)
                             : NULL;
    Py_XDECREF(stream);
    Py_DECREF(zlib);
    return plain;
}

ObBytes run_zlib(ObArena *arena, ObBytes bytes, size_t most) {
    PyGILState_STATE lock = PyGILState_Ensure();
    ObBytes result = take_bytes(arena, convert(bytes, most));
    PyGILState_Release(lock);
    return result;
}
