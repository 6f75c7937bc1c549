#include "learn/page.hpp"

#include "core/text.hpp"
#include "learn/excerpt.hpp"
#include "learn/gaps.hpp"
#include "learn/markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace texel::learn {
namespace {

using report::element;
using report::Html;

std::string styled_page(std::string_view title, const Html& body) {
  return report::page(title, body, lesson_file("text/style.css"));
}

/// A lesson that has no page yet leads to the index, which says how to get one.
Html link_to(const Lesson& lesson, std::string_view label,
             const std::set<std::string_view>& written) {
  return element(
      "a", fmt::format("{}{}", label, lesson.title()),
      {{"href", written.contains(lesson.name) ? fmt::format("{}.html", lesson.name)
                                              : fmt::format("index.html#{}", lesson.name)}});
}

Html quoted_code(std::string_view label, std::string_view source,
                 const std::vector<std::string_view>& names) {
  const std::string code = excerpts(source, names);
  return element("details",
                 element("summary", label) + coloured_code(constants_in(source, code) + code),
                 {{"open", ""}});
}

Html folded_answer(std::string_view label, const Html& answer) {
  return element("details", element("summary", label) + answer, {{"class", "answer"}});
}

std::string shared_calls() {
  const std::string lab = fmt::format("{}{}", lesson_file("lab.cpp"), lesson_file("lab.hpp"));
  return excerpts(lab, {"Lab::Lab", "cl::Kernel kernel", "Lab::launch", "buffer_of", "zeros",
                        "read", "Lab::image_of", "Lab::read_image", "paint", "timestamps_of"});
}

class PageWriter {
public:
  PageWriter(const Lesson& lesson, const Setup& setup, const Results& results,
             const PageSetting& setting)
      : lesson_(lesson), setup_(setup), results_(results), setting_(setting),
        kernels_(is(Edition::handout) ? kernels_with_gaps(lesson)
                                      : std::string(without_byte_order_mark(setup.kernel_text))) {}

  std::string page() {
    const std::string_view text = lesson_.page_text();
    Html body = navigation() + opening();
    for (const auto part :
         std::views::split(text.substr(text.find('\n')), std::string_view("\n@"))) {
      const std::string_view whole(part);
      const std::size_t line_end = std::min(whole.find('\n'), whole.size());
      body += section(split(whole.substr(0, line_end), ' '), from_markdown(whole.substr(line_end)));
    }
    return styled_page(lesson_.title(), body + closing() + navigation());
  }

private:
  bool is(Edition edition) const { return setting_.edition == edition; }

  Html navigation() const {
    const std::span<const Lesson> all = lessons();
    const auto place = std::ranges::find(all, lesson_.name, &Lesson::name);
    Html links =
        element("a", fmt::format("Lesson {} of {}: index", place - all.begin() + 1, all.size()),
                {{"href", "index.html"}});
    if (place != all.begin()) {
      links += link_to(place[-1], "Back: ", setting_.written);
    }
    if (place + 1 != all.end()) {
      links += link_to(place[1], "Next: ", setting_.written);
    }
    return element("nav", links);
  }

  Html opening() const {
    const Device& device = setup_.device;
    const std::string origin = fmt::format(
        "{} on {} ({}, {} compute units). Any times are medians of repeated runs, on {} pixels "
        "unless it says otherwise. The boxes with a blue edge hold what was found here; another "
        "device may disagree.{}",
        page_signature, device.name, device.platform, device.compute_units,
        to_string(Size{setup_.side, setup_.side}),
        is(Edition::handout) ? " The kernels have gaps for you to fill, marked TODO. The pictures "
                               "and figures are those of finished kernels."
                             : "");
    Html html = element("p", origin, {{"class", "note"}});
    if (const std::size_t failed = results_.failures().size(); failed > 0) {
      html += element("p",
                      fmt::format("{} of {} checks failed, so the kernels did not do what the text "
                                  "describes. ",
                                  failed, results_.checks.size()) +
                          element("a", "See which.", {{"href", "#checks"}}),
                      {{"class", "warning"}});
    }
    return html;
  }

  /// `words` are those of the line that starts it.
  Html section(const std::vector<std::string_view>& words, const Html& prose) {
    const std::string_view kind = words.front();
    const std::vector<std::string_view> names(words.begin() + 1, words.end());
    if (kind == "kernel") {
      quoted_.insert_range(names);
      return quoted_code("On the device (OpenCL C)", kernels_, names) + prose;
    }
    if (kind == "host") {
      return quoted_code("On the host (C++)", lesson_.host_text(), names) + prose;
    }
    if (kind == "show") {
      const auto& all = results_.exhibits;
      const auto& exhibit =
          all.at(std::ranges::find(all, names.at(0), &Results::Exhibit::name) - all.begin());
      return exhibit.figures + element("p", exhibit.finding, {{"class", "verdict"}}) + prose;
    }
    if (kind == "exercise") {
      return exercise(names.at(0), prose);
    }
    if (kind == "question") {
      const Html heading = ++questions_ == 1 ? element("h2", "Questions") : Html();
      return heading + element("div", element("h3", fmt::format("Question {}", questions_)) + prose,
                               {{"class", "question"}});
    }
    if (kind == "answer") {
      return is(Edition::lesson) ? folded_answer("Answer", prose) : Html();
    }
    return prose;
  }

  Html exercise(std::string_view kernel, const Html& task) {
    Html html = ++exercises_ == 1 ? exercises_opening() : Html();
    html +=
        element("h3", fmt::format("Exercise {}: ", exercises_) + element("code", kernel)) + task;
    if (is(Edition::lesson)) {
      return html + folded_answer("Model answer",
                                  coloured_code(excerpts(model_kernels(lesson_), {kernel})));
    }
    if (!quoted_.contains(kernel)) {
      html += coloured_code(excerpts(kernels_, {kernel}));
    }
    if (is(Edition::submission)) {
      const std::vector<std::string> failures = results_.failures(kernel);
      html += failures.empty() ? element("p", "Passed.", {{"class", "verdict"}})
                               : element("p", "Not yet. It fails: " + failures.front() + '.',
                                         {{"class", "warning"}});
    }
    return html;
  }

  Html exercises_opening() const {
    const Html heading = element("h2", "Exercises");
    if (is(Edition::lesson)) {
      return heading +
             element("p", "Each exercise is a kernel to finish. This writes the lesson again with "
                          "gaps in those kernels, and without the answers:") +
             report::code_block(
                 fmt::format("texel learn {} --assignment -o assignment", lesson_.name));
    }
    return heading +
           element("p", "Fill the gaps in " + element("code", fmt::format("{}.cl", lesson_.name)) +
                            ". To see what your kernels do, and which exercises pass, run:") +
           report::code_block(setting_.rerun);
  }

  Html closing() const {
    Html html = element("h2", "Change it and run it again");
    if (is(Edition::lesson)) {
      html +=
          element("p", "Edit the kernel file, keeping each kernel's name and arguments, and run:") +
          report::code_block(setting_.rerun);
    }
    html += element("p", "To change the host's side too, edit " +
                             element("code", fmt::format("{}.cpp", lesson_.name)) +
                             ". It is a short program that needs nothing from texel. In the folder "
                             "of this page, run:") +
            report::code_block(fmt::format("{}\n./{}", build_command(lesson_), lesson_.name));
    if (!results_.failures().empty()) {
      html += element("div", "These checks failed:" + report::bullet_list(results_.failures()),
                      {{"class", "warning"}, {"id", "checks"}});
    }
    std::vector<std::string> checks;
    checks.reserve(results_.checks.size());
    for (const Check& check : results_.checks) {
      checks.push_back(check.name());
    }
    return html +
           element("div",
                   report::folded("The whole kernel file", coloured_code(kernels_)) +
                       report::folded("The host calls behind lab.kernel, lab.launch and the rest",
                                      coloured_code(shared_calls())) +
                       report::folded("What is checked against the host's own arithmetic",
                                      report::bullet_list(checks)),
                   {{"class", "appendix"}});
  }

  const Lesson& lesson_;
  const Setup& setup_;
  const Results& results_;
  const PageSetting& setting_;
  std::string kernels_; ///< As the page shows them.
  std::set<std::string_view> quoted_;
  int exercises_ = 0;
  int questions_ = 0;
};

} // namespace

std::string lesson_page(const Lesson& lesson, const Setup& setup, const Results& results,
                        const PageSetting& setting) {
  return PageWriter(lesson, setup, results, setting).page();
}

std::string index_page(const std::set<std::string_view>& written) {
  Html items;
  for (const Lesson& lesson : lessons()) {
    const bool is_here = written.contains(lesson.name);
    Html item = element("strong", is_here ? link_to(lesson, "", written) : Html(lesson.title())) +
                element("p", fmt::format("{}.", lesson.summary));
    if (!is_here) {
      item += element("p",
                      "Not in this folder yet: " +
                          element("code", fmt::format("texel learn {}", lesson.name)),
                      {{"class", "note"}});
    }
    items += element("li", item, {{"id", std::string(lesson.name)}});
  }
  return styled_page("OpenCL, with pictures",
                     element("p", fmt::format("{}: each page holds what one device did. If OpenCL "
                                              "is new to you, take them in order.",
                                              page_signature)) +
                         element("ol", items, {{"class", "lessons"}}));
}

std::string build_command(const Lesson& lesson) {
  return fmt::format("c++ -std=c++17 {0}.cpp -o {0} -lOpenCL", lesson.name);
}

} // namespace texel::learn
