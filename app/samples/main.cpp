// Rewrites images/ and the gallery. The `samples` target runs it at the top of the repository.

#include "codec/codec.hpp"
#include "samples/gallery.hpp"
#include "samples/samples.hpp"

#include <fmt/os.h>

#include <cstdio>

namespace {

void write_look() {
  const auto table = texel::samples::warm_look().table;
  auto file = fmt::output_file("images/look.cube");
  file.print("TITLE \"Cool shadows and warm lights\"\nLUT_3D_SIZE {}\n", table->cube.side);
  for (const auto& [red, green, blue] : table->cube.entries) {
    file.print("{:.4f} {:.4f} {:.4f}\n", red, green, blue);
  }
}

} // namespace

int main() try {
  using namespace texel;
  const EncodeOptions smallest{.effort = 9};
  save_image("images/scene.jpg", samples::scene({1600, 1066}).view());
  save_image("images/chart.png", samples::chart().view(), smallest);
  save_image("images/zone-plate.png", samples::zone_plate(384).view(), smallest);
  save_image("images/soft-alpha.png", samples::soft_alpha({320, 320}).view(), smallest);
  write_look();
  samples::write_gallery();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
