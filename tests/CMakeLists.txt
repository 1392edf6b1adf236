include(unit/tests.cmake)
if(TILESTAR_PROGRAM)
  include(cli/tests.cmake)
  include(fuzz/fuzz.cmake)
endif()

file(GLOB experiment_sources CONFIGURE_DEPENDS benchmarks/experiments/*.c)
add_executable(experiments ${experiment_sources})
target_link_libraries(experiments PRIVATE tilestar_shared m)
