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
static ObBytes take_borrowed(Crossing *crossing, PyObject *source) {
    ObBytes bytes = {crossing->borrowed.buf, (size_t)crossing->borrowed.len};
    if (crossing->borrowed.readonly && (uintptr_t)bytes.at % OB_ALIGNMENT == 0) {
        require(crossing, PyList_Append(crossing->owner->sources, source) == 0);
    } else {
        bytes.at = ob_clone(crossing->job, bytes.at, bytes.count, 1);
    }
    PyBuffer_Release(&crossing->borrowed);
    return bytes;
}

static ObBytes blob_from_python(Crossing *crossing, PyObject *value) {
    require(crossing, PyObject_GetBuffer(value, &crossing->borrowed, PyBUF_SIMPLE) == 0);
    return take_borrowed(crossing, value);
}

/* Borrows its buffer if that needs no converting. */
static bool borrows_as_it_is(Crossing *crossing, PyObject *value, ItemType type) {
    if (!PyObject_CheckBuffer(value) ||
        PyObject_GetBuffer(value, &crossing->borrowed, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0) {
        PyErr_Clear();
        return false;
    }
    bool fits = strcmp(crossing->borrowed.format, type.format) == 0;
    if (!fits) {
        PyBuffer_Release(&crossing->borrowed);
    }
    return fits;
}

/* Takes a tuple of plain integers, such as an option, without numpy. Anything else gives none. */
static AnyArray plain_ints_from_python(Crossing *crossing, PyObject *value) {
    size_t count = PyTuple_CheckExact(value) ? (size_t)PyTuple_Size(value) : 0;
    int32_t *ints = count ? ob_alloc(crossing->job, count, sizeof *ints) : NULL;
    for (size_t i = 0; i < count; i++) {
        PyObject *item = PyTuple_GetItem(value, (Py_ssize_t)i);
        int overflow = !PyLong_CheckExact(item);
        long long number = overflow ? 0 : PyLong_AsLongLongAndOverflow(item, &overflow);
        if (overflow || number < INT32_MIN || number > INT32_MAX) {
            return (AnyArray){0};
        }
        ints[i] = (int32_t)number;
    }
    return (AnyArray){ints, count};
}

static AnyArray array_from_python(Crossing *crossing, FieldKind kind, PyObject *value) {
    static const char converter[] = "ascontiguousarray";
    ItemType type = item_type(kind);
    if (PyObject_Length(value) == 0) {
        return (AnyArray){0};
    }
    require(crossing, !PyErr_Occurred());
    AnyArray plain = kind == FIELD_INTS ? plain_ints_from_python(crossing, value) : (AnyArray){0};
    if (plain.count > 0) {
        return plain;
    }
    ObBytes bytes;
    if (borrows_as_it_is(crossing, value, type)) {
        bytes = take_borrowed(crossing, value);
    } else {
        PyObject *convert = module_member(crossing->state, converter, "numpy", converter);
        require(crossing, convert != NULL);
        bytes = blob_from_python(
            crossing, hold(crossing, PyObject_CallFunction(convert, "Os", value, type.format)));
    }
    return (AnyArray){bytes.at, bytes.count / type.size};
}

static const char *text_from_python(Crossing *crossing, PyObject *value) {
    Py_ssize_t size = 0;
    const char *text = PyUnicode_AsUTF8AndSize(value, &size);
    if (text) {
        return ob_text_from_field(crossing->job, text, (size_t)size);
    }
    /* It may stand for bytes that are not UTF-8. */
    PyErr_Clear();
    PyObject *bytes = hold(crossing, PyUnicode_AsEncodedString(value, "utf-8", "surrogateescape"));
    return ob_text_from_field(crossing->job, PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes));
}

static double double_from_python(Crossing *crossing, PyObject *value) {
    double number = PyFloat_AsDouble(value);
    require(crossing, !PyErr_Occurred());
    return number;
}

static void vector_from_python(Crossing *crossing, PyObject *value, float *numbers, size_t width) {
    PyObject *items = PyTuple_CheckExact(value) ? value : hold(crossing, PySequence_Tuple(value));
    for (size_t i = 0; i < width; i++) {
        PyObject *item = PyTuple_GetItem(items, (Py_ssize_t)i);
        require(crossing, item != NULL);
        numbers[i] = (float)double_from_python(crossing, item);
    }
}

static ObTextPairs text_pairs_from_python(Crossing *crossing, PyObject *dict) {
    PyObject *items = hold(crossing, PyDict_Items(dict));
    ObTextPairs pairs;
    OB_NEW(crossing->job, pairs, (size_t)PyList_Size(items));
    for (size_t i = 0; i < pairs.count; i++) {
        PyObject *item = PyList_GetItem(items, (Py_ssize_t)i);
        pairs.at[i].key = text_from_python(crossing, PyTuple_GetItem(item, 0));
        pairs.at[i].value = text_from_python(crossing, PyTuple_GetItem(item, 1));
    }
    return pairs;
}

/* Most attributes are a tuple of a few plain numbers, which numpy would take long to convert. */
static bool takes_plain_numbers(Crossing *crossing, PyObject *value, ObAttribute *attribute) {
    size_t count = PyTuple_CheckExact(value) ? (size_t)PyTuple_Size(value) : 0;
    if (count == 0 || !PyFloat_CheckExact(PyTuple_GetItem(value, 0))) {
        AnyArray ints = plain_ints_from_python(crossing, value);
        attribute->type = OB_INTS;
        attribute->ints = (ObInts){ints.at, ints.count};
        return ints.count > 0;
    }
    attribute->type = OB_FLOATS;
    OB_NEW(crossing->job, attribute->floats, count);
    for (size_t i = 0; i < count; i++) {
        PyObject *item = PyTuple_GetItem(value, (Py_ssize_t)i);
        if (!PyFloat_CheckExact(item)) {
            return false;
        }
        attribute->floats.at[i] = PyFloat_AsDouble(item);
    }
    return true;
}

static ObAttribute attribute_from_python(Crossing *crossing, PyObject *name, PyObject *value) {
    ObAttribute attribute = {.name = text_from_python(crossing, name)};
    ObAttribute plain = attribute;
    if (takes_plain_numbers(crossing, value, &plain)) {
        return plain;
    }
    if (PyUnicode_Check(value)) {
        attribute.type = OB_TEXT;
        attribute.text = text_from_python(crossing, value);
    } else if (PyBytes_Check(value)) {
        attribute.type = OB_BYTES;
        attribute.bytes = blob_from_python(crossing, value);
    } else if (PyObject_Length(value) > 0 &&
               PyFloat_Check(hold(crossing, PySequence_GetItem(value, 0)))) {
        AnyArray array = array_from_python(crossing, FIELD_DOUBLES, value);
        attribute.type = OB_FLOATS;
        attribute.floats = (ObDoubles){array.at, array.count};
    } else {
        require(crossing, !PyErr_Occurred());
        AnyArray array = array_from_python(crossing, FIELD_INTS, value);
        attribute.type = OB_INTS;
        attribute.ints = (ObInts){array.at, array.count};
    }
    return attribute;
}

static ObAttributes attributes_from_python(Crossing *crossing, PyObject *dict) {
    PyObject *items = hold(crossing, PyDict_Items(dict));
    ObAttributes attributes;
    OB_NEW(crossing->job, attributes, (size_t)PyList_Size(items));
    for (size_t i = 0; i < attributes.count; i++) {
        PyObject *item = PyList_GetItem(items, (Py_ssize_t)i);
        attributes.at[i] =
            attribute_from_python(crossing, PyTuple_GetItem(item, 0), PyTuple_GetItem(item, 1));
    }
    return attributes;
}

static ObFiles files_from_python(Crossing *crossing, PyObject *dict) {
    ObAttributes named = attributes_from_python(crossing, dict);
    ObFiles files;
    OB_NEW(crossing->job, files, named.count);
    for (size_t i = 0; i < named.count; i++) {
        files.at[i] = (ObFile){named.at[i].name,
                               named.at[i].type == OB_BYTES ? named.at[i].bytes : (ObBytes){0}};
    }
    return files;
}

static void record_from_python(Crossing *crossing, const Schema *schema, PyObject *value,
                               void *record) {
    for (const Field *field = schema->fields; field->name; field++) {
        PyObject *name = interned(crossing->state, field->name);
        field_from_python(crossing, field,
                          hold(crossing, name ? PyObject_GetAttr(value, name) : NULL), record);
    }
}

static AnyArray records_from_python(Crossing *crossing, const Schema *schema, PyObject *value) {
    PyObject *items = hold(crossing, PySequence_Tuple(value));
    size_t count = (size_t)PyTuple_Size(items);
    char *records = ob_alloc(crossing->job, count, schema->size);
    for (size_t i = 0; i < count; i++) {
        record_from_python(crossing, schema, PyTuple_GetItem(items, (Py_ssize_t)i),
                           records + i * schema->size);
    }
    return (AnyArray){records, count};
}

static const ObDocument *document_from_python(Crossing *crossing, PyObject *value) {
    if (value == Py_None) {
        return NULL;
    }
    if ((PyObject *)Py_TYPE(value) != crossing->state->handle_type) {
        ob_fail(crossing->job, OB_BAD_ARGUMENT, "expected a document's handle");
    }
    require(crossing, PyList_Append(crossing->owner->sources, value) == 0);
    return ((Handle *)value)->document;
}

void field_from_python(Crossing *crossing, const Field *field, PyObject *value, void *record) {
    void *address = (char *)record + field->offset;
    AnyArray array;
    switch (field->kind) {
    case FIELD_TEXT:
        *(const char **)address = text_from_python(crossing, value);
        break;
    case FIELD_INT:
        require(crossing, PyArg_Parse(value, "i", address));
        break;
    case FIELD_FLOAT:
        *(float *)address = (float)double_from_python(crossing, value);
        break;
    case FIELD_TEXT_PAIRS:
        *(ObTextPairs *)address = text_pairs_from_python(crossing, value);
        break;
    case FIELD_DOUBLE:
        *(double *)address = double_from_python(crossing, value);
        break;
    case FIELD_BOOL:
        *(bool *)address = double_from_python(crossing, value) != 0;
        break;
    case FIELD_VECTOR:
        vector_from_python(crossing, value, address, field->width);
        break;
    case FIELD_BLOB:
        *(ObBytes *)address = blob_from_python(crossing, value);
        break;
    case FIELD_ATTRIBUTES:
        *(ObAttributes *)address = attributes_from_python(crossing, value);
        break;
    case FIELD_FILES:
        *(ObFiles *)address = files_from_python(crossing, value);
        break;
    case FIELD_RECORD:
        record_from_python(crossing, field->schema, value, address);
        break;
    case FIELD_DOCUMENT:
        *(const ObDocument **)address = document_from_python(crossing, value);
        break;
    default:
        array = field->kind == FIELD_RECORDS ? records_from_python(crossing, field->schema, value)
                                             : array_from_python(crossing, field->kind, value);
        memcpy(address, &array, sizeof array);
    }
}
