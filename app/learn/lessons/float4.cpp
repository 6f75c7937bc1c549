#include "learn/lessons/experiments.hpp"

namespace texel::learn {
namespace {

using Floats = std::vector<float>;

// An image of one pixel, in a format of the caller's choice.
Floats read_as_float4(const Lab& lab, cl_channel_order order, cl_channel_type type, void* stored) {
  const cl::Image2D image(lab.context, CL_MEM_COPY_HOST_PTR, cl::ImageFormat(order, type), 1, 1, 0,
                          stored);
  const cl::Buffer seen = lab.zeros<float>(4);
  lab.launch(lab.kernel("read_one", image, seen), cl::NDRange(1));
  return lab.read<float>(seen);
}

void show_reads(const Lab& lab, Results& results) {
  Table table{{{"Order"}, {"Type"}, {"Stored in memory"}, {"read_imagef gives (x, y, z, w)"}}};
  int right = 0;
  const auto try_format = [&](cl_channel_order order, cl_channel_type type, const char* type_name,
                              auto stored, const Floats& expected) {
    const Floats seen = read_as_float4(lab, order, type, stored.data());
    const char* order_name = order == CL_RGBA ? "RGBA" : "BGRA";
    results.check("read_one", fmt::format("converts {} {}", order_name, type_name),
                  mismatch(seen, expected, 1e-6));
    right += results.checks.back().passed() ? 1 : 0;
    table.rows.push_back({order_name, type_name,
                          fmt::format(fmt::runtime(type == CL_HALF_FLOAT ? "{:#06x}" : "{}"),
                                      fmt::join(stored, ", ")),
                          fmt::format("{:.5g}", fmt::join(seen, ", "))});
  };
  const std::array<cl_uchar, 4> bytes = {255, 128, 0, 51};
  try_format(CL_RGBA, CL_UNORM_INT8, "UNORM_INT8", bytes, {1, 128 / 255.F, 0, 0.2F});
  try_format(CL_BGRA, CL_UNORM_INT8, "UNORM_INT8", bytes, {0, 128 / 255.F, 1, 0.2F});
  try_format(CL_RGBA, CL_UNORM_INT16, "UNORM_INT16", std::array<cl_ushort, 4>{65535, 128, 0, 13107},
             {1, 128 / 65535.F, 0, 0.2F});
  try_format(CL_RGBA, CL_HALF_FLOAT, "HALF_FLOAT",
             std::array<cl_half, 4>{0x3c00, 0x3800, 0xc000, 0x4900}, {1, 0.5F, -2, 10});
  try_format(CL_RGBA, CL_FLOAT, "FLOAT", std::array{1.F, 0.5F, -2.F, 10.F}, {1, 0.5F, -2, 10});
  results.show("reads", to_html(table),
               fmt::format("One kernel read {} formats, and {} came back as the specification "
                           "says.",
                           table.rows.size(), right));
}

// The same bytes as before. Only the type that the image is made with differs.
std::vector<cl_uint> read_as_uint4(const Lab& lab, std::array<cl_uchar, 4> stored) {
  const cl::Image2D image(lab.context, CL_MEM_COPY_HOST_PTR,
                          cl::ImageFormat(CL_RGBA, CL_UNSIGNED_INT8), 1, 1, 0, stored.data());
  const cl::Buffer seen = lab.zeros<cl_uint>(4);
  lab.launch(lab.kernel("read_integers", image, seen), cl::NDRange(1));
  return lab.read<cl_uint>(seen);
}

void show_integers(const Lab& lab, Results& results) {
  const std::vector<cl_uint> seen = read_as_uint4(lab, {255, 128, 0, 51});
  results.check("read_integers", "gives the stored numbers", mismatch(seen, {255, 128, 0, 51}));
  results.show(
      "integers", {},
      fmt::format("From RGBA UNSIGNED_INT8, read_imageui gave the bytes 255, 128, 0, 51 as "
                  "({}).",
                  fmt::join(seen, ", ")));
}

struct Written {
  std::vector<cl_uchar> by_image, rounded, cut_off;
};

Written write_colour(const Lab& lab, cl_float4 colour) {
  const cl::Image2D image = lab.image_of(black_image({1, 1}));
  const cl::Buffer converted = lab.zeros<cl_uchar>(8);
  lab.launch(lab.kernel("write_one", colour, image, converted), cl::NDRange(1));
  const std::vector<cl_uchar> bytes = lab.read<cl_uchar>(converted);
  return {samples_of<cl_uchar>(lab.read_image(image)),
          {bytes.begin(), bytes.begin() + 4},
          {bytes.begin() + 4, bytes.end()}};
}

void show_writes(const Lab& lab, Results& results) {
  const cl_float4 colour = {{-0.25F, 0.25F, 0.999F, 1.5F}};
  const Written written = write_colour(lab, colour);
  Table table{{{"Float", true},
               {"Times 255", true},
               {"write_imagef", true},
               {"convert_uchar4_sat_rte", true},
               {"convert_uchar4_sat", true}}};
  for (int i = 0; i < 4; ++i) {
    table.rows.push_back({fmt::to_string(colour.s[i]), fmt::format("{:.2f}", 255.0 * colour.s[i]),
                          fmt::to_string(written.by_image[i]), fmt::to_string(written.rounded[i]),
                          fmt::to_string(written.cut_off[i])});
  }
  results.show("writes", to_html(table),
               fmt::format("{} became {} through write_imagef, and {} through a conversion that "
                           "was not asked to round.",
                           colour.s[2], written.by_image[2], written.cut_off[2]));
}

Floats planes_of(const Floats& interleaved) {
  Floats planes(interleaved.size());
  for (std::size_t i = 0; i < planes.size(); ++i) {
    planes[i % 4 * (planes.size() / 4) + i / 4] = interleaved[i];
  }
  return planes;
}

Floats halfway_to_grey(Floats pixels) {
  for (std::size_t i = 0; i < pixels.size(); i += 4) {
    const double grey = 0.299 * pixels[i] + 0.587 * pixels[i + 1] + 0.114 * pixels[i + 2];
    for (std::size_t channel = 0; channel < 3; ++channel) {
      pixels[i + channel] = static_cast<float>((pixels[i + channel] + grey) / 2);
    }
  }
  return pixels;
}

struct Way {
  const char* kernel;
  const cl::Buffer& source;
  int items;
  const Floats& expected;
};

// The host does the same for every layout: only the kernel knows what the floats mean.
cl::Event launch_way(const Lab& lab, const Way& way, const cl::Buffer& result) {
  return lab.launch(lab.kernel(way.kernel, way.source, result), cl::NDRange(way.items));
}

/// Leaves what the first way made in `first_result`.
std::vector<Timed> race_ways(const Lab& lab, const std::vector<Way>& ways, Results& results,
                             Floats& first_result) {
  std::vector<Entrant> entrants;
  for (const Way& way : ways) {
    const cl::Buffer result = lab.zeros<float>(way.expected.size());
    launch_way(lab, way, result);
    Floats made = lab.read<float>(result);
    results.check(way.kernel, "is right on the timed picture", mismatch(made, way.expected, 1e-3));
    if (entrants.empty()) {
      first_result = std::move(made);
    }
    entrants.push_back({way.kernel, way.kernel,
                        [&, result] { return std::vector{launch_way(lab, way, result)}; }});
  }
  return race(entrants, results);
}

void show_layouts(const Lab& lab, Results& results) {
  const Image scene = tiled_scene(lab.side);
  const int pixels = lab.side * lab.side;
  const Floats samples = samples_of<float>(scene);
  const cl::Buffer interleaved = lab.buffer_of(samples);
  const Floats planes = planes_of(samples);
  const cl::Buffer planar = lab.buffer_of(planes);
  const Floats mixed = halfway_to_grey(samples);
  const Floats mixed_planes = planes_of(mixed);

  Floats made;
  const std::vector<Timed> mixes =
      race_ways(lab,
                {{"mix_scalar", interleaved, pixels, mixed},
                 {"mix_vector", interleaved, pixels, mixed},
                 {"mix_planar", planar, pixels, mixed_planes},
                 {"mix_planar_vector", planar, pixels / 4, mixed_planes}},
                results, made);
  results.show(
      "mixes",
      gallery(picture(first_tile(scene), "Part of the source") +
              picture(first_tile(image_from(made, lab.side, 4)), "From mix_scalar")) +
          time_bars(mixes),
      fmt::format("On interleaved pixels, {}. Of each layout's best, {}.",
                  outcome(mixes[0], mixes[1]),
                  outcome(fastest(std::span(mixes).first(2)), fastest(std::span(mixes).last(2)))));

  const Floats green(planes.begin() + pixels, planes.begin() + 2 * pixels);
  const std::vector<Timed> picks = race_ways(
      lab,
      {{"green_interleaved", interleaved, pixels, green}, {"green_planar", planar, pixels, green}},
      results, made);
  results.show("green", time_bars(picks),
               fmt::format("For one channel alone, {}.", outcome(picks[0], picks[1])));
}

void float4_pixels(const Lab& lab, Results& results) {
  show_reads(lab, results);
  show_integers(lab, results);
  show_writes(lab, results);
  show_layouts(lab, results);
}

// write_imagef may be 0.6 of a level out, which leaves it no choice for any of these values.
void check_write_one(const Lab& lab, Results& results) {
  const auto check = [&](const char* which, cl_float4 colour, const std::vector<cl_uchar>& rounded,
                         const std::vector<cl_uchar>& cut_off) {
    const Written written = write_colour(lab, colour);
    const std::string values = fmt::format("({}), {} 0 to 1", fmt::join(colour.s, ", "), which);
    results.check("write_one", "writes to the image " + values,
                  mismatch(written.by_image, rounded));
    results.check("write_one", "rounds " + values, mismatch(written.rounded, rounded));
    results.check("write_one", "cuts off " + values, mismatch(written.cut_off, cut_off));
  };
  check("within", {{0.45F, 0.25F, 0.999F, 0.75F}}, {115, 64, 255, 191}, {114, 63, 254, 191});
  check("outside", {{-0.25F, 1.5F, 3, -2}}, {0, 255, 255, 0}, {0, 255, 255, 0});
}

void check_on_noise(const Lab& lab, const char* kernel, const char* claim,
                    const std::function<Floats(const Floats&)>& expect, Results& results) {
  constexpr int pixels = 60;
  const Floats samples = noise_values<float>(4 * pixels);
  const Floats expected = expect(samples);
  const cl::Buffer source = lab.buffer_of(samples);
  const cl::Buffer result = lab.zeros<float>(samples.size());
  launch_way(lab, {kernel, source, pixels, expected}, result);
  results.check(kernel, claim, mismatch(lab.read<float>(result), expected, 1e-3));
}

void check_mix_vector(const Lab& lab, Results& results) {
  check_on_noise(lab, "mix_vector", "moves 60 colours halfway to grey, and keeps their alpha",
                 halfway_to_grey, results);
}

void check_to_planes(const Lab& lab, Results& results) {
  check_on_noise(lab, "to_planes", "makes four planes of 60 pixels", planes_of, results);
}

void check_invert_integers(const Lab& lab, Results& results) {
  const Image source = noise_image({9, 5});
  const cl::Image2D from = lab.image_of(source, CL_UNSIGNED_INT8);
  const cl::Image2D to = lab.image_of(black_image({9, 5}), CL_UNSIGNED_INT8);
  lab.launch(lab.kernel("invert_integers", from, to), cl::NDRange(9, 5));
  const auto inverse = [&](int x, int y, int channel) {
    return inverted_level(source.view(), x, y, channel);
  };
  results.check("invert_integers", "inverts the colours of 9x5 pixels, and keeps their alpha",
                mismatch(lab.read_image(to).view(), inverse));
}

} // namespace

Lesson float4_lesson() {
  return {.name = "float4",
          .summary = "What a pixel holds; scalar and vector; interleaved and planar",
          .experiment = float4_pixels,
          .exercises = {{"write_one", check_write_one},
                        {"mix_vector", check_mix_vector},
                        {"to_planes", check_to_planes},
                        {"invert_integers", check_invert_integers}}};
}

} // namespace texel::learn
