/* Reads XML forgivingly. Each element remembers its text, so that writers can reuse it. */
#pragma once

#include "base/buffer.h"

typedef struct ObElement ObElement;

struct ObElement {
    ObBytes name;
    ObBytes whole; /* This runs from its start tag through its end tag. */
    ObBytes inner; /* This is what lies between the two tags. */
    const ObElement *first_child, *next;
};

/* Returns whether a file is XML that starts with one of these elements. NULL ends the list. */
bool ob_is_xml_of(ObBytes file, const char *const *roots);

/* Parses XML, and returns the first element at the top. Any others follow it. Declarations and
 * comments are passed over. */
const ObElement *ob_parse_xml(ObJob *job, ObBytes text);

bool ob_is_element(const ObElement *element, const char *name);

/* Returns the first child of that name, or NULL if there is none or `parent` is NULL. */
const ObElement *ob_child(const ObElement *parent, const char *name);

/* Returns the first element of that name among `element` and its later siblings. */
const ObElement *ob_next_named(const ObElement *element, const char *name);

/* Returns an attribute's value, still escaped. It is at NULL if the element has no such
 * attribute. */
ObBytes ob_xml_attribute(const ObElement *element, const char *name);

size_t ob_line_of(ObBytes text, const uint8_t *address);

/* These two replace entities by their characters, and characters by their entities. */
const char *ob_xml_text(ObJob *job, ObBytes escaped);
void ob_put_xml_text(ObBuffer *out, const char *text);
