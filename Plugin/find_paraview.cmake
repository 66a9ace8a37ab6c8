# From Debian 13 on, the package names ParaView's Python modules without the tag that their files
# have, and CMake refuses a package with a missing file. We link none of them, so they go unchecked.
function(skip_python_modules variable access targets)
  if(access STREQUAL "MODIFIED_ACCESS" AND targets MATCHES "Python$")
    list(FILTER targets EXCLUDE REGEX "Python$")
    set(${variable} "${targets}" PARENT_SCOPE)
  endif()
endfunction()
variable_watch(_cmake_import_check_targets skip_python_modules)

# Naming components spares Qt's and a dozen other development packages.
find_package(ParaView REQUIRED COMPONENTS RemotingCore RemotingServerManager)
find_package(VTK REQUIRED COMPONENTS ${vtk_components} HINTS "${ParaView_DIR}/vtk")
