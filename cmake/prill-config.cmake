# Read by find_package(prill). It gives prill::prill and prill::io, and the same with _static.
include("${CMAKE_CURRENT_LIST_DIR}/prill-targets.cmake")

foreach(prill_component IN LISTS prill_FIND_COMPONENTS)
  if(TARGET prill::${prill_component})
    set(prill_${prill_component}_FOUND TRUE)
  elseif(prill_FIND_REQUIRED_${prill_component})
    set(prill_FOUND FALSE)
    set(prill_NOT_FOUND_MESSAGE "This installation of prill has no prill::${prill_component}.")
  endif()
endforeach()
unset(prill_component)
