add_test(NAME example COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/example_test.sh
         $<TARGET_FILE:example_zoom> $<TARGET_FILE:texel_cli> ${PROJECT_SOURCE_DIR})
