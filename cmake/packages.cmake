install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(TEXEL_RUNTIME)
  install(FILES ${TEXEL_RUNTIME} DESTINATION lib/texel RENAME libstdc++.so.6)
  set_property(TARGET texel_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib/texel)
  set_property(TARGET texel_io PROPERTY INSTALL_RPATH $ORIGIN/texel)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The texel maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/lib ${PROJECT_BINARY_DIR}/lib/texel)

set(CPACK_DEBIAN_BASELINE_DESCRIPTION "This module lets `texel compare` time OpenCV too.")
set(CPACK_DEBIAN_BMP_DESCRIPTION "This module reads and writes BMP files.")
set(CPACK_DEBIAN_MPI_DESCRIPTION "This module lets `texel convert --mpi` share a batch among machines.")
set(CPACK_DEBIAN_WINDOW_DESCRIPTION "This module is the window of `texel view`.")
foreach(module IN LISTS TEXEL_SEPARATE_MODULES)
  string(TOUPPER ${module} component)
  set(CPACK_DEBIAN_${component}_PACKAGE_DEPENDS "texel (= ${PROJECT_VERSION})")
  string(APPEND suggested_modules "texel-${module}, ")
endforeach()
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpich) # For mpiexec.

# All else is in the component that CMake calls Unspecified.
set(main CPACK_DEBIAN_UNSPECIFIED_PACKAGE)
set(${main}_NAME texel)
# Any driver will do, and with PoCL a machine that has no GPU still has a device.
set(${main}_DEPENDS "pocl-opencl-icd | opencl-icd")
set(${main}_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/cmake/debian/postinst
    ${PROJECT_SOURCE_DIR}/cmake/debian/prerm)
set(${main}_CONTROL_STRICT_PERMISSION ON)
# Newer releases keep libheif's codecs apart.
set(${main}_RECOMMENDS
    "libheif-plugin-libde265, libheif-plugin-x265, libheif-plugin-dav1d, libheif-plugin-aomenc")
# The last two are for linking the library.
set(${main}_SUGGESTS "${suggested_modules}libfmt-dev, ocl-icd-opencl-dev")
include(CPack)
