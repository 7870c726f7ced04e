// Rules: forces between pairs of spheres. A rule never changes once it is made, so any number of threads may query it.
// Making one copies all that its definition points to, but for `context`. The caller owns it, and destroys it.
#ifndef PRILL_RULE_H
#define PRILL_RULE_H

#include "prill/world.h"

#define PRILL_ANY_MATERIAL 0xffffffffu

typedef struct prill_rule prill_rule;

// What a rule is told. A rule file sees the same members, as float3, float and uint.
typedef struct prill_pair {
    prill_vec3 normal;   // of unit length, from `by` to `to`
    prill_vec3 velocity; // of `to`, less that of `by`
    double distance;     // of the centres
    double overlap;      // negative when apart
    double volume;       // of the intersection
    double radius_to, radius_by, mass_to, mass_by;
    uint32_t material_to, material_by;
} prill_pair;

// Returns the force on `to` from `by`. It may be called from any thread that queries the rule or steps its world.
typedef prill_vec3 prill_rule_function(const prill_pair *pair, double time, void *context);

typedef struct prill_rule_parameter {
    const char *name;
    double value;
} prill_rule_parameter;

// Give `source`, which runs on OpenCL, or `function`, which runs on the reference, or both.
typedef struct prill_rule_def {
    size_t size;
    const char *name;   // for messages, compile errors among them
    const char *source; // OpenCL C that defines: float3 rule(const prill_pair pair, const float time)
    const prill_rule_parameter *parameters; // named constants for the source
    size_t parameter_count;
    prill_rule_function *function;
    void *context;       // for the function; borrowed, also by the worlds that the rule is added to
    uint32_t between[2]; // materials, or PRILL_ANY_MATERIAL
    double range;        // the greatest gap between surfaces at which it acts
    // A symmetric rule is evaluated with the lower id as `to`, and negated for the other sphere, so it keeps momentum.
    // Otherwise it gives the force on spheres of between[0] from those of between[1].
    bool symmetric;
} prill_rule_def;

// Symmetric, between all materials, with a range of 0.
static inline prill_rule_def prill_default_rule_def(void) {
    prill_rule_def def = PRILL_ZEROED;
    def.size = sizeof def;
    def.between[0] = def.between[1] = PRILL_ANY_MATERIAL;
    def.symmetric = true;
    return def;
}

// Makes a rule, or null on failure. Its source is compiled only when it is first used.
PRILL_API prill_status prill_rule_create(const prill_rule_def *def, prill_rule **rule, prill_error *error);

// A built-in law between spheres of one material, as it acts on a contact with no history. It is for queries: a world
// takes its law from its definition.
PRILL_API prill_status prill_rule_create_law(prill_law law, const prill_surface *surface, prill_rule **rule,
                                             prill_error *error);

// Frees a rule; worlds have copies of their own. Accepts null.
PRILL_API void prill_rule_destroy(prill_rule *rule);

// False guarantees a force of zero. A null sphere gives false. Space is taken to be unbounded.
PRILL_API bool prill_rule_applies(const prill_rule *rule, const prill_sphere *to, const prill_sphere *by);

// The force that `by` puts on `to`; zero where the rule does not apply. The spheres' masses must be given. A rule that
// has only source is run on the default OpenCL device, which takes a good fraction of a second each time.
PRILL_API prill_status prill_rule_force(const prill_rule *rule, const prill_sphere *to, const prill_sphere *by,
                                        double time, prill_vec3 *force, prill_error *error);

// Adds a copy of the rule, under either solver, before the world starts and after the materials that it names. It acts
// between spheres, not on walls. A built-in law is refused.
PRILL_API prill_status prill_world_add_rule(prill_world *world, const prill_rule *rule, prill_error *error);

#endif
