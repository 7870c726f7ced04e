# The parsers behind one call, and libFuzzer's way into them. Every build can compile it, so that it stays sound.
add_library(prill_parsers OBJECT EXCLUDE_FROM_ALL tests/support/parsers.c host/cli/bench_json.c host/cli/json.c)
add_executable(prill_fuzz EXCLUDE_FROM_ALL tests/fuzz/main.c)
prill_own_code(prill_parsers)
prill_own_code(prill_fuzz)
target_include_directories(prill_parsers PUBLIC tests)
target_link_libraries(prill_parsers PUBLIC prill_bench PkgConfig::JANSSON m)
target_link_libraries(prill_fuzz PRIVATE prill_parsers)
target_link_options(prill_fuzz PRIVATE -fsanitize=fuzzer
  LINKER:--wrap=schema_check,--wrap=prill_world_fill,--wrap=aiImportFileFromMemory)
