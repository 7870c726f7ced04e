// The public interface as a compiler and a linker see it, and the examples that are built against it.
#include "support/program.h"

#include <math.h>
#include <stdlib.h>

TestSuite(interface, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// In these, $1 is the source folder and $2 the build folder.
#define HEADERS "\"$1\"/host/include/prill"
#define FROZEN "\"$1\"/tests/data/interface"
#define FLAGS " -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -I\"$1\"/host/include"
#define LIBRARIES " " PRILL_CHECKING_LINKS " -L\"$2\" -Wl,-rpath,\"$2\" -lprill_io -lprill"

static const char *output_of(const char *script) {
    const char *const arguments[] = {"sh", "-ec", script, "sh", PRILL_SOURCE_DIR, PRILL_BUILD_DIR, NULL};
    const outcome run = finish_program(start_program(arguments, NULL));
    cr_assert_eq(run.exit_code, 0, "%s%s", run.output, run.messages);
    return run.output;
}

// OpenCL's own headers must not be among those that it takes in.
Test(interface, each_header_compiles_alone_as_c_and_as_cpp) {
    const char *listed = output_of("for header in " HEADERS "/*.h; do echo \"#include <prill/${header##*/}>\" >alone.c;"
                                   " cc -std=c99 -fsyntax-only" FLAGS " alone.c;"
                                   " c++ -std=c++11 -fsyntax-only -MD -MF used -x c++" FLAGS " alone.c;"
                                   " grep -o 'prill/[a-z]*[.]h\\|/CL/' used; done");
    expect_text(listed, "prill/io.h");
    cr_expect_null(strstr(listed, "/CL/"));
}

Test(interface, a_cpp_program_links_and_gets_the_defaults) {
    write_file("user.cpp", "#include <prill/prill.h>\n"
                           "int main() {\n"
                           "    const prill_world_def def = prill_default_world_def();\n"
                           "    prill_surface pair = {};\n"
                           "    pair.size = sizeof pair;\n"
                           "    prill_world *world;\n"
                           "    if (prill_world_create(&def, &world, nullptr)) return 1;\n"
                           "    const prill_status status = prill_world_get_pair(world, 0, 0, &pair, nullptr);\n"
                           "    prill_world_destroy(world);\n"
                           "    return status || pair.friction != 0.5;\n"
                           "}\n");
    output_of("c++" FLAGS " user.cpp" LIBRARIES " -o user; ./user");
}

// The offsets are those of systems with 64-bit pointers.
Test(interface, declarations_are_commented_and_as_they_were_frozen) {
    if (sizeof(void *) != 8)
        cr_skip_test("the frozen layouts are for 64-bit pointers");
    output_of("/usr/bin/python3 \"$1\"/tests/packaging/describe_interface.py " HEADERS " >describe.c;"
              " cc" FLAGS " describe.c -o describe; ./describe | diff " FROZEN "/declarations.txt -");
}

Test(interface, the_libraries_export_the_frozen_symbols_and_no_others) {
    output_of("for name in libprill libprill_io; do nm -D --defined-only --format=just-symbols \"$2/$name.so\" |"
              " LC_ALL=C sort | diff " FROZEN "/$name.txt -; done");
}

static double number_after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    cr_assert(found, "no \"%s\" in: %s", label, text);
    return strtod(found + strlen(label), NULL);
}

// 20 N on a square of 5 cm.
Test(interface, the_press_example_reaches_its_load) {
    const char *output = output_of("cc" FLAGS " \"$1\"/examples/c/press.c" LIBRARIES " -o press; ./press");
    cr_expect(fabs(number_after(output, "lid:") - 20) < 1, "%s", output);
    cr_expect(fabs(number_after(output, "stress:") - 8) < 0.5, "%s", output);
}

// By 0.3 s the cloud has fallen 0.44 of its height, and by 0.5 s more than all of it.
Test(interface, the_kernel_example_counts_what_has_fallen) {
    const char *output =
        output_of("cc" FLAGS " \"$1\"/examples/c/own_kernel.c" LIBRARIES " -lOpenCL -o own_kernel; ./own_kernel");
    cr_expect(fabs(number_after(output, "0.3 s,") - 440) < 50, "%s", output);
    cr_expect_eq(number_after(output, "0.5 s,"), 1000);
}
