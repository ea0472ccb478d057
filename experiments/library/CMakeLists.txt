# Shared, so that a user's project needs none of our dependencies, and can reach nothing but the public header's names.
add_library(minolab_shared SHARED batches.cpp bots.cpp experiments.cpp games.cpp)
add_library(minolab::minolab ALIAS minolab_shared)
set_target_properties(minolab_shared PROPERTIES OUTPUT_NAME minolab EXPORT_NAME minolab VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(minolab_shared PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(minolab_shared PUBLIC cxx_std_20)
target_compile_definitions(minolab_shared PRIVATE MINOLAB_SEES_INTERNALS)
target_link_libraries(minolab_shared PRIVATE minolab_options minolab_commands fmt::fmt TBB::tbb)
target_link_options(minolab_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exported.map)
# The private parts of the public classes hold hidden types, which GCC warns of.
target_compile_options(minolab_shared PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-attributes>)
