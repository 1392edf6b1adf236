include(unit/tests.cmake)
