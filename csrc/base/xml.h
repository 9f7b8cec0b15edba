/* A forgiving XML reader whose elements remember their text, so that writers can reuse it. */
#pragma once

#include "base/buffer.h"

typedef struct ObElement ObElement;

struct ObElement {
    ObBytes name;
    ObBytes whole; /* from its start tag through its end tag */
    ObBytes inner; /* between them */
    const ObElement *first_child, *next;
};

/* Whether a file in any encoding is XML that starts with one of these elements. NULL ends them. */
bool ob_is_xml_of(ObBytes file, const char *const *roots);

/* The first element at the top; any others follow it. Declarations and comments are passed over. */
const ObElement *ob_parse_xml(ObJob *job, ObBytes text);

bool ob_is_element(const ObElement *element, const char *name);

/* NULL if there is none, or no parent. */
const ObElement *ob_child(const ObElement *parent, const char *name);

/* The first of that name from `element` on. */
const ObElement *ob_next_named(const ObElement *element, const char *name);

/* The value, still escaped. It is at NULL if the element has no such attribute. */
ObBytes ob_xml_attribute(const ObElement *element, const char *name);

size_t ob_line_of(ObBytes text, const uint8_t *address);

/* With entities replaced, both ways. */
const char *ob_xml_text(ObJob *job, ObBytes escaped);
void ob_put_xml_text(ObBuffer *out, const char *text);
