#include "io/run/grid_samples.h"

#include "base/error.h"
#include "io/run/recorder.h"
#include "model/probes.h"
#include "reference/measuring.h"
#include "reference/regions.h"

#include <string.h>

static uint64_t next_sample_of(const model *contents, const output_plan *plan, const probe *which, uint64_t from) {
    return which->shape == PRILL_PROBE_GRID ? next_due(from, plan->every / which->samples, contents->dt) : UINT64_MAX;
}

uint64_t next_grid_sample(const model *contents, const output_plan *plan, uint64_t from) {
    uint64_t first = UINT64_MAX;
    for (size_t p = 0; p < contents->probes.count; p++) {
        const uint64_t own = next_sample_of(contents, plan, &contents->probes.items[p], from);
        first = own < first ? own : first;
    }
    return first;
}

bool has_grids(const model *contents) {
    return model_probes_of_shape(contents, PRILL_PROBE_GRID) > 0;
}

prill_status open_grid_sums(const model *contents, run_ledger *ledger, prill_error *error) {
    const size_t count = has_grids(contents) ? contents->probes.count : 0;
    const bool has_right_cells = !ledger->cells.count || (double)ledger->cells.count == model_grid_cells(contents);
    if (ledger->next_step && ledger->grids.count == count && has_right_cells)
        return PRILL_OK;
    TRY(ARRAY_RESERVE(ledger->grids, count, error));
    for (ledger->grids.count = 0; ledger->grids.count < count; ledger->grids.count++)
        ledger->grids.items[ledger->grids.count] = (grid_tally){0};
    ledger->cells.count = 0;
    return PRILL_OK;
}

static sphere_sums *sums_of(const model *contents, size_t index, const run_ledger *ledger) {
    sphere_sums *first = ledger->cells.items;
    for (size_t p = 0; p < index; p++)
        first += (size_t)cells_of_probe(&contents->probes.items[p]);
    return first;
}

static prill_status begin_sums(const model *contents, run_ledger *ledger, prill_error *error) {
    const size_t count = (size_t)model_grid_cells(contents);
    TRY(ARRAY_RESERVE(ledger->cells, count, error));
    memset(ledger->cells.items, 0, count * sizeof *ledger->cells.items);
    ledger->cells.count = count;
    return PRILL_OK;
}

// The grids share the moments.
static prill_status sample(const model *contents, size_t index, run_ledger *ledger, force_moment **moments,
                           prill_error *error) {
    if (!*moments)
        TRY(find_force_moments(contents, moments, error));
    if (!ledger->cells.count)
        TRY(begin_sums(contents, ledger, error));
    TRY(sample_grid(contents, &contents->probes.items[index], *moments, sums_of(contents, index, ledger), error));
    ledger->grids.items[index] = (grid_tally){ledger->grids.items[index].samples + 1, contents->steps + 1};
    return PRILL_OK;
}

prill_status sample_grids(const model *contents, const output_plan *plan, bool is_frame, run_ledger *ledger,
                          prill_error *error) {
    const uint64_t now = contents->steps;
    force_moment *moments = NULL;
    prill_status status = PRILL_OK;
    for (size_t p = 0; p < ledger->grids.count && status == PRILL_OK; p++) {
        const probe *which = &contents->probes.items[p];
        const grid_tally tally = ledger->grids.items[p];
        const bool is_new = tally.next_step <= now, lacks_any = !tally.samples || !ledger->cells.count;
        if (which->shape == PRILL_PROBE_GRID &&
            (is_frame ? is_new || lacks_any : is_new && next_sample_of(contents, plan, which, now) == now))
            status = sample(contents, p, ledger, &moments, error);
    }
    free(moments);
    return status;
}

prill_status average_grid(const model *contents, size_t index, const run_ledger *ledger, prill_grid_cell **cells,
                          prill_error *error) {
    const probe *grid = &contents->probes.items[index];
    const size_t count = (size_t)cells_of_probe(grid);
    const sphere_sums *sums = sums_of(contents, index, ledger);
    TRY(ALLOCATE(*cells, count, error));
    for (size_t c = 0; c < count; c++)
        (*cells)[c] = read_grid_cell(contents, grid, &sums[c], ledger->grids.items[index].samples);
    return PRILL_OK;
}

void clear_grid_sums(run_ledger *ledger) {
    for (size_t p = 0; p < ledger->grids.count; p++)
        ledger->grids.items[p].samples = 0;
    ledger->cells.count = 0;
}
