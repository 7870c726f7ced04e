# One program holds every test. It is built where Criterion is installed.
pkg_check_modules(CRITERION QUIET IMPORTED_TARGET criterion)
if(NOT CRITERION_FOUND)
  return()
endif()

file(GLOB test_sources CONFIGURE_DEPENDS tests/*.c)
add_executable(prill_tests ${test_sources})
prill_own_code(prill_tests)
add_dependencies(prill_tests prill_program)
target_compile_definitions(prill_tests PRIVATE
  "PRILL_PROGRAM=\"$<TARGET_FILE:prill_program>\"" "PRILL_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(prill_tests PRIVATE prill_io prill PkgConfig::CRITERION PkgConfig::GMP PkgConfig::JANSSON m)

enable_testing()
add_test(NAME prill_tests COMMAND prill_tests)
