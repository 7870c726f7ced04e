// The start tags and the text of an XML file, through expat, and text that stays text when it is written into one.
#ifndef PRILL_IO_TEXT_XML_H
#define PRILL_IO_TEXT_XML_H

#include "io/text/input.h"

typedef struct xml_tag {
    const char *name;
    const char **attributes; // names and values in turn, then null
} xml_tag;

// A failure gets the file and the line put before its message.
typedef prill_status tag_reader(void *context, const xml_tag *tag, prill_error *error);

// Gets the text between tags, in pieces. It may be null.
typedef prill_status text_reader(void *context, const char *text, size_t count, prill_error *error);

// Reads to the end of the file or, if `last` is not null, to the end of that start tag. The input's line follows the
// start tags.
prill_status xml_read(input *file, const char *last, tag_reader *read_tag, text_reader *read_text, void *context,
                      prill_error *error);

// Empty if the tag has no such attribute.
const char *xml_attribute(const xml_tag *tag, const char *name);

void xml_write_text(FILE *stream, const char *text);

#endif
