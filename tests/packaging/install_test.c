// prill as it is installed, under a prefix that is then moved.
#include "support/program.h"

#include "base/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#define USER_FOLDER PRILL_SOURCE_DIR "/tests/user"

static const char *shell(const char *command) {
    const outcome run = finish_program(start_program((const char *const[]){"bash", "-ec", command, NULL}, NULL));
    cr_assert_eq(run.exit_code, 0, "%s\n%s%s", command, run.output, run.messages);
    return run.output;
}

// With no OpenCL platform in sight, the users' programs take the reference and compile no kernels.
static void install_and_move(void) {
    enter_scratch_folder();
    shell("cmake --install '" PRILL_BUILD_DIR "' --prefix \"$PWD/first\"; mv first moved; mkdir no-drivers");
    char here[PATH_MAX];
    cr_assert_not_null(getcwd(here, sizeof here));
    setenv("PKG_CONFIG_PATH", formatted("%s/moved/" PRILL_LIBRARY_FOLDER "/pkgconfig", here), true);
    setenv("CMAKE_PREFIX_PATH", formatted("%s/moved", here), true);
    setenv("OCL_ICD_VENDORS", formatted("%s/no-drivers", here), true);
    unsetenv("LD_LIBRARY_PATH");
}

static void need_plain_libraries(void) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("a user's program cannot link sanitized libraries");
#endif
}

TestSuite(install, .init = install_and_move, .fini = leave_scratch_folder);

Test(install, the_moved_program_runs_an_installed_example_with_its_mesh) {
    const char *result = shell("moved/bin/prill run moved/share/prill/examples/hopper.yaml --steps 2 --json "
                               "--backend reference");
    expect_text(result, "\"steps\": 2,");
}

Test(install, the_manual_page_the_schema_and_the_completions_are_what_the_program_prints) {
    const char *const files[][2] = {{"manual", "man/man1/prill.1"},
                                    {"schema", "prill/scene.schema.json"},
                                    {"completion bash", "bash-completion/completions/prill"},
                                    {"completion zsh", "zsh/site-functions/_prill"},
                                    {"completion fish", "fish/vendor_completions.d/prill.fish"}};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        cr_expect_str_eq(read_file(formatted("moved/share/%s", files[i][1])),
                         shell(formatted("moved/bin/prill %s", files[i][0])));
}

Test(install, no_description_of_the_libraries_names_the_prefix_or_the_sources) {
    cr_expect_str_empty(shell("cd moved/" PRILL_LIBRARY_FOLDER "; "
                              "! grep -rlF -e /first -e '" PRILL_SOURCE_DIR "/' cmake pkgconfig"));
}

Test(install, shared_libraries_are_named_by_their_major_version) {
    const char *const names[] = {"libprill", "libprill_io"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_text(shell(formatted("readelf --dynamic moved/" PRILL_LIBRARY_FOLDER "/%s.so", names[i])),
                    formatted("[%s.so.0]", names[i]));
}

Test(install, programs_build_through_pkg_config_and_find_package_both_shared_and_static) {
    need_plain_libraries();
    const char *const ways[] = {"pkg_config", "find_package"}, *const kinds[] = {"shared", "static"};
    for (size_t way = 0; way < COUNT_OF(ways); way++)
        for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
            cr_expect_str_eq(shell(formatted("'" USER_FOLDER "/build.sh' %s %s", ways[way], kinds[kind])),
                             formatted("drop, %s: fell 5.000\nload, %s: fell 5.000\n", kinds[kind], kinds[kind]));
}

// Configures the manual's project that calls `command`. FetchContent is given the sources as they are now.
static void configure_documented_project(const char *command) {
    const char *call = strstr(read_file(PRILL_SOURCE_DIR "/docs/installing.md"), formatted("\n%s(", command));
    cr_assert_not_null(call);
    const char *start = call;
    while (strncmp(start, "```cmake", 8) != 0)
        start--;
    start = strchr(start, '\n');
    write_file("CMakeLists.txt", formatted("%.*s", (int)(strstr(call, "```") - start), start));
    shell("cp '" USER_FOLDER "/drop.c' main.c; cmake -B made -DFETCHCONTENT_SOURCE_DIR_PRILL='" PRILL_SOURCE_DIR "'");
}

Test(install, the_manuals_project_finds_the_package) {
    need_plain_libraries();
    configure_documented_project("find_package");
    cr_expect_str_eq(shell("cmake --build made >&2; made/app"), "fell 5.000\n");
}

// To build it would compile the engine again; scripts/fresh-debian does that.
Test(install, the_manuals_project_fetches_only_the_libraries) {
    configure_documented_project("FetchContent_Declare");
    cr_expect_str_eq(shell("cmake --build made --target help | grep -o 'prill.*' | LC_ALL=C sort | xargs"),
                     "prill_engine prill_formats prill_io_shared prill_io_static prill_shared prill_static\n");
}
