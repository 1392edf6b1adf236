# build/tilestar.
add_executable(tilestar src/cli/main.c)
target_link_libraries(tilestar PRIVATE tilestar_program)
