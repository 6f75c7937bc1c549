// The same for the shared library. It prints the size of an image at half its scale.

#include <texel/io.hpp>

#include <cstdio>

int main(int /*count*/, char** words) try {
  const texel::Image half =
      texel::load(texel::default_engine(), words[1], texel::parse_pipeline("--resize 50%"));
  std::puts(to_string(half.shape().size).c_str());
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
