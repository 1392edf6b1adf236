# libtilestar, shared and static. Both export only the tilestar_ names of include/tilestar/.
set(core_objects $<TARGET_OBJECTS:tilestar_objects> ${kernel_objects})
set(core_libraries Threads::Threads ZLIB::ZLIB m)

add_library(tilestar_shared SHARED ${core_objects})
target_link_libraries(tilestar_shared PRIVATE OpenMP::OpenMP_C ${core_libraries})
# Hidden visibility is not enough: clang exports the locks of OpenMP's reductions.
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(tilestar_shared PRIVATE LINKER:--version-script=${exports})
set_target_properties(tilestar_shared PROPERTIES LINK_DEPENDS ${exports}
                      EXPORT_NAME tilestar VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# An archive hides nothing by itself, so its objects are joined and their inner names made local.
# Those locks are common symbols, which cannot be local until -d has given them room.
add_custom_command(OUTPUT tilestar_whole.o
  COMMAND ${CMAKE_LINKER} -r -d -o tilestar_whole.o ${core_objects}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=tilestar_* tilestar_whole.o
  DEPENDS tilestar_core ${core_objects} COMMAND_EXPAND_LISTS VERBATIM)
add_library(tilestar_static STATIC ${PROJECT_BINARY_DIR}/tilestar_whole.o)
# Once installed, tilestar-config.cmake adds OpenMP, for the language of the user's project.
target_link_libraries(tilestar_static INTERFACE $<BUILD_INTERFACE:OpenMP::OpenMP_C> ${core_libraries})
set_target_properties(tilestar_static PROPERTIES EXPORT_NAME static LINKER_LANGUAGE C)

foreach(library tilestar_shared tilestar_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME tilestar)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()

file(GLOB example_sources CONFIGURE_DEPENDS docs/examples/*.c)
foreach(source IN LISTS example_sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE tilestar_shared m)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY examples)
endforeach()
