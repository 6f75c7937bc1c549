#include "learn/page.hpp"

#include "core/text.hpp"
#include "learn/excerpt.hpp"
#include "report/table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel::learn {
namespace {

using report::element;
using report::Html;

/// Joins the lines, and sets what stands between backticks as code.
Html prose(std::string_view text) {
  std::string joined(text);
  std::ranges::replace(joined, '\n', ' ');
  Html html;
  bool is_code = false;
  for (std::size_t start = 0; start <= joined.size(); is_code = !is_code) {
    const std::size_t end = std::min(joined.find('`', start), joined.size());
    const std::string part = joined.substr(start, end - start);
    html += is_code ? element("code", part) : part;
    start = end + 1;
  }
  return html;
}

/// Takes the text up to `separator` off the front.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + separator.size(), text.size()));
  return taken;
}

Html list_block(std::string_view items) {
  Html list;
  while (!items.empty()) {
    list += element("li", prose(take_until(items, "\n- ")));
  }
  return element("ul", list);
}

Html table_block(std::string_view block) {
  report::Table table;
  for (const std::string_view line : split(block, '\n')) {
    const std::vector<std::string_view> cells = split(line.substr(1, line.size() - 2), '|');
    if (table.columns.empty()) {
      for (const std::string_view title : cells) {
        table.columns.push_back({std::string(title)});
      }
    } else if (!line.starts_with("|-")) {
      table.rows.emplace_back(cells.begin(), cells.end());
    }
  }
  return to_html(table);
}

Html quoted_code(std::string_view label, std::string_view source, std::string_view names) {
  const std::string code = excerpts(source, split(names, ' '));
  return element("details",
                 element("summary", label) + report::code_block(constants_in(source, code) + code),
                 {{"open", ""}});
}

Html exhibit_block(const Results& results, std::string_view name) {
  const auto index =
      std::ranges::find(results.exhibits, name, &Results::Exhibit::name) - results.exhibits.begin();
  const Results::Exhibit& exhibit = results.exhibits.at(index);
  return exhibit.figures + element("p", exhibit.finding, {{"class", "verdict"}});
}

Html text_block(std::string_view block, const Lesson& lesson, const Setup& setup,
                const Results& results) {
  std::string_view rest = block;
  const std::string_view mark = take_until(rest, " ");
  if (mark == "##") {
    return element("h2", rest);
  }
  if (mark == "-") {
    return list_block(rest);
  }
  if (mark == "|") {
    return table_block(block);
  }
  if (mark == "Q:") {
    const Html question = element("p", prose(take_until(rest, "\nA: ")));
    return question + report::folded("Answer", element("p", prose(rest)));
  }
  if (mark == "@kernel") {
    return quoted_code("On the device (OpenCL C)", setup.kernel_text, rest);
  }
  if (mark == "@host") {
    return quoted_code("On the host (C++)", lesson.host_text(), rest);
  }
  return mark == "@show" ? exhibit_block(results, rest) : element("p", prose(block));
}

Html opening(const Setup& setup, const Results& results) {
  const Device& device = setup.device;
  const std::string origin =
      fmt::format("{} on {} ({}, {} compute units). Any times are medians of repeated runs, on {} "
                  "pixels unless it says otherwise. The boxes with a blue edge hold what was found "
                  "here; another device may disagree.",
                  page_signature, device.name, device.platform, device.compute_units,
                  to_string(Size{setup.side, setup.side}));
  Html html = element("p", origin, {{"class", "note"}});
  if (const std::vector<std::string> failed = results.failed_checks(); !failed.empty()) {
    html += element("div",
                    "These checks failed, so the kernels did not do what the text describes:" +
                        report::bullet_list(failed),
                    {{"class", "warning"}});
  }
  return html;
}

std::string shared_calls() {
  const std::string lab = fmt::format("{}{}", lesson_file("lab.cpp"), lesson_file("lab.hpp"));
  return excerpts(lab, {"Lab::Lab", "cl::Kernel kernel", "Lab::launch", "buffer_of", "zeros",
                        "read", "Lab::image_of", "Lab::read_image", "paint", "timestamps_of"});
}

Html closing(const Setup& setup, const Results& results, std::string_view rerun) {
  std::vector<std::string> checks;
  checks.reserve(results.checks.size());
  for (const Results::Check& check : results.checks) {
    checks.push_back(fmt::format("{}: {}", check.holds ? "Passed" : "FAILED", check.claim));
  }
  return element("h2", "Change it and run it again") +
         element("p", "Edit the kernel file, keeping each kernel's name and arguments, and run:") +
         report::code_block(rerun) +
         report::folded("The whole kernel file, as it ran", report::code_block(setup.kernel_text)) +
         report::folded("The host calls behind lab.kernel, lab.launch and the rest",
                        report::code_block(shared_calls())) +
         report::folded("What was checked against the host's own arithmetic",
                        report::bullet_list(checks));
}

} // namespace

std::string lesson_page(const Lesson& lesson, const Setup& setup, const Results& results,
                        std::string_view rerun) {
  std::string_view text = stripped(lesson.page_text());
  const std::string_view title = take_until(text, "\n\n").substr(2);
  Html body = opening(setup, results);
  while (!text.empty()) {
    body += text_block(take_until(text, "\n\n"), lesson, setup, results);
  }
  return report::page(title, body + closing(setup, results, rerun));
}

} // namespace texel::learn
