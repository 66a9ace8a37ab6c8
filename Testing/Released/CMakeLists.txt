# What earlier releases offered must keep working. Add to this folder, but change nothing in it.

# The program is built twice: with the released header, as a program that was compiled then, and
# with today's, as one that is compiled again.
foreach(header released current)
  add_executable(program_${header} program.c)
  target_link_libraries(program_${header} PRIVATE HaloBlock::haloblock)
  target_compile_options(program_${header} PRIVATE ${haloblock_warnings})
  haloblock_add_test(released-program-${header} RANKS 1 3 COMMAND $<TARGET_FILE:program_${header}>)
endforeach()
target_include_directories(program_released BEFORE PRIVATE .)

if(HALOBLOCK_BUILD_TOOL)
  haloblock_add_test(released-names ENVIRONMENT "LIBRARY=$<TARGET_FILE:haloblock>"
    COMMAND "${HALOBLOCK_TEST_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/test_names.py")
endif()
if(HALOBLOCK_FRONT_END STREQUAL "ParaView")
  haloblock_add_test(released-properties ENVIRONMENT ${plugin_environment}
    COMMAND $<TARGET_FILE:ParaView::pvbatch> --dr "${CMAKE_CURRENT_SOURCE_DIR}/test_properties.py")
endif()
