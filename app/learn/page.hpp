#pragma once

#include "learn/lesson.hpp"

#include <set>

namespace texel::learn {

/// In every page, so that a rerun can tell its own earlier page from someone else's file.
constexpr std::string_view page_signature = "Measured by texel learn";

enum class Edition : std::uint8_t {
  lesson,     ///< With the answers.
  handout,    ///< The kernels with their gaps, and what the model kernels give.
  submission, ///< A student's kernels and what they give, without the answers.
};

struct PageSetting {
  Edition edition = Edition::lesson;
  std::string rerun;                  ///< The command that runs the student's copy of the kernels.
  std::set<std::string_view> written; ///< The lessons that have a page in the same folder.
};

/// The lesson's text, with its code and results in place.
///
/// The text is Markdown, cut by lines that start with `@`. `@kernel NAME...` and `@host NAME...`
/// quote functions, and `@show NAME` places an exhibit. `@exercise KERNEL`, `@question` and
/// `@answer` say what the text after them is.
std::string lesson_page(const Lesson& lesson, const Setup& setup, const Results& results,
                        const PageSetting& setting);

/// Every lesson in order, with a link if it is among those `written`.
std::string index_page(const std::set<std::string_view>& written);

/// The command that builds a lesson's stand-alone program.
std::string build_command(const Lesson& lesson);

} // namespace texel::learn
