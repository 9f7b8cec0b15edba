#include "python/schema.h"

#include "base/text.h"
#include "formats/format.h"
#include "python/memos.h"

static void require(Crossing *crossing, bool succeeded) {
    if (!succeeded) {
        ob_fail(crossing->job, OB_BAD_ARGUMENT, "Python raised an error");
    }
}

/* Takes over a new reference until the call ends. */
static PyObject *hold(Crossing *crossing, PyObject *object) {
    require(crossing, object != NULL);
    int status = PyList_Append(crossing->held, object);
    Py_DECREF(object);
    require(crossing, status == 0);
    return object;
}

/* What is read-only, as bytes and our own arrays are, the handle keeps rather than copies. */
static ObBytes take_lent(Crossing *crossing, PyObject *lender) {
    ObBytes bytes = {crossing->lent.buf, (size_t)crossing->lent.len};
    if (crossing->lent.readonly && (uintptr_t)bytes.at % OB_ALIGNMENT == 0) {
        require(crossing, PyList_Append(crossing->owner->sources, lender) == 0);
    } else {
        bytes.at = ob_clone(crossing->job, bytes.at, bytes.count, 1);
    }
    PyBuffer_Release(&crossing->lent);
    return bytes;
}

static ObBytes pack_blob(Crossing *crossing, PyObject *value) {
    require(crossing, PyObject_GetBuffer(value, &crossing->lent, PyBUF_SIMPLE) == 0);
    return take_lent(crossing, value);
}

/* Borrows its buffer if that needs no converting. */
static bool lends_as_it_is(Crossing *crossing, PyObject *value, ItemType type) {
    if (!PyObject_CheckBuffer(value) ||
        PyObject_GetBuffer(value, &crossing->lent, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0) {
        PyErr_Clear();
        return false;
    }
    bool fits = strcmp(crossing->lent.format, type.format) == 0;
    if (!fits) {
        PyBuffer_Release(&crossing->lent);
    }
    return fits;
}

static AnyArray pack_array(Crossing *crossing, FieldKind kind, PyObject *value) {
    static const char converter[] = "ascontiguousarray";
    ItemType type = item_type(kind);
    if (PyObject_Length(value) == 0) {
        return (AnyArray){0};
    }
    require(crossing, !PyErr_Occurred());
    ObBytes bytes;
    if (lends_as_it_is(crossing, value, type)) {
        bytes = take_lent(crossing, value);
    } else {
        PyObject *convert = module_member(crossing->state, converter, "numpy", converter);
        require(crossing, convert != NULL);
        bytes = pack_blob(crossing,
                          hold(crossing, PyObject_CallFunction(convert, "Os", value, type.format)));
    }
    return (AnyArray){bytes.at, bytes.count / type.size};
}

static const char *pack_text(Crossing *crossing, PyObject *value) {
    PyObject *bytes = hold(crossing, PyUnicode_AsEncodedString(value, "utf-8", "surrogateescape"));
    return ob_text_from_field(crossing->job, PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes));
}

static double pack_double(Crossing *crossing, PyObject *value) {
    double number = PyFloat_AsDouble(value);
    require(crossing, !PyErr_Occurred());
    return number;
}

static void pack_vector(Crossing *crossing, PyObject *value, float *numbers, size_t width) {
    PyObject *items = PyTuple_CheckExact(value) ? value : hold(crossing, PySequence_Tuple(value));
    for (size_t i = 0; i < width; i++) {
        PyObject *item = PyTuple_GetItem(items, (Py_ssize_t)i);
        require(crossing, item != NULL);
        numbers[i] = (float)pack_double(crossing, item);
    }
}

static ObTextPairs pack_text_pairs(Crossing *crossing, PyObject *dict) {
    PyObject *items = hold(crossing, PyDict_Items(dict));
    ObTextPairs pairs;
    OB_NEW(crossing->job, pairs, (size_t)PyList_Size(items));
    for (size_t i = 0; i < pairs.count; i++) {
        PyObject *item = PyList_GetItem(items, (Py_ssize_t)i);
        pairs.at[i].key = pack_text(crossing, PyTuple_GetItem(item, 0));
        pairs.at[i].value = pack_text(crossing, PyTuple_GetItem(item, 1));
    }
    return pairs;
}

static ObAttribute pack_attribute(Crossing *crossing, PyObject *name, PyObject *value) {
    ObAttribute attribute = {.name = pack_text(crossing, name)};
    if (PyUnicode_Check(value)) {
        attribute.type = OB_TEXT;
        attribute.text = pack_text(crossing, value);
    } else if (PyBytes_Check(value)) {
        attribute.type = OB_BYTES;
        attribute.bytes = pack_blob(crossing, value);
    } else if (PyObject_Length(value) > 0 &&
               PyFloat_Check(hold(crossing, PySequence_GetItem(value, 0)))) {
        AnyArray array = pack_array(crossing, FIELD_DOUBLES, value);
        attribute.type = OB_FLOATS;
        attribute.floats = (ObDoubles){array.at, array.count};
    } else {
        require(crossing, !PyErr_Occurred());
        AnyArray array = pack_array(crossing, FIELD_INTS, value);
        attribute.type = OB_INTS;
        attribute.ints = (ObInts){array.at, array.count};
    }
    return attribute;
}

static ObAttributes pack_attributes(Crossing *crossing, PyObject *dict) {
    PyObject *items = hold(crossing, PyDict_Items(dict));
    ObAttributes attributes;
    OB_NEW(crossing->job, attributes, (size_t)PyList_Size(items));
    for (size_t i = 0; i < attributes.count; i++) {
        PyObject *item = PyList_GetItem(items, (Py_ssize_t)i);
        attributes.at[i] =
            pack_attribute(crossing, PyTuple_GetItem(item, 0), PyTuple_GetItem(item, 1));
    }
    return attributes;
}

static ObFiles pack_files(Crossing *crossing, PyObject *dict) {
    ObAttributes named = pack_attributes(crossing, dict);
    ObFiles files;
    OB_NEW(crossing->job, files, named.count);
    for (size_t i = 0; i < named.count; i++) {
        files.at[i] = (ObFile){named.at[i].name,
                               named.at[i].type == OB_BYTES ? named.at[i].bytes : (ObBytes){0}};
    }
    return files;
}

static void pack_record(Crossing *crossing, const Schema *schema, PyObject *value, void *record) {
    for (const Field *field = schema->fields; field->name; field++) {
        PyObject *name = interned(crossing->state, field->name);
        pack_field(crossing, field, hold(crossing, name ? PyObject_GetAttr(value, name) : NULL),
                   record);
    }
}

static AnyArray pack_records(Crossing *crossing, const Schema *schema, PyObject *value) {
    PyObject *items = hold(crossing, PySequence_Tuple(value));
    size_t count = (size_t)PyTuple_Size(items);
    char *records = ob_alloc(crossing->job, count, schema->size);
    for (size_t i = 0; i < count; i++) {
        pack_record(crossing, schema, PyTuple_GetItem(items, (Py_ssize_t)i),
                    records + i * schema->size);
    }
    return (AnyArray){records, count};
}

static const ObDocument *pack_document(Crossing *crossing, PyObject *value) {
    if (value == Py_None) {
        return NULL;
    }
    if ((PyObject *)Py_TYPE(value) != crossing->state->handle_type) {
        ob_fail(crossing->job, OB_BAD_ARGUMENT, "expected a document's handle");
    }
    require(crossing, PyList_Append(crossing->owner->sources, value) == 0);
    return ((Handle *)value)->document;
}

void pack_field(Crossing *crossing, const Field *field, PyObject *value, void *record) {
    void *place = (char *)record + field->offset;
    AnyArray array;
    switch (field->kind) {
    case FIELD_TEXT:
        *(const char **)place = pack_text(crossing, value);
        break;
    case FIELD_INT:
        require(crossing, PyArg_Parse(value, "i", place));
        break;
    case FIELD_FLOAT:
        *(float *)place = (float)pack_double(crossing, value);
        break;
    case FIELD_TEXT_PAIRS:
        *(ObTextPairs *)place = pack_text_pairs(crossing, value);
        break;
    case FIELD_DOUBLE:
        *(double *)place = pack_double(crossing, value);
        break;
    case FIELD_BOOL:
        *(bool *)place = pack_double(crossing, value) != 0;
        break;
    case FIELD_VECTOR:
        pack_vector(crossing, value, place, field->width);
        break;
    case FIELD_BLOB:
        *(ObBytes *)place = pack_blob(crossing, value);
        break;
    case FIELD_ATTRIBUTES:
        *(ObAttributes *)place = pack_attributes(crossing, value);
        break;
    case FIELD_FILES:
        *(ObFiles *)place = pack_files(crossing, value);
        break;
    case FIELD_RECORD:
        pack_record(crossing, field->schema, value, place);
        break;
    case FIELD_DOCUMENT:
        *(const ObDocument **)place = pack_document(crossing, value);
        break;
    default:
        array = field->kind == FIELD_RECORDS ? pack_records(crossing, field->schema, value)
                                             : pack_array(crossing, field->kind, value);
        memcpy(place, &array, sizeof array);
    }
}
