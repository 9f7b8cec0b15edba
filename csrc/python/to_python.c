#include "python/memos.h"
#include "python/schema.h"

PyObject *text_to_python(const char *text) {
    text = text ? text : "";
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "surrogateescape");
}

/* Takes over `value`. On failure it drops the dict. */
static void set_item(PyObject **dict, const char *name, PyObject *value) {
    PyObject *key = value ? text_to_python(name) : NULL;
    if (!key || PyDict_SetItem(*dict, key, value) < 0) {
        Py_CLEAR(*dict);
    }
    Py_XDECREF(key);
    Py_XDECREF(value);
}

static PyObject *blob_to_python(ObBytes bytes) {
    return PyBytes_FromStringAndSize((const char *)bytes.at, (Py_ssize_t)bytes.count);
}

static PyObject *tuple_to_python(FieldKind kind, const void *items, size_t count) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++) {
        PyObject *item = NULL;
        if (kind == FIELD_TEXTS) {
            item = text_to_python(((const char *const *)items)[i]);
        } else if (kind == FIELD_INTS) {
            item = PyLong_FromLong(((const int32_t *)items)[i]);
        } else {
            item = PyFloat_FromDouble(kind == FIELD_FLOATS ? ((const float *)items)[i]
                                                           : ((const double *)items)[i]);
        }
        if (!item || PyTuple_SetItem(tuple, (Py_ssize_t)i, item) < 0) {
            Py_CLEAR(tuple);
        }
    }
    return tuple;
}

static PyObject *attribute_to_python(const ObAttribute *attribute) {
    switch (attribute->type) {
    case OB_INTS:
        return tuple_to_python(FIELD_INTS, attribute->ints.at, attribute->ints.count);
    case OB_FLOATS:
        return tuple_to_python(FIELD_DOUBLES, attribute->floats.at, attribute->floats.count);
    case OB_TEXT:
        return text_to_python(attribute->text);
    default:
        return blob_to_python(attribute->bytes);
    }
}

PyObject *attributes_to_python(ObAttributes attributes) {
    PyObject *dict = PyDict_New();
    for (size_t i = 0; dict && i < attributes.count; i++) {
        set_item(&dict, attributes.at[i].name, attribute_to_python(&attributes.at[i]));
    }
    return dict;
}

static PyObject *text_pairs_to_python(ObTextPairs pairs) {
    PyObject *dict = PyDict_New();
    for (size_t i = 0; dict && i < pairs.count; i++) {
        set_item(&dict, pairs.at[i].key, text_to_python(pairs.at[i].value));
    }
    return dict;
}

static PyObject *new_array(CoreState *state, Handle *owner, const Field *field, AnyArray array) {
    static const char converter[] = "asarray";
    PyObject *convert = module_member(state, converter, "numpy", converter);
    ItemType type = item_type(field->kind);
    ObBytes bytes = {array.at, array.count * type.size};
    PyObject *view =
        convert ? new_view(state, owner, bytes, type.format, type.size, OB_MAX(field->width, 1))
                : NULL;
    PyObject *result = view ? PyObject_CallFunctionObjArgs(convert, view, NULL) : NULL;
    Py_XDECREF(view);
    return result;
}

static PyObject *array_to_python(Crossing *crossing, const Field *field, AnyArray array) {
    if (array.count > 0) {
        return new_array(crossing->state, crossing->owner, field, array);
    }
    PyObject **empty = memo_for(crossing->state, field);
    *empty = *empty ? *empty : new_array(crossing->state, NULL, field, (AnyArray){0});
    return Py_XNewRef(*empty);
}

/* The schema has every field, so the class's __init__ is not needed. */
static PyObject *record_to_python(Crossing *crossing, const Schema *schema, const void *record) {
    PyObject *type = module_member(crossing->state, schema, "oldbones._parts", schema->name);
    PyObject *result = type ? PyType_GenericAlloc((PyTypeObject *)type, 0) : NULL;
    for (const Field *field = schema->fields; result && field->name; field++) {
        PyObject *name = interned(crossing->state, field->name);
        PyObject *value = name ? field_to_python(crossing, field, record) : NULL;
        if (!value || PyObject_SetAttr(result, name, value) < 0) {
            Py_CLEAR(result);
        }
        Py_XDECREF(value);
    }
    return result;
}

static PyObject *records_to_python(Crossing *crossing, const Schema *schema, AnyArray records) {
    PyObject *list = PyList_New((Py_ssize_t)records.count);
    for (size_t i = 0; list && i < records.count; i++) {
        PyObject *item =
            record_to_python(crossing, schema, (const char *)records.at + i * schema->size);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static AnyArray array_at(const void *address) {
    AnyArray array;
    memcpy(&array, address, sizeof array);
    return array;
}

PyObject *field_to_python(Crossing *crossing, const Field *field, const void *record) {
    const void *address = (const char *)record + field->offset;
    switch (field->kind) {
    case FIELD_TEXT:
        return text_to_python(*(const char *const *)address);
    case FIELD_TEXTS:
        return tuple_to_python(FIELD_TEXTS, array_at(address).at, array_at(address).count);
    case FIELD_INT:
        return PyLong_FromLong(*(const int32_t *)address);
    case FIELD_FLOAT:
        return PyFloat_FromDouble(*(const float *)address);
    case FIELD_TEXT_PAIRS:
        return text_pairs_to_python(*(const ObTextPairs *)address);
    case FIELD_DOUBLE:
        return PyFloat_FromDouble(*(const double *)address);
    case FIELD_BOOL:
        return PyBool_FromLong(*(const bool *)address);
    case FIELD_VECTOR:
        return tuple_to_python(FIELD_FLOATS, address, field->width);
    case FIELD_BLOB:
        return blob_to_python(*(const ObBytes *)address);
    case FIELD_ATTRIBUTES:
        return attributes_to_python(*(const ObAttributes *)address);
    case FIELD_RECORD:
        return record_to_python(crossing, field->schema, address);
    case FIELD_RECORDS:
        return records_to_python(crossing, field->schema, array_at(address));
    case FIELD_DOCUMENT:
        crossing->owner->document = *(const ObDocument *const *)address;
        return Py_NewRef((PyObject *)crossing->owner);
    default:
        return array_to_python(crossing, field, array_at(address));
    }
}
