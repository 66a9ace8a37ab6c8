# The system's, which has h5py, wherever another comes first on the PATH.
find_program(HALOBLOCK_TEST_PYTHON python3 HINTS /usr/bin NO_CMAKE_PATH REQUIRED)

execute_process(COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/mpi_settings.sh" --crowded
  OUTPUT_VARIABLE mpi_settings OUTPUT_STRIP_TRAILING_WHITESPACE)
string(REPLACE "\n" ";" mpi_settings "${mpi_settings}")
set(test_environment ${mpi_settings} OMP_WAIT_POLICY=passive
  "PYTHON=${HALOBLOCK_TEST_PYTHON}" CMOCKA_TEST_ABORT=1 PYTHONDONTWRITEBYTECODE=1
  "HALOBLOCK_DATA=${PROJECT_SOURCE_DIR}/Data" "PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}")
if(CMAKE_C_FLAGS MATCHES "-fsanitize=.*address")
  add_library(keep_loaded OBJECT Library/keep_loaded.c)
  link_libraries($<TARGET_OBJECTS:keep_loaded>)
  target_sources(haloblock_tool PRIVATE $<TARGET_OBJECTS:keep_loaded>)
  list(APPEND test_environment ASAN_OPTIONS=allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/Library/leaks.supp:print_suppressions=0")
endif()
if(HALOBLOCK_DOWNLOADS) # They have no ADIOS2, and borrow the MPI of ParaView or mpi4py.
  set(HALOBLOCK_USE_ADIOS2 OFF)
  find_program(MPIEXEC_EXECUTABLE mpiexec REQUIRED)
  set(MPIEXEC_NUMPROC_FLAG -n)
endif()
if(HALOBLOCK_USE_MPI)
  list(APPEND test_environment "MPIEXEC=${MPIEXEC_EXECUTABLE}")
endif()
if(MPI_C_LIB_NAMES MATCHES "mpich")
  add_library(polite_ucx MODULE Library/polite_ucx.c)
  target_compile_definitions(polite_ucx PRIVATE _GNU_SOURCE)
  list(APPEND test_environment "LD_PRELOAD=$<TARGET_FILE:polite_ucx>")
endif()
if(HALOBLOCK_USE_ADIOS2)
  list(APPEND test_environment "ADIOS2_LIBRARY=$<TARGET_FILE:adios2::c>")
endif()

# haloblock_add_test(<name> [RANKS <n>...] [WRAPPER <word>...] [ENVIRONMENT <setting>...]
#                    [TIMEOUT <seconds>] [PROVIDES <fixture>] [NEEDS <fixture>] [LABELS <label>...]
#                    COMMAND <word>...)
# Each test runs in a folder of its own. With RANKS there is one for each count, named <name>-p<n>.
# A test with "corpus" in its name may read the corpus, and is skipped where there is none.
# ./run gives a test to the main and the sanitized build, unless its label "once" or "sanitized"
# picks one of them. With the label "hdf5", the builds with other HDF5s get it too.
function(haloblock_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TIMEOUT;PROVIDES;NEEDS"
    "RANKS;LABELS;WRAPPER;ENVIRONMENT;COMMAND")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 240)
  endif()
  if(name MATCHES "corpus")
    list(PREPEND arg_WRAPPER "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/with_corpus.sh")
  endif()
  if(NOT arg_RANKS OR NOT HALOBLOCK_USE_MPI)
    set(arg_RANKS alone)
  endif()
  foreach(ranks IN LISTS arg_RANKS)
    set(test "${name}")
    set(launcher)
    if(NOT ranks STREQUAL "alone")
      set(test "${name}-p${ranks}")
      set(launcher "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks})
    endif()
    set(folder "${PROJECT_BINARY_DIR}/Testing/Output/${test}")
    file(MAKE_DIRECTORY "${folder}")
    add_test(NAME "${test}" COMMAND ${arg_WRAPPER} ${launcher} ${arg_COMMAND}
      WORKING_DIRECTORY "${folder}")
    if(name MATCHES "-faults$") # Its ranks meet so often that a neighbour slows it fivefold.
      set_tests_properties("${test}" PROPERTIES PROCESSORS 2)
    endif()
    # VTK's errors do not change the exit status, and HDF5 must never print its stack.
    set_tests_properties("${test}" PROPERTIES TIMEOUT ${arg_TIMEOUT} LABELS "${arg_LABELS}"
      FIXTURES_SETUP "${arg_PROVIDES}" FIXTURES_REQUIRED "${arg_NEEDS}"
      ENVIRONMENT "${test_environment};${arg_ENVIRONMENT}"
      FAIL_REGULAR_EXPRESSION "ERR\\|;Error in HaloBlock;HDF5-DIAG" SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

set(display xvfb-run -a -s "-screen 0 1280x1024x24 -noreset")
if(HALOBLOCK_DOWNLOADS)
  add_subdirectory(Downloads)
  return()
endif()

add_subdirectory(Library)
add_subdirectory(Catalog)
if(HALOBLOCK_BUILD_FORTRAN)
  add_subdirectory(Fortran)
endif()
if(HALOBLOCK_FRONT_END STREQUAL "ParaView")
  set(plugin_environment
    "PV_PLUGIN_PATH=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${PARAVIEW_PLUGIN_SUBDIR}"
    "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/Plugin:${CMAKE_CURRENT_SOURCE_DIR}" HDF5_PLUGIN_PRELOAD=::)
  foreach(program paraview pvbatch pvpython pvserver)
    set(${program} $<TARGET_FILE:ParaView::${program}>)
  endforeach()
  add_subdirectory(Plugin)
  add_subdirectory(Install)
  if(HALOBLOCK_USE_MPI)
    add_subdirectory(Benchmarks)
  endif()
elseif(HALOBLOCK_FRONT_END STREQUAL "VTK")
  add_subdirectory(Reader)
endif()
