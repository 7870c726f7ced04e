#include "bench/tables.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

table_cell figure(double value, const char *suffix) {
    if (!(value > 0) || isinf(value))
        return cell_of("-");
    return cell_of("%.*f%s", (int)fmin(fmax(2 - floor(log10(value * 1.0005)), 0), 9), value, suffix);
}

static prill_status add_cells(table_cells *cells, const table_cell *row, size_t count, prill_error *error) {
    for (size_t i = 0; i < count; i++)
        TRY(ARRAY_PUSH(*cells, row[i], error));
    return PRILL_OK;
}

static const table_cell headings[] = {{"workload"}, {"version"},    {"size"},    {"million/s"}, {"of"},
                                      {"spread"},   {"bytes each"}, {"of copy"}, {"reference"}, {"verified"}};

// A rate whose answers were wrong is not shown.
static prill_status add_result(table_cells *cells, const bench_device *device, const bench_result *result,
                               prill_error *error) {
    const bench_rate *rate = &result->rate;
    const double counts = result->verified ? 1 : NAN;
    const table_cell row[COUNT_OF(headings)] = {
        cell_of("%s", result->workload),
        cell_of("%d", result->version),
        cell_of("%" PRIu64, result->spheres),
        figure(counts * rate->overall / 1e6, ""),
        cell_of("%s", result->unit),
        result->verified ? cell_of("%.0f%%", 100 * (rate->fastest - rate->slowest) / rate->overall) : cell_of("-"),
        figure(result->bytes_per_sphere, ""),
        figure(counts * 100 * share_of_copy(device, result), "%"),
        figure(counts * rate->overall / result->reference_per_second, "x"),
        cell_of(result->verified ? "yes" : "NO"),
    };
    return add_cells(cells, row, COUNT_OF(row), error);
}

static void write_notes(markup to, const result_array *results, const char *verdict) {
    for (size_t r = 0; r < results->count; r++) {
        const bench_result *each = &results->items[r];
        if (*each->note)
            markup_paragraph(to, "%s at %" PRIu64 "%s: %s.", each->workload, each->spheres,
                             each->verified ? "" : verdict, each->note);
    }
}

static prill_status write_device(markup to, const bench_device *device, table_cells *cells, prill_error *error) {
    markup_heading(to, "%s", device->name);
    markup_paragraph(to, "%s, %u compute units, %u lanes, %.1f GiB; %s %s; prill %s%s; copies %s GB/s", device->kind,
                     device->compute_units, device->lanes, (double)device->memory_bytes / (1 << 30), device->platform,
                     device->driver, device->prill_version, device->is_quick ? " with --quick" : "",
                     figure(device->copy_bytes_per_second / 1e9, "").text);
    cells->count = 0;
    TRY(add_cells(cells, headings, COUNT_OF(headings), error));
    for (size_t r = 0; r < device->results.count; r++)
        TRY(add_result(cells, device, &device->results.items[r], error));
    if (device->results.count)
        markup_table(to, cells, COUNT_OF(headings));
    write_notes(to, &device->results, " is not verified");
    write_notes(to, &device->skipped, " was not run");
    fputc('\n', to.out);
    return PRILL_OK;
}

prill_status write_results(markup to, const bench_devices *devices, prill_error *error) {
    table_cells cells = {0};
    prill_status status = PRILL_OK;
    for (size_t d = 0; d < devices->count && status == PRILL_OK; d++)
        status = write_device(to, &devices->items[d], &cells, error);
    free(cells.items);
    markup_paragraph(to, "spread: the fastest sample less the slowest, over the rate. bytes each: device memory.");
    markup_paragraph(to, "of copy: the least bytes that the work must move, as a share of the copy bandwidth.");
    markup_paragraph(to, "reference: the ratio to prill's plain C back end, on one thread and at a small size.");
    return status;
}

static prill_status add_comparison(table_cells *cells, const bench_devices *devices, const bench_result *kind,
                                   prill_error *error) {
    TRY(ARRAY_PUSH(*cells, cell_of("%s, version %d", kind->workload, kind->version), error));
    const bench_result *first = largest_like(&devices->items[0], kind);
    for (size_t d = 0; d < devices->count; d++) {
        const bench_result *own = largest_like(&devices->items[d], kind);
        const table_cell row[] = {own ? cell_of("%" PRIu64, own->spheres) : cell_of("-"),
                                  figure(own ? own->rate.overall / 1e6 : NAN, ""),
                                  figure(own && first ? own->rate.overall / first->rate.overall : NAN, "x")};
        TRY(add_cells(cells, row, d ? 3 : 2, error));
    }
    return PRILL_OK;
}

static prill_status compare(markup to, const bench_devices *devices, result_array *kinds, table_cells *cells,
                            prill_error *error) {
    TRY(list_workloads(devices, kinds, error));
    TRY(ARRAY_PUSH(*cells, cell_of("workload"), error));
    for (size_t d = 0; d < devices->count; d++) {
        const bench_device *device = &devices->items[d];
        markup_paragraph(to, "Device %zu: %s; prill %s%s; copies %s GB/s", d + 1, device->name, device->prill_version,
                         device->is_quick ? " with --quick" : "", figure(device->copy_bytes_per_second / 1e9, "").text);
        const table_cell row[] = {cell_of("%zu: size", d + 1), cell_of("million/s"), cell_of("%zu over 1", d + 1)};
        TRY(add_cells(cells, row, d ? 3 : 2, error));
    }
    const size_t columns = cells->count;
    for (size_t k = 0; k < kinds->count; k++)
        TRY(add_comparison(cells, devices, &kinds->items[k], error));
    markup_table(to, cells, columns);
    markup_paragraph(to, "Only verified results count, and only equal versions of a workload are compared.");
    return PRILL_OK;
}

prill_status write_comparison(markup to, const bench_devices *devices, prill_error *error) {
    result_array kinds = {0};
    table_cells cells = {0};
    const prill_status status = compare(to, devices, &kinds, &cells, error);
    free(kinds.items);
    free(cells.items);
    return status;
}
