# A cmocka program for each unit/ROOM/test_*.c. The other C files under unit/ are shared by all.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*.c)
if(TILESTAR_PROGRAM)
  set(tested_library tilestar_program)
else()
  set(tested_library tilestar_core)
  list(FILTER unit_sources EXCLUDE REGEX "^unit/(store|request|results|input|mpi|job|commands|cli)/")
endif()
set(support_sources ${unit_sources})
list(FILTER support_sources EXCLUDE REGEX "/test_[^/]*$")
list(FILTER unit_sources INCLUDE REGEX "/test_[^/]*$")

add_library(unit_support STATIC ${support_sources})
target_include_directories(unit_support PUBLIC unit)
target_link_libraries(unit_support PUBLIC ${tested_library} PkgConfig::CMOCKA)
target_compile_definitions(unit_support PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

foreach(source IN LISTS unit_sources)
  string(REGEX REPLACE "^unit/(.*)/test_(.*)\\.c$" "\\1.\\2" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE unit_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS unit SKIP_RETURN_CODE 77 TIMEOUT 900
                       ENVIRONMENT "$<$<BOOL:${TILESTAR_SANITIZERS}>:TILESTAR_SANITIZERS=1>")
endforeach()
