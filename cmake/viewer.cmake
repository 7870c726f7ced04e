# The viewer is built where its libraries and its font are installed. Without it, `prill view` says what is missing.
option(PRILL_VIEWER "Build the viewer if its libraries are installed" ON)
pkg_check_modules(GRAPHICS QUIET IMPORTED_TARGET glfw3 glew egl gl)
find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb)
find_file(PRILL_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype DOC "The TrueType font to build into the viewer")
if(NOT PRILL_VIEWER OR NOT GRAPHICS_FOUND OR NOT STB_INCLUDE_DIR OR NOT PRILL_FONT)
  message(STATUS "Building without the viewer, which needs GLFW, GLEW, EGL, stb and DejaVu Sans")
  return()
endif()

# Most systems have stb as headers alone, so its code is compiled here, without prill's warnings.
function(prill_add_stb target header switch)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${header}.c")
  file(CONFIGURE OUTPUT "${source}" CONTENT "#define ${switch}\n#include <${header}.h>\n")
  set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS -w)
  target_sources(${target} PRIVATE "${source}")
endfunction()

file(GLOB_RECURSE viewer_sources CONFIGURE_DEPENDS host/viewer/*.c)
add_library(prill_viewer STATIC ${viewer_sources})
prill_own_code(prill_viewer)
prill_add_stb(prill_viewer stb_truetype STB_TRUETYPE_IMPLEMENTATION)
prill_add_stb(prill_viewer stb_image_write STB_IMAGE_WRITE_IMPLEMENTATION)
configure_file("${PRILL_FONT}" fonts/text.ttf COPYONLY)
prill_embed(prill_viewer font_files "${CMAKE_CURRENT_BINARY_DIR}/fonts")
prill_embed(prill_viewer shader_files "${PROJECT_SOURCE_DIR}/shaders")
target_include_directories(prill_viewer SYSTEM PUBLIC "${STB_INCLUDE_DIR}")
target_compile_definitions(prill_viewer PUBLIC GLEW_NO_GLU PRILL_HAS_VIEWER)
target_link_libraries(prill_viewer PUBLIC prill_engine PkgConfig::GRAPHICS OpenCL::OpenCL m)

target_sources(prill_program PRIVATE host/cli/viewing.c host/cli/playback.c)
target_link_libraries(prill_program PRIVATE prill_viewer)
