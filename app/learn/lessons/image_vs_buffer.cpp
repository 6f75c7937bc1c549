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
  const auto bar = [](const char* name, const compare::Timing& trip) {
    return report::Bar{name,
                       {trip.upload.median, trip.kernel.median, trip.download.median},
                       in_ms(trip.device.median)};
  };
  const std::vector<std::pair<std::string, std::string>> limits = {
      {"Largest image here", to_string(lab.facts.largest_image) + " pixels"},
      {"Largest buffer here", fmt::format("{} MiB", lab.facts.largest_allocation_bytes >> 20)}};
  results.show("costs",
               report::stacked_bars({"upload", "kernel", "download"},
                                    {bar("image", image), bar("buffer", buffer)}) +
                   report::fact_list(limits),
               fmt::format("In the kernel, {}. With the transfers, {}.",
                           outcome({"the image", image.kernel}, {"the buffer", buffer.kernel}),
                           outcome({"the image", image.device}, {"the buffer", buffer.device})));
}

} // namespace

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
  results.check("blur_buffer gives the mean of each 5x5 square",
                largest_gap(by_buffer.view(), mean) <= 0.5);
  results.check("blur_image agrees with blur_buffer to one level", gap <= 1);
  results.show("pictures",
               gallery(picture(first_tile(source), "Part of the source") +
                       picture(first_tile(by_image), "From blur_image") +
                       picture(first_tile(by_buffer), "From blur_buffer")),
               gap == 0 ? "The two blurs gave exactly the same bytes."
                        : fmt::format("The two blurs differ by up to {} of 255 levels.", gap));
  show_trip_costs(lab, timings[0], timings[1], results);
}

} // namespace texel::learn
