cmake_minimum_required(VERSION 3.21)
project(tilestar VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Optimal sliding-tile solver for clusters")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(TILESTAR_PROGRAM "Build the program, which needs MPI and HDF5" ON)
option(TILESTAR_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests" ON)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    $<$<BOOL:${TILESTAR_WERROR}>:-Werror>)
# Instrumented loops cannot be vectorized, which clang reports.
add_compile_options($<$<BOOL:${TILESTAR_SANITIZERS}>:-Wno-pass-failed>)

# Every C file of the named rooms under src/.
function(room_sources result)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

include(cmake/core.cmake)
include(cmake/library.cmake)
include(cmake/python.cmake)
if(TILESTAR_PROGRAM)
  include(cmake/program.cmake)
endif()
include(cmake/install.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
