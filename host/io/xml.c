#include "io/xml.h"

#include <expat.h>
#include <string.h>

typedef struct xml_reader {
    XML_Parser parser;
    const char *last;
    tag_reader *read_tag;
    void *context;
    prill_error *error;
    prill_status status;
    bool is_over;
} xml_reader;

static void on_tag(void *context, const char *name, const char **attributes) {
    xml_reader *self = context;
    if (self->is_over)
        return;
    self->status = self->read_tag(self->context, &(xml_tag){name, attributes}, self->error);
    self->is_over = self->status != PRILL_OK || (self->last && strcmp(name, self->last) == 0);
}

static prill_status feed_lines(xml_reader *self, input *file, prill_error *error) {
    for (char *line = ""; line && !self->is_over;) {
        TRY(input_line(file, &line, error));
        const bool is_sound = (!line || XML_Parse(self->parser, line, (int)strlen(line), false)) &&
                              XML_Parse(self->parser, "\n", 1, !line);
        if (!is_sound && !self->is_over)
            return INPUT_FAIL(file, error, "this is not sound XML: %s",
                              XML_ErrorString(XML_GetErrorCode(self->parser)));
    }
    if (self->status != PRILL_OK)
        error_prefix(error, "%s:%zu: ", file->name, file->line);
    return self->status;
}

prill_status xml_read(input *file, const char *last, tag_reader *read_tag, void *context, prill_error *error) {
    xml_reader self = {XML_ParserCreate(NULL), last, read_tag, context, .error = error};
    if (!self.parser)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory while reading %s", file->name);
    XML_SetUserData(self.parser, &self);
    XML_SetStartElementHandler(self.parser, on_tag);
    const prill_status status = feed_lines(&self, file, error);
    XML_ParserFree(self.parser);
    return status;
}

const char *xml_attribute(const xml_tag *tag, const char *name) {
    for (const char **attribute = tag->attributes; *attribute; attribute += 2)
        if (strcmp(*attribute, name) == 0)
            return attribute[1];
    return "";
}

void xml_write_text(FILE *stream, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"\t\r\n", *text))
            fprintf(stream, "&#%d;", *text);
        else
            fputc(*text, stream);
    }
}
