#include "contact/law_table.h"

#include <string.h>

_Static_assert((int)PRILL_LAW_HERTZ == LAW_NUMBER_hertz && (int)PRILL_LAW_HOOKE == LAW_NUMBER_hooke &&
                   (int)PRILL_LAW_VOLUME == LAW_NUMBER_volume,
               "the table numbers the laws as the interface does");

_Static_assert((int)PRILL_COHESION_JKR == COHESION_NUMBER_jkr && (int)PRILL_COHESION_SJKR == COHESION_NUMBER_sjkr &&
                   (int)PRILL_COHESION_SJKR2 == COHESION_NUMBER_sjkr2 &&
                   (int)PRILL_COHESION_LIQUID == COHESION_NUMBER_liquid,
               "and the kinds of cohesion");

#define AS_DECLARATION(name) extern const contact_law name##_law;
#define AS_ADDRESS(name) &name##_law,
#define AS_WORD(name) #name,

LAWS(AS_DECLARATION)
static const contact_law *const laws[] = {LAWS(AS_ADDRESS)};
const char *const law_words[] = {LAWS(AS_WORD) NULL};

#define AS_COHESION_DECLARATION(name) extern const cohesion_model name##_cohesion;
#define AS_COHESION_ADDRESS(name) &name##_cohesion,

COHESIONS(AS_COHESION_DECLARATION)
static const cohesion_model *const cohesions[] = {NULL, COHESIONS(AS_COHESION_ADDRESS)};
const char *const cohesion_words[] = {"none", COHESIONS(AS_WORD) NULL};

const contact_law *law_of(prill_law number) {
    return laws[number];
}

const cohesion_model *cohesion_of(prill_cohesion number) {
    return cohesions[number];
}

uint32_t own_history_width(const contact_law *law) {
    uint32_t width = 0;
    while (width < MOST_OWN_HISTORY && law->history[width].name)
        width++;
    return width;
}

static const surface_key *key_among(const surface_key *keys, size_t most, size_t offset) {
    for (size_t k = 0; k < most && keys[k].offset; k++)
        if (keys[k].offset == offset)
            return &keys[k];
    return NULL;
}

const surface_key *surface_key_of(const contact_law *law, size_t offset) {
    return key_among(law->keys, MOST_LAW_KEYS, offset);
}

const surface_key *cohesion_key_of(const cohesion_model *cohesion, size_t offset) {
    return cohesion ? key_among(cohesion->keys, MOST_ATTRACTION, offset) : NULL;
}

const own_key *own_key_of(const contact_law *law, const char *name) {
    for (size_t k = 0; k < MOST_LAW_KEYS && law->own_keys[k].name; k++)
        if (strcmp(law->own_keys[k].name, name) == 0)
            return &law->own_keys[k];
    return NULL;
}

static bool is_added_before(size_t number, const char *name) {
    for (size_t earlier = 0; earlier < number; earlier++)
        if (own_key_of(laws[earlier], name))
            return true;
    return false;
}

const own_key *added_key_at(size_t index) {
    for (size_t number = 0; number < LAW_COUNT; number++)
        for (size_t k = 0; k < MOST_LAW_KEYS && laws[number]->own_keys[k].name; k++)
            if (!is_added_before(number, laws[number]->own_keys[k].name) && index-- == 0)
                return &laws[number]->own_keys[k];
    return NULL;
}
