#include "compare/terms.hpp"

#include <algorithm>
#include <set>

namespace texel::compare {
namespace {

constexpr std::string_view group_term = "16x16 and the like";

constexpr std::array<std::pair<std::string_view, std::string_view>, 13> glossary = {{
    {"image",
     "An OpenCL image object, which a kernel reads through functions such as read_imagef."},
    {"image-half", "An image object of 16-bit floats."},
    {"image-float", "An image object of 32-bit floats."},
    {"buffer", "Plain memory, which a kernel reads through a pointer."},
    {"buffer-rgba", "Plain memory with four samples to a pixel, so the same bytes as the image."},
    {"buffer-float4", "Plain memory with four floats to a pixel."},
    {"planar", "Plain memory with a plane for each channel."},
    {"manual", "The kernel's own code interpolates and handles the edges."},
    {"sampler", "An OpenCL sampler handles the edges, and interpolates where it can."},
    {"pixel", "One work-item makes each pixel, reading straight from the source."},
    {"tile", "A work-group shares its part of the source through local memory."},
    {"strip", "One work-item for each CPU core works on 16 pixels at once. Buffers only."},
    {group_term, "The width and height of a work-group: the work-items that run together."},
}};

std::set<std::string_view> words_of(const Row& row) {
  const Variant& variant = row.variant;
  std::set<std::string_view> words = {uses_image(row) ? "image" : "buffer"};
  if (row.kernel.name.empty()) {
    words = {name_of(variant.layout), name_of(variant.sampling), name_of(variant.schedule)};
  }
  if (has_work_groups(row) && variant.work_group != Size{}) {
    words.insert(group_term);
  }
  return words;
}

} // namespace

std::vector<std::pair<std::string, std::string>> terms_in(const DeviceResults& results) {
  std::set<std::string_view> used;
  for (const Study& study : results.studies) {
    study.for_each([&used](const Measurement& measurement, bool /*is_sweep*/) {
      for (const Row& row : measurement.rows) {
        used.merge(words_of(row));
      }
    });
  }
  std::vector<std::pair<std::string, std::string>> terms;
  for (const auto& [term, meaning] : glossary) {
    if (used.contains(term)) {
      terms.emplace_back(term, meaning);
    }
  }
  return terms;
}

std::string explanation_of(const Row& row) {
  const std::set<std::string_view> used = words_of(row);
  std::string text = row.kernel.memory.empty() ? "" : "It reads a " + row.kernel.memory + ".";
  for (const auto& [term, meaning] : glossary) {
    if (used.contains(term) && term != group_term) {
      text.append(text.empty() ? "" : " ").append(meaning);
    }
  }
  return text;
}

std::string answer_terms(bool is_program) {
  const std::string kinds = "An image is an OpenCL image object, and a buffer is plain memory.";
  return is_program ? kinds
                    : kinds + " Pixel by pixel, one work-item makes each pixel, as in most "
                              "hand-written kernels. In tiles, a work-group shares its part of the "
                              "source through local memory.";
}

} // namespace texel::compare
