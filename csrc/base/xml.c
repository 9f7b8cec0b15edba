#include "base/xml.h"

#include "base/cursor.h"
#include "base/limits.h"
#include "base/text.h"

static const struct {
    char letter;
    const char *entity;
} entities[] = {{'&', "&amp;"},   {'<', "&lt;"},   {'>', "&gt;"},  {'"', "&quot;"},
                {'\'', "&apos;"}, {'\n', "&#xA;"}, {'\r', "&#xD;"}};

typedef struct {
    ObJob *job;
    ObBytes text;
    size_t offset;
} Parser;

size_t ob_line_of(ObBytes text, const uint8_t *place) {
    size_t line = 1;
    for (const uint8_t *at = text.at; at < place; at++) {
        line += *at == '\n';
    }
    return line;
}

static ObBytes rest_of(const Parser *parser) {
    return (ObBytes){parser->text.at + parser->offset, parser->text.count - parser->offset};
}

/* Moves to the next such text. False at the end. */
static bool find(Parser *parser, const char *wanted) {
    for (; parser->offset < parser->text.count; parser->offset++) {
        if (parser->text.at[parser->offset] == (uint8_t)*wanted &&
            ob_has_magic(rest_of(parser), wanted)) {
            return true;
        }
    }
    return false;
}

static void pass(Parser *parser, const char *end) {
    const uint8_t *start = rest_of(parser).at;
    if (!find(parser, end)) {
        ob_fail(parser->job, "line %zu: expected %s, but the file is cut short",
                ob_line_of(parser->text, start), end);
    }
    parser->offset += strlen(end);
}

static ObBytes name_at(ObBytes text) {
    size_t length = 0;
    while (length < text.count && text.at[length] > ' ' && !strchr("/>", text.at[length])) {
        length++;
    }
    return (ObBytes){text.at, length};
}

static const ObElement *parse_list(Parser *parser, size_t depth);

static ObElement *parse_element(Parser *parser, size_t depth) {
    ObElement *element = ob_alloc(parser->job, 1, sizeof *element);
    element->whole.at = &parser->text.at[parser->offset++];
    element->name = name_at(rest_of(parser));
    pass(parser, ">");
    element->inner.at = rest_of(parser).at;
    if (element->inner.at[-2] != '/') {
        element->first_child = parse_list(parser, depth + 1);
        element->inner.count = (size_t)(rest_of(parser).at - element->inner.at);
        parser->offset = OB_MIN(parser->offset + strlen("</"), parser->text.count);
        ObBytes closed = name_at(rest_of(parser));
        if (closed.count != element->name.count ||
            !ob_same_ignoring_case((char *)closed.at, (char *)element->name.at, closed.count)) {
            ob_fail(parser->job, "line %zu: <%.*s> is not closed; the file is cut short or damaged",
                    ob_line_of(parser->text, element->whole.at),
                    (int)OB_MIN(element->name.count, 40), element->name.at);
        }
        pass(parser, ">");
    }
    element->whole.count = (size_t)(rest_of(parser).at - element->whole.at);
    return element;
}

/* Stops before an end tag. */
static const ObElement *parse_list(Parser *parser, size_t depth) {
    if (depth > OB_MAX_DEPTH) {
        ob_fail(parser->job, "line %zu: it passes the limit of 1,024 levels of nesting",
                ob_line_of(parser->text, rest_of(parser).at));
    }
    const ObElement *first = NULL;
    const ObElement **last = &first;
    while (find(parser, "<") && !ob_has_magic(rest_of(parser), "</")) {
        if (ob_has_magic(rest_of(parser), "<!--")) {
            pass(parser, "-->");
        } else if (ob_has_magic(rest_of(parser), "<?") || ob_has_magic(rest_of(parser), "<!")) {
            pass(parser, ">");
        } else {
            ObElement *element = parse_element(parser, depth);
            *last = element;
            last = &element->next;
        }
    }
    return first;
}

const ObElement *ob_parse_xml(ObJob *job, ObBytes text) {
    return parse_list(&(Parser){job, text, 0}, 0);
}

bool ob_is_element(const ObElement *element, const char *name) {
    return element->name.count == strlen(name) &&
           ob_same_ignoring_case((const char *)element->name.at, name, element->name.count);
}

const ObElement *ob_next_named(const ObElement *element, const char *name) {
    while (element && !ob_is_element(element, name)) {
        element = element->next;
    }
    return element;
}

const ObElement *ob_child(const ObElement *parent, const char *name) {
    return parent ? ob_next_named(parent->first_child, name) : NULL;
}

ObBytes ob_xml_attribute(const ObElement *element, const char *name) {
    const uint8_t *at = element->name.at + element->name.count;
    const uint8_t *end = element->inner.at;
    while (at < end) {
        const uint8_t *word = at;
        while (at < end && *at > ' ' && *at != '=') {
            at++;
        }
        size_t length = (size_t)(at - word);
        if (length == 0) {
            at++;
            continue;
        }
        while (at < end && *at != '"' && *at != '\'') {
            at++;
        }
        const uint8_t *close = at < end ? memchr(at + 1, *at, (size_t)(end - at - 1)) : NULL;
        if (!close) {
            break;
        }
        if (length == strlen(name) && ob_same_ignoring_case((const char *)word, name, length)) {
            return (ObBytes){(uint8_t *)at + 1, (size_t)(close - at - 1)};
        }
        at = close + 1;
    }
    return (ObBytes){0};
}

const char *ob_xml_text(ObJob *job, ObBytes escaped) {
    char *text = ob_alloc(job, escaped.count + 1, 1);
    for (size_t from = 0, to = 0; from < escaped.count; to++) {
        ObBytes rest = {escaped.at + from, escaped.count - from};
        size_t length = 1;
        text[to] = (char)*rest.at;
        for (size_t i = 0; i < OB_COUNT(entities); i++) {
            if (ob_has_magic(rest, entities[i].entity)) {
                text[to] = entities[i].letter;
                length = strlen(entities[i].entity);
            }
        }
        from += length;
    }
    return text;
}

void ob_put_xml_text(ObBuffer *out, const char *text) {
    for (; *text; text++) {
        size_t i = 0;
        while (i < OB_COUNT(entities) && entities[i].letter != *text) {
            i++;
        }
        if (i < OB_COUNT(entities)) {
            ob_put_text(out, entities[i].entity);
        } else {
            ob_put_u8(out, (uint8_t)*text < ' ' ? ' ' : (uint8_t)*text);
        }
    }
}
