add_library(texel_report STATIC charts.cpp file.cpp html.cpp page.cpp pictures.cpp table.cpp)
target_link_libraries(texel_report PUBLIC texel_internal PRIVATE texel_io)
