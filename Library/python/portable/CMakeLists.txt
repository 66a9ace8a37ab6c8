# One library that brings its own HDF5 and codecs, hidden, and needs only an old glibc. It is made
# from Debian 12's static libraries. build/portable/native gets it, and all that travels with it.
set(native "${PROJECT_BINARY_DIR}/native")
set(runtime "${HALOBLOCK_OLD_RUNTIME}")
set(sysroot "${runtime}/x86_64-conda-linux-gnu/sysroot")
file(GLOB gcc_folder "${runtime}/lib/gcc/*/*")
if(NOT IS_DIRECTORY "${sysroot}")
  message(FATAL_ERROR "HALOBLOCK_OLD_RUNTIME must be an environment made from glibc.lock")
endif()

add_library(haloblock_portable SHARED old_glibc.c static_libraries.c /usr/src/liblzf/lzf_d.c
  ../../tool/helper/scan_helper.c $<TARGET_OBJECTS:haloblock_core>)
set_source_files_properties(../../tool/helper/scan_helper.c PROPERTIES
  COMPILE_DEFINITIONS main=hblock_serve_scans)
target_include_directories(haloblock_portable PRIVATE ../../include ../../src)
target_compile_definitions(haloblock_portable PRIVATE _GNU_SOURCE)
set_target_properties(haloblock_portable PROPERTIES OUTPUT_NAME haloblock
  LIBRARY_OUTPUT_DIRECTORY "${native}" BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
foreach(name hdf5_serial sz aec xml2 lzma blosc snappy zstd lz4 deflate z)
  find_library(haloblock_${name}_archive lib${name}.a REQUIRED)
  target_link_libraries(haloblock_portable PRIVATE "${haloblock_${name}_archive}")
endforeach()
# Two stay files of their own. libgomp's static form cannot be part of a shared library, and Debian
# has no static cJSON.
find_library(haloblock_cjson cjson REQUIRED)
configure_file("${haloblock_cjson}" "${native}/libcjson.so.1" COPYONLY)
target_link_libraries(haloblock_portable PRIVATE "${gcc_folder}/libstdc++.a"
  "${runtime}/lib/libgomp.so.1.0.0" "${haloblock_cjson}" m dl rt pthread)
set(old_runtime "--sysroot=${sysroot}" -static-libgcc -s
  "-L${sysroot}/usr/lib64" "-L${sysroot}/lib64" "-L${gcc_folder}")
target_link_options(haloblock_portable PRIVATE ${old_runtime}
  "LINKER:--no-undefined,--gc-sections,-Bsymbolic,--wrap=stdin,--wrap=stdout,--wrap=stderr"
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
configure_file("${runtime}/lib/libgomp.so.1.0.0" "${native}/libgomp.so.1" COPYONLY)

function(add_portable_program target name)
  add_executable(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY "${native}" BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
  target_link_libraries(${target} PRIVATE haloblock_portable)
  target_link_options(${target} PRIVATE ${old_runtime} "-B${sysroot}/usr/lib64"
    "LINKER:-rpath-link,${sysroot}/lib64:${native}")
endfunction()

add_portable_program(portable_helper scan_helper helper.c)
file(GLOB tool_sources CONFIGURE_DEPENDS ../../tool/*.c ../../tool/picture/*.c)
add_portable_program(portable_tool haloblock ${tool_sources})
target_include_directories(portable_tool PRIVATE ../../include ../../src)
target_compile_definitions(portable_tool PRIVATE _GNU_SOURCE)
find_library(haloblock_png_archive libpng16.a REQUIRED)
target_link_libraries(portable_tool PRIVATE "${haloblock_png_archive}" "${haloblock_z_archive}"
  "${haloblock_cjson}" m)

foreach(package libhdf5-dev libaec-dev libxml2-dev liblzma-dev libblosc-dev libsnappy-dev libzstd-dev
    liblz4-dev libdeflate-dev liblzf-dev zlib1g-dev libcjson-dev libpng-dev libgomp1)
  string(REGEX REPLACE "(1g-dev|-dev|1)$" "" name ${package})
  configure_file(/usr/share/doc/${package}/copyright "${native}/licences/${name}.txt" COPYONLY)
endforeach()
# That of libgomp covers libstdc++ and libgcc too, and refers to this.
configure_file(/usr/share/common-licenses/GPL-3 "${native}/licences/GPL-3.txt" COPYONLY)
