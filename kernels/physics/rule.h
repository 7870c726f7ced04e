// When a rule acts, and which way round it is evaluated.
#ifndef PRILL_PHYSICS_RULE_H
#define PRILL_PHYSICS_RULE_H

#include "physics/real.h"

#define ANY_MATERIAL 0xffffffffu

typedef struct {
    word to, by; // materials
    bool symmetric;
    real range;
} rule_scope;

FORMULA mask materials_match(rule_scope scope, word to, word by) {
    return ((scope.to == ANY_MATERIAL) | (scope.to == to)) & ((scope.by == ANY_MATERIAL) | (scope.by == by));
}

FORMULA mask is_in_scope(rule_scope scope, word to, word by, real overlap) {
    const mask matches = materials_match(scope, to, by);
    return (overlap >= -scope.range) & (scope.symmetric ? matches | materials_match(scope, by, to) : matches);
}

#endif
