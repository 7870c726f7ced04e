#include "cli/json.h"

#include "base/error.h"
#include "io/text/output.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static json_t *json_from_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_from_vector(prill_vec3 vector) {
    return json_pack("[ooo]", json_from_number(vector.x), json_from_number(vector.y), json_from_number(vector.z));
}

json_t *json_from_text(const char *text) {
    json_t *string = json_string(text);
    char *plain = string ? NULL : strdup(text);
    if (!plain)
        return string;
    for (char *byte = plain; *byte; byte++)
        if ((unsigned char)*byte > 127)
            *byte = '?';
    string = json_string(plain);
    free(plain);
    return string;
}

static json_t *unless_failed(json_t *container, int failed) {
    if (failed)
        json_decref(container);
    return failed ? NULL : container;
}

json_t *json_with_item(json_t *list, json_t *item) {
    return unless_failed(list, json_array_append_new(list, item));
}

json_t *json_with_field(json_t *object, const char *name, json_t *item) {
    return unless_failed(object, json_object_set_new(object, name, item));
}

json_t *json_with_count(json_t *object, const char *name, uint64_t count) {
    return json_with_field(object, name, json_integer((json_int_t)count));
}

json_t *json_with_number(json_t *object, const char *name, double value) {
    return json_with_field(object, name, json_from_number(value));
}

static prill_status write_result(FILE *stream, const char *name, json_t *result, prill_error *error) {
    if (!result)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory while writing the result");
    const bool written = json_dumpf(result, stream, JSON_INDENT(2)) == 0 && fputc('\n', stream) != EOF;
    json_decref(result);
    return written ? PRILL_OK : FAIL(error, PRILL_SYSTEM_FAILURE, "cannot write %s: %s", name, strerror(errno));
}

prill_status json_print(json_t *result, prill_error *error) {
    return write_result(stdout, "the result", result, error);
}

prill_status json_save(const char *path, json_t *result, prill_error *error) {
    output file;
    prill_status status = output_open(&file, path, error);
    if (status == PRILL_OK)
        status = write_result(file.stream, path, result, error);
    else
        json_decref(result);
    return output_close(&file, status, error);
}
