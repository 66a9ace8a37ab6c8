cmake_minimum_required(VERSION 3.21)
project(HaloBlock VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Parallel reads and halo exchange for large structured fields")

set(HALOBLOCK_FRONT_END "None" CACHE STRING
  "What to build on top of the library: ParaView (plugin and reader), VTK (reader) or None")
set_property(CACHE HALOBLOCK_FRONT_END PROPERTY STRINGS ParaView VTK None)
option(HALOBLOCK_USE_MPI "Exchange halos over MPI" ON)
option(HALOBLOCK_BUILD_TOOL "Build the haloblock command" ${PROJECT_IS_TOP_LEVEL})
option(HALOBLOCK_BUILD_TESTING "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HALOBLOCK_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

include(GNUInstallDirs)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
set(haloblock_warnings -Wall -Wextra $<$<BOOL:${HALOBLOCK_WARNINGS_AS_ERRORS}>:-Werror>)

if(NOT HALOBLOCK_FRONT_END MATCHES "^(ParaView|VTK|None)$")
  message(FATAL_ERROR "HALOBLOCK_FRONT_END is ParaView, VTK or None, not ${HALOBLOCK_FRONT_END}")
elseif(NOT HALOBLOCK_FRONT_END STREQUAL "None")
  enable_language(CXX)
  set(BUILD_SHARED_LIBS ON)
  set(vtk_components CommonCore CommonDataModel CommonExecutionModel ParallelCore hdf5)
  if(HALOBLOCK_USE_MPI)
    list(APPEND vtk_components ParallelMPI)
  endif()
endif()
if(HALOBLOCK_FRONT_END STREQUAL "ParaView")
  # Naming components spares Qt's and a dozen other development packages.
  find_package(ParaView REQUIRED COMPONENTS RemotingServerManager)
  find_package(VTK REQUIRED COMPONENTS ${vtk_components} PATHS "${ParaView_DIR}/vtk" NO_DEFAULT_PATH)
elseif(HALOBLOCK_FRONT_END STREQUAL "VTK")
  find_package(VTK REQUIRED COMPONENTS ${vtk_components} Python WrappingPythonCore)
endif()

add_subdirectory(Library)
if(HALOBLOCK_FRONT_END STREQUAL "ParaView")
  paraview_plugin_scan(PLUGIN_FILES "${PROJECT_SOURCE_DIR}/Plugin/paraview.plugin"
    PROVIDES_PLUGINS plugins ENABLE_BY_DEFAULT ON)
  paraview_plugin_build(PLUGINS ${plugins} LIBRARY_SUBDIRECTORY "${PARAVIEW_PLUGIN_SUBDIR}"
    INSTALL_HEADERS OFF)
endif()

if(HALOBLOCK_BUILD_TESTING)
  enable_testing()
  add_subdirectory(Testing)
endif()
