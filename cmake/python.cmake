# What the Python package holds besides its modules: the two shared libraries and the program, side by side.
# A wheel cannot hold links, so each library's one file is named by its soname.
set_target_properties(prill_shared prill_io_shared PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})
install(TARGETS prill_shared prill_io_shared prill_program
  LIBRARY DESTINATION prill/native NAMELINK_SKIP
  RUNTIME DESTINATION prill/native)
