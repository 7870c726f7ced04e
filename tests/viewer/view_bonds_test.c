// Bonds as lines, and fragments as colours.
#include "pixels.h"

#include "support/folders.h"

TestSuite(view_bonds, .init = set_up, .fini = tear_down);

// Two pairs and a lone sphere. The middle bond of the four in a row breaks at once. A unit is 20 pixels.
#define ROW                                                                                                            \
    "solver: force\ncontact: {law: hooke, stiffness: 100}\ndt: 1e-3\nsteps: 4\n"                                       \
    "spheres: [{position: [-3, 0, 0], radius: 0.8, velocity: [-1, 0, 0]}, {position: [-1, 0, 0], radius: 0.8, "        \
    "velocity: [-1, 0, 0]},\n"                                                                                         \
    "  {position: [1, 0, 0], radius: 0.8}, {position: [3, 0, 0], radius: 0.8}, {position: [0, 0, 3], radius: 0.8}]\n"  \
    "bonds: [{young: 100, gap: 0.5, tensile_strength: 0.01}]\n"

// The spheres' sides that face the light are alike, so their colours can be compared by hue.
static bool have_one_colour(int x, int other_x) {
    const unsigned char *one = pixel(x, MIDDLE), *other = pixel(other_x, MIDDLE);
    double difference = 0;
    for (int k = 0; k < 3; k++)
        difference += fabs((double)one[k] / brightness(x, MIDDLE) - (double)other[k] / brightness(other_x, MIDDLE));
    return difference < 0.08;
}

Test(view_bonds, a_line_goes_and_the_colours_part_when_a_bond_breaks) {
    show(ROW FROM(5) ", bonds: true, colour: fragment}");
    cr_expect(is_covered(MIDDLE - 40, MIDDLE) && is_covered(MIDDLE, MIDDLE) && is_covered(MIDDLE + 40, MIDDLE));
    cr_expect(have_one_colour(MIDDLE - 20, MIDDLE + 20) && shown.summary.valued == 4);
    step(4);
    cr_expect(is_covered(MIDDLE - 40, MIDDLE) && !is_covered(MIDDLE, MIDDLE) && is_covered(MIDDLE + 40, MIDDLE));
    cr_expect(have_one_colour(MIDDLE - 60, MIDDLE - 20) && !have_one_colour(MIDDLE - 20, MIDDLE + 20));
}

Test(view_bonds, a_recording_shows_what_the_world_did_or_says_what_it_lacks) {
    write_file("a.yaml", ROW FROM(5) ", bonds: true, colour: fragment}");
    cr_assert_eq(PRILL("view", "a.yaml", "--backend=reference", "--steps=4", "--size=200x200", "--screenshot=live.png")
                     .exit_code,
                 0);
    const file_bytes live = bytes_of("live.png");
    static const char *const outputs[] = {"--set=output={bonds: true}", "--set=output={bonds: true, frames: csv}",
                                          "--set=output={}"};
    for (size_t k = 0; k < COUNT_OF(outputs); k++) {
        cr_assert_eq(PRILL("run", "a.yaml", "--backend=reference", "--out=out", "--force", outputs[k]).exit_code, 0);
        const outcome played = PRILL("view", "./out", "--size=200x200", "--screenshot=played.png");
        const file_bytes picture = bytes_of("played.png");
        cr_expect_eq(picture.count == live.count && memcmp(picture.bytes, live.bytes, live.count) == 0, k < 2);
        cr_expect_eq(strstr(played.messages, "no bonds were recorded") == NULL, k < 2);
        free(picture.bytes);
    }
    free(live.bytes);
    write_file("out/frames/bonds_000000004.csv", "id1,id2,state\n1,2,whole\n");
    expect_exit(PRILL("view", "./out", "--screenshot=played.png"), 2, "bonds_000000004.csv:2: the state is \"whole\"");
}
