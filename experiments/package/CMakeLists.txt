# What `cmake --install` installs, and the tarball that `cpack` makes of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(MINOLAB_QUICK)
  install(CODE [[message(FATAL_ERROR "This is the demo's quick build, for this CPU alone. Run ./run build first.")]])
endif()

set(programs minolab)
if(MINOLAB_BENCH)
  list(APPEND programs minolab-bench)
endif()

# The tarball's copies of other libraries. It takes an RPATH, since a RUNPATH would not serve their own dependencies.
set(carried ${CMAKE_INSTALL_LIBDIR}/minolab)
file(RELATIVE_PATH from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/minolab)
set_property(TARGET ${programs} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${from_programs})
set_property(TARGET minolab_shared APPEND PROPERTY INSTALL_RPATH $ORIGIN/minolab)
set_property(TARGET ${programs} minolab_shared PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
set_property(TARGET ${programs} minolab_shared APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET needed)
install(TARGETS minolab_shared EXPORT minolab RUNTIME_DEPENDENCY_SET needed INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# All but the C library, which must be the machine's own.
install(RUNTIME_DEPENDENCY_SET needed PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util)\\.so.*)"
        LIBRARY DESTINATION ${carried} COMPONENT libraries EXCLUDE_FROM_ALL)

install(DIRECTORY ../library/include/ TYPE INCLUDE)
install(EXPORT minolab NAMESPACE minolab:: FILE minolabConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/minolab)
write_basic_package_version_file(minolabConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/minolabConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/minolab)

install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/reports/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/reports)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/reports/study DESTINATION ${CMAKE_INSTALL_DOCDIR}/reports)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME minolab)
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT minolab.1 COMMAND minolab --man > minolab.1 DEPENDS minolab)
  add_custom_target(minolab_man ALL DEPENDS minolab.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/minolab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME minolab-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} minolab Unspecified / ${PROJECT_BINARY_DIR} minolab libraries /)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
