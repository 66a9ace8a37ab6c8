# Copies the static LIBRARY to faulty.o, with each call that can fail redirected to injection.c, and
# lists those calls in calls.h. They are taken from the symbols, so a new call is not overlooked.
cmake_minimum_required(VERSION 3.21)
set(can_fail "H5[A-DF-Z].*|adios2_.*|malloc|calloc|realloc|mmap|getcwd|fstat|open|opendir"
  "close|pread|pwrite|rename|fallocate|fsync|libdeflate_alloc_.*|ZSTD_create.*")
set(spared ".*_g|H5FD.*|H5Pget_driver_info|H5Idec_ref|adios2_(close|finalize|free_.*)")
set(fails_with_zero "malloc|calloc|realloc|getcwd|opendir|libdeflate_.*|ZSTD_.*"
  "H5Tget_(size|ebias|member_offset|member_name)"
  "adios2_(init_serial|declare_io|open|inquire_(attribute|blockinfo|variable))")
list(JOIN can_fail "|" can_fail)
list(JOIN fails_with_zero "|" fails_with_zero)

execute_process(COMMAND "${LINKER}" -r --whole-archive "${LIBRARY}" -o faulty.o
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${NM}" --undefined-only --format=just-symbols faulty.o
  OUTPUT_VARIABLE names COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" names "${names}")
list(FILTER names INCLUDE REGEX "^(${can_fail})$")
list(FILTER names EXCLUDE REGEX "^(${spared})$")
foreach(name IN LISTS names)
  set(failure -1)
  if(name MATCHES "^(${fails_with_zero})$")
    set(failure 0)
  endif()
  string(APPEND calls "FAULTY(${name}, ${failure})\n")
  list(APPEND redirections --redefine-sym ${name}=faulty_${name})
endforeach()
list(APPEND redirections --redefine-sym posix_spawn=spawn_if_wanted)
file(WRITE calls.h "${calls}")
execute_process(COMMAND "${OBJCOPY}" ${redirections} faulty.o COMMAND_ERROR_IS_FATAL ANY)
