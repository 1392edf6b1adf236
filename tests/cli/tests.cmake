# A CTest entry for each cli/test_*.py.

# The first python3 on PATH is often a private one that lacks the system's packages.
function(has_test_packages result python)
  execute_process(COMMAND ${python} -c "import h5py, numpy, pytest"
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(TILESTAR_PYTHON python3 HINTS /usr/bin VALIDATOR has_test_packages
             DOC "A Python with h5py, NumPy and pytest")
if(NOT TILESTAR_PYTHON)
  message(FATAL_ERROR "The tests need a python3 with h5py, NumPy and pytest. Install them, "
                      "name one with -DTILESTAR_PYTHON=PATH, or pass -DBUILD_TESTING=OFF.")
endif()

if(TILESTAR_SANITIZERS)
  set(selection -m "not slow")
endif()
set(environment TILESTAR_PROGRAM=${PROJECT_BINARY_DIR}/tilestar
                TILESTAR_LAUNCHER=${MPIEXEC_EXECUTABLE} PYTHONDONTWRITEBYTECODE=1)

file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS cli_tests)
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "command.\\1" name ${file})
  add_test(NAME ${name} COMMAND ${TILESTAR_PYTHON} -m pytest -q ${selection} ${file})
  set_tests_properties(${name} PROPERTIES LABELS command SKIP_RETURN_CODE 77 TIMEOUT 1800
                       ENVIRONMENT "${environment}")
endforeach()
