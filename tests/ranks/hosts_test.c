// Ranks on two hosts, which share only a cable and the folder.
#include "ranks/launch.h"

#include <stdlib.h>

TestSuite(hosts, .init = enter_scratch_folder, .fini = leave_scratch_folder);

Test(hosts, two_have_the_same_bits_over_tcp) {
    const char *const trial[] = {"unshare", "--map-root-user", "--net", "ip", "link", "add", "type", "veth", NULL};
    if (finish_program(start_program(trial, NULL)).exit_code)
        cr_skip_test("this system allows no network namespaces");
    const char *scene = random_scene(15, "force", "boulder emitter");
    const char *const command[] = {
        PRILL_SOURCE_DIR "/tests/ranks/two_hosts.sh", PRILL_MPI_PROGRAM, "run", scene, "--json", "--out=apart", NULL};
    json_t *found = json_result(finish_program(start_program(command, NULL)));
    expect_same_result(found, json_result(PRILL("run", scene, "--json", "--out=plain")));
    expect_same_output("apart", "plain");
    cr_expect_gt(strtod(read_file("crossed"), NULL), json_field(found, "message_bytes"));
}
