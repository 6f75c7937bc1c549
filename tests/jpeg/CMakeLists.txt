find_package(PkgConfig REQUIRED)
pkg_check_modules(jpeg_test_libraries REQUIRED IMPORTED_TARGET libjpeg)

texel_add_tests(jpeg
  SOURCES decoding_test.cpp files.cpp
  LIBRARIES texel_io PkgConfig::jpeg_test_libraries)

texel_add_run(jpeg_standard_c COMMAND ${CMAKE_COMMAND} -E env TEXEL_BUILD_OPTIONS=-DSTANDARD_C
              $<TARGET_FILE:test_jpeg> --gtest_filter=*Small*/ForCpu)
set_tests_properties(jpeg_standard_c PROPERTIES LABELS kernels)
texel_add_simulated_run(jpeg_oclgrind $<TARGET_FILE:test_jpeg> --gtest_filter=*Small*)
