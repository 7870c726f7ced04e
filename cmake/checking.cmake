# Builds that check prill as it runs. scripts/sanitize and scripts/fuzz make them, each in a folder of its own.
option(PRILL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PRILL_FUZZ "Build with both, and build prill_fuzz; this needs Clang" OFF)

if(PRILL_SANITIZE OR PRILL_FUZZ)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer)
  set(sanitizer_runtimes -fsanitize=address,undefined)
  add_link_options(${sanitizer_runtimes})
endif()
if(PRILL_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_compile_definitions(MAX_LINE_BYTES=512u)
endif()
