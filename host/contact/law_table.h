// The descriptors of the contact laws and the kinds of cohesion, which laws/table.h and cohesion/table.h list.
#ifndef PRILL_CONTACT_LAW_TABLE_H
#define PRILL_CONTACT_LAW_TABLE_H

#include "cohesion/cohesion.h"
#include "cohesion/table.h"
#include "laws/law.h"
#include "laws/table.h"

#define AS_LAW_NUMBER(name) LAW_NUMBER_##name,
enum { LAWS(AS_LAW_NUMBER) LAW_COUNT };

#define AS_COHESION_NUMBER(name) COHESION_NUMBER_##name,
enum { COHESION_NUMBER_none, COHESIONS(AS_COHESION_NUMBER) COHESION_COUNT };

// Only a law's own file knows what its coefficients are, and a cohesion's likewise. The rest of the host keeps them as
// numbers, and hands them back.
struct attraction {
    double numbers[MOST_ATTRACTION];
};

struct coefficients {
    double numbers[MOST_COEFFICIENTS];
    const contact_law *law;
    const cohesion_model *on_top; // null unless the law has a pull on top
    attraction pull;
};

const contact_law *law_of(prill_law number);
const cohesion_model *cohesion_of(prill_cohesion number); // null for none

uint32_t own_history_width(const contact_law *law);

// These give null if the law or the cohesion does not read it. The cohesion may be null.
const surface_key *surface_key_of(const contact_law *law, size_t offset);
const own_key *own_key_of(const contact_law *law, const char *name);
const surface_key *cohesion_key_of(const cohesion_model *cohesion, size_t offset);

// The keys that laws add to scenes, each once though several laws may read it. Null past the last.
const own_key *added_key_at(size_t index);

extern const contact_law law_with_pull; // on_top.c; it has only the formulas and the time scale

// The formulas that take these coefficients.
static inline const contact_law *formulas_of(const coefficients *with) {
    return with->on_top ? &law_with_pull : with->law;
}

static inline double soft_reach(const coefficients *with, double radius, double other_radius) {
    return formulas_of(with)->reach(with, radius, other_radius);
}

static inline bool law_acts_on(const coefficients *with, soft_pair pair, const soft_history *history) {
    return ACTS_WITHIN_REACH(soft_reach, formulas_of(with)->acts, with, pair, history);
}

static inline soft_contact soft_contact_of(const coefficients *with, soft_pair pair, soft_history *history, bool rolls,
                                           double dt) {
    return formulas_of(with)->force(with, pair, history, rolls, dt);
}

static inline time_scale soft_time_scale(const coefficients *with, head_on_impact hit) {
    return formulas_of(with)->time_scale(with, hit);
}

// Where the law acts.
static inline double soft_contact_radius(const coefficients *with, soft_pair pair) {
    return with->law->contact_radius ? with->law->contact_radius(with, pair) : hertz_radius(pair);
}

#endif
