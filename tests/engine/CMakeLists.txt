texel_add_tests(variants SOURCES variants_test.cpp LIBRARIES texel_reference)
