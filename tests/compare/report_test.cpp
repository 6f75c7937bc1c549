#include "compare/support.hpp"
#include "report/charts.hpp"
#include "report/file.hpp"
#include "report/pictures.hpp"
#include "report/table.hpp"

#include <cmath>
#include <random>

namespace texel::test {
namespace {

std::string awkward_text(std::mt19937& random) {
  constexpr std::string_view letters = "ab<>&\"',;=+-@ \t\r\n\x1b\xff";
  std::string text(random() % 8, ' ');
  std::generate(text.begin(), text.end(), [&] { return letters[random() % letters.size()]; });
  return text;
}

/// Every field of every line, as RFC 4180 reads them.
std::vector<std::string> csv_fields(std::string_view text) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      quoted = !quoted;
      fields.back() += quoted && i > 0 && text[i - 1] == '"' ? "\"" : "";
    } else if (quoted || (text[i] != ',' && text[i] != '\r')) {
      fields.back() += text[i];
    } else {
      i += text[i] == '\r' ? 1 : 0;
      fields.emplace_back();
    }
  }
  fields.pop_back();
  return fields;
}

TEST(Report, NoTextChangesTheMarkupAroundIt) {
  const auto skeleton = [](const std::string& text) {
    const report::Table table{{{text}}, {{text}}};
    std::string markup =
        report::page(text, report::element("p", text, {{"title", text}}) + to_html(table) +
                               report::code_block(text) +
                               report::stacked_bars({text}, {{text, {1}, text, text}}) +
                               report::dot_chart(text, {{text, {{text, 0, 1, 1, 1, text}}, text}}) +
                               report::line_chart({text}, {text}, {{text, {{1, 2}}}}));
    std::erase_if(markup,
                  [](char letter) { return std::strchr("<>\"'\x1b\xff", letter) == nullptr; });
    return markup;
  };
  std::mt19937 random(2);
  for (int i = 0; i < 100; ++i) {
    const std::string text = awkward_text(random);
    ASSERT_EQ(skeleton(text), skeleton("plain")) << text;
  }
  EXPECT_EQ(report::Html("a&b é").markup(), "a&#38;b é");
}

TEST(Report, CsvReadsBackAndRunsNoFormula) {
  std::mt19937 random(3);
  for (int i = 0; i < 300; ++i) {
    const std::string text = awkward_text(random);
    const std::string shown = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
    ASSERT_THAT(csv_fields(to_csv(report::Table{{{"a"}, {"b", true}}, {{text, "-1"}}})),
                ElementsAre("a", "b", shown, "-1"));
  }
}

TEST(Report, TerminalTextIsAlignedWrappedAndHarmless) {
  EXPECT_EQ(to_text(report::Table{{{"name"}, {"ms", true}}, {{"\x1b[2J", "1.50"}}}),
            "name       ms\n\\x1b[2J  1.50\n");
  const std::string word(60, 'x');
  EXPECT_EQ(report::wrapped_text(word + " a " + word, "- "), "- " + word + " a\n  " + word + "\n");
  EXPECT_EQ(report::three_digits(0.012345), "0.0123");
  EXPECT_EQ(report::three_digits(9.999), "10.0");
  EXPECT_EQ(report::three_digits(7890.4), "7890");
}

TEST(Report, ChartsAreToScaleAndSurviveEmptyData) {
  EXPECT_THAT(
      report::stacked_bars({}, {{"a", {1, 3}}, {"b", {2}}}).markup(),
      AllOf(HasSubstr(R"(x="25.00%" width="75.00%")"), HasSubstr(R"(x="0.00%" width="50.00%")")));
  const report::Axis logarithmic{"y", true};
  EXPECT_THAT(
      report::line_chart({"x"}, logarithmic, {{"a", {{0, 1}, {5, 10}, {10, 100}}}}).markup(),
      HasSubstr(R"(cx="50.00%" cy="50.00%")"));
  const report::Html empty =
      report::stacked_bars({}, {{"a", {0}}}) + report::dot_chart("", {{"a", {{}}, ""}}) +
      report::line_chart({"x"}, logarithmic, {{"a", {{1, 0}, {2, INFINITY}}}});
  EXPECT_THAT(empty.markup(), AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
}

using ReportFile = WithInputAndCache;

TEST_F(ReportFile, AnEmbeddedPictureDecodesToItsPixels) {
  for (const int width : {5, 6, 7, 8}) {
    const Image pixels = compare::generated_image({width, 3});
    const std::string markup = report::picture(pixels.view(), "").markup();
    const std::size_t start = markup.find("base64,") + 7;
    write_file("text", markup.substr(start, markup.find('"', start) - start));
    ASSERT_THAT(shell("base64 -d text > back.png"), succeeds());
    EXPECT_TRUE(same_pixels(load_image("back.png").image, pixels));
  }
}

TEST_F(ReportFile, NeverReplacesAKeptFileOrAnImage) {
  write_file("my.cl", "kept");
  ASSERT_THAT(shell("ln my.cl hard; ln -s my.cl soft; cp in.png photo; mkdir folder; mkfifo pipe"),
              succeeds());
  const auto checking = [](const std::string& path) {
    return [path] {
      report::check_destination("--json", path, std::vector<std::string>{"my.cl", "later"});
    };
  };
  for (const char* path : {"./my.cl", "hard", "soft", "new/../soft", "folder/../later"}) {
    EXPECT_THAT(checking(path), throws_naming<UsageError>("would replace")) << path;
  }
  for (const char* path : {"photo", "new.jpg", "folder", "pipe", "new/", ""}) {
    EXPECT_THAT(checking(path), throws_naming<UsageError>("--json")) << path;
  }
  write_file("old.json", "old");
  checking("old.json")();
  report::save_text("old.json", "new");
  EXPECT_EQ(file_text("old.json"), "new");
}

} // namespace
} // namespace texel::test
