# find_package(tilestar) gives tilestar::tilestar, the shared library.
# With COMPONENTS static it also finds what tilestar::static needs.
set(tilestar_shared_FOUND TRUE)
if("static" IN_LIST tilestar_FIND_COMPONENTS)
  include(CMakeFindDependencyMacro)
  # FindOpenMP serves only the languages that the project has enabled.
  if(CMAKE_C_COMPILER_LOADED)
    set(tilestar_language C)
  else()
    set(tilestar_language CXX)
  endif()
  find_dependency(OpenMP COMPONENTS ${tilestar_language})
  find_dependency(Threads)
  find_dependency(ZLIB)
  set(tilestar_static_FOUND TRUE)
endif()

foreach(tilestar_component IN LISTS tilestar_FIND_COMPONENTS)
  if(tilestar_FIND_REQUIRED_${tilestar_component} AND NOT tilestar_${tilestar_component}_FOUND)
    set(tilestar_FOUND FALSE)
    set(tilestar_NOT_FOUND_MESSAGE "There is no component ${tilestar_component}, only shared and static.")
    return()
  endif()
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/tilestar-targets.cmake)
if(tilestar_static_FOUND)
  set_property(TARGET tilestar::static APPEND PROPERTY INTERFACE_LINK_LIBRARIES
               $<LINK_ONLY:OpenMP::OpenMP_${tilestar_language}>)
endif()
