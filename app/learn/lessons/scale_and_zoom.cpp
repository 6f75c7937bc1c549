#include "learn/lessons/experiments.hpp"
#include "reference/reference.hpp"
#include "samples/paint.hpp"
#include "samples/samples.hpp"

namespace texel::learn {
namespace {

struct LessonFilter {
  Filter filter;
  float radius;
};
constexpr std::array<LessonFilter, 4> lesson_filters = {
    {{Filter::box, 0.5F}, {Filter::bilinear, 1}, {Filter::bicubic, 2}, {Filter::lanczos3, 3}}};

/// One size for every result, so that a driver compiles `resample` once.
constexpr Size scaled_size{140, 140};

// The only difference on the host is whose pixels are counted: the source's or the result's.
Image zoom_on_black(const Lab& lab, const char* kernel, const Image& pixels, float factor,
                    int items) {
  const cl::Image2D source = lab.image_of(pixels);
  const cl::Image2D result = lab.image_of(black_image(scaled_size));
  lab.launch(lab.kernel(kernel, source, result, factor), cl::NDRange(items, items));
  return lab.read_image(result);
}

double percent_black(View image) {
  int count = 0;
  for (int y = 0; y < image.shape.size.height; ++y) {
    for (int x = 0; x < image.shape.size.width; ++x) {
      count += level_at(image, x, y, 0) == 0 ? 1 : 0;
    }
  }
  return 100.0 * count / static_cast<double>(image.shape.size.pixels());
}

void show_mappings(const Lab& lab, Results& results) {
  constexpr int side = 84;
  constexpr float factor = 1.0F * scaled_size.width / side;
  const Image scene = tiled_scene(side);
  const Image forward = zoom_on_black(lab, "zoom_forward", scene, factor, side);
  const Image inverse = zoom_on_black(lab, "zoom_inverse", scene, factor, scaled_size.width);
  const double unwritten = 100 * (1 - 1 / (factor * factor));
  results.check("zoom_forward", "writes one pixel for each of the source's",
                std::abs(percent_black(forward.view()) - unwritten) < 1e-3
                    ? ""
                    : fmt::format("it left {:.1f}% black, and should leave {:.1f}%",
                                  percent_black(forward.view()), unwritten));
  results.show(
      "mappings",
      gallery(picture(scene.view(), "The source", 3 * side) +
              picture(forward.view(), "zoom_forward") + picture(inverse.view(), "zoom_inverse")),
      fmt::format("Zooming by {:.2f}, the forward mapping left {:.1f}% of the result unwritten, "
                  "and the inverse mapping {:.1f}%.",
                  factor, percent_black(forward.view()), percent_black(inverse.view())));
}

// The kernel finds the scale from the sizes of its two images.
Image scale_with(const Lab& lab, const Image& pixels, float radius, float widening) {
  return lab.paint(scaled_size, "resample", lab.image_of(pixels), radius, widening);
}

report::Curve weight_curve(const Lab& lab, const LessonFilter& each) {
  constexpr int points = 121;
  const cl::Buffer values = lab.zeros<float>(points);
  lab.launch(lab.kernel("plot_weight", values, each.radius), cl::NDRange(points));
  report::Curve curve{std::string(name_of(each.filter))};
  for (const float value : lab.read<float>(values)) {
    curve.points.push_back(
        {6.0 * static_cast<double>(curve.points.size()) / (points - 1) - 3, value});
  }
  return curve;
}

void show_filters(const Lab& lab, Results& results) {
  constexpr int light = 192;
  Image letters = black_image({14, 14});
  samples::fill(letters.view(), {0, 0, 14, 14}, {0.25, 0.25, 0.25});
  samples::draw_text(letters.view(), 1, 3, "Ax", 1, {light / 255.0, light / 255.0, light / 255.0});

  Html pictures;
  std::vector<report::Curve> curves;
  std::vector<std::string> peaks;
  for (const LessonFilter& each : lesson_filters) {
    const Image enlarged = scale_with(lab, letters, each.radius, 1);
    const double brightest = largest_gap(
        enlarged.view(), [](int /*x*/, int /*y*/, int channel) { return channel == 3 ? 255 : 0; });
    peaks.push_back(fmt::format("{} with {}", brightest, name_of(each.filter)));
    pictures += picture(enlarged.view(), name_of(each.filter));
    curves.push_back(weight_curve(lab, each));
  }
  results.show("filters",
               gallery(pictures) + report::line_chart({"distance in pixels"}, {"Weight"}, curves),
               fmt::format("No source pixel is brighter than {}. Enlarged ten times, the brightest "
                           "was {}.",
                           light, fmt::join(peaks, ", ")));
}

/// The root mean square distance from middle grey, where the rings are too fine for the result.
double false_detail(View shrunk) {
  const double side = shrunk.shape.size.width;
  double squares = 0;
  int count = 0;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const double radius = std::hypot(x + 0.5 - side / 2, y + 0.5 - side / 2) / side;
      if (radius > 0.3 && radius < 0.45) {
        squares += std::pow(level_at(shrunk, x, y, 0) - 127.5, 2);
        ++count;
      }
    }
  }
  return std::sqrt(squares / count);
}

void show_aliasing(const Lab& lab, Results& results) {
  constexpr int factor = 3;
  constexpr int side = factor * scaled_size.width;
  const Image plate = tiled_rgba(samples::zone_plate(side).view(), {side, side});
  Html pictures;
  std::vector<report::Bar> bars;
  const auto shrink = [&](const LessonFilter& each, int widening) {
    const Image shrunk = scale_with(lab, plate, each.radius, static_cast<float>(widening));
    const std::string name =
        fmt::format("{}, {}", name_of(each.filter), widening > 1 ? "widened" : "not widened");
    const double levels = false_detail(shrunk.view());
    pictures += picture(shrunk.view(), name);
    bars.push_back({name, {levels}, fmt::format("{:.1f} levels", levels)});
  };
  shrink(lesson_filters.back(), 1);
  shrink(lesson_filters[0], factor);
  shrink(lesson_filters[1], factor);
  shrink(lesson_filters.back(), factor);
  results.show("aliasing",
               gallery(picture(plate.view(), "The zone plate. If you see more than one set of "
                                             "rings, your screen is scaling it")) +
                   gallery(pictures) + report::stacked_bars({}, bars),
               fmt::format("Where a third of the size should be plain grey, lanczos3 left false "
                           "rings of {} (root mean square) as it stood, and of {} when widened.",
                           bars.front().remark, bars.back().remark));
}

// The bicubic weights along one axis, written out in full.
std::vector<float> matrix_of(const Lab& lab, int rows, int columns) {
  const cl::Buffer matrix = lab.zeros<float>(rows * columns);
  lab.launch(lab.kernel("weight_matrix", matrix, columns, 2.0F), cl::NDRange(rows));
  return lab.read<float>(matrix);
}

void show_matrix(const Lab& lab, Results& results) {
  constexpr int columns = 48;
  const std::vector<float> small = matrix_of(lab, 18, columns);
  std::vector<double> colours;
  for (const float weight : small) {
    const double paleness = weight == 0 ? 255 : 235 * (1 - std::sqrt(std::abs(weight) / 0.4));
    colours.insert(colours.end(),
                   {weight < 0 ? 255 : paleness, paleness, weight > 0 ? 255 : paleness});
  }

  const int rows = lab.side * 3 / 8;
  const std::vector<float> large = matrix_of(lab, rows, lab.side);
  const auto used = std::ranges::count_if(large, [](float weight) { return weight != 0; });
  results.show("matrix",
               picture(image_from(colours, columns, 3).view(),
                       "From 48 pixels (columns) to 18 (rows). Blue is above zero, red is below, "
                       "and white is zero",
                       20 * columns),
               fmt::format("From {} pixels to {}, the matrix has {} entries, of which {} ({:.1f}%) "
                           "are not zero: {:.1f} to a row.",
                           lab.side, rows, large.size(), used, 100.0 * used / large.size(),
                           1.0 * used / rows));
}

void scale_and_zoom(const Lab& lab, Results& results) {
  show_mappings(lab, results);
  show_filters(lab, results);
  show_aliasing(lab, results);
  show_matrix(lab, results);
}

void check_zoom_inverse(const Lab& lab, Results& results) {
  for (const int side : {84, 35}) {
    const Image source = noise_image({side, side});
    const float factor = 1.0F * scaled_size.width / side;
    const Image zoomed = zoom_on_black(lab, "zoom_inverse", source, factor, scaled_size.width);
    const auto nearest = [&](int x, int y, int channel) {
      return nearest_read(source.view(), (x + 0.5) / factor, (y + 0.5) / factor, channel,
                          CL_ADDRESS_CLAMP_TO_EDGE);
    };
    results.check("zoom_inverse",
                  fmt::format("picks the nearest pixel at a zoom of {:.3g}", factor),
                  mismatch(zoomed.view(), nearest));
  }
}

void check_resample(const Lab& lab, Results& results) {
  const auto check = [&](const LessonFilter& each, Size size, float widening) {
    const Image source = tiled_rgba(noise_image({23, 19}).view(), size);
    const reference::Picture exact =
        reference::evaluate(Pipeline().filter(each.filter).resize(scaled_size), source.view());
    const auto expected = [&](int x, int y, int channel) {
      return 255 * std::clamp(exact.at(x, y)[channel], 0.0, 1.0);
    };
    results.check(
        "resample",
        fmt::format("scales {} to {} with {}", to_string(size), to_string(scaled_size),
                    name_of(each.filter)),
        mismatch(scale_with(lab, source, each.radius, widening).view(), expected, one_level));
  };
  for (const LessonFilter& each : lesson_filters) {
    check(each, {14, 10}, 1);
  }
  check(lesson_filters[1], {2 * scaled_size.width, 2 * scaled_size.height}, 2);
}

double catmull_rom(double d) {
  return d < 1 ? 1 + d * d * (1.5 * d - 2.5) : d < 2 ? -0.5 * (d - 1) * (d - 2) * (d - 2) : 0;
}

void check_weight_matrix(const Lab& lab, Results& results) {
  constexpr int rows = 18;
  for (const int columns : {7, 48}) {
    const double step = 1.0 * columns / rows;
    std::vector<float> expected;
    for (int row = 0; row < rows; ++row) {
      std::vector<double> weights(columns);
      for (int x = 0; x < columns; ++x) {
        weights[x] = catmull_rom(std::abs(x + 0.5 - (row + 0.5) * step) / std::max(step, 1.0));
      }
      const double total = std::ranges::fold_left(weights, 0.0, std::plus());
      for (const double weight : weights) {
        expected.push_back(static_cast<float>(weight / total));
      }
    }
    results.check("weight_matrix", fmt::format("scales {} pixels to {}", columns, rows),
                  mismatch(matrix_of(lab, rows, columns), expected, 1e-4));
  }
}

} // namespace

Lesson scale_and_zoom_lesson() {
  return {.name = "scale-and-zoom",
          .summary = "Inverse mapping, filters, aliasing and the weight matrix",
          .experiment = scale_and_zoom,
          .exercises = {{"zoom_inverse", check_zoom_inverse},
                        {"resample", check_resample},
                        {"weight_matrix", check_weight_matrix}}};
}

} // namespace texel::learn
