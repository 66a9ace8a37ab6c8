set(pvbatch ${pvbatch} --dr)
list(APPEND plugin_environment MALLOC_PERTURB_=165) # So that a pointer to freed memory shows.

# The portable plugin differs only in its glue, so three ranks serve for most of its tests.
set(one_and_three 1 3)
set(up_to_seven 1 3 7)
set(four 4)
if(HALOBLOCK_DOWNLOADS)
  set(one_and_three 3)
  set(up_to_seven 3)
  set(four)
endif()

# The script runs on every rank, and so can look at each rank's block.
function(add_symmetric_test name)
  haloblock_add_test(plugin-${name} ${ARGN} ENVIRONMENT ${plugin_environment}
    COMMAND ${pvbatch} --symmetric "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
endfunction()

# The script runs on rank 0, as users' scripts do.
function(add_batch_test name)
  haloblock_add_test(plugin-${name} ${ARGN} WRAPPER ${display} ENVIRONMENT ${plugin_environment}
    COMMAND ${pvbatch} "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
endfunction()

# The script runs in pvpython, against three ranks of pvserver.
function(add_client_test name)
  haloblock_add_test(plugin-${name} ${ARGN} WRAPPER ${display} ENVIRONMENT ${plugin_environment}
    COMMAND "${HALOBLOCK_TEST_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/with_server.py"
      "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 3 ${pvserver} --
      ${pvpython} --dr --no-mpi --force-offscreen-rendering
      "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
endfunction()

add_symmetric_test(properties RANKS ${up_to_seven})
add_symmetric_test(pieces RANKS ${up_to_seven})
add_symmetric_test(ranges RANKS ${one_and_three})
add_symmetric_test(cyclic RANKS ${one_and_three})
add_symmetric_test(plane_average RANKS ${up_to_seven})
add_symmetric_test(errors RANKS ${one_and_three})
add_symmetric_test(opening RANKS ${one_and_three})
if(HALOBLOCK_USE_ADIOS2)
  add_symmetric_test(bp RANKS ${one_and_three})
  haloblock_add_test(write-bp PROVIDES bp
    COMMAND "${HALOBLOCK_TEST_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/write_bp.py")
  haloblock_add_test(plugin-gui-bp NEEDS bp WRAPPER ${display} ENVIRONMENT ${plugin_environment}
    COMMAND ${paraview} --dr "--data-directory=${PROJECT_BINARY_DIR}/Testing/Output/write-bp"
      --test-directory=. "--test-script=${CMAKE_CURRENT_SOURCE_DIR}/open_bp.xml" --exit)
endif()
add_batch_test(filters RANKS 3 ${four})
add_batch_test(guards RANKS 4 TIMEOUT 500)
add_batch_test(guarded_views RANKS 4 TIMEOUT 300)
add_batch_test(meshes RANKS ${up_to_seven} TIMEOUT 300)
add_batch_test(streaming RANKS ${up_to_seven})
add_batch_test(saving RANKS ${one_and_three})
add_batch_test(panel RANKS ${one_and_three})
add_batch_test(images RANKS ${one_and_three} ${four})
if(ParaView_VERSION VERSION_LESS 6)
  add_batch_test(state RANKS 2)
else() # Its pvbatch hangs when it loads any state on several ranks.
  add_batch_test(state RANKS 1)
endif()
add_batch_test(reading RANKS ${one_and_three})
add_batch_test(user RANKS ${one_and_three} TIMEOUT 300)

add_client_test(user TIMEOUT 300)
add_client_test(client_server)
add_client_test(long_session TIMEOUT 400)

haloblock_add_test(plugin-gui WRAPPER ${display} ENVIRONMENT ${plugin_environment}
  COMMAND ${paraview} --dr "--data-directory=${PROJECT_SOURCE_DIR}/Data"
    --test-directory=. "--test-script=${CMAKE_CURRENT_SOURCE_DIR}/open_file.xml"
    "--test-baseline=${PROJECT_SOURCE_DIR}/Data/Baseline/gui.png" --exit)

haloblock_add_test(demo ENVIRONMENT ${plugin_environment} RANKS 4 WRAPPER ${display}
  COMMAND ${pvbatch} "${PROJECT_SOURCE_DIR}/docs/examples/demo.py"
    "${PROJECT_SOURCE_DIR}/Data/vortex.h5" demo.png)

if(HALOBLOCK_DOWNLOADS)
  return()
endif()
# On several ranks this filter asks for ghosts itself, so only one rank tests its row.
add_batch_test(guards RANKS 1 ENVIRONMENT HALOBLOCK_CASES=vtkContourFilter,ParticleTracer)
# Seven ranks have thin blocks.
add_batch_test(guards RANKS 7 ENVIRONMENT HALOBLOCK_CASES=vtkPVExtractVOI,sample_rate)
add_symmetric_test(containers RANKS 3)
add_symmetric_test(doors RANKS 1 3)
add_symmetric_test(settings)

add_executable(heat "${PROJECT_SOURCE_DIR}/docs/examples/heat.c")
target_compile_options(heat PRIVATE ${haloblock_warnings})
target_link_libraries(heat PRIVATE HaloBlock::haloblock m)
haloblock_add_test(example-heat RANKS 3 PROVIDES heat COMMAND $<TARGET_FILE:heat> heat.h5)
add_batch_test(heat RANKS 2 NEEDS heat)
