# What CPack makes: a Debian package, and an archive of the sources.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION "prill simulates grains, powders and gases, as rigid or soft spheres, on a GPU
or a CPU. This package holds the program, the C libraries with their headers,
the manual and the examples.")
set(CPACK_PACKAGE_CONTACT "Prill maintainers <maintainers@users.noreply.prill.example>"
  CACHE STRING "The package's maintainer, whom Debian requires")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME "prill-${PROJECT_VERSION}")
string(REGEX REPLACE "[][.*+?^$()|]" "\\\\\\0" source "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "[][.*+?^$()|]" "\\\\\\0" binary "${PROJECT_BINARY_DIR}")
set(CPACK_SOURCE_IGNORE_FILES "^${binary}/" "^${source}/(build[^/]*|[.]git|[.]venv|CMakeUserPresets[.]json)(/|$)"
  "/(__pycache__|[.]mypy_cache|[.]ruff_cache)/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
