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

/// The pixel that an index stands for, or -1 for the border colour.
int addressed(int index, cl_addressing_mode address) {
  const int folded = (index + 4 * swatch_side) % (2 * swatch_side);
  switch (address) {
  case CL_ADDRESS_CLAMP:
    return index < 0 || index >= swatch_side ? -1 : index;
  case CL_ADDRESS_REPEAT:
    return folded % swatch_side;
  case CL_ADDRESS_MIRRORED_REPEAT:
    return std::min(folded, 2 * swatch_side - 1 - folded);
  default:
    return std::clamp(index, 0, swatch_side - 1);
  }
}

/// How far a picture is from the formulas in the OpenCL specification.
double gap_from_formulas(View seen, View source, cl_addressing_mode address, bool is_linear) {
  return largest_gap(seen, [&](int x, int y, int channel) {
    const auto place = [&](int pixel) {
      const double exact = swatch_side * (3 * (pixel + 0.5) / sampled_side - 1);
      return is_linear ? exact - 0.5 : std::floor(exact);
    };
    const double u = place(x);
    const double v = place(y);
    const auto corner = [&](int right, int down) -> double {
      const int column = addressed(static_cast<int>(std::floor(u)) + right, address);
      const int row = addressed(static_cast<int>(std::floor(v)) + down, address);
      return column < 0 || row < 0 ? 0 : level_at(source, column, row, channel);
    };
    return std::lerp(std::lerp(corner(0, 0), corner(1, 0), u - std::floor(u)),
                     std::lerp(corner(0, 1), corner(1, 1), u - std::floor(u)), v - std::floor(v));
  });
}

void show_sampler_grid(const Lab& lab, Results& results) {
  const Image source = swatch();
  const cl::Image2D image = lab.image_of(source);
  Html grid = picture(source.view(), "The image: 4x4 pixels", 12);
  std::array<double, 2> gaps{}; // Of NEAREST and of LINEAR.
  int count = 0;
  for (const bool normalised : {true, false}) {
    grid += report::element("h3", normalised ? "Normalised coordinates, from -1 to 2"
                                             : "Pixel coordinates, from -4 to 8");
    for (const bool is_linear : {false, true}) {
      Html row;
      for (const auto& [name, mode] : std::span(address_modes).first(normalised ? 4 : 2)) {
        const Image seen = look_through(lab, image, normalised, mode,
                                        is_linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
        double& gap = gaps.at(is_linear ? 1 : 0);
        gap = std::max(gap, gap_from_formulas(seen.view(), source.view(), mode, is_linear));
        row += picture(seen.view(), fmt::format("{} {}", name, is_linear ? "LINEAR" : "NEAREST"));
        ++count;
      }
      grid += gallery(row);
    }
  }
  results.check("NEAREST picks the pixels that the specification names", gaps[0] == 0);
  // Weights with 8 fractional bits can lose a level on each axis, and rounding half of one.
  results.check("LINEAR blends as the specification says, to 2.5 levels", gaps[1] <= 2.5);
  results.show("grid", grid,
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
    return Entrant{name, [&, sampler] {
                     const cl::Kernel kernel =
                         lab.kernel("sample", source, result, sampler, 0.0F, 0.7F);
                     return std::vector{lab.launch(kernel, cl::NDRange(lab.side, lab.side))};
                   }};
  };
  const std::vector<Timed> times =
      race({entrant("NEAREST", CL_FILTER_NEAREST), entrant("LINEAR", CL_FILTER_LINEAR)});
  results.show("costs", time_bars(times),
               fmt::format("Enlarging a picture, {}.", outcome(times[0], times[1])));
}

} // namespace

void samplers(const Lab& lab, Results& results) {
  show_sampler_grid(lab, results);
  show_filter_costs(lab, results);
}

} // namespace texel::learn
