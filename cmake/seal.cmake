# Joins OBJECTS into the one object OUTPUT, in which only the public functions keep global names, so that not even a
# static library can clash with its user's names. Functions that the object BENEATH offers become local too.
set(options --localize-hidden --wildcard --keep-global-symbol=prill_*)
if(BENEATH)
  execute_process(COMMAND "${NM}" --extern-only --defined-only "${BENEATH}" OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "prill_[A-Za-z0-9_]+" offered "${listing}")
  list(TRANSFORM offered PREPEND --localize-symbol=)
  list(APPEND options ${offered})
endif()
execute_process(COMMAND "${LINKER}" -r -o "${OUTPUT}.joined" ${OBJECTS} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${OBJCOPY}" ${options} "${OUTPUT}.joined" "${OUTPUT}" COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${OUTPUT}.joined")
