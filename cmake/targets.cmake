# The language, warnings and include paths that all of prill's own code is compiled with.
function(prill_own_code target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -fno-math-errno
    $<$<BOOL:${PRILL_WARNINGS_AS_ERRORS}>:-Werror>)
  # In C the constants of an enum are plain ints; only C++ deprecates their use beside a double.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-enum-float-conversion>)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/host" "${PROJECT_SOURCE_DIR}/kernels")
endfunction()

# Builds every file under `root` into `target`, as the embedded_file array `table`.
function(prill_embed target table root)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/*")
  list(TRANSFORM names PREPEND "${root}/" OUTPUT_VARIABLE paths)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${table}.c")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DTABLE=${table}" "-DROOT=${root}" "-DFILES=${names}"
            -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${paths} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake" VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()

# Lets `target` find other people's libraries where the linker found them, both in the build and once installed.
function(prill_keep_library_paths target)
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()
