#include "python/schema.h"

/* Calls `callable` with one argument. Takes over both references, either of which may be NULL. */
static PyObject *apply(PyObject *callable, PyObject *argument) {
    PyObject *result =
        callable && argument ? PyObject_CallFunctionObjArgs(callable, argument, NULL) : NULL;
    Py_XDECREF(callable);
    Py_XDECREF(argument);
    return result;
}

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

static PyObject *unpack_blob(ObBytes bytes) {
    return PyBytes_FromStringAndSize((const char *)bytes.at, (Py_ssize_t)bytes.count);
}

static PyObject *unpack_tuple(FieldKind kind, const void *items, size_t count) {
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

static PyObject *unpack_attribute(const ObAttribute *attribute) {
    switch (attribute->type) {
    case OB_INTS:
        return unpack_tuple(FIELD_INTS, attribute->ints.at, attribute->ints.count);
    case OB_FLOATS:
        return unpack_tuple(FIELD_DOUBLES, attribute->floats.at, attribute->floats.count);
    case OB_TEXT:
        return text_to_python(attribute->text);
    default:
        return unpack_blob(attribute->bytes);
    }
}

static PyObject *unpack_attributes(ObAttributes attributes) {
    PyObject *dict = PyDict_New();
    for (size_t i = 0; dict && i < attributes.count; i++) {
        set_item(&dict, attributes.at[i].name, unpack_attribute(&attributes.at[i]));
    }
    return dict;
}

static PyObject *unpack_array(Crossing *crossing, const Field *field, AnyArray array) {
    ItemType type = item_type(field->kind);
    ObBytes bytes = {array.at, array.count * type.size};
    PyObject *view = new_view(crossing->state, crossing->owner, bytes, type.format, type.size,
                              OB_MAX(field->width, 1));
    return apply(view ? module_member(&crossing->numpy, "numpy", "asarray") : NULL, view);
}

static PyObject *unpack_record(Crossing *crossing, const Schema *schema, const void *record) {
    PyObject *fields = PyDict_New();
    for (const Field *field = schema->fields; fields && field->name; field++) {
        set_item(&fields, field->name, unpack_field(crossing, field, record));
    }
    PyObject *type =
        fields ? module_member(&crossing->parts, "oldbones._parts", schema->name) : NULL;
    PyObject *none = type ? PyTuple_New(0) : NULL;
    PyObject *result = none ? PyObject_Call(type, none, fields) : NULL;
    Py_XDECREF(none);
    Py_XDECREF(type);
    Py_XDECREF(fields);
    return result;
}

static PyObject *unpack_records(Crossing *crossing, const Schema *schema, AnyArray records) {
    PyObject *list = PyList_New((Py_ssize_t)records.count);
    for (size_t i = 0; list && i < records.count; i++) {
        PyObject *item =
            unpack_record(crossing, schema, (const char *)records.at + i * schema->size);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static AnyArray array_at(const void *place) {
    AnyArray array;
    memcpy(&array, place, sizeof array);
    return array;
}

PyObject *unpack_field(Crossing *crossing, const Field *field, const void *record) {
    const void *place = (const char *)record + field->offset;
    switch (field->kind) {
    case FIELD_TEXT:
        return text_to_python(*(const char *const *)place);
    case FIELD_TEXTS:
        return unpack_tuple(FIELD_TEXTS, array_at(place).at, array_at(place).count);
    case FIELD_INT:
        return PyLong_FromLong(*(const int32_t *)place);
    case FIELD_DOUBLE:
        return PyFloat_FromDouble(*(const double *)place);
    case FIELD_BOOL:
        return PyBool_FromLong(*(const bool *)place);
    case FIELD_VECTOR:
        return unpack_tuple(FIELD_FLOATS, place, field->width);
    case FIELD_BLOB:
        return unpack_blob(*(const ObBytes *)place);
    case FIELD_ATTRIBUTES:
        return unpack_attributes(*(const ObAttributes *)place);
    case FIELD_RECORD:
        return unpack_record(crossing, field->schema, place);
    case FIELD_RECORDS:
        return unpack_records(crossing, field->schema, array_at(place));
    case FIELD_DOCUMENT:
        crossing->owner->document = *(const ObDocument *const *)place;
        return Py_NewRef((PyObject *)crossing->owner);
    default:
        return unpack_array(crossing, field, array_at(place));
    }
}
