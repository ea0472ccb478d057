cmake_minimum_required(VERSION 3.22)
project(minolab VERSION 0.1.0 DESCRIPTION "A testbed for Tetris search" LANGUAGES CXX)

option(MINOLAB_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MINOLAB_BENCH "Build minolab-bench" ${PROJECT_IS_TOP_LEVEL})
option(MINOLAB_MPI "Spread long runs over machines, if MPI is found" ON)
option(MINOLAB_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(xsimd REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(minolab_options INTERFACE)
# Fused multiply-adds would make the statistics differ in their last digit from one CPU family to another.
target_compile_options(minolab_options INTERFACE -Wall -Wextra -Wshadow -ffp-contract=off
                       $<$<BOOL:${MINOLAB_WERROR}>:-Werror>)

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

add_subdirectory(kernels)
add_subdirectory(search)
add_subdirectory(reports)
add_subdirectory(experiments)
if(MINOLAB_BENCH)
  add_subdirectory(bench)
endif()
if(MINOLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
