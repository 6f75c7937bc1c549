#include "compare/subjects.hpp"

#include "ops/catalogue.hpp"
#include "samples/samples.hpp"

#include <algorithm>
#include <random>

namespace texel::compare {

std::vector<Subject> standard_subjects(const Pipeline& settings, Format format) {
  // Bilinear is what a sampler can do. At 150% its weights are sixths, which hardware must round.
  Pipeline enlarge = settings;
  enlarge.filter(settings.settings().filter.value_or(Filter::bilinear)).resize("150%");
  Pipeline look = settings;
  Operation::append(look, samples::warm_look());
  return {
      {"enlarge", enlarge, format},
      {"shrink", Pipeline(settings).resize("25%"), format},
      {"rotate", Pipeline(settings).rotate(10), format},
      {"blur", Pipeline(settings).blur(2), format},
      {"stencil", Pipeline(settings).add("convolve", "0,-1,0;-1,5,-1;0,-1,0"), format, {}, true},
      {"look", look, format}};
}

std::vector<Subject> tuning_subjects(const Pipeline& settings, Format format) {
  std::vector<Subject> subjects = standard_subjects(settings, format);
  subjects.push_back({"erode", Pipeline(settings).erode(2), format});
  subjects.push_back({"flip", Pipeline(settings).flip(Flip::horizontal), format});
  subjects.push_back({"quarter turn", Pipeline(settings).rotate(90), format});
  for (Subject& subject : subjects) {
    subject.name += " " + to_string(format);
  }
  return subjects;
}

Subject own_subject(const Pipeline& pipeline, Format format) {
  std::string name;
  for (const Operation& operation : Operation::all_of(pipeline)) {
    name += (name.empty() ? "" : ", ") + description_of(operation.action);
  }
  return {name, pipeline, format};
}

Image generated_image(Size size, bool has_alpha) {
  Image image({size, {has_alpha ? 4 : 3}});
  std::minstd_rand random;
  std::byte* next = image.view().data;
  for (std::int64_t y = 0; y < size.height; ++y) {
    for (std::int64_t x = 0; x < size.width; ++x) {
      const std::int64_t across = x % 48 - 24;
      const std::int64_t down = y % 48 - 24;
      const bool in_disc = across * across + down * down < 200;
      const bool is_light = (x / 24 + y / 24) % 2 == 0;
      const std::array<std::int64_t, 3> colour = {240 * x / size.width, is_light ? 220 : 40,
                                                  240 * y / size.height};
      for (const std::int64_t level : colour) {
        *next++ = static_cast<std::byte>((in_disc ? 240 - level : level) + random() % 16);
      }
      if (has_alpha) {
        *next++ = std::byte{255};
      }
    }
  }
  return image;
}

} // namespace texel::compare
