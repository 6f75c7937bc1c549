find_package(nlohmann_json REQUIRED)

add_library(texel_compare STATIC
  baseline.cpp
  checker.cpp
  conclusions.cpp
  contest.cpp
  data.cpp
  experiment.cpp
  figures.cpp
  findings.cpp
  measure.cpp
  page.cpp
  results.cpp
  subjects.cpp
  tables.cpp
  text.cpp
  timing.cpp
  tune.cpp)
target_link_libraries(texel_compare
  PUBLIC texel_report texel_reference
  PRIVATE texel_batch nlohmann_json::nlohmann_json)

find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc REQUIRED)
add_library(texel_baseline MODULE baseline_module.cpp)
set_target_properties(texel_baseline PROPERTIES
  PREFIX "" OUTPUT_NAME baseline CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/texel)
install(TARGETS texel_baseline LIBRARY DESTINATION lib/texel)
target_include_directories(texel_baseline PRIVATE .. ../include)
target_include_directories(texel_baseline SYSTEM PRIVATE ${OPENCV_IMGCODECS_INCLUDE_DIR})
target_link_libraries(texel_baseline PRIVATE fmt::fmt ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
add_dependencies(texel_compare texel_baseline)
