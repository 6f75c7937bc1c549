#pragma once

#include "core/text.hpp"
#include "ops/catalogue.hpp"
#include "plan/choice.hpp"
#include "reference/reference.hpp"
#include "scratch_folder.hpp"

#include <texel/texel.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

namespace texel::test {

inline const Engine& engine() {
  // Never destroyed: Oclgrind has shut down by the time that static objects are.
  static const Engine& shared = *new Engine;
  return shared;
}

inline std::vector<Format> all_formats() {
  std::vector<Format> formats;
  for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
    for (const int channels : {3, 4, 1, 2}) {
      formats.push_back({channels, depth});
    }
  }
  return formats;
}

/// Every combination that some device can run.
inline std::vector<Variant> all_variants() {
  std::vector<Variant> variants;
  for (const Layout layout : all_values<Layout>()) {
    for (const Schedule schedule : {Schedule::pixel, Schedule::tile}) {
      if (layout != Layout::automatic) {
        variants.push_back({layout, Sampling::manual, schedule});
      }
      if (is_image(layout)) {
        variants.push_back({layout, Sampling::sampler, schedule});
      }
    }
    if (layout != Layout::automatic && !is_image(layout)) {
      variants.push_back({layout, Sampling::manual, Schedule::strip});
    }
  }
  return variants;
}

template <typename PixelAt> Image drawn(Size size, Format format, const PixelAt& pixel_at) {
  reference::Picture picture({size, format});
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      picture.at(x, y) = pixel_at(x, y);
    }
  }
  return reference::to_image(picture);
}

inline Image flat(Size size, Format format, reference::Pixel pixel) {
  return drawn(size, format, [&](int /*x*/, int /*y*/) { return pixel; });
}

/// Noise in which a tenth of the samples are 0 and a tenth are white.
inline Image noise(Size size, Format format, unsigned seed = 1) {
  std::mt19937 random(seed);
  const auto sample = [&random] { return std::clamp(random() / 0x1p32 * 1.25 - 0.125, 0.0, 1.0); };
  return drawn(size, format, [&](int /*x*/, int /*y*/) {
    return reference::Pixel{sample(), sample(), sample(), sample()};
  });
}

/// Noise inside a border of one colour, which is a fifth of each side on the left and at the top.
inline Image bordered(Size size, Format format, unsigned seed = 1) {
  const reference::Picture inner(noise(size, format, seed).view());
  return drawn(size, format, [&](int x, int y) {
    const bool is_inside = x >= size.width / 5 && y >= size.height / 5 && x < size.width * 9 / 10 &&
                           y < size.height - 2;
    return is_inside ? inner.at(x, y) : reference::Pixel{0.2, 0.4, 0.6, 0.8};
  });
}

/// A layer named "23x11/5" is noise of that size in the sixth of `all_formats`.
inline Layer test_layer(const std::string& name) {
  static std::map<std::string, Layer> made;
  const auto parts = split(name.contains('/') ? std::string_view(name) : "23x11/1", '/');
  Format format = all_formats().at(std::stoi(std::string(parts.at(1))) % 12);
  format.bgr = parts.size() > 2;
  return made
      .try_emplace(name, std::make_shared<Image>(noise(parse_size(parts[0]).value(), format, 9)))
      .first->second;
}

/// The path of a .cube file of noise, with curves and a cube of these sides; 0 leaves one out.
inline std::string test_cube(int curve_side, int cube_side) {
  static const ScratchFolder folder;
  const std::string path = folder / fmt::format("{}-{}.cube", curve_side, cube_side);
  std::string text = curve_side > 0 ? fmt::format("LUT_1D_SIZE {}\n", curve_side) : "";
  text += cube_side > 0 ? fmt::format("LUT_3D_SIZE {}\n", cube_side) : "";
  text += "DOMAIN_MIN 0.1 0 -0.2\nDOMAIN_MAX 1 0.9 1.1\n";
  std::mt19937 random(4);
  for (int i = 0; i < 3 * (curve_side + cube_side * cube_side * cube_side); ++i) {
    text += fmt::format("{:.4f}{}", random() / 0x1p32, i % 3 == 2 ? '\n' : ' ');
  }
  write_file(path, text);
  return path;
}

/// An operation's example, with a file that is there.
inline std::string example_of(const Entry& entry) {
  return entry.name == "lut" ? test_cube(0, 5) : std::string(entry.example);
}

inline Pipeline parse(std::string_view text) { return Pipeline::parse(text, test_layer); }

template <typename Sample = std::uint8_t> std::vector<Sample> samples_of(View view) {
  const Image packed = Image::copy_of(view);
  const auto* first = reinterpret_cast<const Sample*>(packed.view().data);
  return {first, first + view.shape.bytes() / sizeof(Sample)};
}

inline Image run(std::string_view pipeline, const Image& source, const Variant& variant = {}) {
  return engine().run(parse(pipeline), source.view(), {variant});
}

/// Compares without printing megabytes when they differ.
inline ::testing::AssertionResult identical(View first, View second) {
  if (first.shape != second.shape) {
    return ::testing::AssertionFailure() << "the shapes differ";
  }
  const auto a = samples_of(first);
  const auto b = samples_of(second);
  const std::size_t at = std::mismatch(a.begin(), a.end(), b.begin()).first - a.begin();
  if (at == a.size()) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure()
         << "they first differ in row " << at / first.shape.row_bytes() << ", byte "
         << at % first.shape.row_bytes();
}

inline bool device_offers(const Variant& variant) {
  return variant.schedule != Schedule::strip || runs_strips(engine().device());
}

/// Runs the pipeline on each size and checks the pixels, and that the variant ran as named. If the
/// device does not offer the variant, checks that it is refused.
inline void expect_exact(const std::string& text, Format format, const Variant& variant,
                         const std::vector<Size>& sizes) {
  const Pipeline pipeline = parse(text);
  if (!device_offers(variant)) {
    EXPECT_THROW(engine().prepare(pipeline, {sizes.front(), format}, variant), UnsupportedError);
    return;
  }
  for (const Size size : sizes) {
    SCOPED_TRACE(text + " on " + to_string(size) + " " + to_string(format) + " as " +
                 to_string(variant));
    Image source =
        (pipeline.needs_pixels() ? bordered : noise)(size, format, size.width + size.height);
    if (variant.layout == Layout::image_half) {
      source = run("", source, {variant.layout}); // What is checked is the filter, not that loss.
    }
    Profile profile;
    const Image result = engine().run(pipeline, source.view(), {variant, &profile});
    const Depth coarser = std::min(format.depth, result.shape().format.depth);
    const double error =
        reference::largest_error(reference::evaluate(pipeline, source.view()), result.view());
    EXPECT_LE(error * white_level(coarser) / white_level(result.shape().format.depth),
              reference::error_bound(coarser, variant));

    int kernels = 0;
    for (const Command& command : profile.commands) {
      if (command.stage == Stage::kernel) {
        ++kernels;
        EXPECT_EQ(to_string(command.variant), to_string(variant));
      }
    }
    EXPECT_GT(kernels, 0);
  }
}

} // namespace texel::test
