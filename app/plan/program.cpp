#include "plan/program.hpp"

#include "core/text.hpp"
#include "plan/own_names.hpp"

#include <texel/error.hpp>

#include <algorithm>
#include <set>

namespace texel {
namespace {

std::string white_literal(Depth depth) { return fmt::format("{:.1f}f", white_level(depth)); }

std::string upper_case(std::string_view name) {
  std::string text(name);
  std::ranges::transform(text, text.begin(), [](char letter) {
    return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  });
  return text;
}

std::string finishing(const Pass& pass) {
  std::string text;
  std::size_t offset = pass.step.parameters.size();
  Depth depth = pass.source.format.depth;
  bool may_overshoot = pass.step.family != Family::remap;
  for (const Step& point : pass.finish) {
    // Run alone, a step on whole levels would have been handed clipped ones.
    const bool leaves_depth = point.result.format.depth != depth;
    if (may_overshoot && depth != Depth::f32 && (!point.kernel.empty() || leaves_depth)) {
      text += "CLIP ";
    }
    if (!point.kernel.empty()) {
      text += fmt::format("{}(apply_{}, {}) ", point.mixes_channels ? "PER_PIXEL" : "PER_SAMPLE",
                          point.kernel, offset);
    }
    offset += point.parameters.size();
    depth = point.result.format.depth;
    may_overshoot = true;
  }
  return text;
}

std::string reader_of(Storage storage) {
  return storage.kind == Storage::Kind::image ? "storage/read_image.cl" : "storage/read_buffer.cl";
}

} // namespace

ProgramText::ProgramText(const Pass& pass, Lanes lanes)
    : source_format_(pass.source.format), result_format_(pass.result.format), lanes_(lanes) {
  define("CHANNELS", source_format_.channels);
  define("WHITE", white_literal(source_format_.depth));
  define("RESULT_WHITE", white_literal(result_format_.depth));
  define("BINS", bins_of(source_format_.depth));
  // Short series will do, unless a later step or a deeper result could magnify their error.
  const std::size_t steps = pass.finish.size() + (pass.step.family == Family::remap ? 0 : 1);
  flag("EIGHT_BITS", source_format_.depth == Depth::u8 && result_format_.depth == Depth::u8 &&
                         steps == 1 && !pass.step.linear);
  flag("AVERAGES", pass.step.family != Family::remap);
  flag("WEIGHTED", pass.step.weighted);
  flag("LINEAR", pass.step.linear.has_value());
  if (const std::optional<TransferCurve>& curve = pass.step.linear) {
    constexpr std::array laws = {"CURVE_POWER", "CURVE_PQ", "CURVE_HLG"};
    define(laws.at(static_cast<std::size_t>(curve->law)),
           fmt::format("{:e}f, {:e}f, {:e}f, {:e}f", curve->exponent, curve->offset, curve->knee,
                       curve->slope));
  }
  flag("BLUE_FIRST", source_format_.bgr && pass.mixes_channels());
  define("EDGE_" + upper_case(name_of(pass.step.edge)), "");
  if (pass.step.family == Family::warp) {
    define("FILTER_" + upper_case(name_of(pass.step.filter)), "");
  }

  add("common/macros.cl");
  if (lanes == Lanes::span) {
    add("common/builtins.cl").add("common/many_lanes.cl");
  } else if (lanes == Lanes::quad) {
    add("common/four_lanes.cl").add("schedules/pixel/grid.cl").add("storage/quad_words.cl");
  } else {
    add("common/one_lane.cl").add("schedules/pixel/grid.cl");
  }
  add("common/arithmetic.cl");
  if (pass.step.linear || std::ranges::any_of(pass.finish, &Step::uses_curves)) {
    add("common/light.cl");
  }
  if (!pass.finish.empty()) {
    define("FINISH", finishing(pass));
    define("FINISH_WHITE", std::ranges::all_of(pass.finish, &Step::any_scale) ? "WHITE" : "1.0f");
  }
  std::set<std::string> added = {""};
  for (const Step& point : pass.finish) {
    if (added.insert(point.kernel).second) {
      add("ops/" + point.kernel + ".cl");
    }
  }
  add("common/coding.cl").add("sampling/edges.cl");
}

ProgramText& ProgramText::add(std::string_view path) {
  const std::string_view text = kernel_file(path);
  if (text.empty()) {
    throw Error(fmt::format("this build has no kernels/{}", path));
  }
  return add_text(fmt::format("kernels/{}", path), text);
}

ProgramText& ProgramText::add_users(std::string_view file, std::string_view text) {
  files_ = with_names_apart(constants_ + files_, text);
  constants_.clear();
  return add_text(file, text);
}

ProgramText& ProgramText::add_text(std::string_view file, std::string_view text) {
  std::string name = replaced(std::string(file), "\\", "\\\\");
  // Intel's compiler ends the name at a double quote, even an escaped one.
  name = replaced(replaced(name, "\"", "'"), "?", "\\?");
  name = replaced(replaced(name, "\n", "\\n"), "\r", "\\r");
  files_ += fmt::format("\n#line 1 \"{}\"\n{}\n", name, text);
  return *this;
}

void ProgramText::describe(std::string_view name, Side side, Depth depth) {
  constexpr std::array types = {"uchar", "ushort", "float", "float"};
  const Storage storage = side.storage;
  const bool stores_levels =
      storage.kind != Storage::Kind::image && storage.sample != Storage::Sample::f32;
  const auto named = [name](const char* part) { return fmt::format("{}_{}", name, part); };
  define(named("TYPE"), types.at(static_cast<std::size_t>(storage.sample)));
  define(named("CHANNELS"), storage.channels);
  define(named("WHITE"), white_literal(stores_levels || side.decoded ? depth : Depth::f32));
  flag(named("IS_IMAGE"), storage.kind == Storage::Kind::image);
  flag(named("STORES_HALVES"), storage.sample == Storage::Sample::f16);
  flag(named("PLANAR"), storage.kind == Storage::Kind::planar);
  flag(named("STORES_FLOATS"), !stores_levels);
  flag(named("IS_WHOLE"), depth != Depth::f32 && !side.decoded);
  flag(named("IS_DECODED"), side.decoded);
}

ProgramText& ProgramText::reads(Side source) {
  describe("SOURCE", source, source_format_.depth);
  add("storage/read_levels.cl");
  return lanes_ == Lanes::span ? add("storage/shuffles.cl").add("storage/read_span.cl")
                               : add(reader_of(source.storage));
}

ProgramText& ProgramText::fetches(Side source, Sampling sampling) {
  reads(source).add(fmt::format("sampling/{}.cl", name_of(sampling)));
  return add(lanes_ == Lanes::quad ? "storage/read_quad.cl" : "storage/read_pixel.cl");
}

ProgramText& ProgramText::also_reads(Side original) {
  describe("ORIGINAL", original, source_format_.depth);
  for (const std::string& path :
       {std::string("storage/read_levels.cl"), reader_of(original.storage)}) {
    const std::string text = replaced(std::string(kernel_file(path)), "source", "original");
    add_text("kernels/" + path, replaced(text, "SOURCE", "ORIGINAL"));
  }
  return *this;
}

ProgramText& ProgramText::writes(Side target) {
  describe("TARGET", target, result_format_.depth);
  add("storage/write_levels.cl");
  if (lanes_ == Lanes::span) {
    return add("storage/write_span.cl");
  }
  add(target.storage.kind == Storage::Kind::image ? "storage/write_image.cl"
                                                  : "storage/write_buffer.cl");
  return add(lanes_ == Lanes::quad ? "storage/write_quad.cl" : "storage/write_pixel.cl");
}

std::vector<float> parameters_of(const Pass& pass) {
  std::vector<float> all = pass.step.parameters;
  for (const Step& point : pass.finish) {
    all.insert(all.end(), point.parameters.begin(), point.parameters.end());
  }
  all.push_back(0); // A buffer cannot be empty.
  return all;
}

} // namespace texel
