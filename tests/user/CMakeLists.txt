# A user's project. It fetches prill from PRILL_URL if that is given, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES C)

if(PRILL_URL)
  include(FetchContent)
  FetchContent_Declare(prill GIT_REPOSITORY "${PRILL_URL}" GIT_TAG HEAD)
  FetchContent_MakeAvailable(prill)
  if(TARGET prill_tests OR TARGET prill_viewer OR TARGET prill_program)
    message(FATAL_ERROR "prill brought more than its libraries")
  endif()
else()
  find_package(prill 0.1 REQUIRED COMPONENTS io)
  add_executable(load load.c)
  target_link_libraries(load PRIVATE prill::io${SUFFIX})
endif()

add_executable(drop drop.c)
target_link_libraries(drop PRIVATE prill::prill${SUFFIX})
