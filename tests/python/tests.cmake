# A CTest entry for each python/test_*.py, which use the package in the build tree.
file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
foreach(file IN LISTS python_tests)
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "python.\\1" name ${file})
  add_test(NAME ${name} COMMAND ${TILESTAR_PYTHON} -m pytest -q ${file})
  set_tests_properties(${name} PROPERTIES LABELS python SKIP_RETURN_CODE 77 TIMEOUT 1800
                       ENVIRONMENT "${environment};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endforeach()
