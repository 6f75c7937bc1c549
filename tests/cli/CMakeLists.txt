find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cli_test_libraries REQUIRED IMPORTED_TARGET OpenEXR libheif)

texel_add_tests(cli
  SOURCES
    batch_test.cpp
    cluster_test.cpp
    commands_test.cpp
    forged.cpp
    in_place_test.cpp
    layers_test.cpp
    limits_test.cpp
    location_test.cpp
    meaning_test.cpp
    metadata_test.cpp
    nothing_lost_test.cpp
    pages_test.cpp
    parts_test.cpp
    pixels_test.cpp
    program.cpp
    pyramid_test.cpp
    safety_test.cpp
    samples.cpp
    scans_test.cpp
    site_test.cpp
    surroundings_test.cpp
    ${PROJECT_SOURCE_DIR}/app/codec/boxes.cpp
  LIBRARIES texel_io nlohmann_json::nlohmann_json PkgConfig::cli_test_libraries)
# These start the program hundreds of times, so they go first, in two halves, and keep its programs
# as binaries.
texel_add_run(cli_second_half COMMAND test_cli)
set(common TEXEL_CACHE_DIR=set:${CMAKE_CURRENT_BINARY_DIR}/cache GTEST_TOTAL_SHARDS=set:2)
set_property(TEST cli PROPERTY ENVIRONMENT_MODIFICATION ${common} GTEST_SHARD_INDEX=set:0)
set_property(TEST cli_second_half PROPERTY ENVIRONMENT_MODIFICATION ${common} GTEST_SHARD_INDEX=set:1)
set_tests_properties(cli cli_second_half PROPERTIES COST 90)
add_dependencies(test_cli texel_cli)
target_compile_definitions(test_cli PRIVATE TEXEL_PROGRAM_FOLDER="$<TARGET_FILE_DIR:texel_cli>")
target_compile_definitions(test_cli PRIVATE
  TEXEL_MANUAL="${PROJECT_SOURCE_DIR}/docs"
  TEXEL_SAMPLE_PHOTO="${PROJECT_SOURCE_DIR}/images/scene.jpg"
  TEXEL_MPIEXEC="$<$<TARGET_EXISTS:texel_mpi>:${MPIEXEC_EXECUTABLE}>")
