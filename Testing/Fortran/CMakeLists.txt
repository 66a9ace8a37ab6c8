add_executable(heat_c "${PROJECT_SOURCE_DIR}/docs/examples/heat.c")
target_link_libraries(heat_c PRIVATE HaloBlock::haloblock m)
add_executable(heat_fortran "${PROJECT_SOURCE_DIR}/docs/examples/heat.f90")
add_executable(test_module test_module.f90)
foreach(target heat_fortran test_module)
  target_link_libraries(${target} PRIVATE HaloBlock::fortran)
  target_compile_options(${target} PRIVATE ${haloblock_warnings} -Wno-compare-reals)
endforeach()

haloblock_add_test(fortran-module RANKS 1 3 COMMAND $<TARGET_FILE:test_module>)
haloblock_add_test(fortran-heat
  COMMAND "${HALOBLOCK_TEST_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/test_heat.py")
