// Writing a part of a document as text again.
#include "io/text/document.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

// Every scalar is quoted, so none reads back as empty unless it was.
static bool emit_scalar(yaml_emitter_t *emitter, const char *text, bool is_empty) {
    yaml_event_t event;
    return yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)(is_empty ? "~" : text), -1, true, true,
                                        is_empty ? YAML_PLAIN_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit_node(yaml_emitter_t *emitter, const node *value) {
    if (value->kind == NODE_EMPTY || value->kind == NODE_SCALAR)
        return emit_scalar(emitter, value->text, value->kind == NODE_EMPTY);
    const bool is_map = value->kind == NODE_MAP;
    yaml_event_t event;
    bool is_well =
        (is_map ? yaml_mapping_start_event_initialize(&event, NULL, NULL, true, YAML_FLOW_MAPPING_STYLE)
                : yaml_sequence_start_event_initialize(&event, NULL, NULL, true, YAML_FLOW_SEQUENCE_STYLE)) &&
        yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; i < node_count(value) && is_well; i++) {
        const node *child = value->children.items[i];
        is_well = (!is_map || emit_scalar(emitter, child->key, false)) && emit_node(emitter, child);
    }
    return is_well && (is_map ? yaml_mapping_end_event_initialize : yaml_sequence_end_event_initialize)(&event) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit_document(FILE *stream, const node *value) {
    yaml_emitter_t emitter;
    yaml_event_t event;
    if (!yaml_emitter_initialize(&emitter))
        return false;
    yaml_emitter_set_output_file(&emitter, stream);
    const bool is_well = yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
                         yaml_emitter_emit(&emitter, &event) &&
                         yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true) &&
                         yaml_emitter_emit(&emitter, &event) && emit_node(&emitter, value) &&
                         yaml_document_end_event_initialize(&event, true) && yaml_emitter_emit(&emitter, &event);
    yaml_emitter_delete(&emitter);
    return is_well;
}

prill_status node_as_yaml(const node *value, char **text, prill_error *error) {
    size_t bytes;
    *text = NULL;
    FILE *stream = open_memstream(text, &bytes);
    const bool is_written = stream && emit_document(stream, value);
    if (stream && fclose(stream) == 0 && is_written && *text)
        return PRILL_OK;
    return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory while reading %s", value->source);
}
