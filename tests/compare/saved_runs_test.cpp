#include "compare/formats.hpp"
#include "compare/saved_runs.hpp"
#include "compare/support.hpp"
#include "core/text.hpp"

namespace texel::test {
namespace {

constexpr const char* saved_by_first_release =
#include "format_1.inc"
    ;

class SavedRuns : public WithInputAndCache {
protected:
  void SetUp() override {
    WithInputAndCache::SetUp();
    write_file("old.json", saved_by_first_release);
  }

  /// Saves a made-up run of what old.json ran.
  static void save_run(const std::string& path, std::vector<compare::Row> rows, Size size) {
    compare::Measurement measurement = ranked(std::move(rows));
    measurement.source.size = size;
    compare::DeviceResults results{{.name = "<b>gpu", .has_images = true}};
    results.studies.push_back({"blur 2", "--blur 2", {measurement}});
    write_file(path, to_json(compare::Comparison{"texel compare", "", {results}}));
  }
};

TEST_F(SavedRuns, TheFirstReleasesOpensWithEveryFigure) {
  const std::vector<compare::SavedRun> runs = compare::load_runs("old.json");
  ASSERT_EQ(runs.size(), 1U);
  EXPECT_EQ(runs[0].format_version, 1);
  const nlohmann::json before = json_in("old.json");
  const auto after = nlohmann::json::parse(to_json(compare::Comparison{"", "", {runs[0].results}}));
  for (const char* list : {"rows", "skipped", "baselines"}) {
    ASSERT_EQ(after[list].size(), before[list].size()) << list;
    ASSERT_FALSE(before[list].empty()) << list;
    for (std::size_t i = 0; i < before[list].size(); ++i) {
      for (const auto& field : before[list][i].items()) {
        const nlohmann::json& read = after[list][i][field.key()];
        if (field.value().is_number_float()) {
          EXPECT_NEAR(read, field.value(), 1e-3 * field.value().get<double>()) << field.key();
        } else if (field.key() != "rank" && field.key() != "tied") { // These follow today's rule.
          EXPECT_EQ(read, field.value()) << field.key();
        }
      }
    }
  }
}

TEST_F(SavedRuns, StandSideBySideWithNoDevice) {
  const nlohmann::json old = json_in("old.json")["rows"].back();
  ASSERT_EQ(old["layout"], "image");
  Variant regrouped = image_pixel;
  regrouped.work_group = {4, 4};
  // Four times the pixels in half the time.
  save_run("new.JSON",
           {timed_row(regrouped, 0.5 * old["total_ms"].get<double>()), timed_row(rgba_pixel, 50)},
           {2 * old["width"].get<int>(), 2 * old["height"].get<int>()});
  const Outcome outcome =
      shell("OCL_ICD_VENDORS=/none texel compare old.json new.JSON --report r.html");
  ASSERT_THAT(outcome, succeeds());
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("8.0 times faster"), HasSubstr("Use buffers"),
                                 HasSubstr("Use image objects")));
  EXPECT_THAT(file_text("r.html"),
              AllOf(HasSubstr("B: blur 2, pixel by pixel"), HasSubstr("The images differ"),
                    HasSubstr("GaussianBlur"), Not(HasSubstr("<b>"))));
}

TEST_F(SavedRuns, ADamagedOrNewerFileIsRefusedByName) {
  const std::string whole = file_text("old.json");
  for (const std::string& text :
       {std::string(), std::string("[]"), std::string(100000, '['),
        whole.substr(0, whole.size() / 2), replaced(whole, "\"kernel_ms\"", "\"other\""),
        replaced(whole, "\"width\": ", "\"width\": -")}) {
    write_file("bad.json", text);
    EXPECT_THAT([] { compare::load_runs("bad.json"); }, throws_naming<Error>("bad.json"));
  }
  write_file("bad.json", R"({"format_version": 3})");
  EXPECT_THAT(shell("texel compare old.json bad.json --report r.html"), exits(1, "format 3"));
  EXPECT_THAT(shell("texel compare old.json --report old.json"), exits(2, "would replace"));
  EXPECT_THAT(shell("texel compare old.json --blur 1"), exits(2, "--blur"));
  EXPECT_FALSE(std::filesystem::exists("r.html"));
  write_file("marked.json", "\xef\xbb\xbf" + replaced(whole, "\n", "\r\n"));
  EXPECT_EQ(compare::load_runs("marked.json").size(), 1U);
}

} // namespace
} // namespace texel::test
