# Writes embedded_FOLDER.inc, with a BuiltinFile for each TOML file of formats/FOLDER.
function(minolab_embed folder)
  file(GLOB files CONFIGURE_DEPENDS formats/${folder}/*.toml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    file(READ ${file} text)
    string(APPEND entries "BuiltinFile{\"${name}\", R\"toml(${text})toml\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded/embedded_${folder}.inc CONTENT "@entries@" @ONLY)
endfunction()
minolab_embed(bots)
minolab_embed(rules)

# Writes embedded_nets.inc. Its hashes make it change, and so be compiled again, when a net does.
file(GLOB nets CONFIGURE_DEPENDS formats/nets/*.safetensors)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${nets})
set(entries "")
foreach(net IN LISTS nets)
  cmake_path(GET net STEM name)
  file(MD5 ${net} hash)
  string(MAKE_C_IDENTIFIER minolab_${name}_${hash} symbol)
  string(APPEND entries "MINOLAB_NET(${symbol}, \"${name}\", \"${net}\")\n")
endforeach()
file(CONFIGURE OUTPUT embedded/embedded_nets.inc CONTENT "@entries@" @ONLY)

minolab_sources(sources io system statistics formats runner outside player survival exact learning regret speed live arena tuning claims)
minolab_library(experiments ${sources} tasks.cpp)
target_include_directories(minolab_experiments PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
target_link_libraries(minolab_experiments
  PUBLIC minolab_reports minolab_search nlohmann_json::nlohmann_json
  PRIVATE Boost::headers fmt::fmt TBB::tbb Threads::Threads tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})

target_compile_options(minolab_experiments PRIVATE ${light_optimisation})
# These run for every move, or for every pixel.
minolab_file_property(COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3> learning/scouts.cpp player/play.cpp speed/kernel_clock.cpp
                      survival/ensemble.cpp survival/guide.cpp survival/replication.cpp survival/stream.cpp
                      live/vision/borders.cpp live/vision/ghosts.cpp live/vision/grids.cpp live/vision/looks.cpp live/vision/outline.cpp
                      live/vision/previews.cpp live/vision/scene.cpp live/vision/walls.cpp)
# Without the flag, loops that choose between floats are not vectorised. It changes no result.
minolab_file_property(COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O3>;-fno-trapping-math" learning/learner.cpp)
minolab_file_property(SKIP_UNITY_BUILD_INCLUSION ON formats/builtin_nets.cpp)  # a new net compiles nothing else
# Boost.Asio brings system headers whose macros no other file should meet.
minolab_file_property(SKIP_UNITY_BUILD_INCLUSION ON live/tetrinet/connection.cpp)

# Both are optional: without them, pictures and `screen` say what to install.
minolab_file_property(SKIP_UNITY_BUILD_INCLUSION ON live/vision/picture_file.cpp live/screen/x11_window.cpp)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb)
if(STB_INCLUDE_DIR)
  target_include_directories(minolab_experiments SYSTEM PRIVATE ${STB_INCLUDE_DIR})
  minolab_file_property(COMPILE_DEFINITIONS MINOLAB_HAS_STB live/vision/picture_file.cpp)
endif()
if(MINOLAB_X11)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(XCB QUIET IMPORTED_TARGET GLOBAL xcb-shm xcb-xtest xcb-keysyms xcb xkbcommon)
  endif()
  if(XCB_FOUND)
    target_link_libraries(minolab_experiments PRIVATE PkgConfig::XCB)
    minolab_file_property(COMPILE_DEFINITIONS MINOLAB_HAS_X11 live/screen/x11_window.cpp)
  endif()
endif()

# Google Benchmark wants a unit on this from 1.8 on, and refuses one before.
minolab_file_property(COMPILE_DEFINITIONS "MINOLAB_BENCH_MIN_TIME=\"0.008$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>\"" speed/profile.cpp)

if(MPI_CXX_FOUND)
  target_include_directories(minolab_experiments SYSTEM PRIVATE ${MPI_CXX_INCLUDE_DIRS})
  # Not the imported target, which on Debian brings the flags that MPICH itself was built with.
  target_link_libraries(minolab_experiments PRIVATE ${MPI_CXX_LIBRARIES})
  minolab_file_property(COMPILE_DEFINITIONS "MINOLAB_HAS_MPI;${MPI_CXX_COMPILE_DEFINITIONS}" runner/cluster.cpp)
endif()

minolab_sources(sources cli)
add_library(minolab_commands STATIC ${sources})
target_include_directories(minolab_commands SYSTEM PRIVATE ${CURSES_INCLUDE_DIRS})
target_link_libraries(minolab_commands PRIVATE ${CURSES_LIBRARIES})
# The macros of ncurses stay in this one file.
minolab_file_property(SKIP_UNITY_BUILD_INCLUSION ON cli/terminal.cpp)
target_link_libraries(minolab_commands PUBLIC minolab_experiments PRIVATE minolab_options CLI11::CLI11 fmt::fmt TBB::tbb)
target_compile_definitions(minolab_commands PUBLIC MINOLAB_VERSION="${PROJECT_VERSION}" MINOLAB_BUILD_TYPE="$<CONFIG>"
                           MINOLAB_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
target_compile_options(minolab_commands PRIVATE ${light_optimisation})

add_executable(minolab main.cpp)
target_link_libraries(minolab PRIVATE minolab_options minolab_commands)

add_subdirectory(library)
