# Makes a library for users, both shared and static, out of code that is already compiled.
#   AS     its names in CMake: prill::AS and prill::AS_static
#   CODE   the internal targets whose objects it holds
#   OVER   another such library, which its users get too, and whose functions it leaves to that one to export
#   NEEDS  other people's libraries
function(prill_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "AS;OVER" "CODE;NEEDS")
  set(sealed "${PROJECT_BINARY_DIR}/${name}.o")
  set(beneath "")
  if(arg_OVER)
    set(beneath "${PROJECT_BINARY_DIR}/${arg_OVER}.o")
  endif()

  # objcopy cannot rewrite the names in code that is left to a link-time optimiser.
  set_target_properties(${arg_CODE} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF COMPILE_FLAGS -fno-lto)
  list(TRANSFORM arg_CODE REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  add_custom_command(OUTPUT "${sealed}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${sealed}" "-DOBJECTS=${objects}" "-DBENEATH=${beneath}"
            "-DLINKER=${CMAKE_LINKER}" "-DNM=${CMAKE_NM}" "-DOBJCOPY=${CMAKE_OBJCOPY}"
            -P "${PROJECT_SOURCE_DIR}/cmake/seal.cmake"
    DEPENDS ${arg_CODE} ${beneath} "${PROJECT_SOURCE_DIR}/cmake/seal.cmake" VERBATIM)

  prill_link_flags(flags ${arg_NEEDS})
  add_library(${name}_static STATIC "${sealed}")
  set_target_properties(${name}_static PROPERTIES EXPORT_NAME ${arg_AS}_static)
  add_library(${name}_shared SHARED "${sealed}")
  set_target_properties(${name}_shared PROPERTIES EXPORT_NAME ${arg_AS} VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR} PRILL_OVER "${arg_OVER}" PRILL_NEEDS "${flags}")
  add_dependencies(${name}_shared ${name}_static) # or both would make the object at once
  target_link_libraries(${name}_static INTERFACE ${flags})
  target_link_libraries(${name}_shared PRIVATE ${arg_NEEDS})
  prill_keep_library_paths(${name}_shared)

  foreach(kind static shared)
    set(target ${name}_${kind})
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME ${name})
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include>")
    if(arg_OVER)
      target_link_libraries(${target} INTERFACE ${arg_OVER}_${kind})
      add_dependencies(${target} ${arg_OVER}_${kind})
    endif()
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT PRILL_INSTALL)
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  endforeach()

  add_library(prill::${arg_AS}_static ALIAS ${name}_static)
  if(BUILD_SHARED_LIBS)
    add_library(prill::${arg_AS} ALIAS ${name}_shared)
  else()
    add_library(prill::${arg_AS} ALIAS ${name}_static)
  endif()
  set_property(DIRECTORY APPEND PROPERTY PRILL_LIBRARIES ${name})
endfunction()

# Turns the paths of libraries into -L and -l flags, which stay right on a system that keeps its libraries elsewhere.
function(prill_link_flags result)
  set(flags "")
  foreach(library IN LISTS ARGN)
    if(library MATCHES "^(/.*)/lib([^/]+)[.](so|a)$")
      if(NOT CMAKE_MATCH_1 IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
        list(APPEND flags "-L${CMAKE_MATCH_1}")
      endif()
      list(APPEND flags "-l${CMAKE_MATCH_2}")
    elseif(library MATCHES "^[-/]")
      list(APPEND flags "${library}")
    else()
      list(APPEND flags "-l${library}")
    endif()
  endforeach()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()
