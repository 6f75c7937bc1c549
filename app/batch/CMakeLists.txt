add_library(texel_batch STATIC
  file_conversion.cpp
  file_list.cpp
  frame_conversion.cpp
  job.cpp
  memory_budget.cpp
  name_template.cpp
  naming.cpp
  overlap.cpp
  plan.cpp
  posix/files.cpp
  posix/output_file.cpp
  posix/process.cpp
  posix/text.cpp
  quantity.cpp
  route.cpp
  row_pipe.cpp
  runner.cpp
  shared_engine.cpp
  walk.cpp)
target_link_libraries(texel_batch PUBLIC texel_internal texel_codec)
