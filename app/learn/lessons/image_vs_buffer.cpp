#include "learn/lessons/experiments.hpp"

namespace texel::learn {
namespace {

struct RoundTrip {
  cl::Event upload, kernel, download;
};

// An image object is made from a format and a size. Transfers name a rectangle of pixels.
RoundTrip blur_with_images(const Lab& lab, const std::byte* pixels, std::byte* blurred) {
  const std::size_t side = lab.side;
  const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT8);
  const cl::Image2D source(lab.context, CL_MEM_READ_ONLY, format, side, side);
  const cl::Image2D result(lab.context, CL_MEM_WRITE_ONLY, format, side, side);
  const std::array<std::size_t, 3> origin = {0, 0, 0};
  const std::array<std::size_t, 3> region = {side, side, 1};

  RoundTrip events;
  lab.queue.enqueueWriteImage(source, CL_TRUE, origin, region, 0, 0, pixels, nullptr,
                              &events.upload);
  events.kernel = lab.launch(lab.kernel("blur_image", source, result), {side, side});
  lab.queue.enqueueReadImage(result, CL_TRUE, origin, region, 0, 0, blurred, nullptr,
                             &events.download);
  return events;
}

// A buffer is made from a number of bytes. Transfers name a range of bytes.
RoundTrip blur_with_buffers(const Lab& lab, const std::byte* pixels, std::byte* blurred) {
  const std::size_t side = lab.side;
  const std::size_t bytes = side * side * 4;
  const cl::Buffer source(lab.context, CL_MEM_READ_ONLY, bytes);
  const cl::Buffer result(lab.context, CL_MEM_WRITE_ONLY, bytes);

  RoundTrip events;
  lab.queue.enqueueWriteBuffer(source, CL_TRUE, 0, bytes, pixels, nullptr, &events.upload);
  events.kernel =
      lab.launch(lab.kernel("blur_buffer", source, result, lab.side, lab.side), {side, side});
  lab.queue.enqueueReadBuffer(result, CL_TRUE, 0, bytes, blurred, nullptr, &events.download);
  return events;
}

void record_trip(const RoundTrip& events, Profile& profile) {
  profile.commands = {timestamps_of(events.upload, Stage::upload), timestamps_of(events.kernel),
                      timestamps_of(events.download, Stage::download)};
}

void show_trip_costs(const Lab& lab, const compare::Timing& image, const compare::Timing& buffer,
                     Results& results) {
  const auto as_image = [&](compare::Summary time) {
    return Timed{"the image", time, results.is_right("blur_image")};
  };
  const auto as_buffer = [&](compare::Summary time) {
    return Timed{"the buffer", time, results.is_right("blur_buffer")};
  };
  const auto bar = [](const Timed& whole, const compare::Timing& trip) {
    return report::Bar{whole.name,
                       {trip.upload.median, trip.kernel.median, trip.download.median},
                       bar_remark(whole)};
  };
  const std::vector<std::pair<std::string, std::string>> limits = {
      {"Largest image here", to_string(lab.facts.largest_image) + " pixels"},
      {"Largest buffer here", fmt::format("{} MiB", lab.facts.largest_allocation_bytes >> 20)}};
  results.show("costs",
               report::stacked_bars(
                   {"upload", "kernel", "download"},
                   {bar(as_image(image.device), image), bar(as_buffer(buffer.device), buffer)}) +
                   report::fact_list(limits),
               fmt::format("In the kernel, {}. With the transfers, {}.",
                           outcome(as_image(image.kernel), as_buffer(buffer.kernel)),
                           outcome(as_image(image.device), as_buffer(buffer.device))));
}

void image_vs_buffer(const Lab& lab, Results& results) {
  const Image source = tiled_scene(lab.side);
  Image by_image(source.shape());
  Image by_buffer(source.shape());
  const std::vector<compare::Timing> timings = warm_and_time({
      [&](Profile& profile) {
        record_trip(blur_with_images(lab, source.view().data, by_image.view().data), profile);
      },
      [&](Profile& profile) {
        record_trip(blur_with_buffers(lab, source.view().data, by_buffer.view().data), profile);
      },
  });

  const double gap = largest_gap_between(by_image.view(), by_buffer.view());
  const auto mean = [&](int x, int y, int c) { return square_mean(source.view(), x, y, c, 2); };
  const std::string claim = "gives the mean of each 5x5 square of the timed picture";
  results.check("blur_buffer", claim, mismatch(by_buffer.view(), mean, rounding));
  results.check("blur_image", claim, mismatch(by_image.view(), mean, one_level));
  results.show("pictures",
               gallery(picture(first_tile(source), "Part of the source") +
                       picture(first_tile(by_image), "From blur_image") +
                       picture(first_tile(by_buffer), "From blur_buffer")),
               gap == 0 ? "The two blurs gave exactly the same bytes."
                        : fmt::format("The two blurs differ by up to {} of 255 levels.", gap));
  show_trip_costs(lab, timings[0], timings[1], results);
}

/// Not square, so that a mix-up of width and height shows.
constexpr Size blurred_size{37, 23};

template <typename Expected>
void check_blur(const char* kernel, const Image& blurred, const Expected& expected, double bound,
                Results& results) {
  for (const bool at_edges : {false, true}) {
    const auto there = [&](int x, int y, int channel) {
      const int to_edge = std::min({x, y, blurred_size.width - 1 - x, blurred_size.height - 1 - y});
      return (to_edge < 2) == at_edges ? std::optional(expected(x, y, channel)) : std::nullopt;
    };
    results.check(kernel,
                  fmt::format("is right {} a picture of {}",
                              at_edges ? "at the edges of" : "inside", to_string(blurred_size)),
                  mismatch(blurred.view(), there, bound));
  }
}

Image blurred_in_buffers(const Lab& lab, const char* kernel, const Image& source) {
  const auto [width, height] = blurred_size;
  const cl::Buffer pixels = lab.buffer_of(samples_of<cl_uchar>(source));
  const cl::Buffer result = lab.zeros<cl_uchar4>(blurred_size.pixels());
  lab.launch(lab.kernel(kernel, pixels, result, width, height), cl::NDRange(width, height));
  return image_from(lab.read<cl_uchar>(result), width, 4);
}

void check_blur_buffer(const Lab& lab, Results& results) {
  const Image source = noise_image(blurred_size);
  const auto mean = [&](int x, int y, int c) { return square_mean(source.view(), x, y, c, 2); };
  check_blur("blur_buffer", blurred_in_buffers(lab, "blur_buffer", source), mean, rounding,
             results);
}

void check_blur_image(const Lab& lab, Results& results) {
  const Image source = noise_image(blurred_size);
  const auto mean = [&](int x, int y, int c) { return square_mean(source.view(), x, y, c, 2); };
  check_blur("blur_image", lab.paint(blurred_size, "blur_image", lab.image_of(source)), mean,
             one_level, results);
}

void check_blur_border(const Lab& lab, Results& results) {
  const Image source = noise_image(blurred_size);
  const auto mean = [&](int x, int y, int channel) {
    double sum = 0;
    for (int dy = -2; dy <= 2; ++dy) {
      for (int dx = -2; dx <= 2; ++dx) {
        sum += nearest_read(source.view(), x + dx, y + dy, channel, CL_ADDRESS_CLAMP);
      }
    }
    return sum / 25;
  };
  check_blur("blur_border", blurred_in_buffers(lab, "blur_border", source), mean, rounding,
             results);
}

} // namespace

Lesson image_vs_buffer_lesson() {
  return {.name = "image-vs-buffer",
          .summary = "The same blur on an image object and on a buffer",
          .experiment = image_vs_buffer,
          .exercises = {{"blur_buffer", check_blur_buffer},
                        {"blur_image", check_blur_image},
                        {"blur_border", check_blur_border}}};
}

} // namespace texel::learn
