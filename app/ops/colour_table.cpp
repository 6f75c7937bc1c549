#include "ops/colour_table.hpp"

#include "core/text.hpp"
#include "ops/arguments.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace texel {
namespace {

using Grid = ColourTable::Grid;
using Rgb = ColourTable::Rgb;
using Words = std::span<const std::string_view>;

constexpr Limits curve_side{"LUT_1D_SIZE", 2, 65536, false, true};
constexpr Limits cube_side{"LUT_3D_SIZE", 2, 129, false, true};
constexpr double largest_value = 1e30;

// Video's black and white, which are 64 and 940 of 1023.
constexpr float video_black = 64.0F / 1023;
constexpr float video_span = 876.0F / 1023;

void split_words(std::string_view line, std::vector<std::string_view>& words) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  words.clear();
  for (auto start = line.begin();
       (start = std::find_if_not(start, line.end(), is_blank)) != line.end() && *start != '#';) {
    const auto end = std::find_if(start, line.end(),
                                  [&](char letter) { return is_blank(letter) || letter == '#'; });
    words.emplace_back(start, end);
    start = end;
  }
}

template <std::size_t Count> std::array<float, Count> numbers_in(Words words) {
  if (words.size() != Count) {
    throw UsageError(fmt::format("it needs {} numbers with spaces between them, but has {}", Count,
                                 words.size()));
  }
  std::array<float, Count> numbers{};
  for (const auto& [word, number] : std::views::zip(words, numbers)) {
    const std::optional<double> value = parse_number(word);
    if (!value || std::abs(*value) > largest_value) {
      throw UsageError(word.contains(',') ? "it has a comma, but the decimal mark is a point"
                                          : "it has something that is not a number");
    }
    number = static_cast<float>(*value);
  }
  return numbers;
}

class CubeReader {
public:
  void read_line(Words words) {
    const char first = words.front().front();
    if ((first >= 'A' && first <= 'Z') || (first >= 'a' && first <= 'z')) {
      read_keyword(upper_case(words.front()), words.subspan(1));
    } else {
      read_entry(numbers_in<3>(words));
    }
  }

  ColourTable finished() && {
    const std::size_t found = table_.curves.entries.size() + table_.cube.entries.size();
    if (expected_entries() == 0) {
      throw UsageError("the file ends without a LUT_3D_SIZE or LUT_1D_SIZE");
    }
    if (found < expected_entries()) {
      throw UsageError(
          fmt::format("the file ends after {} of its {} entries", found, expected_entries()));
    }
    Grid& first = table_.curves.side > 0 ? table_.curves : table_.cube;
    first.lowest = domain_lowest_.value_or(first.lowest);
    first.highest = domain_highest_.value_or(first.highest);
    for (std::size_t axis = 0; axis < 3 && takes_video_; ++axis) {
      first.lowest.at(axis) = from_video(first.lowest.at(axis));
      first.highest.at(axis) = from_video(first.highest.at(axis));
    }
    if (gives_video_) {
      for (float& value :
           std::views::join((table_.cube.side > 0 ? table_.cube : table_.curves).entries)) {
        value = from_video(value);
      }
    }
    return std::move(table_);
  }

private:
  static float from_video(float value) { return (value - video_black) / video_span; }

  static void read_side(Grid& grid, const Limits& limits, Words values) {
    if (grid.side > 0) {
      throw UsageError(fmt::format("{} is given twice", limits.name));
    }
    grid.side = static_cast<int>(limits.read(values.size() == 1 ? values.front() : ""));
  }

  static void check_domain(Rgb lowest, Rgb highest) {
    constexpr float narrowest = 1e-20F;
    if (!std::ranges::equal(lowest, highest,
                            [](float low, float high) { return high - low > narrowest; })) {
      throw UsageError("the inputs must run from a lower value to a higher one");
    }
  }

  static void read_range(Grid& grid, Words values) {
    const auto [lowest, highest] = numbers_in<2>(values);
    grid.lowest.fill(lowest);
    grid.highest.fill(highest);
    check_domain(grid.lowest, grid.highest);
  }

  void read_keyword(const std::string& keyword, Words values) {
    if (keyword == "TITLE" || keyword.starts_with("TITLE\"")) {
      return;
    }
    if (has_entries_) {
      throw UsageError("an entry of three numbers was expected");
    }
    if (keyword == curve_side.name) {
      read_side(table_.curves, curve_side, values);
    } else if (keyword == cube_side.name) {
      read_side(table_.cube, cube_side, values);
    } else if (keyword == "DOMAIN_MIN") {
      domain_lowest_ = numbers_in<3>(values);
    } else if (keyword == "DOMAIN_MAX") {
      domain_highest_ = numbers_in<3>(values);
    } else if (keyword == "LUT_1D_INPUT_RANGE") {
      read_range(table_.curves, values);
    } else if (keyword == "LUT_3D_INPUT_RANGE") {
      read_range(table_.cube, values);
    } else if (keyword == "LUT_IN_VIDEO_RANGE") {
      takes_video_ = true;
    } else if (keyword == "LUT_OUT_VIDEO_RANGE") {
      gives_video_ = true;
    } else {
      throw UsageError("it starts with a word that .cube files do not have");
    }
  }

  void read_entry(Rgb entry) {
    if (expected_entries() == 0) {
      throw UsageError("an entry comes before LUT_3D_SIZE or LUT_1D_SIZE");
    }
    if (!std::exchange(has_entries_, true)) {
      const Grid& first = table_.curves.side > 0 ? table_.curves : table_.cube;
      check_domain(domain_lowest_.value_or(first.lowest), domain_highest_.value_or(first.highest));
    }
    if (table_.curves.entries.size() + table_.cube.entries.size() == expected_entries()) {
      throw UsageError(fmt::format("the table already has its {} entries", expected_entries()));
    }
    const bool is_in_curves = std::cmp_less(table_.curves.entries.size(), table_.curves.side);
    (is_in_curves ? table_.curves : table_.cube).entries.push_back(entry);
  }

  std::size_t expected_entries() const {
    const std::size_t side = table_.cube.side;
    return table_.curves.side + side * side * side;
  }

  ColourTable table_;
  std::optional<Rgb> domain_lowest_;
  std::optional<Rgb> domain_highest_;
  bool takes_video_ = false;
  bool gives_video_ = false;
  bool has_entries_ = false;
};

} // namespace

ColourTable parse_cube(std::string_view text) {
  CubeReader reader;
  std::vector<std::string_view> words;
  int line = 0;
  try {
    while (!text.empty()) {
      const std::size_t length =
          std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }) -
          text.begin();
      ++line;
      split_words(text.substr(0, length), words);
      if (!words.empty()) {
        reader.read_line(words);
      }
      text.remove_prefix(length);
      text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min(text.size(), 1UZ));
    }
    return std::move(reader).finished();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("line {}: {}", line, error.what()));
  }
}

} // namespace texel
