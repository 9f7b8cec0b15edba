#include <math.h>

#include "base/numbers.h"
#include "base/text.h"
#include "formats/picotron/pod.h"

static void put_number(ObBuffer *out, double number) {
    if (number == floor(number) && fabs(number) <= INT32_MAX) {
        ob_put_int_text(out, (int64_t)number);
    } else {
        ob_put_float_text(out, ob_to_float(number));
    }
}

static void put_string(ObBuffer *out, const char *text) {
    ob_put_u8(out, '"');
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        if (*at < ' ' || *at == ']') {
            ob_put_text(out, ob_print(out->job, "\\%03d", *at));
        } else {
            ob_put(out, "\\", *at == '"' || *at == '\\');
            ob_put_u8(out, *at);
        }
    }
    ob_put_u8(out, '"');
}

static bool is_name(ObJob *job, const Pod *key) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    static const char reserved[] = "  and break do else elseif end false for function goto if in "
                                   "local nil not or repeat return then true until while ";
    return key->kind == POD_STRING && !key->text[strspn(key->text, letters)] &&
           !ob_is_digit(*key->text) && !strstr(reserved, ob_print(job, " %s ", key->text));
}

static void put_array(ObBuffer *out, const PodArray *array) {
    if (array->numbers.count == 0) {
        pod_put_pxu(out, array);
        return;
    }
    ob_put_text(out, ob_print(out->job, "userdata(\"f64\",%zu,\"", array->numbers.count));
    for (size_t i = 0; i < array->numbers.count; i++) {
        ob_put(out, ",", i > 0);
        put_number(out, array->numbers.at[i]);
    }
    ob_put_text(out, "\")");
}

/* NOLINTNEXTLINE(misc-no-recursion): the reader bounds the depth */
static void put_value(ObBuffer *out, const Pod *value) {
    if (!value) {
        ob_put_text(out, "nil");
    } else if (value->source.count > 0) {
        ob_put(out, value->source.at, value->source.count);
    } else if (value->kind == POD_BOOL) {
        ob_put_text(out, pod_is_true(value) ? "true" : "false");
    } else if (value->kind == POD_NUMBER) {
        put_number(out, value->number);
    } else if (value->kind == POD_STRING) {
        put_string(out, value->text);
    } else if (value->kind == POD_ARRAY) {
        put_array(out, &value->array);
    } else {
        ob_put_u8(out, '{');
        for (size_t i = 0; i < value->fields.count; i++) {
            const Pod *key = value->fields.at[i].key;
            ob_put(out, ",", i > 0);
            if (key && is_name(out->job, key)) {
                ob_put_text(out, ob_print(out->job, "%s=", key->text));
            } else if (key) {
                ob_put_u8(out, '[');
                put_value(out, key);
                ob_put_text(out, "]=");
            }
            put_value(out, value->fields.at[i].value);
        }
        ob_put_u8(out, '}');
    }
}

ObBytes pod_text(ObJob *job, const Pod *value) {
    ObBuffer text = {.job = job};
    put_value(&text, value);
    return text.bytes;
}

ObBytes pod_write(ObJob *job, const Pod *root, const PodFile *base) {
    static const char header[] = "--[[pod]]";
    PodFile style = base ? *base : (PodFile){{(uint8_t *)header, strlen(header)}, .is_lz4 = true};
    ObBuffer out = {.job = job};
    ob_put(&out, style.header.at, style.header.count);
    ObBytes body = pod_text(job, root);
    ObBytes before = pod_text(job, style.root);
    if (base && OB_SAME(body, before)) {
        return base->whole;
    }
    if (style.is_lz4) {
        ObBuffer packed = {.job = job};
        pod_put_lz4(&packed, body);
        body = packed.bytes;
    }
    if (style.is_base64) {
        ob_put_text(&out, "b64:");
        pod_put_base64(&out, body);
    } else {
        ob_put(&out, body.at, body.count);
    }
    return out.bytes;
}
