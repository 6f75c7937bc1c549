#include "report/table.hpp"

#include "core/text.hpp"
#include "platform/process.hpp"
#include "platform/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace texel::report {
namespace {

using Cells = std::vector<std::string>;

/// The titles, then the rows.
std::vector<Cells> lines_of(const Table& table) {
  std::vector<Cells> lines(1);
  for (const Column& column : table.columns) {
    lines.front().push_back(column.title);
  }
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  return lines;
}

std::string csv_field(std::string text, bool is_number) {
  if (!is_number && text.find_first_of("=+-@\t\r") == 0) {
    text.insert(0, "'");
  }
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) {
    return text;
  }
  return '"' + replaced(std::move(text), "\"", "\"\"") + '"';
}

/// Of stdout. A file or a pipe has room for anything.
std::size_t room_for_text() {
  const int columns = terminal_columns(stdout);
  return columns > 0 ? columns : SIZE_MAX;
}

/// Gives columns no width until the rest fit.
void fit_columns(const Table& table, std::vector<std::size_t>& widths, std::size_t room) {
  const auto needed = [&widths] {
    return std::ranges::fold_left(widths, 0UZ, [](std::size_t sum, std::size_t width) {
      return sum + (width > 0 ? width + 2 : 0);
    });
  };
  const int most = std::ranges::max(table.columns, {}, &Column::expendability).expendability;
  for (int level = most; level > 0 && needed() - 2 > room; --level) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = table.columns[i].expendability == level ? 0 : widths[i];
    }
  }
}

} // namespace

std::string to_text(const Table& table, std::string_view indent) {
  std::vector<Cells> lines = lines_of(table);
  std::vector<std::size_t> widths(table.columns.size());
  for (Cells& cells : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      cells.at(i) = printable(cells.at(i));
      widths[i] = std::max(widths[i], cells[i].size());
    }
  }
  fit_columns(table, widths, room_for_text() - indent.size());
  std::string text;
  for (const Cells& cells : lines) {
    std::string line(indent);
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] == 0) {
        continue;
      }
      line += table.columns[i].is_number ? fmt::format("{:>{}}  ", cells[i], widths[i])
                                         : fmt::format("{:<{}}  ", cells[i], widths[i]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string to_csv(const Table& table) {
  std::string text;
  for (const Cells& cells : lines_of(table)) {
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      text += (i > 0 ? "," : "") + csv_field(cells.at(i), table.columns[i].is_number);
    }
    text += "\r\n";
  }
  return text;
}

Html to_html(const Table& table) {
  Html rows;
  std::string_view tag = "th";
  for (const Cells& cells : lines_of(table)) {
    Html row;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      row += table.columns[i].is_number ? element(tag, cells.at(i), {{"class", "number"}})
                                        : element(tag, cells.at(i));
    }
    rows += element("tr", row);
    tag = "td";
  }
  return element("div", element("table", rows), {{"class", "table"}});
}

std::string wrapped_text(std::string_view text, std::string_view bullet) {
  const std::size_t columns = std::max(std::min(room_for_text(), 100UZ), bullet.size() + 10);
  const std::string lines = wrapped(printable(text), columns - bullet.size());
  return std::string(bullet) + replaced(lines, "\n", '\n' + std::string(bullet.size(), ' ')) + '\n';
}

std::string three_digits(double value) {
  if (value == 0 || !std::isfinite(value)) {
    return fmt::format("{:.0f}", value);
  }
  // 9.996 counts as 10.0.
  const int whole_digits = static_cast<int>(std::floor(std::log10(std::abs(value) * 1.0005))) + 1;
  return fmt::format("{:.{}f}", value, std::max(0, 3 - whole_digits));
}

} // namespace texel::report
