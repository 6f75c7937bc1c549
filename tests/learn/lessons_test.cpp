#include "core/text.hpp"
#include "learn/excerpt.hpp"
#include "learn/gaps.hpp"
#include "learn/markup.hpp"
#include "learn/page.hpp"
#include "scratch_folder.hpp"

#include <texel/error.hpp>

namespace texel::learn {
namespace {

using test::throws_naming;
using testing::HasSubstr;
using testing::IsEmpty;

/// `Setup` alone would mean a member of testing::Test.
using LessonSetup = Setup;

LessonSetup small_setup(const Lesson& lesson) {
  return {find_device(), "mine.cl", model_kernels(lesson), 64};
}

LessonSetup edited(const Lesson& lesson, std::string_view from, std::string_view to) {
  LessonSetup setup = small_setup(lesson);
  setup.kernel_text.replace(setup.kernel_text.find(from), from.size(), to);
  return setup;
}

std::vector<std::string> lesson_names() {
  std::vector<std::string> names;
  for (const Lesson& lesson : lessons()) {
    names.emplace_back(lesson.name);
  }
  return names;
}

class EveryLesson : public testing::TestWithParam<std::string> {
protected:
  const Lesson& lesson = find_lesson(GetParam());
};

TEST_P(EveryLesson, PassesItsChecksAndShowsAllThatItFound) {
  const LessonSetup setup = small_setup(lesson);
  const Results results = run_lesson(lesson, setup);
  EXPECT_THAT(results.failures(), IsEmpty());
  for (const Exercise& exercise : lesson.exercises) {
    EXPECT_TRUE(results.is_right(exercise.kernel)) << exercise.kernel;
  }

  const std::string page = lesson_page(lesson, setup, results, {});
  for (const Results::Exhibit& exhibit : results.exhibits) {
    EXPECT_THAT(page, HasSubstr(report::Html(exhibit.finding).markup())) << exhibit.name;
  }
  EXPECT_THAT(page, HasSubstr("<summary>Answer</summary>"));
  EXPECT_THAT(page, AllOf(HasSubstr("<h3>Exercise 3: "), HasSubstr("<h3>Question 3</h3>"),
                          Not(HasSubstr("<p>@")), Not(HasSubstr("<em>")),
                          Not(HasSubstr("wrong answer, so"))));

  const std::string handout = lesson_page(lesson, setup, results, {Edition::handout});
  EXPECT_THAT(handout, AllOf(HasSubstr("// TODO"), HasSubstr("<h3>Question 3</h3>"),
                             Not(HasSubstr("class=\"answer\""))));
  const std::string gaps = kernels_with_gaps(lesson);
  for (const std::string_view line : split(setup.kernel_text, '\n')) {
    if (!gaps.contains(line)) {
      const std::string block = coloured_code(line).markup();
      const std::string code = replaced(replaced(block, "<pre>", ""), "</pre>", "");
      EXPECT_TRUE(page.contains(code)) << line;
      EXPECT_FALSE(handout.contains(code)) << line;
    }
  }
}

TEST_P(EveryLesson, QuotesOnlyFunctionsThatExist) {
  const std::string model = model_kernels(lesson);
  const std::string_view kernels = model;
  int quoted = 0;
  for (const std::string_view line : split(lesson.page_text(), '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (words[0] == "@kernel" || words[0] == "@host") {
      for (const std::string_view name : std::span(words).subspan(1)) {
        EXPECT_THAT(excerpts(words[0] == "@host" ? lesson.host_text() : kernels, {name}),
                    AllOf(testing::StartsWith("//"), testing::EndsWith("\n}")))
            << name;
        ++quoted;
      }
    }
  }
  EXPECT_GE(quoted, 2);
}

INSTANTIATE_TEST_SUITE_P(Lessons, EveryLesson, testing::ValuesIn(lesson_names()));

TEST(EditedKernel, RunsAndIsCaughtByTheChecks) {
  const Lesson& lesson = find_lesson("image-vs-buffer");
  const LessonSetup setup = edited(lesson, "CLAMP_TO_EDGE |", "CLAMP /*</pre><script>*/ |");
  const Results results = run_lesson(lesson, setup);
  EXPECT_THAT(results.failures(),
              ElementsAre(testing::StartsWith("blur_image is right at the edges of a picture of "
                                              "37x23: at pixel (0, 0), red is"),
                          HasSubstr("timed picture")));
  EXPECT_THAT(results.exhibits.back().finding,
              AllOf(HasSubstr("the image gave a wrong answer"), Not(HasSubstr("as fast"))));
  EXPECT_THAT(lesson_page(lesson, setup, results, {.rerun = "<script>"}),
              AllOf(HasSubstr("class=\"warning\""), HasSubstr("&#60;/pre&#62;&#60;script&#62;"),
                    Not(HasSubstr("<script>"))));
}

TEST(EditedKernel, MistakesAreNamed) {
  const Lesson& lesson = find_lesson("samplers");
  const auto running = [&lesson](std::string_view from, std::string_view to) {
    return [&lesson, setup = edited(lesson, from, to)] { run_procedure(lesson.experiment, setup); };
  };
  EXPECT_THAT(running("sampler, place", "sampler, palace"),
              throws_naming<Error>("mine.cl:8", "palace"));
  EXPECT_THAT(running("void sample", "void mine"), throws_naming<Error>("a kernel named sample"));
  EXPECT_THAT(running("float step", "float step, int more"),
              throws_naming<Error>("5 arguments", "takes 6"));
  EXPECT_THAT(running("float start", "float2 start"), throws_naming<Error>("CL_INVALID_ARG_SIZE"));
}

TEST(Lessons, SayWhenTheDeviceHasNoImages) {
  const Lesson& lesson = find_lesson("samplers");
  LessonSetup setup = small_setup(lesson);
  setup.device.has_images = false;
  EXPECT_THAT([&] { run_lesson(lesson, setup); }, throws_naming<UnsupportedError>("needs image"));
}

TEST(ColouredCode, MarksEachKindAndKeepsTabs) {
  EXPECT_EQ(coloured_code("\tif (a < 1) // int\r\nuint4").markup(),
            "<pre>\t<span class=\"keyword\">if</span> (a &#60; <span class=\"literal\">1</span>) "
            "<span class=\"comment\">// int</span>\n<span class=\"type\">uint4</span></pre>");
}

TEST(Excerpts, TakeTheCommentTheBodyAndTheConstantsUsed) {
  constexpr std::string_view source =
      "#define A 1\r\n#define B 2\r\nconstant int c =\r\n  3;\r\n\r\n"
      "// Not f(x).\r\nint of(void) { return B; }\r\n\r\n"
      "  // One {\r\n  int f(int x) {\r\n    if (x) { x = A; }\r\n"
      "    return x + c;\r\n  }\r\nint g(void);\r\n";
  const std::string code = excerpts(source, {"f", "missing"});
  EXPECT_EQ(code, "// One {\nint f(int x) {\n  if (x) { x = A; }\n  return x + c;\n}");
  EXPECT_EQ(constants_in(source, code), "#define A 1\nconstant int c =\n  3;\n\n");
}

} // namespace
} // namespace texel::learn
