# The core library: no MPI, no HDF5.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

room_sources(core_sources base deepening puzzle engine tables probe kernel kernel/partial textbook beam solver scheduler dataset api)
add_library(tilestar_objects OBJECT ${core_sources})
set_target_properties(tilestar_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(tilestar_objects PUBLIC src include)
target_compile_definitions(tilestar_objects PUBLIC TILESTAR_VERSION="${PROJECT_VERSION}")
target_link_libraries(tilestar_objects PUBLIC OpenMP::OpenMP_C Threads::Threads ZLIB::ZLIB m)
# The probe must choose alike on every machine, so no product is fused with a sum.
room_sources(probe_sources probe)
set_source_files_properties(${probe_sources} PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

# These sources are compiled once for each instruction set. The engines choose among them at run
# time, so no other file may use these flags.
file(GLOB step_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/kernel/steps/*.c)
file(GLOB shuffle_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/kernel/partial/vectors/*.c)
function(add_kernel name sources)
  add_library(tilestar_${name} OBJECT ${sources})
  set_target_properties(tilestar_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(tilestar_${name} PRIVATE src include)
  target_compile_definitions(tilestar_${name} PRIVATE KERNEL=${name} KERNEL_FOR_${name})
  target_compile_options(tilestar_${name} PRIVATE ${ARGN})
  set(kernel_objects ${kernel_objects} $<TARGET_OBJECTS:tilestar_${name}> PARENT_SCOPE)
endfunction()

add_kernel(portable "${step_sources}")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  add_kernel(sse41 "${shuffle_sources}" -msse4.1 -mpopcnt)
  add_kernel(avx2 "${step_sources};${shuffle_sources}" ${avx2_flags})
  add_kernel(avx512 "${step_sources};${shuffle_sources}" ${avx2_flags} -mavx512f -mavx512bw -mavx512dq)
  target_compile_definitions(tilestar_objects PRIVATE TILESTAR_X86_KERNELS)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  add_kernel(neon "${shuffle_sources}")
  target_compile_definitions(tilestar_objects PRIVATE TILESTAR_NEON_KERNEL)
endif()

# With its inner names visible, for the program and the tests.
add_library(tilestar_core STATIC ${kernel_objects})
target_link_libraries(tilestar_core PUBLIC tilestar_objects)
