include(unit/tests.cmake)
if(TILESTAR_PROGRAM)
  include(cli/tests.cmake)
  include(fuzz/fuzz.cmake)
  # Python cannot load a library that needs a sanitizer's runtime.
  if(NOT TILESTAR_SANITIZERS)
    include(python/tests.cmake)
  endif()
endif()

# Compiled here so that they keep up with the code; benchmarks/simulation/run links them.
file(GLOB stand_in_sources CONFIGURE_DEPENDS benchmarks/simulation/*.c)
list(FILTER stand_in_sources EXCLUDE REGEX "/record\\.c$")
add_library(stand_in OBJECT ${stand_in_sources})
target_link_libraries(stand_in PRIVATE tilestar_core)
add_executable(record_tree benchmarks/simulation/record.c)
target_link_libraries(record_tree PRIVATE tilestar_core)

file(GLOB experiment_sources CONFIGURE_DEPENDS benchmarks/experiments/*.c)
add_executable(experiments ${experiment_sources})
target_link_libraries(experiments PRIVATE tilestar_shared m)

add_executable(floor benchmarks/floor.c)
target_link_libraries(floor PRIVATE tilestar_core)

add_executable(tune_beam benchmarks/tune_beam.c)
target_link_libraries(tune_beam PRIVATE tilestar_core)
