# The tests make their odd inputs with the libraries themselves.
find_package(PkgConfig REQUIRED)
pkg_check_modules(codec_test_libraries REQUIRED IMPORTED_TARGET libjpeg zlib libtiff-4 lcms2
                  libopenjp2)

texel_add_tests(codec
  SOURCES
    animation_test.cpp
    colour_test.cpp
    corpus_test.cpp
    failure_test.cpp
    formats_test.cpp
    jp2_test.cpp
    jpeg_test.cpp
    metadata_test.cpp
    png_test.cpp
    round_trip_test.cpp
    simple_formats_test.cpp
    support.cpp
    tiff_test.cpp
  LIBRARIES texel_io PkgConfig::codec_test_libraries)
set_target_properties(test_codec PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
