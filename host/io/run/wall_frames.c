#include "io/run/wall_frames.h"

#include "base/error.h"
#include "model/walls/machines.h"
#include "model/walls/outline.h"

bool has_patch_totals(const model *contents, const run_ledger *ledger) {
    return ledger->patches.count == count_patches(contents) && ledger->patches_step <= contents->steps;
}

prill_status note_patch_totals(const model *contents, run_ledger *ledger, prill_error *error) {
    TRY(ARRAY_RESERVE(ledger->patches, count_patches(contents), error));
    ledger->patches.count = 0;
    for (const wall *own = contents->walls.items; own < contents->walls.items + contents->walls.count; own++)
        for (size_t patch = 0; patch < wall_patches(own); patch++)
            ledger->patches.items[ledger->patches.count++] = patch_total_of(contents, own, patch);
    ledger->patches_step = contents->steps;
    return PRILL_OK;
}

// Spreads a patch's load evenly over the triangles that it is drawn with.
static void spread_load(const model *contents, const wall *own, size_t patch, patch_total before, double span,
                        const prill_triangle *drawn, frame_triangle *listed, size_t count) {
    double area = 0;
    for (size_t k = 0; k < count; k++)
        area += loaded_area(contents, &drawn[k]);
    const patch_total now = patch_total_of(contents, own, patch);
    const double normal = normal_gain(own, now, before), shear = shear_gain(own, now, before);
    const double wear = patch_wear(contents, own, patch);
    for (size_t k = 0; k < count; k++) {
        listed[k].pressure = area * span > 0 ? normal / (area * span) : 0;
        listed[k].shear = area * span > 0 ? shear / (area * span) : 0;
        listed[k].wear = area > 0 ? wear * (loaded_area(contents, &drawn[k]) / area) : wear / (double)count;
        listed[k].wear_depth = area > 0 ? wear / area : 0;
    }
}

static int compare_triangle_numbers(const void *a, const void *b) {
    return compare_numbers(((const frame_triangle *)a)->number, ((const frame_triangle *)b)->number);
}

static void give_loads(const model *contents, const wall *own, const patch_total *before, double span,
                       const triangle_array *drawn, frame_triangle *listed) {
    if (own->shape != PRILL_SHAPE_MESH) {
        spread_load(contents, own, 0, *before, span, drawn->items, listed, drawn->count);
        return;
    }
    for (size_t k = 0; k < drawn->count; k++) {
        listed[k].number = (int32_t)mesh_number_of(&own->surface, k);
        spread_load(contents, own, k, before[k], span, &drawn->items[k], &listed[k], 1);
    }
    qsort(listed, drawn->count, sizeof *listed, compare_triangle_numbers);
}

static prill_status list_walls(const model *contents, box3 bounds, const run_ledger *ledger, triangle_array *drawn,
                               frame_triangle_array *triangles, prill_error *error) {
    for (size_t w = 0, first_patch = 0; w < contents->walls.count;
         first_patch += wall_patches(&contents->walls.items[w++])) {
        const wall *own = &contents->walls.items[w];
        drawn->count = 0;
        TRY(wall_triangles(contents, own, model_time(contents), bounds, drawn, error));
        for (size_t k = 0; k < drawn->count; k++) {
            const real3 *corners = drawn->items[k].corners;
            TRY(ARRAY_PUSH(*triangles,
                           ((frame_triangle){{corners[0], corners[1], corners[2]}, (uint32_t)w, .number = -1}), error));
        }
        if (ledger && drawn->count)
            give_loads(contents, own, ledger->patches.items + first_patch,
                       (double)(contents->steps - ledger->patches_step) * contents->dt, drawn,
                       triangles->items + triangles->count - drawn->count);
    }
    return PRILL_OK;
}

prill_status list_wall_triangles(const model *contents, box3 bounds, const run_ledger *loads_since,
                                 frame_triangle_array *triangles, prill_error *error) {
    triangle_array drawn = {0};
    const prill_status status = list_walls(contents, bounds, loads_since, &drawn, triangles, error);
    free(drawn.items);
    return status;
}
