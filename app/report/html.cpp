#include "report/html.hpp"

#include "platform/text.hpp"

#include <fmt/core.h>

namespace texel::report {
namespace {

std::string with_entities(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool is_special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    escaped += is_special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

} // namespace

Html::Html(std::string_view text) : markup_(with_entities(printable(text))) {}

Html Html::trusted(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

Html element(std::string_view tag, const Html& content, Attributes attributes) {
  std::string markup = fmt::format("<{}", tag);
  for (const auto& [name, value] : attributes) {
    markup += fmt::format(" {}=\"{}\"", name, Html(value).markup());
  }
  return Html::trusted(fmt::format("{}>{}</{}>", markup, content.markup(), tag));
}

Html bullet_list(std::span<const std::string> items) {
  Html list;
  for (const std::string& item : items) {
    list += element("li", item);
  }
  return element("ul", list);
}

Html fact_list(std::span<const std::pair<std::string, std::string>> facts) {
  Html list;
  for (const auto& [name, value] : facts) {
    list += element("dt", name) + element("dd", value);
  }
  return element("dl", list);
}

Html with_lines(std::string_view text) {
  Html lines;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find_first_of("\t\r\n");
    lines += Html(text.substr(0, end));
    lines += Html::trusted(
        end == std::string_view::npos || text[end] == '\r' ? "" : std::string(1, text[end]));
  }
  return lines;
}

Html code_block(std::string_view text) { return element("pre", with_lines(text)); }

Html folded(const Html& summary, const Html& content) {
  return element("details", element("summary", summary) + content);
}

} // namespace texel::report
