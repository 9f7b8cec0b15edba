#include "base/xml.h"

#include "base/cursor.h"
#include "base/limits.h"
#include "base/text.h"

static const struct {
    char letter;
    const char *entity;
} entities[] = {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&apos;"}};

enum { SNIFFED_BYTES = 1 << 14 };

typedef struct {
    ObJob *job;
    ObBytes text;
    size_t offset;
} Parser;

size_t ob_line_of(ObBytes text, const uint8_t *address) {
    size_t line = 1;
    for (const uint8_t *at = text.at; at < address; at++) {
        line += *at == '\r' || (*at == '\n' && (at == text.at || at[-1] != '\r'));
    }
    return line;
}

static ObBytes rest_of(const Parser *parser) {
    return (ObBytes){parser->text.at + parser->offset, parser->text.count - parser->offset};
}

/* Moves to the next such text. Returns false at the end. */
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
        ob_fail(parser->job, OB_DAMAGED, "line %zu: expected %s, but the file is cut short",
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

bool ob_is_xml_of(ObBytes file, const char *const *roots) {
    uint8_t room[SNIFFED_BYTES];
    Parser parser = {NULL, ob_text_start(file, (ObBytes){room, sizeof room}), 0};
    while (ob_has_magic(parser.text, "<") && find(&parser, "<")) {
        bool is_comment = ob_has_magic(rest_of(&parser), "<!--");
        parser.offset++;
        ObBytes name = name_at(rest_of(&parser));
        if (is_comment) {
            find(&parser, "-->");
        } else if (name.count == 0 || !strchr("?!", *name.at)) {
            while (*roots && !ob_is_element(&(ObElement){.name = name}, *roots)) {
                roots++;
            }
            return *roots;
        }
    }
    return false;
}

/* An attribute's value may hold a >. */
static void pass_start_tag(Parser *parser) {
    const uint8_t *at = parser->text.at;
    for (; parser->offset < parser->text.count && at[parser->offset] != '>'; parser->offset++) {
        uint8_t sign = at[parser->offset];
        if ((sign == '"' || sign == '\'') && at[parser->offset - 1] == '=') {
            parser->offset++;
            pass(parser, sign == '"' ? "\"" : "'");
            parser->offset--;
        }
    }
    pass(parser, ">");
}

static const ObElement *parse_list(Parser *parser, size_t depth);

static ObElement *parse_element(Parser *parser, size_t depth) {
    ObElement *element = ob_alloc(parser->job, 1, sizeof *element);
    element->whole.at = &parser->text.at[parser->offset++];
    element->name = name_at(rest_of(parser));
    pass_start_tag(parser);
    element->inner.at = rest_of(parser).at;
    if (element->inner.at[-2] != '/') {
        element->first_child = parse_list(parser, depth + 1);
        element->inner.count = (size_t)(rest_of(parser).at - element->inner.at);
        parser->offset = OB_MIN(parser->offset + strlen("</"), parser->text.count);
        ObBytes closed = name_at(rest_of(parser));
        if (closed.count != element->name.count ||
            !ob_same_ignoring_case((char *)closed.at, (char *)element->name.at, closed.count)) {
            ob_fail(parser->job, OB_DAMAGED,
                    "line %zu: <%.*s> is not closed; the file is cut short or damaged",
                    ob_line_of(parser->text, element->whole.at),
                    (int)OB_MIN(element->name.count, 40), element->name.at);
        }
        pass(parser, ">");
    }
    element->whole.count = (size_t)(rest_of(parser).at - element->whole.at);
    return element;
}

/* Parses sibling elements, and stops before an end tag. */
static const ObElement *parse_list(Parser *parser, size_t depth) {
    if (depth > OB_MAX_DEPTH) {
        ob_fail(parser->job, OB_OVER_LIMIT,
                "line %zu: it passes the limit of 1,024 levels of nesting",
                ob_line_of(parser->text, rest_of(parser).at));
    }
    const ObElement *first = NULL;
    const ObElement **last = &first;
    while (find(parser, "<") && !ob_has_magic(rest_of(parser), "</")) {
        if (ob_has_magic(rest_of(parser), "<!--")) {
            pass(parser, "-->");
        } else if (ob_has_magic(rest_of(parser), "<!ENTITY")) {
            ob_fail(parser->job, OB_UNKNOWN_FORMAT,
                    "line %zu: XML entities are not expanded; write their text out",
                    ob_line_of(parser->text, rest_of(parser).at));
        } else if (ob_has_magic(rest_of(parser), "<?") || ob_has_magic(rest_of(parser), "<!")) {
            parser->offset++;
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

/* Returns the length of a reference such as &#233; or &#xE9;, or 0 if the text starts with none. */
static size_t put_numbered(ObBuffer *out, ObBytes text) {
    enum { LAST_CODE = 0x10FFFF };
    static const char digits[] = "0123456789abcdef";
    bool is_hex = ob_has_magic(text, "&#x");
    uint32_t base = is_hex ? 16 : 10;
    uint32_t code = 0;
    for (size_t at = 2 + is_hex; ob_has_magic(text, "&#") && at < text.count && code <= LAST_CODE;
         at++) {
        const char *digit = memchr(digits, ob_lower((char)text.at[at]), base);
        if (text.at[at] == ';' && code > 0) {
            ob_put_utf8(out, code);
            return at + 1;
        }
        code = digit ? base * code + (uint32_t)(digit - digits) : UINT32_MAX;
    }
    return 0;
}

const char *ob_xml_text(ObJob *job, ObBytes escaped) {
    ObBuffer out = {.job = job};
    for (size_t from = 0; from < escaped.count;) {
        ObBytes rest = {escaped.at + from, escaped.count - from};
        size_t length = put_numbered(&out, rest);
        for (size_t i = 0; i < OB_COUNT(entities); i++) {
            if (ob_has_magic(rest, entities[i].entity)) {
                ob_put_u8(&out, (uint8_t)entities[i].letter);
                length = strlen(entities[i].entity);
            }
        }
        ob_put(&out, rest.at, length == 0);
        from += OB_MAX(length, 1);
    }
    ob_put_u8(&out, 0);
    return (const char *)out.bytes.at;
}

void ob_put_xml_text(ObBuffer *out, const char *text) {
    for (const char *start = text; *text; text++) {
        /* A reader takes the spaces around a text for indentation. */
        bool is_outer_space = *text == ' ' && (text == start || !text[1]);
        size_t i = 0;
        while (i < OB_COUNT(entities) && entities[i].letter != *text) {
            i++;
        }
        if (i < OB_COUNT(entities)) {
            ob_put_text(out, entities[i].entity);
        } else if ((uint8_t)*text < ' ' || is_outer_space) {
            ob_put_text(out, ob_print(out->job, "&#x%X;", (unsigned)*text));
        } else {
            ob_put_u8(out, (uint8_t)*text);
        }
    }
}
