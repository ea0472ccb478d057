add_executable(minolab-bench cliffs.cpp counters.cpp endurance.cpp historic_bots.cpp kernels.cpp kubisme.cpp machine.cpp main.cpp
               nets.cpp positions.cpp reach.cpp searches.cpp versus.cpp)
target_link_libraries(minolab-bench PRIVATE minolab_options minolab_experiments benchmark::benchmark TBB::tbb fmt::fmt)
# The version, compiler and build type.
target_compile_definitions(minolab-bench PRIVATE $<TARGET_PROPERTY:minolab_commands,INTERFACE_COMPILE_DEFINITIONS>)
