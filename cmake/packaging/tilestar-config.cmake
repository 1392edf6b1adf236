# find_package(tilestar) gives tilestar::tilestar, the shared library.
# With COMPONENTS static it also finds what tilestar::static needs.
if("static" IN_LIST tilestar_FIND_COMPONENTS)
  include(CMakeFindDependencyMacro)
  find_dependency(OpenMP COMPONENTS C)
  find_dependency(Threads)
  find_dependency(ZLIB)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/tilestar-targets.cmake)
