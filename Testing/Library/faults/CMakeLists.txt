add_custom_command(OUTPUT faulty.o calls.h DEPENDS haloblock_static redirect.cmake
  COMMAND "${CMAKE_COMMAND}" "-DLIBRARY=$<TARGET_FILE:haloblock_static>" "-DLINKER=${CMAKE_LINKER}"
    "-DNM=${CMAKE_NM}" "-DOBJCOPY=${CMAKE_OBJCOPY}" -P "${CMAKE_CURRENT_SOURCE_DIR}/redirect.cmake")

function(add_fault_test name)
  add_executable(test_${name}_faults test_${name}_faults.c)
  target_link_libraries(test_${name}_faults PRIVATE injection "${CMAKE_CURRENT_BINARY_DIR}/faulty.o")
  haloblock_add_test(library-${name}-faults RANKS 3 LABELS sanitized TIMEOUT 600 NEEDS fault-samples
    COMMAND $<TARGET_FILE:test_${name}_faults>)
endfunction()

add_library(injection STATIC injection.c calls.h)
target_include_directories(injection PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(injection PUBLIC test_support)

haloblock_add_test(fault-samples PROVIDES fault-samples
  COMMAND "${HALOBLOCK_TEST_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/write_samples.py")
add_fault_test(read)
add_fault_test(write)
add_fault_test(grid)

add_executable(test_counts test_counts.c)
target_link_libraries(test_counts PRIVATE injection "${CMAKE_CURRENT_BINARY_DIR}/faulty.o")
haloblock_add_test(library-counts RANKS 1 3 NEEDS fault-samples COMMAND $<TARGET_FILE:test_counts>)
