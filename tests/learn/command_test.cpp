#include "cli/program.hpp"

#include <texel/device.hpp>

namespace texel::test {
namespace {

using LearnCommand = InScratchFolder;

TEST_F(LearnCommand, ListsTheLessons) {
  EXPECT_THAT(shell("texel learn").out, testing::HasSubstr("reduce-and-scan"));
  EXPECT_THAT(files_below("."), testing::IsEmpty());
}

TEST_F(LearnCommand, KeepsAStudentsEditsAndRunsThemWhenAsked) {
  const std::string learn = "texel learn samplers -o week2 --size 64";
  ASSERT_THAT(shell(learn), succeeds());
  EXPECT_THAT(files_below("week2"), testing::ElementsAre("host.hpp", "index.html", "samplers.cl",
                                                         "samplers.cpp", "samplers.html"));
  ASSERT_THAT(shell("sed -i 's/sampler, place/sampler, place.yx/' week2/samplers.cl && echo // "
                    "mine >week2/samplers.cpp"),
              succeeds());

  EXPECT_THAT(shell(learn), exits(0, "week2/samplers.cl", "add --kernel"));
  EXPECT_THAT(
      shell(learn + " --kernel week2/samplers.cl"),
      exits(1, "a check failed: sample reads through CLAMP_TO_EDGE NEAREST", "(and 11 more)"));
  EXPECT_THAT(file_text("week2/samplers.html"), testing::HasSubstr("sampler, place.yx"));
  EXPECT_EQ(file_text("week2/samplers.cpp"), "// mine\n");
  EXPECT_THAT(shell(learn + " --assignment"), exits(2, "may hold answers"));
}

TEST_F(LearnCommand, SetsAnAssignmentAndKeepsItsAnswersBack) {
  write_file("index.html", "my own index");
  const std::string learn = "texel learn samplers -o . --size 64";
  ASSERT_THAT(shell(learn + " && " + learn + " --assignment"), succeeds());
  EXPECT_THAT(file_text("samplers.cl"),
              AllOf(testing::HasSubstr("// TODO"), Not(testing::HasSubstr("mix("))));
  const std::string handout = file_text("samplers.html");
  EXPECT_THAT(handout, testing::HasSubstr("href=\"index.html#float4\""));

  const Outcome tried = shell(learn + " --kernel samplers.cl");
  EXPECT_THAT(tried, exits(1));
  EXPECT_THAT(tried.out, testing::HasSubstr("Exercise 2 (mirror_by_hand): FAILED"));
  EXPECT_THAT(file_text("samplers-results.html"),
              AllOf(testing::HasSubstr("Not yet"), Not(testing::HasSubstr("class=\"answer\""))));
  EXPECT_EQ(file_text("samplers.html"), handout);
  EXPECT_EQ(file_text("index.html"), "my own index");
}

class Marking : public InScratchFolder {
protected:
  /// Of a file that answers the first exercise of `events` in its own way, and lacks the third.
  static nlohmann::json marks(const std::string& subtract, const std::string& more = "") {
    write_file("mine.cl", R"(
kernel void smear(global const float* source, global float* result, int radius) {
  int x = get_global_id(0), width = get_global_size(0), row = get_global_id(1) * width;
  float sum = 0;
  for (int i = x - radius; i <= x + radius; i++) sum += source[row + clamp(i, 0, width - 1)];
  result[row + x] = sum / (2 * radius + 1);
}
kernel void subtract(global const float* a, global const float* b, global volatile float* result) {
  int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  )" + subtract + "\n}\n");
    const Outcome outcome = shell("texel learn events --kernel mine.cl --json" + more);
    EXPECT_THAT(outcome, exits(1));
    EXPECT_THAT(files_below("."), testing::ElementsAre("mine.cl"));
    return nlohmann::json::parse(outcome.out);
  }

  static std::string faults(const nlohmann::json& marks) {
    std::string text;
    for (const nlohmann::json& check : marks.at("checks")) {
      if (!check.at("passed").get<bool>()) {
        text += check.at("name").get<std::string>() + ": " + check.at("fault").get<std::string>() +
                '\n';
      }
    }
    return text;
  }
};

TEST_F(Marking, PassesTheModelAnswers) {
  const Outcome outcome = shell("texel learn samplers --json");
  ASSERT_THAT(outcome, succeeds());
  const nlohmann::json marked = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(marked.at("score"), marked.at("out_of"));
  EXPECT_EQ(faults(marked), "");
}

TEST_F(Marking, GivesEachExerciseItsOwnMark) {
  const nlohmann::json marked = marks(R"(result[i] = a[i] - b[i] + 128; if (i == 0) printf("!");)");
  EXPECT_EQ(marked.at("score"), 2);
  EXPECT_EQ(marked.at("exercises").at(2).at("passed"), false);
  EXPECT_THAT(faults(marked),
              testing::StartsWith("smear_down runs: the lesson needs a kernel named"));
}

TEST_F(Marking, ReportsAFileThatDoesNotCompile) {
  const nlohmann::json marked = marks("misspelt;");
  EXPECT_EQ(marked.at("score"), 0);
  EXPECT_THAT(faults(marked), testing::ContainsRegex("the file compiles: .*mine.cl:10.*misspelt"));
}

TEST_F(Marking, OutlivesAKernelThatCrashesOrHangs) {
  if (find_device().is_gpu) {
    GTEST_SKIP() << "These would upset the whole display.";
  }
  const nlohmann::json crashed = marks("result[i + (1L << 50)] = 0;");
  EXPECT_EQ(crashed.at("score"), 1);
  EXPECT_THAT(faults(crashed), testing::HasSubstr("subtract finishes: it crashed"));
  EXPECT_THAT(shell("texel learn events --kernel mine.cl --size 64"),
              exits(1, "subtract finishes: it crashed", "oclgrind texel learn events"));
  EXPECT_THAT(faults(marks("while (a[i] >= 0) result[i] = 0;", " --time-limit 1")),
              testing::HasSubstr("it did not finish in 1 s"));
}

TEST_F(LearnCommand, RefusesWrongArgumentsBeforeWritingAnything) {
  write_file("site/samplers.html", "my own page");
  EXPECT_THAT(shell("texel learn samplers -o site"), exits(2, "is not a lesson's page"));
  EXPECT_THAT(shell("texel learn sampler"), exits(2, "samplers"));
  EXPECT_THAT(shell("texel learn samplers --size 1000"), exits(2, "power of two"));
  EXPECT_THAT(shell("texel learn samplers --kernel gone.cl"), exits(2, "gone.cl"));
  EXPECT_THAT(shell("texel learn all --kernel gone.cl"), exits(2, "one lesson"));
  EXPECT_THAT(shell("texel learn --assignment"), exits(2, "name a lesson"));
  EXPECT_THAT(shell("texel learn samplers --assignment --json"), exits(2, "writes nothing"));
  EXPECT_THAT(shell("texel learn samplers --json --device none-such"), exits(3, "none-such"));
  EXPECT_THAT(files_below("."), testing::ElementsAre("site/samplers.html"));
  EXPECT_EQ(file_text("site/samplers.html"), "my own page");
}

} // namespace
} // namespace texel::test
