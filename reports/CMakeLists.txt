foreach(asset page.css page.js replay.js)
  string(REPLACE "." "_" variable ${asset})
  file(READ page/${asset} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${asset})
endforeach()
configure_file(page/assets.hpp.in report_assets.hpp @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
minolab_library(reports ${sources})
target_include_directories(minolab_reports PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(minolab_reports PUBLIC nlohmann_json::nlohmann_json fmt::fmt PRIVATE Boost::headers)
# Drawing takes milliseconds. Optimising it harder would only lengthen the build.
target_compile_options(minolab_reports PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
