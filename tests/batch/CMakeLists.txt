texel_add_tests(batch
  SOURCES
    cgroup_test.cpp
    file_list_test.cpp
    job_list_test.cpp
    memory_budget_test.cpp
    name_template_test.cpp
    output_file_test.cpp
    overlap_test.cpp
    quantity_test.cpp
    route_test.cpp
    runner_test.cpp
    sharing_test.cpp
    threads_test.cpp
    workload_test.cpp
  LIBRARIES texel_batch)
