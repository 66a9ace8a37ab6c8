# The archive of the portable plugin, and the wheel that has the same library.
find_program(HALOBLOCK_WHEEL_PYTHON python3 HINTS /usr/bin REQUIRED)
set(name "haloblock-${PROJECT_VERSION}-paraview-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(package "${name}/haloblock_plugin")
set(native "${PROJECT_BINARY_DIR}/native")
set(downloads "${PROJECT_BINARY_DIR}/downloads")
file(GLOB modules CONFIGURE_DEPENDS haloblock_plugin/*.py)
set(do "${CMAKE_COMMAND}" -E)

# Only the one file to load is at the top: ParaView tries all that it finds in PV_PLUGIN_PATH.
add_custom_target(downloads ALL DEPENDS portable_helper portable_tool VERBATIM
  COMMAND ${do} rm -rf "${name}" "${downloads}" wheel
  COMMAND ${do} make_directory "${downloads}"
  COMMAND ${do} copy_directory "${native}" "${package}"
  COMMAND ${do} copy ${modules} "${PROJECT_SOURCE_DIR}/Plugin/HaloBlock.xml" "${package}"
  COMMAND ${do} copy "${CMAKE_CURRENT_SOURCE_DIR}/HaloBlockPortable.py" "${CMAKE_CURRENT_SOURCE_DIR}/README.md"
    "${PROJECT_SOURCE_DIR}/CHANGELOG.md" "${PROJECT_SOURCE_DIR}/Data/vortex.h5" "${name}"
  COMMAND ${do} make_directory "${name}/bin"
  COMMAND ${do} create_symlink ../haloblock_plugin/haloblock "${name}/bin/haloblock"
  COMMAND ${do} copy_directory "${PROJECT_SOURCE_DIR}/docs" "${name}/docs"
  COMMAND ${do} tar czf "${downloads}/${name}.tar.gz" "${name}"
  # setuptools leaves files where it works, so it gets a copy.
  COMMAND ${do} copy_directory "${PROJECT_SOURCE_DIR}/Library/python" wheel/Library/python
  COMMAND ${do} copy_directory "${PROJECT_SOURCE_DIR}/Library/include" wheel/Library/include
  COMMAND ${do} env "HALOBLOCK_NATIVE=${native}" "${HALOBLOCK_WHEEL_PYTHON}" -m pip wheel --quiet
    --no-deps --no-index --no-build-isolation --no-cache-dir --wheel-dir "${downloads}" wheel/Library/python)
