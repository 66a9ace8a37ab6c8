pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_library(test_support STATIC support.c samples.c steps.c)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC haloblock_inside haloblock_static haloblock_hdf5 PkgConfig::cmocka m)

function(add_library_test name)
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE test_support)
  haloblock_add_test(library-${name} ${ARGN} COMMAND $<TARGET_FILE:test_${name}>)
endfunction()

set(every_count RANKS 1 2 3 4 7 8)
add_library_test(layout)
add_library_test(halo ${every_count})
add_library_test(read ${every_count})
add_library_test(piece ${every_count})
add_library_test(blocks)
add_library_test(ranges)
add_library_test(reader RANKS 1 3)
add_library_test(huge RANKS 1 2)
add_library_test(profile RANKS 1 3 4)
add_library_test(write ${every_count})
add_library_test(modes RANKS 1 3)
add_library_test(stream RANKS 1 3)
if(HALOBLOCK_USE_MPI)
  add_library_test(corpus_halos RANKS 8)
  add_library_test(darray)
  add_library_test(grid RANKS 1 6 16)
endif()

if(HALOBLOCK_USE_ADIOS2)
  add_library_test(bp RANKS 1 3)
  target_link_libraries(test_bp PRIVATE adios2::c)
endif()

add_executable(write_samples write_samples.c)
target_link_libraries(write_samples PRIVATE test_support)

# These start the programs themselves.
function(add_script_test name)
  haloblock_add_test(library-${name} ${ARGN}
    COMMAND "${HALOBLOCK_TEST_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
endfunction()

add_script_test(written)
if(HALOBLOCK_BUILD_TOOL)
  add_script_test(command)
  add_script_test(corpus)
  add_script_test(survival TIMEOUT 400)
endif()

add_subdirectory(faults)
add_subdirectory(fuzz)
