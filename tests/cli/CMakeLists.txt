find_package(nlohmann_json REQUIRED)

texel_add_tests(cli
  SOURCES
    batch_test.cpp
    cluster_test.cpp
    commands_test.cpp
    limits_test.cpp
    metadata_test.cpp
    pixels_test.cpp
    program.cpp
    safety_test.cpp
    samples.cpp
    surroundings_test.cpp
  LIBRARIES texel_codec nlohmann_json::nlohmann_json)
add_dependencies(test_cli texel_cli)
target_compile_definitions(test_cli PRIVATE TEXEL_PROGRAM_FOLDER="$<TARGET_FILE_DIR:texel_cli>")
target_compile_definitions(test_cli PRIVATE
  TEXEL_MPIEXEC="$<$<TARGET_EXISTS:texel_mpi>:${MPIEXEC_EXECUTABLE}>")
