// A program outside the project, which sees only the installed library.

#include <texel/texel.hpp>

#include <cstdio>

int main() try {
  std::array<std::uint8_t, 4> grey = {0, 100, 100, 200};
  const texel::View view{grey.data(), {{2, 2}, {1}}, 2};
  const texel::Image mean = texel::Engine().run(texel::Pipeline::parse("--resize 1x1"), view);
  std::printf("%d\n", static_cast<int>(*mean.view().data));
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
