#include "compare/support.hpp"

namespace texel::test {
namespace {

using CompareCommand = WithInputAndCache;

TEST_F(CompareCommand, WritesEveryFormAndKeepsNamesAsText) {
  std::filesystem::rename("in.png", "=<b>&'.png");
  const Outcome outcome =
      shell("texel compare \"=<b>&'.png\" --blur 1 --layout image,buffer-rgba --schedule pixel "
            "--sizes 64x48,32x24 --work-groups 32x8,8x8 --repeats 2 --json r.json --csv r.csv "
            "--report r.html");
  ASSERT_THAT(outcome, succeeds());
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("image/sampler/pixel 8x8"), HasSubstr("Image against buffer")));

  const nlohmann::json json = json_in("r.json");
  EXPECT_EQ(json["format_version"], 2);
  EXPECT_EQ(json["device"]["name"], find_device().name);
  ASSERT_EQ(json["rows"].size(), 2U * 2 * 3);
  for (const nlohmann::json& row : json["rows"]) {
    EXPECT_EQ(row["operation"], "blur 1");
    EXPECT_EQ(3 * row["width"].get<int>(), 4 * row["height"].get<int>());
    EXPECT_GT(row["kernel_ms"], 0);
    EXPECT_GE(row["wall_ms"], row["kernel_ms"]);
    EXPECT_GT(row["max_error"], 0.4);
    EXPECT_LE(row["max_error"], 1);
    EXPECT_GE(row["rank"], 1);
  }
  EXPECT_THAT(json["skipped"][0]["reason"].get<std::string>(),
              HasSubstr("a sampler reads only image"));
  EXPECT_EQ(json["baselines"][0]["opencv"], "GaussianBlur");

  const std::string csv = file_text("r.csv");
  EXPECT_EQ(std::count(csv.begin(), csv.end(), '\n'), 13);
  EXPECT_THAT(csv, AllOf(HasSubstr(",kernel_ms,"), HasSubstr("\n'=<b>&'.png,")));
  EXPECT_THAT(file_text("r.html"),
              AllOf(HasSubstr("=&#60;b&#62;"), Not(HasSubstr("<b>")), Not(HasSubstr("http")),
                    HasSubstr("against source size"), HasSubstr("against work-group"),
                    HasSubstr("data:image/png")));

  std::filesystem::remove("r.json");
  ASSERT_THAT(shell(json["command"]), succeeds());
  EXPECT_EQ(json_in("r.json")["rows"].size(), json["rows"].size());
}

TEST_F(CompareCommand, RunsTheStandardSetAndSweepsItsLeaders) {
  const Outcome outcome = shell("texel compare --layout buffer --schedule auto --sampling manual "
                                "--sizes 64x48 --repeats 1 --sweep --device all,auto -q --json -");
  ASSERT_THAT(outcome, succeeds());
  const nlohmann::json json = nlohmann::json::parse(outcome.out);
  std::set<std::string> operations;
  for (const nlohmann::json& row : json["rows"]) {
    operations.insert(row["operation"].get<std::string>());
    EXPECT_EQ(row["format"], "8-bit RGBA");
  }
  EXPECT_THAT(operations, ElementsAre("blur", "enlarge", "look", "rotate", "shrink", "stencil"));
  EXPECT_EQ(json["devices"].size(), list_devices().size());
  std::size_t sweeps = 0; // Three sizes, and five work-groups where the schedule has them.
  for (const nlohmann::json& row : json["rows"]) {
    sweeps += row["schedule"] == "strip" ? 3 : 8;
  }
  EXPECT_EQ(json["sweeps"].size(), sweeps);
  EXPECT_EQ(json["sweeps"][0]["width"], 8);
}

TEST_F(CompareCommand, FitsItsTextToTheTerminalAndShowsTheTimeLeft) {
  const Outcome outcome = shell("script -qec 'stty cols 72; texel compare in.png --blur 1 --layout "
                                "image,buffer-rgba --schedule pixel --repeats 1' /dev/null");
  ASSERT_THAT(outcome, succeeds());
  EXPECT_THAT(outcome.out, AllOf(HasSubstr(" left  blur 1 at 70x50"), HasSubstr("  total  ")));
  std::istringstream lines(outcome.out.substr(outcome.out.rfind("\x1b[K") + 3));
  for (std::string line; std::getline(lines, line, '\r') && lines.ignore();) {
    EXPECT_LE(line.size(), 72U) << line;
  }
}

TEST_F(CompareCommand, MarksAVariantThatTheDriverGetsWrong) {
  const Outcome outcome = shell(
      "TEXEL_BUILD_OPTIONS=-Dget_local_id=get_group_id texel compare in.png --convolve emboss "
      "--layout buffer --schedule pixel,tile --repeats 1 --json r.json");
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("WRONG  buffer/manual/tile"));
  const nlohmann::json rows = json_in("r.json")["rows"];
  EXPECT_EQ(rows[0]["rank"], 1);
  EXPECT_EQ(rows[1]["rank"], nullptr);
  EXPECT_EQ(rows[1]["correct"], false);
}

TEST_F(CompareCommand, RefusesABadCommandLineAndWritesNothing) {
  const std::string before = file_text("in.png");
  for (const auto& [words, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"in.png --report ./in.png", "would replace in.png"},
           {"--json in.png", "names an image"},
           {"--json a --csv ./a", "would replace a"},
           {"--json - --csv -", "only one"},
           {"in.png in.png", "takes one image"},
           {"-D A=1", "needs --program or --kernel"},
           {"--sizes 64", "a size such as"},
           {"--sizes 0x5", "--sizes"},
           {"--layout image,texture", "unknown layout 'texture'"},
           {"--sizes 9000000x9000000 --json a", "choose smaller --sizes"},
           {"in.png --crop 5x5+900+0 --json a", "outside"},
           {"--tune --blur 1 --resize 50%", "--tune cannot learn"},
           {"--show-source --layout buffer --sampling sampler", "a sampler reads only"}}) {
    EXPECT_THAT(shell("texel compare " + words), exits(2, message)) << words;
  }
  EXPECT_THAT(shell("texel compare missing.png"), exits(1, "missing.png"));
  EXPECT_THAT(shell("texel compare --device no-such-device"), exits(3, "no-such-device"));
  EXPECT_THAT(files_below("."), ElementsAre("in.png"));
  EXPECT_EQ(file_text("in.png"), before);
}

TEST_F(CompareCommand, ShowsTheSourceThatConvertWouldBuild) {
  const std::string words = " in.png --rotate 30 --layout image --sampling sampler --show-source";
  const Outcome shown = shell("texel compare" + words);
  ASSERT_THAT(shown, succeeds());
  EXPECT_THAT(shown.out, AllOf(HasSubstr("Program 1 of 1"), HasSubstr("CLK_FILTER_LINEAR")));
  EXPECT_EQ(shell("texel convert -o out.png" + words).out, shown.out);
  EXPECT_THAT(files_below("."), ElementsAre("in.png"));
}

} // namespace
} // namespace texel::test
