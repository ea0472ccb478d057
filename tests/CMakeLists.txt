find_package(Catch2 REQUIRED)
include(Catch)

add_executable(minolab-tests
  kernels/against_reference_test.cpp
  kernels/known_features_test.cpp
  reports/profile_test.cpp
  reports/record_test.cpp
  reports/report_test.cpp
  support/boards.cpp
  support/main.cpp
)
target_include_directories(minolab-tests PRIVATE .)
target_compile_definitions(minolab-tests PRIVATE MINOLAB_CATCH_VERSION=${Catch2_VERSION_MAJOR})
# Tests spend their time in the libraries. Optimising their own code would only double the build.
target_compile_options(minolab-tests PRIVATE -O0)
target_link_libraries(minolab-tests PRIVATE minolab_options minolab_reports minolab_search TBB::tbb fmt::fmt
                      $<IF:$<VERSION_LESS:${Catch2_VERSION},3>,Catch2::Catch2,Catch2::Catch2WithMain>)
catch_discover_tests(minolab-tests)
