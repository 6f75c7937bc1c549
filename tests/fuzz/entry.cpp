// The entry point of each libFuzzer program, whose property the build names.

#include "fuzz/properties.hpp"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  texel::test::TEXEL_PROPERTY({reinterpret_cast<const char*>(data), size});
  return 0;
}
