# A CTest entry for each cli/test_*.py.

# The first python3 on PATH is often a private one that lacks the system's packages.
find_program(TILESTAR_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with h5py, NumPy and pytest")
execute_process(COMMAND ${TILESTAR_PYTHON} -c "import h5py, numpy, pytest" RESULT_VARIABLE import_failed)
if(import_failed)
  message(FATAL_ERROR "The tests need h5py, NumPy and pytest for ${TILESTAR_PYTHON}. Install them, name "
                      "another Python with -DTILESTAR_PYTHON=PATH, or pass -DBUILD_TESTING=OFF.")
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
