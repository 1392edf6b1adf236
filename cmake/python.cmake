# The Python package: its sources, with the library and the headers that it binds beside them.
set(python_headers ${PROJECT_SOURCE_DIR}/include/tilestar/common.h
                   ${PROJECT_SOURCE_DIR}/include/tilestar/tilestar.h)

if(SKBUILD)
  # pip is building a wheel, which can hold no links.
  set_property(TARGET tilestar_shared PROPERTY VERSION)
  set_property(TARGET tilestar_shared PROPERTY SOVERSION)
  install(TARGETS tilestar_shared DESTINATION tilestar COMPONENT python)
  install(FILES ${python_headers} DESTINATION tilestar COMPONENT python)
else()
  # PYTHONPATH=build/python uses it without installing.
  set(package ${PROJECT_BINARY_DIR}/python/tilestar)
  file(GLOB python_sources CONFIGURE_DEPENDS src/python/tilestar/*.py src/python/tilestar/py.typed)
  file(REMOVE_RECURSE ${package})
  file(MAKE_DIRECTORY ${package})
  foreach(file IN LISTS python_sources python_headers ITEMS ${PROJECT_BINARY_DIR}/libtilestar.so)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
