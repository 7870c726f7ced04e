#include "cli/bench_json.h"

#include "io/text/input.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BYTES = 1 << 22 };

static json_t *identity_as_json(const bench_result *result) {
    json_t *object = json_with_field(json_object(), "workload", json_from_text(result->workload));
    object = json_with_count(object, "version", (uint64_t)result->version);
    object = json_with_count(object, "spheres", result->spheres);
    return *result->note ? json_with_field(object, "note", json_from_text(result->note)) : object;
}

static json_t *result_as_json(const bench_device *device, const bench_result *result) {
    json_t *checks = json_array();
    for (const bench_check *check = result->checks; check < result->checks + result->check_count; check++) {
        json_t *each = json_with_number(json_pack("{ss}", "name", check->name), "error", check->error);
        checks = json_with_item(checks, json_with_number(each, "limit", check->limit));
    }
    json_t *object = json_with_field(identity_as_json(result), "unit", json_from_text(result->unit));
    object = json_with_number(object, "per_second", result->rate.overall);
    object = json_with_number(object, "slowest_per_second", result->rate.slowest);
    object = json_with_number(object, "fastest_per_second", result->rate.fastest);
    object = json_with_number(object, "bytes_per_sphere", result->bytes_per_sphere);
    object = json_with_number(object, "bytes_moved", result->bytes_moved);
    object = json_with_number(object, "share_of_copy", share_of_copy(device, result));
    object = json_with_number(object, "reference_per_second", result->reference_per_second);
    object = json_with_count(object, "reference_spheres", result->reference_spheres);
    object = json_with_field(object, "verified", json_boolean(result->verified));
    return json_with_field(object, "checks", checks);
}

static json_t *device_as_json(const bench_device *device) {
    json_t *results = json_array(), *skipped = json_array();
    for (size_t r = 0; r < device->results.count; r++)
        results = json_with_item(results, result_as_json(device, &device->results.items[r]));
    for (size_t r = 0; r < device->skipped.count; r++)
        skipped = json_with_item(skipped, identity_as_json(&device->skipped.items[r]));
    json_t *object = json_with_field(json_object(), "name", json_from_text(device->name));
    object = json_with_field(object, "platform", json_from_text(device->platform));
    object = json_with_field(object, "driver", json_from_text(device->driver));
    object = json_with_field(object, "kind", json_from_text(device->kind));
    object = json_with_count(object, "compute_units", device->compute_units);
    object = json_with_count(object, "lanes", device->lanes);
    object = json_with_count(object, "memory_bytes", device->memory_bytes);
    object = json_with_field(object, "prill", json_from_text(device->prill_version));
    object = json_with_field(object, "quick", json_boolean(device->is_quick));
    object = json_with_number(object, "copy_bytes_per_second", device->copy_bytes_per_second);
    return json_with_field(json_with_field(object, "results", results), "skipped", skipped);
}

json_t *bench_as_json(const bench_devices *devices) {
    json_t *list = json_array();
    for (size_t d = 0; d < devices->count; d++)
        list = json_with_item(list, device_as_json(&devices->items[d]));
    return json_with_field(json_object(), "devices", list);
}

// Fields are read leniently, so that files of other releases can be compared: what is missing is not shown.
static double number_in(const json_t *object, const char *name) {
    const json_t *field = json_object_get(object, name);
    return json_is_number(field) ? json_number_value(field) : NAN;
}

static uint64_t count_in(const json_t *object, const char *name) {
    return (uint64_t)fmin(fmax(number_in(object, name), 0), 0x1p53);
}

static const char *text_in(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

static prill_status read_results(const json_t *list, result_array *results, prill_error *error) {
    for (size_t r = 0; r < json_array_size(list); r++) {
        const json_t *object = json_array_get(list, r);
        bench_result result = {
            .version = (int)(count_in(object, "version") & INT32_MAX),
            .spheres = count_in(object, "spheres"),
            .rate = {.overall = number_in(object, "per_second")},
            .bytes_per_sphere = number_in(object, "bytes_per_sphere"),
            .bytes_moved = number_in(object, "bytes_moved"),
            .reference_per_second = number_in(object, "reference_per_second"),
            .reference_spheres = count_in(object, "reference_spheres"),
            .verified = json_is_true(json_object_get(object, "verified")),
        };
        result.rate.slowest = fmin(number_in(object, "slowest_per_second"), result.rate.overall);
        result.rate.fastest = fmax(number_in(object, "fastest_per_second"), result.rate.overall);
        SET_TEXT(result.workload, "%s", text_in(object, "workload"));
        SET_TEXT(result.unit, "%s", text_in(object, "unit"));
        SET_TEXT(result.note, "%s", text_in(object, "note"));
        if (!*result.workload || !result.spheres || (result.verified && !(result.rate.overall > 0)))
            return FAIL(error, PRILL_BAD_INPUT, "result %zu needs a workload, and positive spheres and per_second",
                        r + 1);
        TRY(ARRAY_PUSH(*results, result, error));
    }
    return PRILL_OK;
}

static prill_status read_devices(const json_t *root, bench_devices *devices, prill_error *error) {
    const json_t *list = json_object_get(root, "devices");
    if (!json_array_size(list))
        return FAIL(error, PRILL_BAD_INPUT, "it has no devices; save results with `prill bench --json`");
    for (size_t d = 0; d < json_array_size(list); d++) {
        const json_t *object = json_array_get(list, d);
        if (!*text_in(object, "name") || !json_is_array(json_object_get(object, "results")))
            return FAIL(error, PRILL_BAD_INPUT, "device %zu needs a name and results, as `prill bench --json` gives",
                        d + 1);
        bench_device device = {.compute_units = (uint32_t)count_in(object, "compute_units"),
                               .lanes = (uint32_t)count_in(object, "lanes"),
                               .memory_bytes = count_in(object, "memory_bytes"),
                               .is_quick = json_is_true(json_object_get(object, "quick")),
                               .copy_bytes_per_second = number_in(object, "copy_bytes_per_second")};
        SET_TEXT(device.name, "%s", text_in(object, "name"));
        SET_TEXT(device.platform, "%s", text_in(object, "platform"));
        SET_TEXT(device.driver, "%s", text_in(object, "driver"));
        SET_TEXT(device.kind, "%s", text_in(object, "kind"));
        SET_TEXT(device.prill_version, "%s", text_in(object, "prill"));
        TRY(ARRAY_PUSH(*devices, device, error));
        TRY(read_results(json_object_get(object, "results"), &devices->items[devices->count - 1].results, error));
        TRY(read_results(json_object_get(object, "skipped"), &devices->items[devices->count - 1].skipped, error));
    }
    return PRILL_OK;
}

// The input deals with a byte-order mark, line ends and standard input.
static prill_status gather_text(input *file, FILE *text, prill_error *error) {
    for (char *line;;) {
        TRY(input_line(file, &line, error));
        if (!line)
            return PRILL_OK;
        if (fprintf(text, "%s\n", line) < 0 || ftell(text) > MOST_BYTES)
            return INPUT_FAIL(file, error, "saved results take at most %d bytes", MOST_BYTES);
    }
}

static prill_status parse(input *file, json_t **root, prill_error *error) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory");
    prill_status status = gather_text(file, stream, error);
    fclose(stream);
    json_error_t fault;
    if (status == PRILL_OK && !(*root = json_loadb(text, length, 0, &fault)))
        status = FAIL_AT(file->name, fault.line > 0 ? fault.line : 1, error,
                         "%s; save results with `prill bench --json`", fault.text);
    free(text);
    return status;
}

prill_status bench_read(const char *path, bench_devices *devices, prill_error *error) {
    input file;
    json_t *root = NULL;
    prill_status status = input_open(&file, path, error);
    if (status == PRILL_OK)
        status = parse(&file, &root, error);
    if (status == PRILL_OK && (status = read_devices(root, devices, error)) != PRILL_OK)
        error_prefix(error, "%s: ", file.name);
    json_decref(root);
    input_close(&file);
    return status;
}
