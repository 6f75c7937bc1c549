add_library(texel_batch OBJECT
  common_jobs.cpp
  companions.cpp
  decode_pass.cpp
  deep_zoom.cpp
  file_conversion.cpp
  file_list.cpp
  frame_conversion.cpp
  job.cpp
  job_list.cpp
  layers.cpp
  loading.cpp
  memory_budget.cpp
  name_template.cpp
  naming.cpp
  overlap.cpp
  own_quality.cpp
  pixel_reader.cpp
  quantity.cpp
  reading.cpp
  recipient.cpp
  replacement.cpp
  result_frame.cpp
  route.cpp
  row_pipe.cpp
  runner.cpp
  shared_engine.cpp
  sharing.cpp
  size_cap.cpp
  team.cpp
  tile_cutter.cpp
  trimming.cpp
  walk.cpp
  workload.cpp)
target_link_libraries(texel_batch PUBLIC texel_internal)

# Optional, and loaded only by --mpi: MPI's libraries would slow every start.
find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  texel_add_module(texel_mpi mpi texel_io_modules mpi/module.cpp)
  target_compile_definitions(texel_mpi PRIVATE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
  target_link_libraries(texel_mpi PRIVATE MPI::MPI_C Threads::Threads)
endif()
