# One program holds nearly every test. It is built where Criterion is installed.
pkg_check_modules(CRITERION QUIET IMPORTED_TARGET criterion)
if(NOT CRITERION_FOUND)
  return()
endif()

# Where the tests find the program and their data. scripts/bundle names a folder that is made when they run.
set(PRILL_BUNDLE_FOLDER "" CACHE STRING "Where the tests look for their files, in place of the sources and the build")
mark_as_advanced(PRILL_BUNDLE_FOLDER)
set(tested_sources "${PROJECT_SOURCE_DIR}")
set(tested_programs "$<TARGET_FILE_DIR:prill_program>")
if(PRILL_BUNDLE_FOLDER)
  set(tested_sources "${PRILL_BUNDLE_FOLDER}/data")
  set(tested_programs "${PRILL_BUNDLE_FOLDER}/bin")
endif()

set(test_folders support physics engine world io cli meeting viewer packaging)
list(TRANSFORM test_folders REPLACE ".+" "tests/\\0/*.c" OUTPUT_VARIABLE test_patterns)
file(GLOB test_sources CONFIGURE_DEPENDS ${test_patterns})
list(FILTER test_sources EXCLUDE REGEX "/parsers[.]c$") # shared with the fuzzer
if(NOT TARGET prill_viewer)
  list(FILTER test_sources EXCLUDE REGEX "/tests/viewer/")
endif()
if(NOT PRILL_INSTALL)
  list(FILTER test_sources EXCLUDE REGEX "/install_test[.]c$")
endif()
add_executable(prill_tests ${test_sources})
prill_own_code(prill_tests)
target_compile_options(prill_tests PRIVATE -O1) # more takes longer to compile than it saves
add_dependencies(prill_tests prill_product)
target_compile_definitions(prill_tests PRIVATE
  "PRILL_PROGRAM=\"${tested_programs}/$<TARGET_FILE_NAME:prill_program>\"" "PRILL_SOURCE_DIR=\"${tested_sources}\""
  "PRILL_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"" "PRILL_LIBRARY_FOLDER=\"${CMAKE_INSTALL_LIBDIR}\"")
if(PRILL_BUNDLE_FOLDER)
  set_property(SOURCE tests/support/program.c APPEND PROPERTY COMPILE_DEFINITIONS PRILL_BUNDLED)
endif()
target_link_libraries(prill_tests PRIVATE prill_parsers prill_bench PkgConfig::CRITERION PkgConfig::PRILL_GMP PkgConfig::JANSSON m)

if(TARGET prill_viewer)
  prill_add_stb(prill_tests stb_image STB_IMAGE_IMPLEMENTATION)
  pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)
  add_library(sharing_stand_in MODULE tests/stand_in/sharing.c)
  prill_own_code(sharing_stand_in)
  target_compile_definitions(sharing_stand_in PRIVATE GLEW_NO_GLU)
  target_link_libraries(sharing_stand_in PRIVATE PkgConfig::GRAPHICS OpenCL::OpenCL ${CMAKE_DL_LIBS})
  add_dependencies(prill_tests sharing_stand_in)
  target_compile_definitions(prill_tests PRIVATE
    "PRILL_SHARING_STAND_IN=\"${tested_programs}/$<TARGET_FILE_NAME:sharing_stand_in>\"")
  target_link_libraries(prill_tests PRIVATE prill_viewer PkgConfig::X11)
endif()

# These tests have a program of their own, in which the linker sends prill's calls through calls.c.
add_executable(prill_failing_tests tests/failing/calls.c tests/failing/failing_test.c tests/support/scratch.c)
prill_own_code(prill_failing_tests)
target_compile_definitions(prill_failing_tests PRIVATE "PRILL_SOURCE_DIR=\"${tested_sources}\"")
target_link_libraries(prill_failing_tests PRIVATE prill_parsers OpenCL::OpenCL PkgConfig::CRITERION)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tests/failing/calls.c)
file(READ tests/failing/calls.c calls)
string(REGEX MATCHALL "\nWRAP[A-Z_]*[(][A-Za-z_]+" wrapped "${calls}")
list(TRANSFORM wrapped REPLACE ".*[(]" "LINKER:--wrap=")
target_link_options(prill_failing_tests PRIVATE ${wrapped})

# A program that a test compiles links what these do. With the sanitizer behind libc, prill's libraries would get the
# oldest versions of libc's calls.
set(checking_links "")
if(PRILL_SANITIZE)
  add_library(no_unloading OBJECT tests/stand_in/no_unloading.c)
  foreach(program prill_program prill_tests prill_failing_tests)
    target_link_libraries(${program} PRIVATE no_unloading)
  endforeach()
  set(checking_links "${sanitizer_runtimes} '$<TARGET_OBJECTS:no_unloading>'")
endif()
target_compile_definitions(prill_tests PRIVATE "PRILL_CHECKING_LINKS=\"${checking_links}\"")

enable_testing()
add_test(NAME prill_failing_tests COMMAND prill_failing_tests)
add_test(NAME prill_tests COMMAND prill_tests)
