#pragma once

#include "plan/pass.hpp"
#include "plan/storage.hpp"

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace texel {

/// The text of kernels/PATH, which the build embeds. Empty if there is no such file.
std::string_view kernel_file(std::string_view path);

/// A surface as a kernel sees it.
struct Side {
  Storage storage;
  bool decoded = false; ///< It holds a filter's own floats, between the two launches of a pass.
};

/// How many neighbours in a row a work-item holds at once.
enum class Lanes : std::uint8_t { pixel, quad, span };

/// Joins kernel files into one OpenCL C program, with its constants first.
class ProgramText {
public:
  ProgramText() = default;
  /// Starts with the types and the pixel coding of a pass.
  ProgramText(const Pass& pass, Lanes lanes);

  template <typename Value> ProgramText& define(std::string_view name, const Value& value) {
    constants_ += fmt::format("#define {} {}\n", name, value);
    return *this;
  }
  ProgramText& flag(std::string_view name, bool value) { return define(name, value ? 1 : 0); }
  ProgramText& add(std::string_view path);
  /// It must come last. Compile errors will point into the user's file.
  ProgramText& add_users(std::string_view file, std::string_view text);

  ProgramText& reads(Side source);
  /// A second surface to read, under the name "original".
  ProgramText& also_reads(Side original);
  /// Reads at any position, with the edges as the sampling gives them.
  ProgramText& fetches(Side source, Sampling sampling);
  ProgramText& writes(Side target);

  std::string text() const { return constants_ + files_; }

private:
  ProgramText& add_text(std::string_view file, std::string_view text);
  void describe(std::string_view name, Side side, Depth depth);

  std::string constants_;
  std::string files_;
  Format source_format_;
  Format result_format_;
  Lanes lanes_ = Lanes::pixel;
};

/// The numbers that PARAMETERS points at: the step's, then those of each step that finishes it.
std::vector<float> parameters_of(const Pass& pass);

/// Levels per histogram.
constexpr int bins_of(Depth depth) { return depth == Depth::u8 ? 256 : 65536; }

} // namespace texel
