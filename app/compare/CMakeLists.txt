find_package(nlohmann_json REQUIRED)

add_library(texel_compare STATIC
  baseline.cpp
  checker.cpp
  conclusions.cpp
  contest.cpp
  data.cpp
  defines.cpp
  experiment.cpp
  figures.cpp
  findings.cpp
  measure.cpp
  page.cpp
  program/agreement.cpp
  program/binding.cpp
  program/element.cpp
  program/entrants.cpp
  program/heat.cpp
  program/race.cpp
  program/range.cpp
  program/source.cpp
  results.cpp
  saved_runs.cpp
  side_by_side.cpp
  subjects.cpp
  tables.cpp
  terms.cpp
  text.cpp
  timing.cpp
  tune.cpp)
target_link_libraries(texel_compare
  PUBLIC texel_report texel_reference
  PRIVATE texel_io texel_samples nlohmann_json::nlohmann_json)

find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc REQUIRED)
texel_add_module(texel_baseline baseline texel_compare baseline_module.cpp opencv_calls.cpp)
target_include_directories(texel_baseline SYSTEM PRIVATE ${OPENCV_IMGCODECS_INCLUDE_DIR})
target_link_libraries(texel_baseline PRIVATE fmt::fmt ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
# The module calls back into the program that loads it.
target_link_options(texel_compare INTERFACE -rdynamic)
