# What `prill bench` runs and prints. It can time drawing only where the viewer is built.
file(GLOB bench_sources CONFIGURE_DEPENDS host/bench/*.c)
add_library(prill_bench STATIC ${bench_sources})
prill_own_code(prill_bench)
target_compile_definitions(prill_bench PRIVATE "PRILL_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(prill_bench PUBLIC prill_io $<TARGET_NAME_IF_EXISTS:prill_viewer> PRIVATE OpenCL::OpenCL m)
target_link_libraries(prill_program PRIVATE prill_bench)
