find_package(nlohmann_json REQUIRED)

add_library(texel_trace STATIC analysis.cpp chrome.cpp recorder.cpp summary.cpp)
target_link_libraries(texel_trace PUBLIC texel_internal texel_io PRIVATE texel_report nlohmann_json::nlohmann_json)
