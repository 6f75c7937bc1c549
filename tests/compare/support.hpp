#pragma once

#include "cli/program.hpp"
#include "codec/codec.hpp"
#include "compare/results.hpp"
#include "compare/subjects.hpp"

#include <texel/engine.hpp>

#include <cstring>

namespace texel::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr Variant image_pixel{Layout::image, Sampling::manual, Schedule::pixel, {32, 8}};
constexpr Variant image_sampler{Layout::image, Sampling::sampler, Schedule::pixel, {32, 8}};
constexpr Variant rgba_pixel{Layout::buffer_rgba, Sampling::manual, Schedule::pixel, {32, 8}};
constexpr Variant buffer_pixel{Layout::buffer, Sampling::manual, Schedule::pixel, {32, 8}};
constexpr Variant buffer_tile{Layout::buffer, Sampling::manual, Schedule::tile, {16, 16}};
constexpr Variant buffer_strip{Layout::buffer, Sampling::manual, Schedule::strip, {1, 1}};

inline const Engine& shared_engine() {
  static const Engine engine;
  return engine;
}

/// Has `in.png`, and keeps the tuning of this process and of its children in `cache`.
class WithInputAndCache : public InScratchFolder {
protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    setenv("TEXEL_CACHE_DIR", std::filesystem::absolute("cache").c_str(), 1);
    save_image("in.png", compare::generated_image({70, 50}).view());
  }
};

/// A made-up measurement of a variant.
inline compare::Row timed_row(Variant variant, double kernel_ms, double transfer_ms = 0) {
  compare::Row row{variant};
  row.timing.repeats = 5;
  row.timing.kernel = {kernel_ms};
  row.timing.device = row.timing.wall = {kernel_ms + transfer_ms};
  return row;
}

inline compare::Measurement ranked(std::vector<compare::Row> rows) {
  compare::rank_rows(rows);
  return {{{64, 64}, {}}, {{64, 64}, {}}, std::move(rows)};
}

inline bool same_pixels(const Image& first, const Image& second) {
  return first.shape() == second.shape() &&
         std::memcmp(first.view().data, second.view().data, first.shape().bytes()) == 0;
}

inline nlohmann::json json_in(const std::string& path) {
  return nlohmann::json::parse(file_text(path));
}

} // namespace texel::test
