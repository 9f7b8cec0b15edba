/* Provides Python's JSON, and our PNG over its zlib, to the core. */
#include "base/json.h"
#include "python/module.h"

/* Keys and many texts are constants, so their strings are remembered by address. */
enum { REMEMBERED = 512 };

typedef struct {
    const char *texts[REMEMBERED];
    PyObject *strings[REMEMBERED];
} Strings;

/* Returns a borrowed string. A name that is no UTF-8 is Latin-1, as the extension shows it. */
static PyObject *string_for(Strings *strings, const char *text) {
    size_t slot = (size_t)((uintptr_t)text * UINT64_C(0x9E3779B97F4A7C15) >> 40) % REMEMBERED;
    if (strings->texts[slot] != text || !strings->strings[slot]) {
        PyObject *string = PyUnicode_FromString(text);
        if (!string) {
            PyErr_Clear();
            string = PyUnicode_DecodeLatin1(text, (Py_ssize_t)strlen(text), NULL);
        }
        Py_XDECREF(strings->strings[slot]);
        strings->texts[slot] = text;
        strings->strings[slot] = string;
    }
    return strings->strings[slot];
}

static PyObject *container_of(Strings *strings, const ObJson *json);

static PyObject *value_of(Strings *strings, const ObJsonMember *member) {
    switch (member->kind) {
    case OB_JSON_INT:
        return PyLong_FromLongLong(member->integer);
    case OB_JSON_FLOAT:
        return PyFloat_FromDouble(member->number);
    case OB_JSON_BOOL:
        return PyBool_FromLong(member->integer != 0);
    case OB_JSON_TEXT:
        return Py_XNewRef(string_for(strings, member->text));
    default:
        return container_of(strings, member->child);
    }
}

static PyObject *container_of(Strings *strings, const ObJson *json) {
    PyObject *result = json->is_list ? PyList_New((Py_ssize_t)json->members.count) : PyDict_New();
    for (size_t i = 0; result && i < json->members.count; i++) {
        PyObject *value = value_of(strings, &json->members.at[i]);
        PyObject *key =
            value && !json->is_list ? string_for(strings, json->members.at[i].key) : NULL;
        if (json->is_list ? !value || PyList_SetItem(result, (Py_ssize_t)i, Py_NewRef(value)) < 0
                          : !key || PyDict_SetItem(result, key, value) < 0) {
            Py_CLEAR(result);
        }
        Py_XDECREF(value);
    }
    return result;
}

ObBytes take_bytes(ObArena *arena, PyObject *bytes) {
    ObBytes result = {0};
    if (bytes) {
        result.count = (size_t)PyBytes_Size(bytes);
        result.at = ob_arena_take(arena, result.count);
        ob_copy_bytes(result.at, PyBytes_AsString(bytes), result.at ? result.count : 0);
        Py_DECREF(bytes);
    }
    PyErr_Clear();
    return result;
}

ObBytes run_json(ObArena *arena, const void *json) {
    PyGILState_STATE lock = PyGILState_Ensure();
    /* The collector would search the growing tree again and again, and it has no cycles. */
    int was_collecting = PyGC_Disable();
    Strings strings = {0};
    PyObject *tree = container_of(&strings, json);
    for (size_t i = 0; i < REMEMBERED; i++) {
        Py_XDECREF(strings.strings[i]);
    }
    PyObject *module = tree ? PyImport_ImportModule("oldbones._json") : NULL;
    ObBytes text =
        take_bytes(arena, module ? PyObject_CallMethod(module, "encode", "O", tree) : NULL);
    Py_XDECREF(module);
    Py_XDECREF(tree);
    if (was_collecting) {
        PyGC_Enable();
    }
    PyGILState_Release(lock);
    return text;
}

ObBytes run_png(ObArena *arena, const void *given) {
    const ObImage *image = given;
    PyGILState_STATE lock = PyGILState_Ensure();
    PyObject *module = PyImport_ImportModule("oldbones._png");
    const char *palette = ob_is_indexed(image) ? (const char *)image->palette.at : "";
    ObBytes png = take_bytes(
        arena, module
                   ? PyObject_CallMethod(module, "of_pixels", "iiy#y#", image->width, image->height,
                                         image->pixels.at, (Py_ssize_t)image->pixels.count, palette,
                                         (Py_ssize_t)(ob_is_indexed(image) ? OB_PALETTE_BYTES : 0))
                   : NULL);
    Py_XDECREF(module);
    PyGILState_Release(lock);
    return png;
}
