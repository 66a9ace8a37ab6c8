haloblock_add_test(reader-python LABELS hdf5
  ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/${haloblock_python_folder}"
  COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/test_python.py")
