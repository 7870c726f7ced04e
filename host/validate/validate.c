#include "validate/validate.h"

#include "base/error.h"

#include <string.h>

const experiment *experiment_at(size_t index) {
    static const experiment *const tables[] = {
        worked_meetings,     meeting_families,   impact_experiments, rolling_experiments,
        bulk_experiments,    law_experiments,    shape_experiments,  rule_experiments,
        machine_experiments, strain_experiments, fluid_experiments,  cohesion_experiments,
        bridge_experiments,  heat_experiments,   clump_experiments,  bond_experiments};
    for (size_t t = 0; t < COUNT_OF(tables); t++)
        for (const experiment *each = tables[t]; each->title; each++)
            if (!index--)
                return each;
    return NULL;
}

bool is_about_meetings(const experiment *chosen) {
    return strstr(chosen->title, "meeting") == chosen->title;
}

static bool is_wanted(const validation_plan *plan, const char *name) {
    for (size_t i = 0; i < plan->only_count; i++)
        if (strcasestr(name, plan->only[i]))
            return true;
    return !plan->only_count;
}

static bool has_wanted_case(const validation_plan *plan, const experiment *chosen) {
    for (const char *const *quantity = chosen->quantities; *quantity; quantity++)
        if (is_wanted(plan, case_name(chosen->title, *quantity).text))
            return true;
    return false;
}

static prill_status check_choices(const validation_plan *plan, prill_error *error) {
    for (size_t i = 0; i < plan->only_count; i++) {
        const validation_plan alone = {.only = &plan->only[i], .only_count = 1};
        size_t index = 0;
        while (experiment_at(index) && !has_wanted_case(&alone, experiment_at(index)))
            index++;
        if (!experiment_at(index))
            return FAIL(
                error, PRILL_BAD_INPUT,
                "no case has \"%s\" in its name; try meeting, impact, rolling, gas, pile, Hertz, Hooke, volume, "
                "restitution, shapes, rule, fluid, heat, clump, bonds, machines, strain, JKR or sjkr",
                plan->only[i]);
    }
    return PRILL_OK;
}

static void leave(laboratory *lab) {
    longjmp(lab->exit, 1);
}

static void attempt(laboratory *lab, void (*perform)(laboratory *)) {
    lab->def = prill_default_world_def();
    lab->def.backend = lab->plan->backend;
    lab->def.device = lab->plan->device;
    lab->def.lanes = lab->plan->lanes;
    lab->abandon = leave;
    if (!setjmp(lab->exit))
        perform(lab);
    lab_release(lab);
}

prill_status perform_experiment(const validation_plan *plan, const experiment *chosen, findings *found,
                                prill_error *error) {
    const size_t first = found->cases.count;
    for (const char *const *quantity = chosen->quantities; *quantity; quantity++)
        TRY(ARRAY_PUSH(found->cases, ((finding){.name = case_name(chosen->title, *quantity), .worst = {NAN, NAN, NAN}}),
                       error));
    laboratory lab = {.plan = plan, .title = chosen->title, .variant = chosen->variant, .found = found};
    attempt(&lab, chosen->perform);
    if (lab.status != PRILL_OK && lab.status != PRILL_DIVERGED)
        return FAIL(error, lab.status, "%s: %s", chosen->title, lab.error.message);
    size_t kept = first;
    for (finding *each = found->cases.items + first; each < found->cases.items + found->cases.count; each++) {
        if (lab.status == PRILL_DIVERGED)
            snprintf(each->note, sizeof each->note, "%.*s", (int)sizeof each->note - 1, lab.error.message);
        if (is_wanted(plan, each->name.text))
            found->cases.items[kept++] = *each;
    }
    found->cases.count = kept;
    return PRILL_OK;
}

static void identify_device(laboratory *lab) {
    lab->def.dt = 1;
    lab_open(lab, prill_default_surface());
    lab_start(lab);
    const prill_stats stats = lab_stats(lab);
    lab->found->backend = stats.backend;
    snprintf(lab->found->device, sizeof lab->found->device, "%s", stats.device);
}

prill_status validate(const validation_plan *plan, findings *found, prill_error *error) {
    TRY(check_choices(plan, error));
    laboratory lab = {.plan = plan, .found = found};
    attempt(&lab, identify_device);
    if (lab.status != PRILL_OK)
        return FAIL(error, lab.status, "%s", lab.error.message);
    const experiment *each;
    for (size_t index = 0; (each = experiment_at(index)); index++) {
        if (!has_wanted_case(plan, each))
            continue;
        if (plan->announce)
            plan->announce(each->title);
        TRY(perform_experiment(plan, each, found, error));
    }
    return PRILL_OK;
}
