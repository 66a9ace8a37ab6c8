find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
add_library(bench_limit MODULE limit.c)
add_library(bench_latency MODULE latency.c)
target_compile_definitions(bench_latency PRIVATE _GNU_SOURCE)
target_compile_options(bench_latency PRIVATE ${haloblock_warnings})
target_link_libraries(bench_latency PRIVATE ${CMAKE_DL_LIBS})
add_executable(bench_exchange exchange.c)
set(targets bench_limit bench_exchange)
if(HDF5_IS_PARALLEL)
  add_executable(bench_write write.c)
  list(APPEND targets bench_write)
endif()
foreach(target IN LISTS targets)
  target_link_libraries(${target} PRIVATE haloblock_inside haloblock_static haloblock_hdf5
    OpenMP::OpenMP_C PkgConfig::deflate)
endforeach()

# It only has to run and to find equal values: no test judges a time.
haloblock_add_test(benchmark-runs TIMEOUT 600 ENVIRONMENT ${plugin_environment}
  COMMAND "${HALOBLOCK_TEST_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/bench.py"
    --build "${PROJECT_BINARY_DIR}" --folder . --edge 64 --repeats 1 --check all)
