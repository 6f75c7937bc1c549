#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace texel::report {

/// A piece of a page. Any string that becomes one is escaped, so a file's name stays text.
class Html {
public:
  Html() = default;
  // NOLINTBEGIN(google-explicit-constructor): text is welcome wherever markup is.
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}
  // NOLINTEND(google-explicit-constructor)

  /// Takes markup as it is. Never give it a user's text.
  static Html trusted(std::string markup);

  const std::string& markup() const { return markup_; }

  Html& operator+=(const Html& more);
  friend Html operator+(Html first, const Html& second) { return first += second; }

private:
  std::string markup_;
};

using Attributes = std::initializer_list<std::pair<std::string_view, std::string>>;

/// `<tag name="value">content</tag>`, in HTML or SVG. Values are escaped.
Html element(std::string_view tag, const Html& content = {}, Attributes attributes = {});

Html bullet_list(std::span<const std::string> items);
/// Names beside their values.
Html fact_list(std::span<const std::pair<std::string, std::string>> facts);
/// For inside a `pre`: line breaks and tabs stay what they are.
Html with_lines(std::string_view text);
/// Keeps its lines, and wraps those that are too long.
Html code_block(std::string_view text);
/// Hidden until its summary is clicked.
Html folded(const Html& summary, const Html& content);

/// A whole document with its style sheet, which loads nothing and runs no script. Besides plain
/// elements, it styles the classes `verdict` (a box), `warning` (a red box), `note` (small print)
/// and `columns` (charts side by side where there is room). `more_style` must be our own.
std::string page(std::string_view title, const Html& body, std::string_view more_style = {});

} // namespace texel::report
