#include "plan/program.hpp"

#include <texel/error.hpp>

#include <algorithm>
#include <set>

namespace texel {
namespace {

std::string white_literal(Depth depth) { return fmt::format("{:.1f}f", white_level(depth)); }

std::string finishing(const Pass& pass) {
  std::string text;
  std::size_t offset = pass.step.maths.parameters.size();
  Depth depth = pass.source().format.depth;
  bool may_overshoot = !pass.step.is<family::Remap>();
  for (const Step& point : pass.finish) {
    // Run alone, a step on whole levels would have been handed clipped ones.
    const bool leaves_depth = point.result.format.depth != depth;
    if (may_overshoot && depth != Depth::f32 && (!point.maths.kernel.empty() || leaves_depth)) {
      text += "CLIP ";
    }
    if (!point.maths.kernel.empty()) {
      text +=
          fmt::format("{}(apply_{}, {}) ", point.maths.mixes_channels ? "PER_PIXEL" : "PER_SAMPLE",
                      point.maths.kernel, offset);
    }
    offset += point.maths.parameters.size();
    depth = point.result.format.depth;
    may_overshoot = true;
  }
  return text;
}

} // namespace

std::vector<std::string> names_listed(std::string_view fragment, std::string_view heading) {
  std::vector<std::string> names;
  const std::size_t start = fragment.find(fmt::format("// {}:", heading));
  if (start != std::string_view::npos) {
    const std::string_view list = fragment.substr(fragment.find(':', start) + 1);
    for (const std::string_view name : split(list.substr(0, list.find('.')), ',')) {
      names.emplace_back(name.substr(name.find_last_of(' ') + 1));
    }
  }
  return names;
}

ProgramText::ProgramText(const Pass& pass, Lanes lanes)
    : source_depth_(pass.source().format.depth), result_depth_(pass.result.format.depth),
      lanes_(lanes) {
  const Step& step = pass.step;
  const auto* blend = step.get_if<family::Blend>();
  const std::optional<TransferCurve>& curve = blend != nullptr ? blend->linear : step.linear;
  const auto finishes_all = [&pass](bool family::Point::* trait, bool value) {
    return std::ranges::all_of(
        pass.finish, [=](const Step& point) { return point.as<family::Point>().*trait == value; });
  };
  define("CHANNELS", step.result.format.channels);
  define("WHITE", white_literal(source_depth_));
  define("RESULT_WHITE", white_literal(result_depth_));
  define("BINS", bins_of(source_depth_));
  // Short series will do, unless a later step or a deeper result could magnify their error.
  const std::size_t steps = pass.finish.size() + (step.is<family::Remap>() ? 0 : 1);
  flag("EIGHT_BITS",
       source_depth_ == Depth::u8 && result_depth_ == Depth::u8 && steps == 1 && !curve);
  flag("AVERAGES", !step.is<family::Remap>());
  flag("WEIGHTED", step.weighted);
  flag("LINEAR", step.linear.has_value());
  if (curve) {
    constexpr std::array laws = {"CURVE_POWER", "CURVE_PQ", "CURVE_HLG"};
    define(laws.at(static_cast<std::size_t>(curve->law)),
           fmt::format("{:e}f, {:e}f, {:e}f, {:e}f", curve->exponent, curve->offset, curve->knee,
                       curve->slope));
  }
  flag("BLUE_FIRST", step.source.format.bgr && pass.mixes_channels());
  choose("EDGE", step.edge);

  add("common/macros.cl");
  if (lanes == Lanes::span) {
    add("common/builtins.cl").add("common/many_lanes.cl");
  } else if (lanes == Lanes::quad) {
    add("common/four_lanes.cl").add("schedules/pixel/grid.cl").add("storage/quad_words.cl");
  } else {
    add("common/one_lane.cl").add("schedules/pixel/grid.cl");
  }
  add("common/arithmetic.cl");
  if (lanes == Lanes::span) {
    add("storage/shuffles.cl").add("storage/patch.cl");
  }
  if (curve || !finishes_all(&family::Point::uses_curves, false)) {
    add("common/light.cl");
  }
  if (!pass.finish.empty()) {
    define("FINISH", finishing(pass));
    define("FINISH_WHITE", finishes_all(&family::Point::any_scale, true) ? "WHITE" : "1.0f");
  }
  std::set<std::string> added = {""};
  for (const Step& point : pass.finish) {
    if (added.insert(point.maths.kernel).second) {
      add("ops/" + point.maths.kernel + ".cl");
    }
  }
  add("common/working.cl").add("sampling/edges.cl");
}

ProgramText& ProgramText::add(std::string_view path) {
  const std::string_view text = kernel_file(path);
  if (text.empty()) {
    throw Error(fmt::format("this build has no kernels/{}", path));
  }
  names_.append_range(names_listed(text, "Provides"));
  return add_text(fmt::format("kernels/{}", path), text);
}

ProgramText& ProgramText::add_users(std::string_view file, std::string_view text,
                                    const std::map<std::string, std::string>& macros) {
  constexpr std::array offered = {"PIXEL", "pixel", "at", "sample", "other"};
  std::string definitions;
  for (const auto& [name, value] : macros) {
    definitions += fmt::format("#define {} {}\n", name, value);
  }
  for (const std::string& name : std::set(names_.begin(), names_.end())) {
    if ((text.contains(name) || definitions.contains(name)) && !name.starts_with("texel_") &&
        !std::ranges::contains(offered, name)) {
      // A macro can be forgotten. A function cannot, so the user's takes another name.
      files_ += fmt::format("#undef {}\n", name);
      files_ += name == upper_case(name) ? "" : fmt::format("#define {0} users_{0}\n", name);
    }
  }
  files_ += definitions;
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

void ProgramText::describe(std::string_view name, Side side, Depth depth, bool is_read) {
  constexpr std::array types = {"uchar", "ushort", "float", "float"};
  const Storage storage = side.storage;
  const bool is_image = storage.kind == Storage::Kind::image;
  const bool stores_levels = !is_image && storage.sample != Storage::Sample::f32;
  const std::string macro = upper_case(name);
  const auto named = [&macro](const char* trait) { return fmt::format("{}_{}", macro, trait); };
  const char* memory = is_image ? (is_read ? "__read_only image2d_t" : "__write_only image2d_t")
                                : (is_read ? "__global const uchar*" : "__global uchar*");
  define(macro, fmt::format("{0} {1}, long {1}_pitch, int2 {1}_size", memory, name));
  define((is_read ? "FROM_" : "TO_") + macro, fmt::format("{0}, {0}_pitch, {0}_size", name));
  define(named("MEMORY"), memory);
  define(named("TYPE"), types.at(static_cast<std::size_t>(storage.sample)));
  define(named("CHANNELS"), storage.channels);
  define(named("STEP"), storage.step());
  define(named("PLANES"), storage.channels / storage.step());
  define(named("BYTES"), storage.step() * storage.sample_size());
  define(named("WHITE"), white_literal(stores_levels || side.is_working ? depth : Depth::f32));
  define(named("DEPTH_WHITE"), white_literal(depth));
  flag(named("IS_IMAGE"), is_image);
  flag(named("STORES_HALVES"), storage.sample == Storage::Sample::f16);
  flag(named("PLANAR"), storage.kind == Storage::Kind::planar);
  flag(named("STORES_FLOATS"), !stores_levels);
  flag(named("IS_WHOLE"), depth != Depth::f32 && !side.is_working);
  flag(named("IS_WORKING"), side.is_working);
}

/// The preprocessor makes of each reader one for this input.
ProgramText& ProgramText::add_for(std::string_view input, const std::vector<std::string>& paths) {
  files_ += fmt::format("#define NAMED(name) name##_{}\n#define TRAIT(name) {}_##name\n", input,
                        upper_case(input));
  for (const std::string& path : paths) {
    add(path);
  }
  files_ += "#undef NAMED\n#undef TRAIT\n";
  for (std::string& name : names_) {
    name = name.ends_with('*') ? name.substr(0, name.size() - 1) + std::string(input) : name;
  }
  return *this;
}

ProgramText& ProgramText::reads(Side input, std::string_view name) {
  describe(name, input, input.depth.value_or(source_depth_), true);
  const bool is_image = input.storage.kind == Storage::Kind::image;
  return add_for(name, {"storage/read_levels.cl", lanes_ == Lanes::span ? "storage/read_span.cl"
                                                  : is_image ? "storage/read_image.cl"
                                                             : "storage/read_buffer.cl"});
}

ProgramText& ProgramText::fetches(Side input, Sampling sampling, std::string_view name) {
  reads(input, name).flag(upper_case(name) + "_HAS_SAMPLER", sampling == Sampling::sampler);
  return lanes_ == Lanes::span ? *this
                               : add_for(name, {fmt::format("sampling/{}.cl", name_of(sampling)),
                                                lanes_ == Lanes::quad ? "storage/read_quad.cl"
                                                                      : "storage/read_pixel.cl"});
}

ProgramText& ProgramText::writes(Side target) {
  describe("target", target, result_depth_, false);
  add("storage/write_levels.cl");
  if (lanes_ == Lanes::span) {
    return add("storage/write_span.cl");
  }
  add(target.storage.kind == Storage::Kind::image ? "storage/write_image.cl"
                                                  : "storage/write_buffer.cl");
  return add(lanes_ == Lanes::quad ? "storage/write_quad.cl" : "storage/write_pixel.cl");
}

std::vector<float> parameters_of(const Pass& pass) {
  std::vector<float> all = pass.step.maths.parameters;
  for (const Step& point : pass.finish) {
    all.insert(all.end(), point.maths.parameters.begin(), point.maths.parameters.end());
  }
  all.push_back(0); // A buffer cannot be empty.
  return all;
}

} // namespace texel
