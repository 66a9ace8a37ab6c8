# The portable plugin and the wheel, as a user gets them.
foreach(program paraview pvbatch pvpython pvserver)
  find_program(${program} ${program} REQUIRED)
endforeach()
execute_process(COMMAND ${pvpython} --no-mpi --version OUTPUT_VARIABLE version)
string(REGEX MATCH "[0-9]+\\.[0-9]+" ParaView_VERSION "${version}")

file(GLOB archive "${HALOBLOCK_DOWNLOADS}/*.tar.gz")
file(GLOB wheel "${HALOBLOCK_DOWNLOADS}/*.whl")
file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/unpacked")
file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${PROJECT_BINARY_DIR}/unpacked")
file(GLOB plugin "${PROJECT_BINARY_DIR}/unpacked/*")
file(ARCHIVE_EXTRACT INPUT "${wheel}" DESTINATION "${PROJECT_BINARY_DIR}/unpacked/wheel")

set(testing "${PROJECT_SOURCE_DIR}/Testing")
set(plugin_environment "PV_PLUGIN_PATH=${plugin}" HALOBLOCK_IS_PORTABLE=1 HDF5_PLUGIN_PRELOAD=::
  "PYTHONPATH=${testing}/Plugin:${testing}:${testing}/Downloads/old_paraview")
add_subdirectory(../Plugin Plugin)
haloblock_add_test(plugin-portable RANKS 3 ENVIRONMENT ${plugin_environment}
  COMMAND ${pvbatch} --dr --symmetric "${CMAKE_CURRENT_SOURCE_DIR}/test_portable.py")

file(GLOB compiled "${PROJECT_BINARY_DIR}/../lib/paraview-*/plugins/HaloBlock/HaloBlock.so")
if(compiled)
  set(both ENVIRONMENT ${plugin_environment} PV_PLUGIN_PATH=
    COMMAND ${pvbatch} --dr "${CMAKE_CURRENT_SOURCE_DIR}/test_both.py")
  haloblock_add_test(both-compiled-first ${both} "${compiled}" "${plugin}/HaloBlockPortable.py")
  haloblock_add_test(both-portable-first ${both} "${plugin}/HaloBlockPortable.py" "${compiled}")
endif()

set(wheel_environment "PYTHONPATH=${testing}:${PROJECT_BINARY_DIR}/unpacked/wheel")
foreach(name reading filters objects xarray corpus_xarray)
  haloblock_add_test(python-${name} ENVIRONMENT ${wheel_environment}
    COMMAND "${HALOBLOCK_TEST_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
endforeach()
haloblock_add_test(python-blocks RANKS 1 3 7 ENVIRONMENT ${wheel_environment}
  COMMAND "${HALOBLOCK_TEST_PYTHON}" -m mpi4py "${CMAKE_CURRENT_SOURCE_DIR}/test_blocks.py")
haloblock_add_test(python-package TIMEOUT 600
  ENVIRONMENT ${wheel_environment} "SOURCE=${PROJECT_SOURCE_DIR}" "WHEEL=${wheel}" "PLUGIN=${plugin}"
  COMMAND "${HALOBLOCK_TEST_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/test_package.py")
