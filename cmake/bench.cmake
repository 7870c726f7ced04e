# Times changes to a running world. It is built only on request.
add_executable(prill_changes EXCLUDE_FROM_ALL bench/changes.c)
prill_own_code(prill_changes)
target_link_libraries(prill_changes PRIVATE prill_formats m)

# The program that bench/against_bullet.py compares prill with. It is built only on request.
pkg_check_modules(BULLET QUIET IMPORTED_TARGET bullet)
find_program(PRILL_CXX_COMPILER NAMES c++ g++ clang++)
if(NOT BULLET_FOUND OR NOT PRILL_CXX_COMPILER)
  return()
endif()

enable_language(CXX)
add_executable(prill_bullet EXCLUDE_FROM_ALL bench/bullet/bullet.cpp)
prill_own_code(prill_bullet)
set_target_properties(prill_bullet PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
target_link_libraries(prill_bullet PRIVATE PkgConfig::BULLET)
