texel_add_tests(view SOURCES camera_test.cpp viewer_test.cpp
                LIBRARIES texel_io texel_samples texel_view)

if(TARGET texel_window)
  texel_add_run(view_window COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh
                $<TARGET_FILE:texel_cli> ${PROJECT_SOURCE_DIR}/images/chart.png)
endif()
