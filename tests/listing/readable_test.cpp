#include "compute/opencl.hpp"
#include "engine/support.hpp"
#include "listing/lexemes.hpp"
#include "listing/readable.hpp"
#include "ops/catalogue.hpp"
#include "scratch_folder.hpp"

#include <fmt/core.h>

namespace {
int programs_rewritten = 0;
}

extern "C" {
decltype(clCreateProgramWithSource) __real_clCreateProgramWithSource;

/// Every program that the engine builds in this test is the readable one.
cl_program __wrap_clCreateProgramWithSource(cl_context context, cl_uint /*count*/,
                                            const char** sources, const std::size_t* /*lengths*/,
                                            cl_int* error) {
  const std::string text = texel::listing::readable(sources[0]);
  const char* start = text.c_str();
  ++programs_rewritten;
  return __real_clCreateProgramWithSource(context, 1, &start, nullptr, error);
}
}

namespace texel::listing {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::array all_schedules = {Schedule::pixel, Schedule::tile, Schedule::strip};

std::vector<std::string> example_pipelines() {
  std::vector<std::string> texts = {"--median 3",
                                    "--median 20",
                                    "--box 20",
                                    "--erode 20 --edge repeat",
                                    "--blur 3 --edge zero --linear",
                                    "--rotate 90",
                                    "--resize 200% --edge mirror",
                                    "--resize 50% --contrast 1.2 --saturation 1.5 --gamma 2.2"};
  for (const Entry& entry : catalogue()) {
    if (entry.name != "kernel") {
      texts.push_back(fmt::format("--{} {}", entry.name, test::example_of(entry)));
    }
  }
  return texts;
}

// Each program takes a while to compile, so the operations and schedules take turns.
TEST(ReadablePrograms, CompileAloneAndGiveTheSamePixels) {
  const bool is_exhaustive = std::getenv("TEXEL_EXHAUSTIVE") != nullptr;
  const std::vector<Format> formats = test::all_formats();
  std::size_t turn = 0;
  for (const std::string& text : example_pipelines()) {
    for (const Schedule schedule : all_schedules) {
      if (++turn % 19 == 0 || is_exhaustive) {
        const bool on_image =
            schedule != Schedule::strip && turn % 2 == 0 && test::engine().device().has_images;
        test::expect_exact(text, formats[turn % 7 * 5 % formats.size()],
                           {on_image ? Layout::image : Layout::buffer, Sampling::manual, schedule},
                           {{130, 110}});
      }
    }
  }
  EXPECT_GE(programs_rewritten, 5);
}

TEST(ReadablePrograms, HaveNoMacrosAndFitThePage) {
  for (const std::string& text : example_pipelines()) {
    const Pipeline pipeline = test::parse(text);
    if (pipeline.needs_pixels()) {
      continue;
    }
    const Variant variant{.schedule = Schedule::pixel};
    for (const auto& program : test::engine().program_sources(pipeline, {{130, 110}}, variant)) {
      const std::string shown = readable(program);
      EXPECT_THAT(shown, AllOf(HasSubstr("__kernel"), Not(HasSubstr("#define")),
                               Not(HasSubstr("#if")), Not(HasSubstr("if (0)"))))
          << text;
      for (const std::string_view line : split(shown, '\n')) {
        EXPECT_LE(line.substr(0, line.find("//")).size(), 100U) << text;
      }
    }
  }
}

class UsersKernel : public test::InScratchFolder {
protected:
  static Pipeline pipeline_of(std::string_view code) {
    test::write_file("mine.cl", code);
    return Pipeline().kernel("mine.cl");
  }
  static std::string shown(std::string_view code, const Variant& variant = plain_variant,
                           Format format = {}) {
    for (const std::string& program :
         test::engine().program_sources(pipeline_of(code), {{64, 64}, format}, variant)) {
      if (program.contains("mine.cl")) {
        return readable(program);
      }
    }
    throw std::logic_error("no program holds the kernel");
  }
};

TEST_F(UsersKernel, OfTwoLinesTakesAtMost120WithItsHeading) {
  for (const Variant& variant : test::all_variants()) {
    for (const int channels : {3, 4}) {
      if (variant.schedule != Schedule::strip) {
        const std::string text =
            shown("#define RADIUS 1\nfloat4 pixel(PIXEL) { return at(1, 0) - at(-1, 0); }\n",
                  variant, {channels});
        EXPECT_LE(std::ranges::count(text, '\n'), 119) << to_string(variant) << channels;
      }
    }
  }
}

TEST_F(UsersKernel, KeepsItsMeaningAndComments) {
  constexpr std::string_view code = "\xef\xbb\xbf#define HALF(x) ((x) / 2)\r\n"
                                    "#warning unfinished\r\n"
                                    R"(#define BACK -1
enum { one = 1, two };
struct Pair { float a, b; };
typedef struct Tagged { int n; } Named;
constant float table[] = {1.0f, /* within */ 0.5f};
float unused(float x) { return x; }
static inline float same(float x) { return x; }
/* Halves it,
   the long way. */
float4 pixel(PIXEL) {
  struct Pair pair = {HALF(1 ? 1 : 2.0f), same(1) / 2}; // Both are a half.
  struct Tagged tagged = {-BACK};
  int count = 0;
  do { ++count; } while (count < two);
  switch (count) { case 2: count -= - -1; break; default: return 0.0f; }
  if (count != one) return 0.0f; else if (tagged.n != 1) return 1.0f;
#pragma unroll 2 // Twice.
  for (int i = 0; i < 2; i++) pair.a *= table[i];
#if __OPENCL_VERSION__ < 110
#error too old
#endif
  return at(0, 0) * (pair.a + HALF(pair.b));
})";
  EXPECT_THAT(shown(code), AllOf(HasSubstr("// From mine.cl:\n"), HasSubstr("/* Halves it,"),
                                 HasSubstr("; // Both are a half.\n"), Not(HasSubstr("HALF")),
                                 Not(HasSubstr("unused")), Not(HasSubstr("too old"))));
  const Image result =
      test::engine().run(pipeline_of(code), test::flat({1, 1}, {1}, {0.8}).view(), {plain_variant});
  EXPECT_THAT(test::samples_of(result.view()), testing::ElementsAre(102));
}

TEST_F(UsersKernel, ThatCannotBeReadSaysWhy) {
  EXPECT_THAT([] { shown("// One.\n#error unfinished\nfloat4 pixel(PIXEL) { return 0; }"); },
              test::throws_naming<UsageError>("mine.cl:2", "unfinished"));
  EXPECT_THAT([] { shown("float4 pixel(PIXEL) { return at(0, 0; }"); },
              test::throws_naming<UsageError>("mine.cl"));
  EXPECT_THAT([] { shown("float4 pixel(PIXEL) { return (0; }"); },
              test::throws_naming<UsageError>("brackets"));
}

TEST(Readable, FoldsWhatMacrosMadeConstant) {
  EXPECT_EQ(readable(R"(#define N 3
#define WHITE 255.0f
#line 1 "kernels/ops/invert.cl"
typedef float lanes;
typedef int spare;
// Goes with its function.
float dead(float x) { return x; }
lanes same(lanes x, int unread) { if (WHITE != 255.0f) { x = dead(x); } return x; }
kernel void run(global float* out, int unread) {
  const int gone = N * 2;
  if (N > 4) { out[gone] = 0; } else if (N % 2 == 1 && out[0] > 0) { out[N - 1] = (N < 2 ? 1 : -N); }
  out[0] = 2 * same(out[1] + 1, unread) * (N == 3 || unread ? (float)(N) : 7 / 2);
})"),
            R"(kernel void run(global float* out, int unread) {
  if (out[0] > 0) {
    out[2] = -3;
  }
  out[0] = 2 * (out[1] + 1) * (float)(3);
}
)");
}

TEST(Lexemes, JoinToAnyText) {
  std::mt19937 random(1);
  constexpr std::string_view letters = "a1e+./*\"'\\#\n\r <=\xc3";
  for (int i = 0; i < 2000; ++i) {
    std::string text(random() % 12, ' ');
    std::ranges::generate(text, [&] { return letters[random() % letters.size()]; });
    std::string joined;
    for (const Lexeme& lexeme : lexemes_of(text)) {
      joined += lexeme.text;
    }
    ASSERT_EQ(joined, text);
  }
}

} // namespace
} // namespace texel::listing
