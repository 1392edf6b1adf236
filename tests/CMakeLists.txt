include(unit/tests.cmake)
if(TILESTAR_PROGRAM)
  include(cli/tests.cmake)
  include(fuzz/fuzz.cmake)
endif()

# Compiled here so that they keep up with the code; benchmarks/simulation/run links them.
add_library(stand_in OBJECT benchmarks/simulation/stand_in.c benchmarks/simulation/host.c)
target_link_libraries(stand_in PRIVATE tilestar_core)

file(GLOB experiment_sources CONFIGURE_DEPENDS benchmarks/experiments/*.c)
add_executable(experiments ${experiment_sources})
target_link_libraries(experiments PRIVATE tilestar_shared m)
