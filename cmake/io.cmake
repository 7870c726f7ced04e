# prill::io. The target prill_formats is the same code with its internal names still visible, for prill's own use.
set(format_packages yaml-0.1 zlib expat assimp hdf5>=1.10.7)
pkg_check_modules(PRILL_FORMATS IMPORTED_TARGET ${format_packages})
find_library(CSV_LIBRARY csv)
if(NOT PRILL_FORMATS_FOUND OR NOT CSV_LIBRARY)
  list(JOIN format_packages ", " names)
  if(PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "prill::io and the program need ${names} and libcsv. -DPRILL_IO=OFF builds prill::prill alone.")
  endif()
  message(STATUS "Leaving out prill::io, which needs ${names} and libcsv")
  return()
endif()
find_package(Threads REQUIRED)
set(io_needs ${PRILL_FORMATS_LINK_LIBRARIES} "${CSV_LIBRARY}" ${CMAKE_THREAD_LIBS_INIT} ${engine_needs})

file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS host/io/*.c)
add_library(prill_formats STATIC EXCLUDE_FROM_ALL ${io_sources})
prill_own_code(prill_formats)
prill_embed(prill_formats scene_files "${PROJECT_SOURCE_DIR}/scenes")
target_link_libraries(prill_formats PUBLIC prill_engine PRIVATE PkgConfig::PRILL_FORMATS ${io_needs})

# The formats call the engine's internals, which libprill does not export, so libprill_io has a private copy of them.
# A world passes freely between the two copies, since the engine has no global state.
prill_library(prill_io AS io CODE prill_formats prill_engine OVER prill NEEDS ${io_needs})
