// Results as JSON.
#ifndef PRILL_CLI_JSON_H
#define PRILL_CLI_JSON_H

#include "prill/base.h"

#include <jansson.h>

// Like jansson's own constructors, these give a null pointer when memory runs out.
json_t *json_from_vector(prill_vec3 vector);
json_t *json_from_text(const char *text); // text that is not UTF-8 has `?` for each byte beyond ASCII

// Appends `item`, and returns the list or the object. If either is null, releases the other and returns null.
json_t *json_with_item(json_t *list, json_t *item);
json_t *json_with_field(json_t *object, const char *name, json_t *item);
json_t *json_with_count(json_t *object, const char *name, uint64_t count);
json_t *json_with_number(json_t *object, const char *name, double value); // JSON's null unless it is finite

// Prints the result on standard output and releases it. A null result is reported as a lack of memory.
prill_status json_print(json_t *result, prill_error *error);

// The same, into a file, which is replaced only once the new one is whole.
prill_status json_save(const char *path, json_t *result, prill_error *error);

#endif
