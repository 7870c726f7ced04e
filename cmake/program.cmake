# The program. It holds its own copy of the libraries, and so runs wherever it is put.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS host/cli/*.c)
list(FILTER program_sources EXCLUDE REGEX "/(viewing|playback)[.]c$") # added with the viewer

# What `run` needs, which prill-mpi has too.
set(running_files commands/run compilers compiling dispatch interrupt json loading options profile progress rank_figures
  stepping summary)
list(TRANSFORM running_files REPLACE ".+" "${PROJECT_SOURCE_DIR}/host/cli/\\0.c")
list(REMOVE_ITEM program_sources ${running_files})
add_library(prill_running OBJECT ${running_files})
prill_own_code(prill_running)
prill_embed(prill_running example_files "${PROJECT_SOURCE_DIR}/examples")
target_compile_definitions(prill_running PUBLIC "PRILL_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(prill_running PUBLIC prill_bench prill_formats PkgConfig::JANSSON m)

add_executable(prill_program ${program_sources})
prill_own_code(prill_program)
prill_keep_library_paths(prill_program)
set_target_properties(prill_program PROPERTIES OUTPUT_NAME prill)
target_link_libraries(prill_program PRIVATE prill_running)

# All that `cmake --install` needs.
add_custom_target(prill_product ALL)
add_dependencies(prill_product prill_program prill_shared prill_io_shared)
