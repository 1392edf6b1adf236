# The program. All of it but main() is a library, so that tests can link any room.
find_package(MPI REQUIRED COMPONENTS C)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

room_sources(program_sources text journal hdf5 mpi run cli)
list(FILTER program_sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(tilestar_program STATIC ${program_sources})
target_link_libraries(tilestar_program PUBLIC tilestar_core MPI::MPI_C HDF5::HDF5 PkgConfig::JANSSON)
