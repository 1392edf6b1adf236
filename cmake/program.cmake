# The program. All of it but main() is a library, so that tests can link any room.
find_package(MPI 3 REQUIRED COMPONENTS C)
find_package(HDF5 1.10.3 REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.13)

room_sources(program_sources store request results input mpi job commands cli)
list(FILTER program_sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(tilestar_program STATIC ${program_sources})
target_link_libraries(tilestar_program PUBLIC tilestar_core MPI::MPI_C HDF5::HDF5 PkgConfig::JANSSON)

add_executable(tilestar src/cli/main.c)
target_link_libraries(tilestar PRIVATE tilestar_program)

# The manual page and the completion come from the tables that the parser reads.
add_executable(write_manual src/cli/manual/main.c src/cli/manual/page.c src/cli/manual/completion.c)
target_link_libraries(write_manual PRIVATE tilestar_program)
add_custom_command(OUTPUT tilestar.1 tilestar.bash COMMAND write_manual tilestar.1 tilestar.bash DEPENDS write_manual)
add_custom_target(manual ALL DEPENDS tilestar.1 tilestar.bash)
