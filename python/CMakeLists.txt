execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(minolab_python NB_STATIC NB_SUPPRESS_WARNINGS core.cpp)
set_target_properties(minolab_python PROPERTIES OUTPUT_NAME _core)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # not ours to lint
target_link_libraries(minolab_python PRIVATE minolab_options minolab::minolab)

if(NOT SKBUILD)
  # The package as the tests import it, made of links.
  set(package ${CMAKE_CURRENT_BINARY_DIR}/minolab)
  set_target_properties(minolab_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package}/native)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} minolab/*.*)
  foreach(file IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${CMAKE_CURRENT_BINARY_DIR}/${file} SYMBOLIC)
  endforeach()
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/minolab ${package}/native/minolab SYMBOLIC)
  return()
endif()

# A wheel carries the programs, the library, and all that they need but the runtimes of C and C++, which Python's other
# modules share. It takes an RPATH, since a RUNPATH would not serve the dependencies of those.
set(native minolab minolab_shared)
if(MINOLAB_BENCH)
  list(APPEND native minolab-bench)
endif()
set_property(TARGET minolab_shared PROPERTY VERSION)  # a wheel holds no links
set_property(TARGET minolab_shared PROPERTY SOVERSION)
set_property(TARGET ${native} PROPERTY INSTALL_RPATH $ORIGIN)
set_property(TARGET minolab_python PROPERTY INSTALL_RPATH $ORIGIN/native)
set_property(TARGET ${native} minolab_python APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
install(TARGETS minolab_python DESTINATION minolab)
install(TARGETS ${native} RUNTIME_DEPENDENCY_SET needed DESTINATION minolab/native)
install(RUNTIME_DEPENDENCY_SET needed DESTINATION minolab/native
        PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util|gcc_s|stdc\\+\\+)\\.so.*)")
