if(NOT HALOBLOCK_USE_MPI)
  message(FATAL_ERROR "HALOBLOCK_BUILD_FORTRAN needs HALOBLOCK_USE_MPI")
endif()
find_package(MPI REQUIRED COMPONENTS Fortran)
find_path(haloblock_descriptor_folder ISO_Fortran_binding.h
  HINTS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES} REQUIRED)

set(modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
add_library(haloblock_fortran SHARED haloblock.f90 haloblock_c.f90 arrays.c)
add_library(HaloBlock::fortran ALIAS haloblock_fortran)
set_target_properties(haloblock_fortran PROPERTIES EXPORT_NAME fortran VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  Fortran_MODULE_DIRECTORY "${modules}" C_VISIBILITY_PRESET hidden INSTALL_RPATH "$ORIGIN")
target_compile_options(haloblock_fortran PRIVATE ${haloblock_warnings}
  "$<$<COMPILE_LANGUAGE:C>:-idirafter${haloblock_descriptor_folder}>")
target_include_directories(haloblock_fortran INTERFACE "$<BUILD_INTERFACE:${modules}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/haloblock>")
target_link_libraries(haloblock_fortran PRIVATE haloblock PUBLIC MPI::MPI_Fortran)

install(TARGETS haloblock_fortran EXPORT HaloBlockFortran)
install(FILES "${modules}/haloblock.mod" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/haloblock")
install(EXPORT HaloBlockFortran NAMESPACE HaloBlock:: DESTINATION "${package_folder}")
