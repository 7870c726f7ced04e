// Clumps and their templates in a checkpoint. Their members are among the spheres.
#include "io/checkpoint/parts.h"
#include "model/clumps.h"

// clang-format off
static const archive_column template_columns[] = {
    COLUMN("name", clump_template, name),
    COLUMN("first_member", clump_template, first_member),
    COLUMN("member_count", clump_template, member_count),
    COLUMN("first_corner", clump_template, first_corner),
    COLUMN("triangles", clump_template, triangle_count),
    COLUMN("centre", clump_template, centre),
    COLUMN("axes/xyz", clump_template, axes.axial),
    COLUMN("axes/w_less_1", clump_template, axes.dip),
    COLUMN("gyration", clump_template, gyration),
    COLUMN("volume", clump_template, volume),
    COLUMN("coverage", clump_template, coverage),
    COLUMN("mass", clump_template, mass),
    COLUMN("reach", clump_template, reach),
    {0},
};

static const archive_column member_columns[] = {
    COLUMN("centre", prill_member, centre),
    COLUMN("radius", prill_member, radius),
    {0},
};

static const archive_column place_columns[] = {
    COLUMN("offset", member_place, offset),
    COLUMN("share", member_place, share),
    {0},
};

static const archive_column clump_columns[] = {
    COLUMN("id", clump, id),
    COLUMN("first_id", clump, first_id),
    COLUMN("template", clump, shape),
    COLUMN("fixed", clump, fixed),
    COLUMN("size", clump, size),
    COLUMN("mass", clump, mass),
    COLUMN("position", clump, position),
    COLUMN("velocity", clump, velocity),
    COLUMN("angular_momentum", clump, angular_momentum),
    COLUMN("turn/xyz", clump, turn.axial),
    COLUMN("turn/w_less_1", clump, turn.dip),
    COLUMN("remainders", clump, remainders),
    {0},
};

static const archive_column counter_columns[] = {
    COLUMN("greatest_id", model, greatest_clump),
    {0},
};

static const archive_column recipe_columns[] = {
    COLUMN("template", recipe, shape),
    COLUMN("min_size", recipe, min_size),
    COLUMN("max_size", recipe, max_size),
    {0},
};
// clang-format on

static bool is_run_within(uint64_t first, uint64_t count, size_t all) {
    return first <= all && count <= all - first;
}

static bool is_template_sound(const model *contents, const clump_template *shape) {
    return shape->name && shape->member_count && shape->triangle_count <= PRILL_MAX_TRIANGLES &&
           is_run_within(shape->first_member, shape->member_count, contents->members.count) &&
           is_run_within(shape->first_corner, 3 * shape->triangle_count, contents->template_corners.count) &&
           shape->volume > 0 && shape->gyration.x > 0;
}

// Each clump has its members in a row, and no other sphere names a clump.
static bool are_clumps_sound(const model *contents) {
    size_t c = 0;
    for (size_t place = 0; place < contents->spheres.count && model_has_clumps(contents);) {
        if (*optional_values(contents, ROW_clump, place) == 0) {
            place++;
            continue;
        }
        if (c == contents->clumps.count)
            return false;
        const clump *grain = &contents->clumps.items[c++];
        if (grain->shape >= contents->templates.count || !(grain->size > 0 && grain->mass > 0) ||
            grain->id > contents->greatest_clump || (c > 1 && grain->id <= grain[-1].id))
            return false;
        for (size_t number = 0; number < template_of(contents, grain)->member_count; number++, place++)
            if (place == contents->spheres.count || contents->spheres.items[place].id != grain->first_id + number ||
                *optional_values(contents, ROW_clump, place) != grain->id)
                return false;
    }
    return c == contents->clumps.count;
}

void lay_out_clumps(archive *store, model *contents) {
    if (store->is_reading ? archive_has(store, "/templates") : contents->templates.count > 0) {
        ARCHIVE_ROWS(store, "/templates", template_columns, contents->templates);
        ARCHIVE_ROWS(store, "/templates/members", member_columns, contents->members);
        ARCHIVE_ROWS(store, "/templates/places", place_columns, contents->member_places);
        ARCHIVE_ROWS(store, "/templates/meshes", corner_columns, contents->template_corners);
        ARCHIVE_ROWS(store, "/clumps", clump_columns, contents->clumps);
        archive_record(store, "/clumps", counter_columns, contents);
    }
    if (!store->is_reading || store->status != PRILL_OK)
        return;
    bool is_sound = contents->members.count == contents->member_places.count;
    for (size_t t = 0; t < contents->templates.count; t++)
        is_sound &= is_template_sound(contents, &contents->templates.items[t]);
    if (!is_sound || !are_clumps_sound(contents))
        archive_refuse(store, "/clumps");
}

void lay_out_emitted_clumps(archive *store, model *contents) {
    for (size_t e = 0; e < contents->emitters.count && store->status == PRILL_OK; e++) {
        recipe *makes = &contents->emitters.items[e].makes;
        const group_name group = numbered("emitter_clumps", e, "");
        if (store->is_reading)
            makes->has_clump = archive_has(store, group.text);
        if (!makes->has_clump)
            continue;
        archive_record(store, group.text, recipe_columns, makes);
        if (store->status == PRILL_OK &&
            !(makes->shape < contents->templates.count && model_has_clumps(contents) && makes->min_size > 0 &&
              makes->min_size <= makes->max_size && isfinite(makes->max_size)))
            archive_refuse(store, group.text);
    }
}
