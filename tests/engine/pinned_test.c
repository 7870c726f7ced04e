// State hashes of a few scenes on the reference. They say nothing of what is right, and only show that a change which
// was meant to keep every bit has not. A change to the physics, or to how fills draw, brings new ones.
#include "base/memory.h"
#include "support/program.h"

static const struct {
    const char *scene, *length, *setting, *other_setting, *hash;
} pins[] = {
    {"tests/data/eventful/scene.yaml", "--steps=500", "rules=[]", "seed=7", "50ff9b1987cb2934"},
    {"tests/data/eventful/scene.yaml", "--steps=500", "rules=[]", "solver=force", "b557882a3c09007a"},
    {"examples/box.yaml", "--steps=1500", "solver=force", "materials.glass.rolling_friction=0.1", "a7239145bfae144d"},
    {"examples/box.yaml", "--steps=1500", "solver=force", "contact={law: volume, stiffness: 1e8, viscosity: 1e4}",
     "83ec50011513d6c7"},
    {"examples/billiards.yaml", "--steps=400", "seed=1", "dimensions=2", "9cffce318a7bb689"},
    {"examples/hopper.yaml", "--steps=60", "seed=1", "dt=auto", "8bd6d87248c9f8db"},
    {"examples/drum.yaml", "--steps=40", "seed=1", "dt=auto", "f23c360817a8983a"},
};

TestSuite(pinned, .init = enter_scratch_folder, .fini = leave_scratch_folder);

Test(pinned, scenes_end_in_the_states_that_they_did) {
#if !defined(__x86_64__) || !defined(__GLIBC__) || defined(__FMA__)
    cr_skip_test("the hashes are those of glibc's mathematics on x86-64, without fused multiply-adds");
#endif
    for (size_t i = 0; i < COUNT_OF(pins); i++) {
        const json_t *result =
            json_result(PRILL("run", formatted(PRILL_SOURCE_DIR "/%s", pins[i].scene), pins[i].length, "--set",
                              pins[i].setting, "--set", pins[i].other_setting, "--backend=reference", "--json"));
        cr_expect_str_eq(json_string_value(json_object_get(result, "state_hash")), pins[i].hash, "%s with %s",
                         pins[i].scene, pins[i].other_setting);
    }
}
