#pragma once

#include "core/text.hpp"
#include "plan/pass.hpp"
#include "plan/storage.hpp"

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace texel {

/// The text of kernels/PATH, which the build embeds. Empty if there is no such file.
std::string_view kernel_file(std::string_view path);

/// The names that the top of a fragment lists under a heading such as "Provides". In a reader,
/// `*` stands for the name of an input.
std::vector<std::string> names_listed(std::string_view fragment, std::string_view heading);

/// A surface as a kernel sees it.
struct Side {
  Storage storage;
  bool is_working = false; ///< It holds a filter's own floats, between the two launches of a pass.
  std::optional<Depth> depth{}; ///< Of an input, if not the source's.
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
    names_.emplace_back(name);
    return *this;
  }
  ProgramText& flag(std::string_view name, bool value) { return define(name, value ? 1 : 0); }
  /// Defines EDGE_MIRROR, say.
  template <typename Enum> ProgramText& choose(std::string_view kind, Enum value) {
    return define(fmt::format("{}_{}", kind, upper_case(name_of(value))), "");
  }
  ProgramText& add(std::string_view path);
  /// It must come last. It may use any of our names for its own, and compile errors point into it.
  ProgramText& add_users(std::string_view file, std::string_view text,
                         const std::map<std::string, std::string>& macros = {});

  /// Adds the readers of an input, which the kernel then takes as NAME.
  ProgramText& reads(Side input, std::string_view name = "source");
  /// Reads at any position, with the edges as the sampling gives them.
  ProgramText& fetches(Side input, Sampling sampling, std::string_view name = "source");
  ProgramText& writes(Side target);

  std::string text() const { return constants_ + files_; }

private:
  ProgramText& add_text(std::string_view file, std::string_view text);
  void describe(std::string_view name, Side side, Depth depth, bool is_read);
  ProgramText& add_for(std::string_view input, const std::vector<std::string>& paths);

  std::string constants_;
  std::string files_;
  std::vector<std::string> names_; ///< All that is defined so far.
  Depth source_depth_{};
  Depth result_depth_{};
  Lanes lanes_ = Lanes::pixel;
};

/// The numbers that PARAMETERS points at: the step's, then those of each step that finishes it.
std::vector<float> parameters_of(const Pass& pass);

/// Levels per histogram.
constexpr int bins_of(Depth depth) { return depth == Depth::u8 ? 256 : 65536; }

} // namespace texel
