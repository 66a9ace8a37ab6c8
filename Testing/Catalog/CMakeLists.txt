pkg_check_modules(test_json REQUIRED IMPORTED_TARGET libcjson)
add_executable(catalog_server server/main.c server/describe.c server/filters.c server/reply.c)
target_link_libraries(catalog_server PRIVATE haloblock_inside haloblock_static PkgConfig::test_json)

set(rank_counts 1)
if(HALOBLOCK_USE_MPI)
  list(APPEND rank_counts 3)
endif()

# Each script starts the server itself. No HDF5 filter plugin may stand in for our own decoders.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" name "${script}")
  set(own_counts ${rank_counts})
  if(HALOBLOCK_USE_MPI AND name MATCHES "refined|curved|periodic|slices|projections|contours")
    list(APPEND own_counts 7)
  endif()
  foreach(ranks IN LISTS own_counts)
    # One rank tries the rules, and several ranks the reads. The sanitizers see what is most intricate.
    set(labels once)
    if(ranks EQUAL 1 AND name MATCHES "^(bp|damage)$")
      set(labels sanitized)
    elseif(ranks EQUAL 1)
      set(labels sanitized hdf5)
    elseif(ranks EQUAL 3 AND name MATCHES "refined|curved|periodic|slices|contours|tiles|planes|storage|cache|errors")
      set(labels)
    endif()
    haloblock_add_test(catalog-${name}-p${ranks} TIMEOUT 300 LABELS ${labels}
      ENVIRONMENT RANKS=${ranks} HDF5_PLUGIN_PRELOAD=::
      COMMAND "${HALOBLOCK_TEST_PYTHON}" "${script}")
  endforeach()
endforeach()
