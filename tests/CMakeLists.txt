include(unit/tests.cmake)
if(TILESTAR_PROGRAM)
  include(cli/tests.cmake)
endif()
