// A fluid, and what makes a rule a force on single spheres, in a checkpoint.
#include "io/checkpoint/parts.h"
#include "model/fluid.h"
#include "model/rule.h"

// clang-format off
static const archive_column fluid_columns[] = {
    COLUMN("density", prill_fluid, density),
    COLUMN("viscosity", prill_fluid, viscosity),
    COLUMN("velocity", prill_fluid, velocity),
    CHOICE("drag", prill_fluid, drag, drag_words),
    {0},
};

static const archive_column force_columns[] = {
    COLUMN("on", prill_rule, on),
    {0},
};
// clang-format on

void lay_out_fluid(archive *store, model *contents) {
    if (store->is_reading && archive_has(store, "/fluid"))
        contents->fluid = prill_default_fluid();
    if (model_has_fluid(contents))
        archive_record(store, "/fluid", fluid_columns, &contents->fluid);
    for (size_t r = 0; r < contents->rules.count; r++) {
        prill_rule *rule = contents->rules.items[r];
        const group_name group = numbered("rules", r, "/one_body");
        if (store->is_reading)
            rule->is_one_body = archive_has(store, group.text);
        if (rule->is_one_body)
            archive_record(store, group.text, force_columns, rule);
    }
}

bool fluid_needs_powders(const model *contents) {
    bool is_needed = model_has_fluid(contents);
    for (size_t r = 0; r < contents->rules.count; r++)
        is_needed |= contents->rules.items[r]->is_one_body;
    return is_needed;
}
