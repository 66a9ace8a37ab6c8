include(CMakePackageConfigHelpers)

# An ADIOS2 that lives in the build tree is installed with us, in a folder of our own.
set(haloblock_foreign_folders)
if(HALOBLOCK_USE_ADIOS2)
  get_target_property(adios2_library adios2::c LOCATION)
  cmake_path(GET adios2_library PARENT_PATH adios2_folder)
  cmake_path(IS_PREFIX PROJECT_SOURCE_DIR "${adios2_folder}" is_in_source_tree)
  cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${adios2_folder}" is_in_build_tree)
  if(is_in_source_tree OR is_in_build_tree)
    install(IMPORTED_RUNTIME_ARTIFACTS adios2::c RUNTIME_DEPENDENCY_SET adios2
      LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/haloblock")
    install(RUNTIME_DEPENDENCY_SET adios2 DESTINATION "${CMAKE_INSTALL_LIBDIR}/haloblock"
      POST_EXCLUDE_REGEXES "^/(usr/)?lib")
  else()
    set(haloblock_foreign_folders "${adios2_folder}")
  endif()
endif()
# A helper starts without ParaView, so it must find ParaView's or VTK's HDF5 by itself.
set_target_properties(${helpers} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
  INSTALL_RPATH "$ORIGIN;${haloblock_foreign_folders}")
install(TARGETS ${helpers} DESTINATION "${CMAKE_INSTALL_LIBDIR}/haloblock")
set(haloblock_foreign_folders "${haloblock_foreign_folders}" PARENT_SCOPE)

set_target_properties(haloblock PROPERTIES
  INSTALL_RPATH "$ORIGIN/haloblock;${haloblock_foreign_folders}")
install(TARGETS haloblock haloblock_header EXPORT HaloBlock)
install(FILES include/haloblock.h TYPE INCLUDE)
if(HALOBLOCK_BUILD_TOOL)
  file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_target_properties(haloblock_tool PROPERTIES INSTALL_RPATH "$ORIGIN/${libraries}")
  install(TARGETS haloblock_tool)
  install(FILES tool/haloblock.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES tool/haloblock.bash RENAME haloblock
    DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
endif()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/HaloBlock")
install(EXPORT HaloBlock NAMESPACE HaloBlock:: FILE HaloBlockTargets.cmake
  DESTINATION "${package_folder}")
write_basic_package_version_file(HaloBlockConfigVersion.cmake COMPATIBILITY SameMinorVersion)
configure_file(HaloBlockConfig.cmake.in HaloBlockConfig.cmake @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/HaloBlockConfig.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/HaloBlockConfigVersion.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
if(HALOBLOCK_USE_MPI)
  list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_flags)
  list(JOIN mpi_flags " " mpi_flags)
  string(APPEND mpi_flags " -DHBLOCK_WITH_MPI -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX")
  list(JOIN MPI_C_LIBRARIES " " mpi_libraries)
endif()
configure_file(haloblock.pc.in haloblock.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/haloblock.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
