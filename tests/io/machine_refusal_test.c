// Walls and domains that contradict themselves are refused as the scene loads, with the file and the line.
#include "support/loaded.h"

#include "base/memory.h"

TestSuite(machine_refusal, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define PLANE "walls:\n  - plane: {point: [0, 0, 0], normal: [0, 0, 1]}\n"
#define SERVO "    servo: {direction: [0, 0, 1], force: 1, max_speed: 1}\n"
#define CELL "domain:\n  min: [0, 0, 0]\n  max: [9, 9, 9]\n"
#define SHEARED CELL "  boundary: periodic\n  deform: {xz: {rate: 1}}\n"

Test(machine_refusal, contradictions_name_their_line) {
    static const struct {
        const char *text;
        int line;
        const char *reason;
    } cases[] = {
        {PLANE SERVO "    velocity: [0, 0, 1]\n", 4, "servo or velocity"},
        {PLANE SERVO "    mass: 1\n", 2, "cannot have a mass"},
        {PLANE "    servo: {direction: [0, 0, -1], force: 1, max_speed: 1}\n", 2, "its normal's side"},
        {PLANE "    mass: 1\n    inertia: [1, 1, 1]\n    pivot: [1, 0, 0]\n", 5, "for a hinge"},
        {PLANE "    mass: 1\n    name: a\nprobes: [{name: a, box: {min: [0, 0, 0], max: [1, 1, 1]}}]\n", 5, "twice"},
        {PLANE "    free: [z]\n", 2, "for a wall with a mass"},
        {PLANE "    mass: 1\n    free: [z]\n    force: [1, 0, 0]\n", 2, "free lacks x"},
        {PLANE "    mass: 1\n    free: [turn_x]\n", 2, "needs an inertia"},
        {PLANE "    mass: 1\n    free: [z]\n    inertia: [1, 1, 1]\n", 5, "free to turn"},
        {PLANE "    mass: 1\n    oscillate: {direction: [0, 0, 1], amplitude: 1, hertz: 1}\n", 2, "cannot oscillate"},
        {PLANE "    density: 1\n", 2, "closed mesh"},
        {PLANE "    surface_velocity: [0, 0, 1]\n", 3, "along itself"},
        {PLANE "    wear: {archard: 0}\n", 3, "above zero"},
        {CELL "  deform: {xz: {rate: 1}}\n", 4, "periodic"},
        {CELL "  boundary: periodic\n  deform: {xx: {rate: 1, stress: 1}}\n", 5, "not both"},
        {SHEARED PLANE, 7, "wall"},
        {SHEARED "probes: [{plane: {point: [0, 0, 1], normal: [0, 0, 1]}}]\n", 6, "deform"},
        {"dimensions: 2\ndomain:\n  min: [0, 0]\n  max: [9, 9]\n  boundary: periodic\n  deform: {xz: {rate: 1}}\n", 6,
         "two dimensions"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *text = formatted("%sspheres: [{position: [3, 3, 0], radius: 0.5}]\n", cases[k].text);
        const scene_request request = {.source = write_file("a.yaml", text)};
        expect_refused(request, formatted("a.yaml:%d:", cases[k].line));
        expect_refused(request, cases[k].reason);
    }
}
