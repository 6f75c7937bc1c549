find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 opencv5 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc REQUIRED)

texel_add_tests(engine
  SOURCES colour_table_test.cpp contract_test.cpp device_limits_test.cpp driver_spy.cpp effect_test.cpp host_memory_test.cpp
          framing_test.cpp known_values_test.cpp layers_test.cpp scans_test.cpp users_kernel_test.cpp
          library_test.cpp median_test.cpp opencv_test.cpp pipeline_test.cpp
          simulated_test.cpp tile_test.cpp tiling_test.cpp variants_test.cpp
  LIBRARIES texel_reference texel ${OPENCV_CORE_LIBRARY} ${OPENCV_IMGPROC_LIBRARY}
  FILTER -Every*:SmallCases*)
target_include_directories(test_engine SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_compile_definitions(test_engine PRIVATE TEXEL_KERNELS="${PROJECT_SOURCE_DIR}/kernels")
# driver_spy.cpp stands between the library and these.
foreach(call CreateBuffer RetainMemObject ReleaseMemObject EnqueueNDRangeKernel EnqueueWriteBuffer
        EnqueueReadBuffer EnqueueMapBuffer GetKernelWorkGroupInfo GetDeviceInfo)
  target_link_options(test_engine PRIVATE LINKER:--wrap=cl${call})
endforeach()

# These mostly wait for the driver's compiler, so they run side by side.
texel_add_run(variants COMMAND $<TARGET_FILE:test_engine> --gtest_filter=EveryVariant*)
texel_add_run(operations COMMAND $<TARGET_FILE:test_engine> --gtest_filter=Every*-EveryVariant*)
texel_add_run(standard_c COMMAND ${CMAKE_COMMAND} -E env TEXEL_BUILD_OPTIONS=-DSTANDARD_C
              $<TARGET_FILE:test_engine> --gtest_filter=SmallCases*/0)
set_tests_properties(variants operations standard_c PROPERTIES LABELS kernels COST 100)

texel_add_run(many_threads COMMAND ${CMAKE_COMMAND} -E env POCL_MAX_PTHREAD_COUNT=8
              $<TARGET_FILE:test_engine> --gtest_filter=Engines.*Thread*)

texel_add_run(small_groups COMMAND ${CMAKE_COMMAND} -E env POCL_MAX_WORK_GROUP_SIZE=48
              $<TARGET_FILE:test_engine> --gtest_filter=Engines.*WorkGroups*)

texel_add_simulated_run(oclgrind $<TARGET_FILE:test_engine> --gtest_filter=SmallCases*)
if(OCLGRIND)
  texel_add_run(oclgrind_stores COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/stores_test.sh ${OCLGRIND}
                $<TARGET_FILE:texel_cli> ${PROJECT_SOURCE_DIR}/images/chart.png)
  set_tests_properties(oclgrind_stores PROPERTIES LABELS kernels)
endif()
