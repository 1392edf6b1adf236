# The core library: no MPI, no HDF5.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

room_sources(core_sources base deepening puzzle engine tables kernel solver farm)
add_library(tilestar_core STATIC ${core_sources})
set_target_properties(tilestar_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(tilestar_core PUBLIC src include)
target_compile_definitions(tilestar_core PUBLIC TILESTAR_VERSION="${PROJECT_VERSION}")
target_link_libraries(tilestar_core PUBLIC OpenMP::OpenMP_C Threads::Threads ZLIB::ZLIB m)
