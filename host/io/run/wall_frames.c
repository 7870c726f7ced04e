#include "io/run/wall_frames.h"

#include "base/error.h"
#include "model/walls/outline.h"

static patch_load load_on(const model *contents, const wall *own, size_t patch) {
    return contents->patches.count ? contents->patches.items[own->first_patch + patch] : (patch_load){0};
}

static patch_total total_on(const model *contents, const wall *own, size_t patch) {
    const patch_load load = load_on(contents, own, patch);
    const real3 counted = make3(load.impulse[0].value, load.impulse[1].value, load.impulse[2].value);
    return (patch_total){load.normal_impulse, load.shear_impulse,
                         own->shape == PRILL_SHAPE_PLANE ? subtract3(own->impulse, counted) : zero3()};
}

static size_t count_patches(const model *contents) {
    size_t count = 0;
    for (size_t w = 0; w < contents->walls.count; w++)
        count += wall_patches(&contents->walls.items[w]);
    return count;
}

bool has_patch_totals(const model *contents, const run_ledger *ledger) {
    return ledger->patches.count == count_patches(contents) && ledger->patches_step <= contents->steps;
}

prill_status note_patch_totals(const model *contents, run_ledger *ledger, prill_error *error) {
    TRY(ARRAY_RESERVE(ledger->patches, count_patches(contents), error));
    ledger->patches.count = 0;
    for (const wall *own = contents->walls.items; own < contents->walls.items + contents->walls.count; own++)
        for (size_t patch = 0; patch < wall_patches(own); patch++)
            ledger->patches.items[ledger->patches.count++] = total_on(contents, own, patch);
    ledger->patches_step = contents->steps;
    return PRILL_OK;
}

// The length along which the plane z = 0 cuts it.
static double section_of(const prill_triangle *own) {
    real3 ends[3];
    int count = 0;
    for (int k = 0; k < 3; k++) {
        const real3 from = own->corners[k], to = own->corners[(k + 1) % 3];
        if (from.z == 0)
            ends[count++] = from;
        else if (to.z != 0 && (from.z < 0) != (to.z < 0))
            ends[count++] = add_scaled3(from, subtract3(to, from), from.z / (from.z - to.z));
    }
    return count == 2 ? length3(subtract3(ends[1], ends[0])) : 0;
}

static double area_of(const model *contents, const prill_triangle *own) {
    return contents->dimensions == 2 ? section_of(own) : length3(doubled_area(own)) / 2;
}

static double gain_of(long_sum now, long_sum before) {
    return (now.value - before.value) + (now.remainder - before.remainder);
}

// Spreads a patch's load evenly over the triangles that it is drawn with.
static void spread_load(const model *contents, const wall *own, size_t patch, patch_total before, double span,
                        const prill_triangle *drawn, frame_triangle *listed, size_t count) {
    double area = 0;
    for (size_t k = 0; k < count; k++)
        area += area_of(contents, &drawn[k]);
    const patch_total now = total_on(contents, own, patch);
    const real3 plain = subtract3(now.plain_impulse, before.plain_impulse);
    const double normal = gain_of(now.normal_impulse, before.normal_impulse) - dot3(plain, own->normal);
    const double shear = gain_of(now.shear_impulse, before.shear_impulse) + length3(tangential3(plain, own->normal));
    const double wear = load_on(contents, own, patch).wear.value;
    for (size_t k = 0; k < count; k++) {
        listed[k].pressure = area * span > 0 ? normal / (area * span) : 0;
        listed[k].shear = area * span > 0 ? shear / (area * span) : 0;
        listed[k].wear = area > 0 ? wear * (area_of(contents, &drawn[k]) / area) : wear / (double)count;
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
