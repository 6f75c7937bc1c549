install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The texel maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Any driver will do, and with PoCL a machine that has no GPU still has a device.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
# Newer releases keep libheif's codecs apart.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libheif-plugin-libde265, libheif-plugin-x265, libheif-plugin-dav1d, libheif-plugin-aomenc")
# For linking the library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, ocl-icd-opencl-dev")
include(CPack)
