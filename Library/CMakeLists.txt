find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
pkg_check_modules(haloblock_codecs REQUIRED IMPORTED_TARGET libdeflate libzstd liblz4 blosc liblzf
  libxml-2.0 libcjson)

# What a user of haloblock.h needs.
add_library(haloblock_header INTERFACE)
target_include_directories(haloblock_header INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
if(HALOBLOCK_USE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS C)
  target_link_libraries(haloblock_header INTERFACE MPI::MPI_C)
  target_compile_definitions(haloblock_header INTERFACE HBLOCK_WITH_MPI
    OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()

# For the plugins and the command, which also have the header that is not installed.
add_library(haloblock_front INTERFACE)
target_include_directories(haloblock_front INTERFACE src)

# Inside VTK the library must use VTK's HDF5, whose symbols may be renamed.
add_library(haloblock_hdf5 INTERFACE)
if(HALOBLOCK_FRONT_END STREQUAL "None")
  if(NOT TARGET hdf5::hdf5) # CMake 4 fails to make this unused target from Debian's libhdf5_serial.
    add_library(hdf5::hdf5 INTERFACE IMPORTED)
  endif()
  find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
  target_link_libraries(haloblock_hdf5 INTERFACE HDF5::HDF5)
else()
  target_link_libraries(haloblock_hdf5 INTERFACE VTK::hdf5)
  target_compile_definitions(haloblock_hdf5 INTERFACE HBLOCK_WITH_VTK_HDF5)
  target_include_directories(haloblock_hdf5 SYSTEM INTERFACE
    "$<TARGET_PROPERTY:VTK::CommonCore,INTERFACE_INCLUDE_DIRECTORIES>")
endif()

# For code that includes the library's inner headers.
add_library(haloblock_inside INTERFACE)
target_include_directories(haloblock_inside INTERFACE src)
target_compile_definitions(haloblock_inside INTERFACE _GNU_SOURCE
  $<$<BOOL:${HALOBLOCK_USE_ADIOS2}>:HBLOCK_WITH_ADIOS2>)
target_compile_options(haloblock_inside INTERFACE ${haloblock_warnings})
target_link_libraries(haloblock_inside INTERFACE haloblock_header)

function(add_part name sources)
  add_library(${name} OBJECT ${sources})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_link_libraries(${name} PRIVATE haloblock_inside ${ARGN})
  set(parts ${parts} ${name} PARENT_SCOPE)
endfunction()

set(parts)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
if(HALOBLOCK_USE_MPI)
  list(FILTER core_sources EXCLUDE REGEX "_host\\.c$")
else()
  list(FILTER core_sources EXCLUDE REGEX "_mpi\\.c$")
endif()
set(adios2_sources ${core_sources})
set(calls_adios2 "/bp_(driver|file|read|scan|values)\\.c$")
list(FILTER adios2_sources INCLUDE REGEX "${calls_adios2}")
list(FILTER core_sources EXCLUDE REGEX "${calls_adios2}")
add_part(haloblock_core "${core_sources}" haloblock_hdf5 OpenMP::OpenMP_C PkgConfig::haloblock_codecs m
  Threads::Threads ${CMAKE_DL_LIBS})
# In a conda environment, its header hides that of the C library.
find_library(HALOBLOCK_ICONV iconv)
if(HALOBLOCK_ICONV)
  target_link_libraries(haloblock_core PRIVATE "${HALOBLOCK_ICONV}")
endif()
set_source_files_properties(src/base/trial.c PROPERTIES
  COMPILE_DEFINITIONS "HBLOCK_LIBRARY_FOLDER=\"${CMAKE_INSTALL_LIBDIR}\"")
set_source_files_properties(src/base/about.c PROPERTIES COMPILE_DEFINITIONS "HBLOCK_VERSION=\"${PROJECT_VERSION}\"")
if(HALOBLOCK_USE_ADIOS2)
  # A target of its own: ADIOS2's include folder may hold the headers of another HDF5.
  add_part(haloblock_bp "${adios2_sources}" adios2::c)
endif()

add_library(haloblock SHARED)
add_library(HaloBlock::haloblock ALIAS haloblock)
target_link_libraries(haloblock PUBLIC haloblock_header PRIVATE ${parts})
set_target_properties(haloblock PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# The reader carries its own copy, so that the plugin is whole wherever it is put.
add_library(haloblock_static STATIC)
target_link_libraries(haloblock_static PUBLIC haloblock_header PRIVATE ${parts})

# The programs that scan files for the library. Loading ADIOS2 would double the time in which the
# one for HDF5 starts, so that one gets the BP driver of a build without it.
add_executable(scan_helper tool/helper/scan_helper.c src/store/bp/bp_absent.c)
target_compile_definitions(scan_helper PRIVATE HBLOCK_WITHOUT_BP)
set(helpers scan_helper)
if(HALOBLOCK_USE_ADIOS2)
  add_executable(bp_helper tool/helper/scan_helper.c)
  list(APPEND helpers bp_helper)
endif()
foreach(helper IN LISTS helpers)
  target_link_libraries(${helper} PRIVATE haloblock_inside haloblock_static)
  target_link_options(${helper} PRIVATE LINKER:--as-needed)
  set_target_properties(${helper} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/haloblock")
endforeach()
add_dependencies(haloblock ${helpers})

if(HALOBLOCK_BUILD_TOOL)
  pkg_check_modules(haloblock_tool_needs REQUIRED IMPORTED_TARGET libcjson libpng)
  file(GLOB sources CONFIGURE_DEPENDS tool/*.c tool/picture/*.c)
  add_executable(haloblock_tool ${sources})
  set_target_properties(haloblock_tool PROPERTIES OUTPUT_NAME haloblock)
  target_compile_definitions(haloblock_tool PRIVATE _GNU_SOURCE)
  target_compile_options(haloblock_tool PRIVATE ${haloblock_warnings})
  target_link_libraries(haloblock_tool PRIVATE haloblock haloblock_front PkgConfig::haloblock_tool_needs m)
endif()

include(install.cmake)
if(HALOBLOCK_BUILD_FORTRAN)
  add_subdirectory(fortran)
endif()
