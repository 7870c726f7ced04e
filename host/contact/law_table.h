// The descriptors of the contact laws, which laws/table.h lists.
#ifndef PRILL_CONTACT_LAW_TABLE_H
#define PRILL_CONTACT_LAW_TABLE_H

#include "laws/law.h"
#include "laws/table.h"

#define AS_LAW_NUMBER(name) LAW_NUMBER_##name,
enum { LAWS(AS_LAW_NUMBER) LAW_COUNT };

// Only a law's own file knows what its coefficients are. The rest of the host keeps them as numbers, and hands them
// back.
struct coefficients {
    double numbers[MOST_COEFFICIENTS];
};

const contact_law *law_of(prill_law number);

uint32_t own_history_width(const contact_law *law);

// These give null if the law does not read it.
const surface_key *surface_key_of(const contact_law *law, size_t offset);
const own_key *own_key_of(const contact_law *law, const char *name);

// The keys that laws add to scenes, each once though several laws may read it. Null past the last.
const own_key *added_key_at(size_t index);

static inline bool law_acts_on(const contact_law *law, const coefficients *with, soft_pair pair,
                               const soft_history *history) {
    return ACTS_WITHIN_REACH(law->reach, law->acts, with, pair, history);
}

#endif
