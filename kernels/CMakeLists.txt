minolab_library(kernels feature.cpp isa.cpp reach_table.cpp scalar_features.cpp term_table.cpp)

if(MINOLAB_TESTS)
  add_library(minolab_reference STATIC reference/features.cpp reference/grid.cpp reference/net.cpp
              reference/piece_features.cpp reference/reach.cpp reference/row_features.cpp reference/slot_features.cpp)
  target_link_libraries(minolab_reference PUBLIC minolab_kernels PRIVATE minolab_options)
endif()

if(MINOLAB_QUICK AND NOT MINOLAB_ISAS)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -march=native -dM -E -x c++ /dev/null OUTPUT_VARIABLE native ERROR_QUIET)
  if(native MATCHES __AVX512BITALG__)
    set(MINOLAB_ISAS avx512)
  elseif(native MATCHES __AVX2__)
    set(MINOLAB_ISAS avx2)
  endif()
endif()

minolab_file_property(COMPILE_OPTIONS -fno-math-errno simd/net.cpp)  # or square roots are not vectorised

# Compiles the one vector source for an instruction set. An empty ARCH means one lane, without xsimd.
function(minolab_add_isa name enum arch bytes)
  if(arch AND MINOLAB_ISAS AND NOT name IN_LIST MINOLAB_ISAS)
    return()
  endif()
  string(TOUPPER ${name} upper_name)
  target_compile_definitions(minolab_kernels PRIVATE MINOLAB_HAS_${upper_name})
  set(target minolab_kernels_${name})
  add_library(${target} OBJECT simd/best_drop.cpp simd/net.cpp simd/packed.cpp simd/place.cpp simd/play.cpp
              simd/rank_drops.cpp simd/reach.cpp simd/row_survey.cpp simd/slot_survey.cpp simd/table.cpp simd/weigh_shaped.cpp)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)  # their time goes to optimising, which batches cannot share
  target_link_libraries(${target} PRIVATE minolab_options)
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:minolab_kernels,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(${target} PRIVATE MINOLAB_ISA=${name} MINOLAB_ISA_ENUM=${enum} MINOLAB_VECTOR_BYTES=${bytes})
  if(arch)
    target_compile_definitions(${target} PRIVATE MINOLAB_XSIMD_ARCH=${arch})
    # Only the headers: Debian's xsimd target links an xtl that it does not install.
    target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:xsimd,INTERFACE_INCLUDE_DIRECTORIES>)
  endif()
  # Even a debug build optimises these, so that it leaves behind no copy of a shared inline function that the linker
  # could hand to a CPU without the ISA.
  target_compile_options(${target} PRIVATE ${ARGN} $<$<CONFIG:Debug>:-O1>)
  target_sources(minolab_kernels PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

minolab_add_isa(scalar Scalar "" 0)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
  minolab_add_isa(sse42 Sse42 sse4_2 16 -msse4.2 -mpopcnt)
  minolab_add_isa(avx2 Avx2 avx2 32 ${avx2_flags})
  minolab_add_isa(avx512 Avx512 avx512bw 64 ${avx2_flags} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl
                  -mavx512bitalg -mavx512vpopcntdq -mavx512vnni -mprefer-vector-width=512
                  # GCC 12 warns about the deliberately undefined vectors in its own AVX-512 header.
                  $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  minolab_add_isa(neon Neon neon64 16)
endif()
