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
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Any driver will do, and with PoCL a machine that has no GPU still has a device.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/cmake/debian/postinst
    ${PROJECT_SOURCE_DIR}/cmake/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Newer releases keep libheif's codecs apart.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libheif-plugin-libde265, libheif-plugin-x265, libheif-plugin-dav1d, libheif-plugin-aomenc")
# For linking the library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, ocl-icd-opencl-dev")
include(CPack)
