# What `prill bench` and `prill validate` run and print. The first can time drawing only where the viewer is built.
file(GLOB_RECURSE bench_sources CONFIGURE_DEPENDS host/report/*.c host/bench/*.c host/validate/*.c)
add_library(prill_bench STATIC ${bench_sources})
prill_own_code(prill_bench)
target_compile_definitions(prill_bench PRIVATE "PRILL_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(prill_bench PUBLIC prill_formats $<TARGET_NAME_IF_EXISTS:prill_viewer> PRIVATE OpenCL::OpenCL PkgConfig::PRILL_GMP m)
