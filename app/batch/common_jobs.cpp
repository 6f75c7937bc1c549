#include "batch/common_jobs.hpp"

#include "batch/route.hpp"
#include "compute/jpeg_decoder.hpp"

namespace texel::batch {

// Sizes are arguments of the kernels, so one of each kind stands for all.
void prepare_common_jobs(const Engine& engine) {
  JpegDecoder::prepare(engine);
  const auto prepare = [&engine](Format format, int orientation, FileFormat target) {
    const Frame frame{.shape = {{64, 64}, format}, .orientation = orientation};
    for (const char* text :
         {"--resize 25%", "--resize 25% --sharpen 1", "--resize 200% --sharpen 1"}) {
      engine.prepare(Route(Pipeline::parse(text), frame, {target}, {}).pipeline(), frame.shape);
    }
  };
  for (int channels = 1; channels <= 4; ++channels) {
    prepare({channels, Depth::u8}, 1, FileFormat::png);
    prepare({channels, Depth::u16}, 1, FileFormat::png);
  }
  prepare({3, Depth::f32}, 1, FileFormat::tiff);
  prepare({4, Depth::f32}, 1, FileFormat::tiff);
  prepare({4}, 1, FileFormat::jpeg);
  prepare({1}, 1, FileFormat::webp);
  for (int orientation = 2; orientation <= 8; ++orientation) {
    prepare({3}, orientation, FileFormat::jpeg);
  }
}

} // namespace texel::batch
