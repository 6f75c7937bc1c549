// The kernel contract of docs/architecture.md, and which kernel a pass really gets.

#include "compute/opencl.hpp"
#include "engine/support.hpp"
#include "plan/jpeg_launches.hpp"
#include "plan/program.hpp"
#include "plan/submission.hpp"

#include <filesystem>
#include <regex>
#include <set>

namespace texel::test {
namespace {

using NameSet = std::set<std::string>;

struct Expected {
  const char* text;
  Schedule schedule;
  const char* fragment;
  Format format{};
};

/// One pass for each kernel, at the least radius that takes it.
const std::vector<Expected> kernels = [] {
  using enum Schedule;
  return std::vector<Expected>{{"--resize 49%", strip, "strip/separable"},
                               {"--resize 50%", strip, "strip/whole_resample"},
                               {"--resample 0,0,8,8,4,4 --filter box", strip, "strip/halve"},
                               {"--resize 130%", strip, "strip/enlarge", {4}},
                               {"--sharpen 5.3", strip, "strip/whole_symmetric"},
                               {"--sharpen 5.4", strip, "strip/symmetric_line"},
                               {"--box 27", strip, "strip/running_line"},
                               {"--box 28", strip, "strip/slide"},
                               {"--median 7", strip, "strip/stencil"},
                               {"--median 8", strip, "strip/median_counts"},
                               {"--median 5", strip, "strip/median_ranks", {1, Depth::u16}},
                               {"--invert", strip, "strip/remap"},
                               {"--rotate 90", strip, "strip/turn"},
                               {"--rotate 9", strip, "strip/warp"},
                               {"--overlay a", strip, "strip/blend"},
                               {"--clahe 2", strip, "strip/lookup"},
                               {"--auto-levels 1", strip, "measure/percentiles"},
                               {"--threshold otsu", strip, "measure/otsu_level"},
                               {"--crop 9x70 --gravity auto", strip, "measure/best_window"},
                               {"--equalize", strip, "measure/cumulate"},
                               {"--normalize", strip, "measure/reduce"},
                               {"--box 15", tile, "tile/separable"},
                               {"--clahe 2", tile, "tile/lookup"},
                               {"--adaptive-threshold 16,1", tile, "tile/make_totals"},
                               {"--sharpen 50", tile, "tile/line"},
                               {"--median 3", tile, "tile/quad_stencil"},
                               {"--median 4", tile, "tile/median_ranks"},
                               {"--flip h", tile, "tile/remap"},
                               {"--rotate 9", tile, "tile/warp"},
                               {"--mask a", tile, "tile/blend"},
                               {"--sharpen 1", pixel, "pixel/line"},
                               {"--sobel", pixel, "pixel/stencil"},
                               {"--flip h", pixel, "pixel/remap"},
                               {"--rotate 9", pixel, "pixel/warp"},
                               {"--perspective 0,0,9,1,9,8,0,9", pixel, "sampling/projection"},
                               {"--overlay a", pixel, "pixel/blend"}};
}();

std::vector<Launch> launches_for(const Pipeline& pipeline, Format format, Variant variant) {
  const Shape shape{{90, 70}, format};
  Device device = engine().device();
  device.has_avx2 = true;
  return plan_chain(plan_passes(pipeline, shape), shape, {device, variant}).launches;
}

Pipeline users_pipeline(const std::string& source) {
  return pipeline_of(op::Kernel{"my.cl", source, 1});
}

std::vector<Launch> every_launch() {
  const Shape shape{{90, 70}, {}};
  const Device& device = engine().device();
  std::vector<Launch> launches = plan_bounds(shape, 1, {device}).launches;
  launches.append_range(plan_difference(shape, true, device).launches);
  const JpegScan scan{shape.size, {{.blocks = {1, 1}}}};
  launches.append_range(jpeg::plan_counting({}, 1, {}, device).launches);
  launches.append_range(jpeg::plan_decoding(scan, {}, 1, {}, {}, device).launches);
  launches.append_range(jpeg::plan_colouring(scan, 1, {}, device).launches);
  launches.append_range(launches_for(users_pipeline("float4 pixel(PIXEL) { return at(1, 0); }")
                                         .add("kernel-input", "a", test_layer),
                                     {}, {.schedule = Schedule::tile}));
  for (const std::string& text : std::vector<std::string>{
           "--resize 200% --filter bilinear", "--rotate 9", "--lut " + test_cube(0, 2)}) {
    launches.append_range(
        launches_for(parse(text), {4}, {Layout::image, Sampling::sampler, Schedule::pixel}));
  }
  for (const Expected& kernel : kernels) {
    if (device_offers({.schedule = kernel.schedule})) {
      launches.append_range(
          launches_for(parse(kernel.text), kernel.format, {.schedule = kernel.schedule}));
    }
  }
  return launches;
}

NameSet matches(const std::string& text, const char* pattern) {
  const std::regex wanted(pattern, std::regex::multiline);
  NameSet found;
  for (auto match = std::sregex_iterator(text.begin(), text.end(), wanted);
       match != std::sregex_iterator(); ++match) {
    found.insert(match->format("$1$2$3"));
  }
  return found;
}

constexpr const char* declaration =
    R"(^#define (\w+)|^(?:(?:NO)?INLINE [^(]*?|JPEG_KERNEL )([\w*]+)\(|^(?:typedef|__constant|\}) [^;={(]*?([\w*]+)(?:;| =))";

/// Without comments, and with `*` for an input's name.
std::string code_of(std::string_view fragment) {
  const std::string code = std::regex_replace(std::string(fragment), std::regex("//.*"), "");
  return std::regex_replace(
      code, std::regex(R"(NAMED\((\w+)\)|\b(\w+)_(?:source|layer|corner|original|other)\b)"),
      "$1$2_*");
}

TEST(Contract, EachPassTakesTheKernelThatIsMeantForIt) {
  for (const auto& [text, schedule, fragment, format] : kernels) {
    if (device_offers({.schedule = schedule})) {
      EXPECT_THAT(launches_for(parse(text), format, {.schedule = schedule}),
                  ::testing::Contains(::testing::Field(
                      &Launch::program, ::testing::HasSubstr(std::string(fragment) + ".cl\""))))
          << text;
    }
  }
  if (prefers_strips(engine().device())) {
    EXPECT_THAT(
        engine().program_sources(parse("--gamma 2"), {{90, 70}}).front(),
        ::testing::AllOf(::testing::HasSubstr("LEVEL_BY_LEVEL 1"), ::testing::HasSubstr("FLAT 1")));
  }
}

TEST(EveryLaunch, PassesTheArgumentsThatItsKernelNames) {
  const cl::Device device = handle_of(engine().device());
  const cl::Context context(device);
  NameSet kernel_files;
  for (const Launch& launch : every_launch()) {
    cl::Program program(context, launch.program);
    program.build("-w -cl-kernel-arg-info");
    const cl::Kernel kernel(program, std::string(launch.kernel).c_str());
    std::vector<std::string> taken;
    for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++i) {
      const std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(i);
      const bool is_local =
          kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(i) == CL_KERNEL_ARG_ADDRESS_LOCAL;
      const char* kind = is_local                                       ? "local"
                         : type.contains('*') || type.contains("image") ? "memory"
                         : type.contains("float")                       ? "float"
                                                                        : "whole";
      taken.push_back(fmt::format("{} {}", kind, kernel.getArgInfo<CL_KERNEL_ARG_NAME>(i)));
    }
    std::vector<std::string> given;
    for (const auto& [name, passed] : launch.arguments) {
      const auto* value = std::get_if<argument::Value>(&passed);
      const char* memory =
          std::holds_alternative<argument::LocalMemory>(passed) ? "local" : "memory";
      given.push_back(fmt::format("{} {}",
                                  value == nullptr  ? memory
                                  : value->is_float ? "float"
                                                    : "whole",
                                  name));
      if (std::holds_alternative<SurfaceId>(passed)) {
        given.insert(given.end(),
                     {fmt::format("whole {}_pitch", name), fmt::format("whole {}_size", name)});
      }
    }
    EXPECT_EQ(given, taken) << launch.label << " as " << to_string(launch.variant);
    kernel_files.merge(matches(launch.program, R"re(^#line 1 "kernels/(.*)")re"));
  }
  // So that no kernel goes unchecked.
  for (const auto& entry : std::filesystem::recursive_directory_iterator(TEXEL_KERNELS)) {
    const std::string path = entry.path().lexically_relative(TEXEL_KERNELS);
    if (std::ranges::contains(names_listed(kernel_file(path), "Provides"), "run") &&
        runs_strips(engine().device())) {
      EXPECT_TRUE(kernel_files.contains(path)) << path;
    }
  }
}

TEST(Contract, EachFragmentSaysWhatItNeedsAndProvides) {
  std::map<std::string, std::string_view> fragments;
  NameSet provided;
  NameSet basic; // What every fragment may use without saying so.
  for (const auto& entry : std::filesystem::recursive_directory_iterator(TEXEL_KERNELS)) {
    const std::string path = entry.path().lexically_relative(TEXEL_KERNELS);
    if (entry.is_regular_file() && !path.starts_with("lessons")) {
      const auto names = names_listed(fragments[path] = kernel_file(path), "Provides");
      EXPECT_FALSE(names.empty()) << path;
      (path.starts_with("common") ? basic : provided).insert(names.begin(), names.end());
    }
  }
  for (const auto& [path, text] : fragments) {
    const std::string code = code_of(text);
    const NameSet needs(std::from_range, names_listed(text, "Needs"));
    const NameSet own = matches(code, declaration);
    for (const std::string& name : names_listed(text, "Provides")) {
      EXPECT_TRUE(code.contains(name)) << path << " lacks " << name;
    }
    for (const std::string& name : needs) {
      EXPECT_TRUE(code.contains(name)) << path << " does not need " << name;
    }
    for (const std::string& name : matches(code, R"(\b([A-Z_]+)\b|\b([\w*]+)\()")) {
      const bool is_borrowed = provided.contains(name) && !basic.contains(name) &&
                               !own.contains(name) && name != "run" && name != "pixel" &&
                               name != "sample" && name != "other";
      EXPECT_TRUE(!is_borrowed || needs.contains(name)) << path << " also needs " << name;
    }
  }
}

TEST(Contract, AUsersKernelMayTakeEveryNameOfOurs) {
  const Image source = noise({33, 9}, {4});
  const auto with_finish = [](const std::string& text) {
    return users_pipeline(text).then(parse("--flatten --linearise"));
  };
  const std::string plain = "float4 pixel(PIXEL) { return at(1, -1); }";
  for (const Variant variant :
       {plain_variant, {Layout::image, Sampling::sampler, Schedule::tile}}) {
    std::string greedy;
    for (const std::string& program :
         engine().program_sources(with_finish(plain), source.shape(), variant)) {
      const std::string named =
          std::regex_replace(program, std::regex(R"(NAMED\((\w+)\))"), "$1_source");
      for (const std::string& name :
           program.contains("my.cl") ? matches(named, declaration) : NameSet{}) {
        if (!name.starts_with("texel_") && name != "PIXEL" && name != "at" && name != "sample" &&
            name != "other") {
          greedy += fmt::format("char {}(void) {{ return 1; }}\n", name);
        }
      }
    }
    ASSERT_THAT(greedy, ::testing::HasSubstr("char luma("));
    EXPECT_TRUE(
        identical(engine().run(with_finish(greedy + plain), source.view(), {variant}).view(),
                  engine().run(with_finish(plain), source.view(), {variant}).view()));
  }
}

} // namespace
} // namespace texel::test
