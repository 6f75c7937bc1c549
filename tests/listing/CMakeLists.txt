texel_add_tests(listing SOURCES readable_test.cpp LIBRARIES texel texel_listing texel_reference)
# The test stands between the library and the driver, and hands over the readable text instead.
target_link_options(test_listing PRIVATE LINKER:--wrap=clCreateProgramWithSource)
set_tests_properties(listing PROPERTIES LABELS kernels)
