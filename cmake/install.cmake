# Installing and packaging. Nothing installed names the prefix, so any --prefix works.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS tilestar_shared tilestar_static EXPORT tilestar
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/tilestar TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tilestar)
install(EXPORT tilestar NAMESPACE tilestar:: FILE tilestar-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tilestar-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/packaging/tilestar-config.cmake ${PROJECT_BINARY_DIR}/tilestar-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH libdir_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/packaging/tilestar.pc.in tilestar.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tilestar.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(TILESTAR_PROGRAM)
  # Libraries outside the compiler's own search path are found again without LD_LIBRARY_PATH.
  set_target_properties(tilestar PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS tilestar)
  install(DIRECTORY jobs data DESTINATION ${CMAKE_INSTALL_DATADIR}/tilestar USE_SOURCE_PERMISSIONS
          PATTERN quickstart EXCLUDE PATTERN __pycache__ EXCLUDE)
  install(FILES ${PROJECT_BINARY_DIR}/tilestar.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/tilestar.bash RENAME tilestar
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mpi-default-bin")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tilestar developers")
set(CPACK_PACKAGE_DESCRIPTION "Solves sliding-tile puzzles optimally and generates labelled datasets,\nover MPI ranks and OpenMP threads, into HDF5.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME tilestar-${PROJECT_VERSION})
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build" "^${PROJECT_BINARY_DIR}/" "/__pycache__/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
