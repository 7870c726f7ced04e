// A domain that deforms, in a checkpoint.
#include "io/checkpoint/parts.h"

// clang-format off
static const archive_column cell_columns[] = {
    COLUMN("deforms", periodic_cell, deforms),
    COLUMN("tilt", periodic_cell, tilt),
    COLUMN("wanted/rate", periodic_cell, wanted.rate),
    COLUMN("wanted/stress", periodic_cell, wanted.stress),
    COLUMN("wanted/max_rate", periodic_cell, wanted.max_rate),
    COLUMN("has_changed", periodic_cell, has_changed),
    COLUMN("stretch/since", periodic_cell, since),
    COLUMN("stretch/lengths", periodic_cell, start.diagonal),
    COLUMN("stretch/tilt", periodic_cell, start.tilt),
    COLUMN("stretch/length_rates", periodic_cell, rate.diagonal),
    COLUMN("stretch/tilt_rates", periodic_cell, rate.tilt),
    COLUMN("stretch/strain", periodic_cell, strain),
    COLUMN("stretch/strain_rate", periodic_cell, strain_rate),
    COLUMN("steady_rate", periodic_cell, steady_rate),
    {0},
};
// clang-format on

void lay_out_cell(archive *store, model *contents) {
    if (store->is_reading ? archive_has(store, "/cell") : contents->cell.deforms)
        archive_record(store, "/cell", cell_columns, &contents->cell);
}
