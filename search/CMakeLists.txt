file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
minolab_library(search ${sources})
set_target_properties(minolab_search PROPERTIES UNITY_BUILD_BATCH_SIZE 20)  # its time goes to optimising
minolab_file_property(SKIP_UNITY_BUILD_INCLUSION ON expectimax/expectimax.cpp)  # its classes hold unnamed types
minolab_file_property(COMPILE_OPTIONS "-fno-sanitize=thread;-O1" base/parallel.cpp)  # see its first lines
target_link_libraries(minolab_search PUBLIC minolab_kernels PRIVATE TBB::tbb fmt::fmt)
