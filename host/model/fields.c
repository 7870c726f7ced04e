#include "model/fields.h"

#include "base/hash.h"
#include "model/laws.h"

// Adding zero turns -0 into 0, so that equal values have equal bytes.
static uint64_t hash_vector(real3 vector, uint64_t hash) {
    vector = add3(vector, zero3());
    return hash_bytes(&vector, sizeof vector, hash);
}

uint64_t model_hash(const model *world) {
    uint64_t hash = hash_bytes(&world->steps, sizeof world->steps, 0);
    for (size_t i = 0; i < world->spheres.count; i++) {
        prill_sphere sphere = world->spheres.items[i];
        hash = hash_vector(make3(sphere.id, sphere.material, sphere.fixed), hash);
        hash = hash_vector(make3(sphere.radius, sphere.mass, 0), hash);
        for (size_t f = 0; f < COUNT_OF(sphere_fields); f++)
            hash = hash_vector(*field_of(&sphere, &sphere_fields[f]), hash);
    }
    const uint32_t own_width = model_own_history_width(world);
    for (size_t i = 0; i < world->history.count; i++) {
        const contact_history *carried = &world->history.items[i];
        hash = hash_vector(make3(carried->id, carried->partner, 0), hash);
        hash = hash_vector(carried->rolling_torque, hash_vector(carried->force, hash));
        for (uint32_t k = 0; k < own_width; k++)
            hash = hash_vector(make3(model_own_number(world, carried, k), 0, 0), hash);
    }
    return hash;
}
