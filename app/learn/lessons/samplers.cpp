#include "learn/lessons/experiments.hpp"

namespace texel::learn {
namespace {

constexpr int swatch_side = 4;
constexpr int sampled_side = 144;

struct AddressMode {
  const char* name;
  cl_addressing_mode mode;
};
constexpr std::array<AddressMode, 4> address_modes = {
    {{"CLAMP_TO_EDGE", CL_ADDRESS_CLAMP_TO_EDGE},
     {"CLAMP", CL_ADDRESS_CLAMP},
     {"REPEAT", CL_ADDRESS_REPEAT},
     {"MIRRORED_REPEAT", CL_ADDRESS_MIRRORED_REPEAT}}};

/// Red grows to the right and green downwards, and one pixel is white.
Image swatch() {
  std::vector<int> levels;
  for (int i = 0; i < swatch_side * swatch_side; ++i) {
    const std::array plain = {30 + 70 * (i % swatch_side), 30 + 60 * (i / swatch_side), 140, 255};
    for (const int level : plain) {
      levels.push_back(i == swatch_side + 1 ? 255 : level);
    }
  }
  return image_from(levels, swatch_side, 4);
}

// The image is never touched. The walk starts one image-width before it and covers three widths,
// and a width is 1 in normalised coordinates and 4 in pixels.
Image look_through(const Lab& lab, const cl::Image2D& image, bool normalised,
                   cl_addressing_mode address, cl_filter_mode filter) {
  const cl::Sampler sampler(lab.context, normalised, address, filter);
  const float width = normalised ? 1 : swatch_side;
  return lab.paint({sampled_side, sampled_side}, "sample", image, sampler, -width,
                   3 * width / sampled_side);
}

/// What the specification's formulas give for each pixel of a walk, in pixel coordinates.
auto walk_over(View source, double start, double step, cl_addressing_mode address, bool is_linear) {
  return [=](int x, int y, int channel) {
    return (is_linear ? linear_read : nearest_read)(source, start + (x + 0.5) * step,
                                                    start + (y + 0.5) * step, channel, address);
  };
}

/// Calls `visit(normalised, is_linear, name, seen, expected)` for each sampler that is defined.
template <typename Visit> void with_each_sampler(const Lab& lab, const Visit& visit) {
  const Image source = swatch();
  const cl::Image2D image = lab.image_of(source);
  for (const bool normalised : {true, false}) {
    for (const bool is_linear : {false, true}) {
      for (const auto& [name, mode] : std::span(address_modes).first(normalised ? 4 : 2)) {
        visit(normalised, is_linear, fmt::format("{} {}", name, is_linear ? "LINEAR" : "NEAREST"),
              look_through(lab, image, normalised, mode,
                           is_linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST),
              walk_over(source.view(), -swatch_side, 3.0 * swatch_side / sampled_side, mode,
                        is_linear));
      }
    }
  }
}

void show_sampler_grid(const Lab& lab, Results& results) {
  Html in_widths;
  Html in_pixels;
  std::array<double, 2> gaps{}; // Of NEAREST and of LINEAR.
  int count = 0;
  with_each_sampler(lab, [&](bool normalised, bool is_linear, const std::string& name,
                             const Image& seen, const auto& expected) {
    double& gap = gaps.at(is_linear ? 1 : 0);
    gap = std::max(gap, largest_gap(seen.view(), expected));
    (normalised ? in_widths : in_pixels) += picture(seen.view(), name, 2 * sampled_side);
    ++count;
  });
  results.show("grid",
               gallery(picture(swatch().view(), "The image: 4x4 pixels", 2 * sampled_side)) +
                   report::element("h3", "Normalised coordinates, from -1 to 2") +
                   gallery(in_widths) + report::element("h3", "Pixel coordinates, from -4 to 8") +
                   gallery(in_pixels),
               fmt::format("One image was read through {} samplers. Against the exact formulas, "
                           "NEAREST was off by at most {:.2f} of 255 levels and LINEAR by {:.2f}; "
                           "rounding to a byte accounts for up to 0.5.",
                           count, gaps[0], gaps[1]));
}

void show_filter_costs(const Lab& lab, Results& results) {
  const cl::Image2D source = lab.image_of(tiled_scene(lab.side));
  const cl::Image2D result = lab.image_of(black_image({lab.side, lab.side}));
  const auto entrant = [&](const char* name, cl_filter_mode filter) {
    const cl::Sampler sampler(lab.context, false, CL_ADDRESS_CLAMP_TO_EDGE, filter);
    return Entrant{name, "sample", [&, sampler] {
                     const cl::Kernel kernel =
                         lab.kernel("sample", source, result, sampler, 0.0F, 0.7F);
                     return std::vector{lab.launch(kernel, cl::NDRange(lab.side, lab.side))};
                   }};
  };
  const std::vector<Timed> times =
      race({entrant("NEAREST", CL_FILTER_NEAREST), entrant("LINEAR", CL_FILTER_LINEAR)}, results);
  results.show("costs", time_bars(times),
               fmt::format("Enlarging a picture, {}.", outcome(times[0], times[1])));
}

void samplers(const Lab& lab, Results& results) {
  show_sampler_grid(lab, results);
  show_filter_costs(lab, results);
}

void check_sample(const Lab& lab, Results& results) {
  with_each_sampler(lab, [&](bool normalised, bool is_linear, const std::string& name,
                             const Image& seen, const auto& expected) {
    results.check("sample",
                  fmt::format("reads through {} in {} coordinates", name,
                              normalised ? "normalised" : "pixel"),
                  mismatch(seen.view(), expected, is_linear ? coarse_weights : 0));
  });
}

void check_walks(const Lab& lab, const char* kernel, cl_addressing_mode address, bool is_linear,
                 Results& results) {
  const Image source = noise_image({5, 3});
  struct Walk {
    const char* where;
    float start, step;
  };
  for (const auto& [where, start, step] : {Walk{"inside", 0.5F, 1.0F / 128},
                                           {"past the right and bottom of", 1, 0.125F},
                                           {"before the left and top of", -17, 0.125F}}) {
    const Image seen =
        lab.paint({sampled_side, sampled_side}, kernel, lab.image_of(source), start, step);
    results.check(kernel, fmt::format("is right {} an image of 5x3", where),
                  mismatch(seen.view(), walk_over(source.view(), start, step, address, is_linear),
                           is_linear ? one_level : 0));
  }
}

void check_mirror_by_hand(const Lab& lab, Results& results) {
  check_walks(lab, "mirror_by_hand", CL_ADDRESS_MIRRORED_REPEAT, false, results);
}

void check_linear_by_hand(const Lab& lab, Results& results) {
  check_walks(lab, "linear_by_hand", CL_ADDRESS_CLAMP_TO_EDGE, true, results);
}

} // namespace

Lesson samplers_lesson() {
  return {.name = "samplers",
          .summary = "Address modes, filters and normalised coordinates",
          .experiment = samplers,
          .exercises = {{"sample", check_sample},
                        {"mirror_by_hand", check_mirror_by_hand},
                        {"linear_by_hand", check_linear_by_hand}}};
}

} // namespace texel::learn
