#include "learn/lessons/experiments.hpp"
#include "samples/paint.hpp"
#include "samples/samples.hpp"

namespace texel::learn {
namespace {

constexpr Size canvas_size{216, 144};
constexpr Rect chosen_part{24, 16, 128, 80};

bool in_chosen_part(int x, int y) {
  return x >= chosen_part.x && x < chosen_part.right() && y >= chosen_part.y &&
         y < chosen_part.bottom();
}

// Copies a rectangle of the image to the same place on a black canvas in host memory. The origin
// and region are in pixels of the image; the pitch is in bytes, and describes the canvas.
Image read_part(const Lab& lab, const cl::Image2D& image, std::size_t row_pitch) {
  const std::array<std::size_t, 3> origin = {chosen_part.x, chosen_part.y, 0};
  const std::array<std::size_t, 3> region = {chosen_part.width, chosen_part.height, 1};
  Image canvas = black_image(canvas_size);
  std::byte* first_pixel = canvas.view().data + 4 * (origin[1] * canvas_size.width + origin[0]);
  lab.queue.enqueueReadImage(image, CL_TRUE, origin, region, row_pitch, 0, first_pixel);
  return canvas;
}

void show_pitches(const Lab& lab, const Image& scene, Results& results) {
  const cl::Image2D image = lab.image_of(scene);
  const std::size_t pitch = scene.shape().row_bytes();
  const Image right = read_part(lab, image, pitch);
  const Image sheared = read_part(lab, image, pitch + 4);
  const Image packed = read_part(lab, image, 0);
  const auto misplaced = [&](const Image& canvas) {
    int count = 0;
    for (int y = chosen_part.y; y < chosen_part.bottom(); ++y) {
      const Rect row{chosen_part.x, y, chosen_part.width, 1};
      count += largest_gap_between(canvas.view().region(row), scene.view().region(row)) > 0 ? 1 : 0;
    }
    return count;
  };
  results.check("enqueueReadImage", "puts every row in its place with the right pitch",
                mismatch(right.view(), [&](int x, int y, int channel) {
                  return in_chosen_part(x, y) ? std::optional(level_at(scene.view(), x, y, channel))
                                              : std::nullopt;
                }));
  results.show("pitches",
               gallery(picture(scene.view(), "The image, " + to_string(canvas_size)) +
                       picture(right.view(), fmt::format("Pitch {}: the canvas's own", pitch)) +
                       picture(sheared.view(), fmt::format("Pitch {}: a pixel more", pitch + 4)) +
                       picture(packed.view(), "Pitch 0: the region's width")),
               fmt::format("Of {} rows, {} went astray with the right pitch, {} with one pixel "
                           "more, and {} with a pitch of 0. OpenCL reported no error.",
                           chosen_part.height, misplaced(right), misplaced(sheared),
                           misplaced(packed)));
}

// The second argument of the launch is the offset; the third is how many items, not where to end.
Image invert_part(const Lab& lab, const Image& pixels) {
  const cl::Image2D source = lab.image_of(pixels);
  const cl::Image2D result = lab.image_of(pixels);
  lab.queue.enqueueNDRangeKernel(lab.kernel("invert", source, result),
                                 cl::NDRange(chosen_part.x, chosen_part.y),
                                 cl::NDRange(chosen_part.width, chosen_part.height));
  return lab.read_image(result);
}

// Six work-items in groups of three. The spare room is for a kernel that forgets the offset.
std::vector<cl_int4> ask_for_ids(const Lab& lab, int offset) {
  const cl::Buffer ids = lab.zeros<cl_int4>(6 + 2 * offset);
  lab.queue.enqueueNDRangeKernel(lab.kernel("identify", ids), cl::NDRange(offset), cl::NDRange(6),
                                 cl::NDRange(3));
  std::vector<cl_int4> all = lab.read<cl_int4>(ids);
  return {all.begin(), all.begin() + 6};
}

void show_work_offset(const Lab& lab, const Image& scene, Results& results) {
  const Image inverted = invert_part(lab, scene);
  const std::vector<cl_int4> ids = ask_for_ids(lab, 100);
  Table table{{{"get_global_id", true},
               {"get_group_id", true},
               {"get_local_id", true},
               {"get_global_size", true}}};
  for (const cl_int4& id : ids) {
    std::ranges::transform(id.s, std::back_inserter(table.rows.emplace_back()),
                           [](int value) { return fmt::to_string(value); });
  }
  results.show("work-offset",
               gallery(picture(inverted.view(), "Offset (24, 16), size (128, 80)")) +
                   to_html(table),
               fmt::format("With an offset of 100, global ids ran from {} to {}, group ids from {} "
                           "to {}, and the global size was {}.",
                           ids.front().s[0], ids.back().s[0], ids.front().s[1], ids.back().s[1],
                           ids.front().s[3]));
}

// Scaling by 1 ought to change nothing, however often it is done.
Image scale_by_one(const Lab& lab, const char* kernel, const Image& pixels, int times) {
  Image scaled = Image::copy_of(pixels.view());
  for (int i = 0; i < times; ++i) {
    scaled = lab.paint(scaled.shape().size, kernel, lab.image_of(scaled), 1.0F);
  }
  return scaled;
}

/// The x of the centre of brightness.
double balance_point(View image) {
  double moment = 0;
  double mass = 0;
  for (int y = 0; y < image.shape.size.height; ++y) {
    for (int x = 0; x < image.shape.size.width; ++x) {
      moment += x * level_at(image, x, y, 0);
      mass += level_at(image, x, y, 0);
    }
  }
  return moment / std::max(mass, 1.0);
}

void show_half_pixel(const Lab& lab, Results& results) {
  constexpr int many = 8;
  Image word = black_image({54, 30});
  samples::draw_text(word.view(), 10, 7, "texel", 1, {1, 1, 1});
  const Image right = scale_by_one(lab, "scale_right", word, many);
  const Image wrong_once = scale_by_one(lab, "scale_wrong", word, 1);
  const Image wrong = scale_by_one(lab, "scale_wrong", word, many);
  const auto drift = [&](const Image& scaled) {
    return balance_point(scaled.view()) - balance_point(word.view());
  };
  const auto at_corner = [&](int x, int y, int channel) {
    return linear_read(word.view(), x, y, channel, CL_ADDRESS_CLAMP_TO_EDGE);
  };
  results.check("scale_wrong", "by 1 gives the mean of four pixels",
                mismatch(wrong_once.view(), at_corner, one_level));
  results.show("half-pixel",
               gallery(picture(word.view(), "The source, magnified") +
                       picture(right.view(), fmt::format("scale_right, {} times", many)) +
                       picture(wrong_once.view(), "scale_wrong, once") +
                       picture(wrong.view(), fmt::format("scale_wrong, {} times", many))),
               fmt::format("scale_wrong moved the word {:.2f} pixels to the right in one pass and "
                           "{:.2f} in {}. scale_right moved it {:.2f}.",
                           drift(wrong_once), drift(wrong), many, drift(right)));
}

void offsets(const Lab& lab, Results& results) {
  const Image scene = tiled_rgba(samples::scene(canvas_size).view(), canvas_size);
  show_pitches(lab, scene, results);
  show_work_offset(lab, scene, results);
  show_half_pixel(lab, results);
}

void check_invert(const Lab& lab, Results& results) {
  const Image source = noise_image(canvas_size);
  const auto expected = [&](int x, int y, int channel) {
    return (in_chosen_part(x, y) ? inverted_level : level_at)(source.view(), x, y, channel);
  };
  results.check("invert", "changes the colours of 128x80 pixels from (24, 16), and nothing else",
                mismatch(invert_part(lab, source).view(), expected));
}

void check_identify(const Lab& lab, Results& results) {
  for (const int offset : {100, 7}) {
    std::vector<int> seen;
    std::vector<int> expected;
    for (int i = 0; const cl_int4& id : ask_for_ids(lab, offset)) {
      seen.append_range(id.s);
      expected.append_range(std::array{offset + i, i / 3, i % 3, 6});
      ++i;
    }
    results.check("identify", fmt::format("reports six items with an offset of {}", offset),
                  mismatch(seen, expected));
  }
}

void check_scale_right(const Lab& lab, Results& results) {
  const Image source = noise_image({54, 30});
  for (const float step : {1.0F, 0.25F, 1.5F}) {
    const Image scaled = lab.paint({54, 30}, "scale_right", lab.image_of(source), step);
    const auto expected = [&](int x, int y, int channel) {
      return linear_read(source.view(), (x + 0.5) * step, (y + 0.5) * step, channel,
                         CL_ADDRESS_CLAMP_TO_EDGE);
    };
    results.check("scale_right", fmt::format("scales with a step of {}", step),
                  mismatch(scaled.view(), expected, step == 1 ? 0 : coarse_weights));
  }
}

} // namespace

Lesson offsets_lesson() {
  return {.name = "offsets",
          .summary = "Origin, region, row pitch, work offsets and the half pixel",
          .experiment = offsets,
          .exercises = {{"invert", check_invert},
                        {"identify", check_identify},
                        {"scale_right", check_scale_right}}};
}

} // namespace texel::learn
