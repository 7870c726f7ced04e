// The names that a view's `colour` takes, and the column that it may want from the scene's files.
#include "io/scene/view.h"

#include "io/text/spelling.h"
#include "model/drawing/quantity.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

// The name that this program gives to a column that a file may spell so; else the same name.
static quantity_name own_spelling(const char *typed) {
    for (sphere_quantity each = {0}; each.source < KNOWN_QUANTITIES; each = next_quantity(each)) {
        if (same_letters(long_name_of(each).text, typed))
            return long_name_of(each);
    }
    const quantity known = quantity_called(typed);
    const size_t spelt = known.width ? known.first : sphere_column_spelt(table_plain_name(typed).text).column;
    const bool is_lone_number = spelt != TABLE_ABSENT && known.width < 3;
    quantity_name name;
    snprintf(name.text, sizeof name.text, "%s", is_lone_number ? sphere_columns[spelt].name : typed);
    for (const quantity *each = quantities; each->width && known.width == 3; each++)
        if (each->first == known.first)
            snprintf(name.text, sizeof name.text, "%s", known.first == COLUMN_FX ? "net_force" : each->names[0]);
    return name;
}

static enum colouring colouring_called(const char *name) {
    static const struct {
        const char *name;
        enum colouring by;
    } columns[] = {{"velocity", BY_SPEED}, {"normal_force", BY_FORCE}, {"type", BY_MATERIAL}};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (strcmp(columns[i].name, name) == 0)
            return columns[i].by;
    return (enum colouring)node_word(&(node){.text = (char *)name}, colouring_words, BY_COLUMN);
}

prill_status take_colour(const node *colour, view_settings *view, prill_error *error) {
    if (strlen(colour->text) >= sizeof view->column)
        return NODE_FAIL(colour, error, "the name of a column must have under %zu bytes", sizeof view->column);
    view->colouring = colouring_called(colour->text);
    if (view->colouring != BY_COLUMN)
        return PRILL_OK;
    const quantity_name name = own_spelling(colour->text);
    view->colouring = colouring_called(name.text);
    if (view->colouring != BY_COLUMN || same_letters(view->column, name.text))
        return PRILL_OK;
    snprintf(view->column, sizeof view->column, "%s", name.text);
    view->carried.count = 0;
    return PRILL_OK;
}

bool colours_by_clump(const view_settings *view) {
    return view->colouring == BY_COLUMN && sphere_quantity_called(view->column).source == ROW_clump;
}

const char *extra_column_for(const view_settings *view) {
    return view->colouring == BY_COLUMN && sphere_quantity_called(view->column).source == FILES_OWN ? view->column
                                                                                                    : NULL;
}

// Where the world chose the ids, they are its greatest. A file with no scene makes no clumps, but can still show them.
prill_status carry_column(scene_loader *loader, const particle_set *set, const prill_sphere *added, size_t total,
                          prill_error *error) {
    const model *contents = world_model(loader->result->world);
    const uint32_t first_chosen = loader->result->world->greatest_id + 1 - (uint32_t)total;
    view_settings *view = loader->result->view;
    double *clumps = NULL;
    prill_status status = PRILL_OK;
    if (loader->is_lone_file && colours_by_clump(view) && !model_has_row(contents, ROW_clump))
        status = particles_optional(set, OPTIONAL_clump, &clumps, error);
    for (size_t i = 0; i < total && (set->extra.width || clumps) && status == PRILL_OK; i++) {
        const size_t row = i % set->particles.count;
        const carried_value kept = {added[i].id ? added[i].id : first_chosen + (uint32_t)i,
                                    clumps ? clumps[row] : set->particles.items[row].extra};
        if (isfinite(kept.value))
            status = ARRAY_PUSH(view->carried, kept, error);
    }
    free(clumps);
    return status;
}

static void list_names(const char *typed, name_list *names, quantity_name *nearest) {
    suggestion search = {.typed = typed};
    quantity_name known[KNOWN_QUANTITIES][ITS_SIZE + 1];
    for (const char *const *each = colouring_words; *each; each++) {
        name_list_add(names, *each);
        suggestion_consider(&search, *each);
    }
    for (sphere_quantity each = {0}; each.source < KNOWN_QUANTITIES; each = next_quantity(each)) {
        const quantity_name *name = &known[each.source][each.axis];
        known[each.source][each.axis] = long_name_of(each);
        suggestion_consider(&search, name->text);
        if (*short_name_of(each).text)
            name_list_add(names, short_name_of(each).text);
        else if (each.axis == ITS_SIZE && each.source != ROW_radius && each.source != ROW_material)
            name_list_add(names, name->text);
    }
    snprintf(nearest->text, sizeof nearest->text, "%s", near_spelling(&search) ? search.nearest : "");
}

prill_status check_colour(const node *colour, const view_settings *view, const char *others, prill_error *error) {
    if (!colour || !extra_column_for(view) || view->carried.count)
        return PRILL_OK;
    name_list names = {""};
    quantity_name nearest;
    list_names(view->column, &names, &nearest);
    return NODE_FAIL(colour, error,
                     "no column \"%s\" has numbers to colour by; %s%s%sthere are %s, and each vector's NAME_x, NAME_y "
                     "and NAME_z%s%s",
                     view->column, *nearest.text ? "did you mean \"" : "", nearest.text, *nearest.text ? "\"? " : "",
                     names.text, *others ? "; the files also have " : "", others);
}
