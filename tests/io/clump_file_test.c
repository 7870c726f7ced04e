// Clumps in particle files, which hold only their members.
#include "prill/io.h"
#include "support/brute_force.h"
#include "support/clump_scenes.h"
#include "support/folders.h"
#include "support/loaded.h"
#include "world/world.h"

TestSuite(clump_file, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define CUBE "{min: [0, 0, 0], max: [7, 7, 7]}"
#define PERIODIC "domain: {min: [0, 0, 0], max: [7, 7, 7], boundary: periodic}\n"

enum { SPHERES = 3 * 6 + 2 + 6 * 4 + 5 * 2, CLUMPS = 3 + 6 + 5 };

static scene_request scene_of(const char *rest) {
    return (scene_request){.source = write_file("scene.yaml", formatted(WITH_TEMPLATES "%s", rest))};
}

typedef struct contents {
    prill_sphere spheres[SPHERES];
    prill_clump clumps[CLUMPS];
} contents;

static contents contents_of(loaded found, size_t tiles) {
    const prill_clump *clumps;
    size_t count;
    SUCCEEDS(prill_world_clumps(found.contents.world, &clumps, &count, &last_error));
    cr_assert(found.count == tiles * SPHERES && count == tiles * CLUMPS, "%zu in %zu", found.count, count);
    contents last;
    memcpy(last.spheres, found.spheres + found.count - SPHERES, sizeof last.spheres);
    memcpy(last.clumps, clumps + count - CLUMPS, sizeof last.clumps);
    return last;
}

// The box is so small that many clumps lie across its faces, and a rod spans more than half of it.
static loaded mixture(void) {
    return load(scene_of(
        "spheres:\n- {fill: " CUBE ", clump: rod, count: 3, size: 1.2, spin: [1, 2, 3]}\n"
        "- {fill: " CUBE ", radius: 0.5, count: 2}\n"
        "- {fill: " CUBE ", clump: stone, count: 6, size: [0.7, 1.1], random_speed: 2, spin: [3, 0, 1]}\n"
        "- {fill: " CUBE ", clump: pill, count: 5, size: [0.6, 0.9], material: other, fixed: true}\n" PERIODIC));
}

static void expect_same(const contents *found, const contents *expected) {
    const prill_domain box = box_of(make3(7, 7, 7), PRILL_BOUNDARY_PERIODIC);
    for (size_t i = 0; i < SPHERES; i++) {
        const prill_sphere *own = &found->spheres[i], *other = &expected->spheres[i];
        EXPECT_BELOW(length3(difference_in(box, own->position, other->position)), 1e-9);
        EXPECT_BELOW(length3(subtract3(own->velocity, other->velocity)) + length3(subtract3(own->spin, other->spin)),
                     1e-9);
        EXPECT_SHARE(own->mass, other->mass, 1e-12);
        cr_expect(own->material == other->material && own->fixed == other->fixed);
    }
    for (size_t c = 0; c < CLUMPS; c++) {
        const prill_clump *own = &found->clumps[c], *other = &expected->clumps[c];
        cr_expect(own->shape == other->shape && own->fixed == other->fixed);
        EXPECT_SHARE(own->size, other->size, 1e-12);
    }
}

Test(clump_file, each_format_reads_back_as_the_same_clumps) {
    static const char *const paths[] = {"a.csv", "a.dump", "a.xyz", "a.vtp", "a.h5"};
    const loaded made = mixture();
    const contents expected = contents_of(made, 1);
    for (size_t i = 0; i + 1 < COUNT_OF(paths); i++)
        SUCCEEDS(prill_world_write_particles(made.contents.world, paths[i], NULL, &last_error));
    SUCCEEDS(prill_world_write_checkpoint(made.contents.world, "a.h5", &last_error));
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const contents found = contents_of(load(scene_of(formatted("spheres: [{file: %s}]\n" PERIODIC, paths[i]))), 1);
        expect_same(&found, &expected);
        cr_expect(found.clumps[CLUMPS - 1].id == CLUMPS && found.clumps[CLUMPS - 1].first_id == SPHERES - 1);
    }
    expect_text(read_file("a.xyz"), ":clump:I:1");
    expect_text(read_file("a.vtp"), "type=\"Int32\" Name=\"clump\"");
    cr_expect_str_eq(PRILL("convert", "a.vtp", "-", "--to", "csv").output, read_file("a.csv"));
    expect_text(PRILL("convert", "a.csv", "a.data").messages, "clump");
}

Test(clump_file, copies_keep_whole_the_clumps_that_lay_across_a_face) {
    const loaded made = mixture();
    const contents expected = contents_of(made, 1);
    SUCCEEDS(prill_world_write_particles(made.contents.world, "a.dump", NULL, &last_error));
    const loaded tiled =
        load(scene_of("spheres: [{file: a.dump, replicate: [2, 3, 1]}]\ndomain: {boundary: periodic}"));
    const contents found = contents_of(tiled, 6);
    expect_same(&found, &expected);
    prill_survey survey = {.size = sizeof survey};
    SUCCEEDS(prill_world_survey(tiled.contents.world, &survey, &last_error));
    cr_expect(survey.overlapping_pairs == 0 && found.clumps[CLUMPS - 1].id == 6 * CLUMPS);
}

Test(clump_file, a_table_with_few_digits_and_no_masses_takes_the_unions_mass) {
    static const char *const tables[] = {
        "x,y,z,r,Clump\n0,0,0,2,7\n1.41421,-1.41421,0,2,7\n0,0,9,1,7000\n0,0,8,1,7000\n9,9,9,1,0\n",
        "x,y,z,r,clump,density\n0,0,0,2,7,2\n1.41421,-1.41421,0,2,7,2\n0,0,9,1,7000,2\n0,0,8,1,7000,2\n9,9,9,1,0,2\n"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        write_file("in.csv", tables[i]);
        const loaded found = load(scene_of("spheres: [{file: in.csv}]"));
        const prill_clump *clumps;
        size_t count;
        SUCCEEDS(prill_world_clumps(found.contents.world, &clumps, &count, &last_error));
        cr_assert(count == 2 && clumps[0].id == 7 && clumps[1].id == 7000);
        EXPECT_SHARE(clumps[0].mass, 2 * 8 * PILL_VOLUME, 1e-4);
        EXPECT_BELOW(length3(subtract3(clumps[0].position, make3(M_SQRT1_2, -M_SQRT1_2, 0))), 1e-5);
        EXPECT_BELOW(length3(subtract3(clumps[1].position, make3(0, 0, 8.5))), 1e-5);
    }
}

Test(clump_file, what_is_no_clump_is_refused_with_its_line) {
    static const char *const cases[][2] = {
        {"x,y,z,r,clump\n9,9,9,1,0\n0,0,0,1,4\n0,0,1.1,1,4\n", "in.csv:3: clump 4, of 2 spheres, matches no template"},
        {"x,y,z,r,clump\n0,0,0,1,4\n0,0,1,0.9,4\n", "in.csv:2: clump 4, of 2 spheres, matches no template"},
        {"x,y,z,r,clump\n0,0,0,1,4\n0,0,0,1,4\n", "in.csv:2: clump 4, of 2 spheres, matches no template"},
        {"x,y,z,r,clump\n3,0,0,0.9,1\n4,0.1,0,0.6,1\n3.1,0.8,-0.2,0.7,1\n2.7,0.1,-0.9,0.5,1\n", // the stone, mirrored
         "in.csv:2: clump 1, of 4 spheres, matches no template"},
        {"x,y,z,r,clump\n0,0,0,1,4\n9,9,9,1,0\n0,0,1,1,4\n", "in.csv:4: clump 4 began on line 2"},
        {"x,y,z,r,clump,fixed\n0,0,0,1,4,1\n0,0,1,1,4,0\n", "in.csv:2: some members of clump 4 are fixed"},
        {"x,y,z,r,clump,id\n0,0,0,1,4,1\n0,0,1,1,4,3\n", "in.csv:2: the ids of clump 4's members have a gap"},
        {"x,y,z,r,clump\n0,0,0,1,1.5\n", "in.csv:2: clump must be a whole number"},
        {"x,y,z,r,clump\n0,0,0,1,-1\n", "in.csv:2: clump must be a whole number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("in.csv", cases[i][0]);
        expect_refused(scene_of("spheres: [{file: in.csv}]"), cases[i][1]);
    }
    write_file("in.csv", "x,y,z,r,clump\n0,0,0,1,4\n0,0,1,1,4\n");
    expect_refused((scene_request){.source = write_file("bare.yaml", "spheres: [{file: in.csv}]")},
                   "in.csv:2: clump 4 needs its template");
    const loaded alone = load((scene_request){.source = "in.csv"});
    expect_note(&alone, "taken as loose spheres");
}
