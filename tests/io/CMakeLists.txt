texel_add_tests(io SOURCES io_test.cpp LIBRARIES texel_io)
