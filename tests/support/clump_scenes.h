// The head of a scene with templates, for tests of placing clumps and of their files. Its `spheres` are to follow, on
// line 9.
#ifndef PRILL_TESTS_CLUMP_SCENES_H
#define PRILL_TESTS_CLUMP_SCENES_H

#define PILL_VOLUME (9 * M_PI / 4) // two unit spheres, less a lens of 5 pi / 12

// The stone has no symmetry, and the rod is five times as long as it is wide.
#define WITH_TEMPLATES                                                                                                 \
    "solver: force\n"                                                                                                  \
    "materials: {grain: {density: 2, young: 1e5, friction: 0.4, restitution: 0.5}, other: {density: 5, young: 1e5}}\n" \
    "clumps:\n"                                                                                                        \
    "  pill: {spheres: [[0, 0, -0.5, 1], [0, 0, 0.5, 1]]}\n"                                                           \
    "  stone: {spheres: [[3, 0, 0, 0.9], [4, 0.1, 0, 0.6], [3.1, 0.8, 0.2, 0.7], [2.7, 0.1, 0.9, 0.5]]}\n"             \
    "  rod: {spheres: [[0, 0, 0, 0.5], [0.8, 0, 0, 0.5], [1.6, 0, 0, 0.5], [2.4, 0, 0, 0.5], [3.2, 0, 0, 0.5],\n"      \
    "                  [4, 0, 0, 0.5]]}\n"                                                                             \
    "  heavy: {spheres: [[0, 0, 0, 1], [1, 0, 0, 0.5], [0, 1, 0, 0.5]], mass: 30}\n"

#endif
