find_package(Catch2 REQUIRED)
include(Catch)

add_library(minolab_fuzz_targets STATIC fuzz/targets.cpp)
target_include_directories(minolab_fuzz_targets PUBLIC .)
target_compile_options(minolab_fuzz_targets PRIVATE -O0)
target_link_libraries(minolab_fuzz_targets PUBLIC minolab_experiments PRIVATE minolab_options)
if(MINOLAB_FUZZ)
  add_executable(minolab-fuzz fuzz/fuzzer.cpp)
  target_link_libraries(minolab-fuzz PRIVATE minolab_options minolab_fuzz_targets)
  target_link_options(minolab-fuzz PRIVATE -fsanitize=fuzzer)
  foreach(parsers minolab_experiments minolab_fuzz_targets)
    target_compile_options(${parsers} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  # Where the time goes. Optimising the rest would cost more than it saves.
  foreach(hot minolab_kernels minolab_search)
    target_compile_options(${hot} PRIVATE -O1)
  endforeach()
  # It only tells the tests what to expect, and would take nine tenths of their time.
  target_compile_options(minolab_reference PRIVATE -O2 -fno-sanitize=all)
endif()

minolab_sources(sources cli experiments kernels library reports search support)
add_executable(minolab-tests ${sources} fuzz/replay_test.cpp)
target_include_directories(minolab-tests PRIVATE .)
target_compile_definitions(minolab-tests PRIVATE MINOLAB_CATCH_VERSION=${Catch2_VERSION_MAJOR}
                           MINOLAB_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" MINOLAB_PROGRAM_FOLDER="$<TARGET_FILE_DIR:minolab>")
# The public header's names would clash with ours.
minolab_file_property(SKIP_UNITY_BUILD_INCLUSION ON library/library_test.cpp support/main.cpp)
add_dependencies(minolab-tests minolab)
if(MPI_CXX_FOUND)
  target_compile_definitions(minolab-tests PRIVATE MINOLAB_MPIEXEC="${MPIEXEC_EXECUTABLE}")
endif()
# Tests spend their time in the libraries. Optimising their own code would only double the build.
target_compile_options(minolab-tests PRIVATE -O0)
minolab_file_property(COMPILE_OPTIONS -O2 support/painter.cpp)  # it paints every frame of whole games
target_link_libraries(minolab-tests PRIVATE minolab_options minolab_reference minolab_reports minolab_commands minolab_fuzz_targets minolab::minolab TBB::tbb fmt::fmt
                      $<IF:$<VERSION_LESS:${Catch2_VERSION},3>,Catch2::Catch2,Catch2::Catch2WithMain>)
# Tests tagged [long] play or compare so much that under the sanitizers each would take minutes.
if(MINOLAB_FUZZ)
  set(short_only TEST_SPEC "~[long]")
endif()
catch_discover_tests(minolab-tests ${short_only} PROPERTIES TIMEOUT 300)

if(MINOLAB_PYTHON)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest --quiet WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # Its cost starts it first, beside the others.
  set_tests_properties(python PROPERTIES TIMEOUT 300 COST 100
                       ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PYTHONPYCACHEPREFIX=${PROJECT_BINARY_DIR}/pycache")
endif()
