#pragma once

#include "report/html.hpp"

#include <vector>

namespace texel::report {

struct Column {
  std::string title;
  bool is_number = false; ///< Set to the right, and in CSV left for a spreadsheet to read.
  int expendability = 0;  ///< Where a terminal is too narrow, the highest above 0 go first.
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows{}; ///< A cell for each column.
};

/// Aligned columns for a terminal, which no cell can steer.
std::string to_text(const Table& table, std::string_view indent = {});
/// RFC 4180. Text that a spreadsheet would run as a formula gets an apostrophe before it.
std::string to_csv(const Table& table);
/// It scrolls sideways on a narrow screen.
Html to_html(const Table& table);

/// A paragraph in lines of at most 100 columns, or of what the terminal has. `bullet` starts the
/// first.
std::string wrapped_text(std::string_view text, std::string_view bullet = {});

/// Three significant digits, or all before the point, with no exponent: "0.0123", "45.6", "7890".
std::string three_digits(double value);

} // namespace texel::report
