# prill::prill. The target prill_engine is the same code with its internal names still visible, for prill's own use.
find_package(OpenCL REQUIRED)
pkg_check_modules(PRILL_GMP REQUIRED IMPORTED_TARGET gmp)
find_path(RANDOM123_INCLUDE_DIR Random123/threefry.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_package(Threads REQUIRED)
set(engine_needs ${OpenCL_LIBRARIES} ${PRILL_GMP_LINK_LIBRARIES} ${CMAKE_THREAD_LIBS_INIT} m)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS host/base/*.c host/geometry/*.c host/contact/*.c host/model/*.c host/reference/*.c
  host/opencl/*.c host/meeting/*.c host/world/*.c)
# All contact laws take the same arguments, and few need every one.
file(GLOB law_sources CONFIGURE_DEPENDS kernels/laws/*.c kernels/cohesion/*.c)
set_source_files_properties(${law_sources} PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
add_library(prill_engine STATIC EXCLUDE_FROM_ALL ${engine_sources} ${law_sources})
prill_own_code(prill_engine)
file(GLOB formulas CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/kernels" kernels/columns/*.h)
list(TRANSFORM formulas REPLACE ".+" "#include \"\\0\"\n")
list(JOIN formulas "" formulas)
file(CONFIGURE OUTPUT listed/column_formulas.h CONTENT "${formulas}\n")
target_include_directories(prill_engine PRIVATE "${PROJECT_BINARY_DIR}/listed")
prill_embed(prill_engine kernel_files "${PROJECT_SOURCE_DIR}/kernels")
target_include_directories(prill_engine PUBLIC host/include)
target_include_directories(prill_engine SYSTEM PRIVATE
  ${OpenCL_INCLUDE_DIRS} ${PRILL_GMP_INCLUDE_DIRS} "${RANDOM123_INCLUDE_DIR}" "${XXHASH_INCLUDE_DIR}")
target_link_libraries(prill_engine PRIVATE ${engine_needs})

prill_library(prill AS prill CODE prill_engine NEEDS ${engine_needs})
