#include "io/text/xml.h"

#include <expat.h>
#include <string.h>

typedef struct xml_reader {
    XML_Parser parser;
    input *file;
    const char *last;
    tag_reader *read_tag;
    text_reader *read_text;
    void *context;
    prill_error *error;
    prill_status status;
    bool is_over;
    uint64_t used; // bytes, to the end of the last tag
} xml_reader;

static void stop_if(xml_reader *self, bool is_over) {
    self->is_over = is_over;
    if (is_over)
        XML_StopParser(self->parser, false);
}

static void on_tag(void *context, const char *name, const char **attributes) {
    xml_reader *self = context;
    if (self->is_over)
        return;
    self->file->line = XML_GetCurrentLineNumber(self->parser);
    self->used = (uint64_t)(XML_GetCurrentByteIndex(self->parser) + XML_GetCurrentByteCount(self->parser));
    self->status = self->read_tag(self->context, &(xml_tag){name, attributes}, self->error);
    stop_if(self, self->status != PRILL_OK || (self->last && strcmp(name, self->last) == 0));
}

static void on_text(void *context, const char *text, int count) {
    xml_reader *self = context;
    if (self->is_over)
        return;
    self->status = self->read_text(self->context, text, (size_t)count, self->error);
    stop_if(self, self->status != PRILL_OK);
}

static prill_status fail_to_parse(xml_reader *self, prill_error *error) {
    const enum XML_Error fault = XML_GetErrorCode(self->parser);
    if (fault == XML_ERROR_NO_MEMORY)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory while reading %s", self->file->name);
    return FAIL_AT(self->file->name, XML_GetCurrentLineNumber(self->parser), error, "this is not sound XML: %s",
                   XML_ErrorString(fault));
}

// By blocks and not by lines, since VTK writes a whole array on one.
static prill_status feed_blocks(xml_reader *self, input *file, prill_error *error) {
    uint64_t fed = 0;
    size_t count = MAX_LINE_BYTES;
    while (count == MAX_LINE_BYTES && !self->is_over) {
        const char *bytes;
        TRY(input_bytes(file, MAX_LINE_BYTES, &bytes, &count, error));
        fed += count;
        if (!XML_Parse(self->parser, bytes, (int)count, count < MAX_LINE_BYTES) && !self->is_over)
            return fail_to_parse(self, error);
    }
    if (self->status != PRILL_OK)
        return error_prefix(error, "%s:%zu: ", file->name, file->line), self->status;
    if (self->is_over && fed - self->used > count) // expat has put off a long tag until a later block
        return INPUT_FAIL(file, error, "a tag is longer than %u bytes", MAX_LINE_BYTES);
    input_unread(file, self->is_over ? (size_t)(fed - self->used) : 0);
    return PRILL_OK;
}

prill_status xml_read(input *file, const char *last, tag_reader *read_tag, text_reader *read_text, void *context,
                      prill_error *error) {
    xml_reader self = {XML_ParserCreate(NULL), file, last, read_tag, read_text, context, .error = error};
    if (!self.parser)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory while reading %s", file->name);
    XML_SetUserData(self.parser, &self);
    XML_SetStartElementHandler(self.parser, on_tag);
    XML_SetCharacterDataHandler(self.parser, read_text ? on_text : NULL);
    const prill_status status = feed_blocks(&self, file, error);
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
