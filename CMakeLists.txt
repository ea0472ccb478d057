cmake_minimum_required(VERSION 3.22)
project(minolab VERSION 0.1.0 DESCRIPTION "A testbed for Tetris search" LANGUAGES CXX)

option(MINOLAB_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MINOLAB_BENCH "Build minolab-bench, which `minolab profile` needs" ON)
option(MINOLAB_FUZZ "Build minolab-fuzz, with clang and the tests" OFF)
option(MINOLAB_INSTALL "Add the rules to install minolab" ${PROJECT_IS_TOP_LEVEL})
option(MINOLAB_MPI "Spread long runs over machines, if MPI is found" ON)
option(MINOLAB_QUICK "Build in half the time, to try it here: the kernels of this CPU alone, and commands unoptimised" OFF)
option(MINOLAB_UNITY "Compile source files in batches: a clean build takes half the time, a rebuild longer" ON)
option(MINOLAB_WERROR "Treat warnings as errors" OFF)
set(MINOLAB_ISAS "" CACHE STRING "Build only these kernels beside the scalar ones: sse42, avx2, avx512, neon; empty for all")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
endif()
# Inside a project that names no build type, the kernels would be a hundred times slower.
add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The same objects make the programs and the shared library. Hidden, their functions inline as they do in a program.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD ${MINOLAB_UNITY})
# Large batches, since each compiles the JSON library anew. A static library need not wait for those that it links.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 64)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(xsimd REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(Threads REQUIRED)
if(MINOLAB_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()

add_library(minolab_options INTERFACE)
# Fused multiply-adds would make the statistics differ in their last digit from one CPU family to another.
target_compile_options(minolab_options INTERFACE -Wall -Wextra -Wshadow -ffp-contract=off
                       $<$<BOOL:${MINOLAB_WERROR}>:-Werror>)

# For JSON, text and drawing, which full optimisation only makes slow to build. An install does not take -O0, since the
# linker would give those copies of templates to the code that runs for every move.
set(light_optimisation $<$<NOT:$<CONFIG:Debug>>:$<IF:$<BOOL:${MINOLAB_QUICK}>,-O0,-O1>>)

# Lists the source files of these subfolders, and of theirs.
function(minolab_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# As set_source_files_properties, which would take a path that has gone stale without a word.
function(minolab_file_property property value)
  foreach(file IN LISTS ARGN)
    if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${file})
      message(FATAL_ERROR "There is no ${file} to give ${property} to")
    endif()
  endforeach()
  set_source_files_properties(${ARGN} PROPERTIES ${property} "${value}")
endfunction()

# Makes the library minolab_FOLDER. Its users see that folder alone, through a link in the build tree, so an include
# that points the wrong way does not compile.
function(minolab_library folder)
  set(include_root ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${include_root}/${folder} SYMBOLIC)
  add_library(minolab_${folder} STATIC ${ARGN})
  target_include_directories(minolab_${folder} PUBLIC ${include_root})
  target_link_libraries(minolab_${folder} PRIVATE minolab_options)
endfunction()

if(MINOLAB_BENCH)
  find_package(benchmark REQUIRED)
endif()
add_subdirectory(kernels)
add_subdirectory(search)
add_subdirectory(reports)
add_subdirectory(experiments)
if(MINOLAB_BENCH)
  add_subdirectory(bench)
endif()
if(MINOLAB_INSTALL)
  add_subdirectory(experiments/package)
endif()
if(MINOLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
