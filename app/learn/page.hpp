#pragma once

#include "learn/lesson.hpp"

namespace texel::learn {

/// In every page, so that a rerun can tell its own earlier page from someone else's file.
constexpr std::string_view page_signature = "Measured by texel learn";

/// The lesson's text, with its code and results in place. `rerun` is the command that runs it again
/// with the student's copy of the kernels.
///
/// The text is blocks between blank lines: `# Title`, `## Heading`, paragraphs with `code`, lists
/// (`- `), tables (`|`) and exercises (`Q: ` then `A: `). `@kernel NAME...` and `@host NAME...`
/// quote functions, and `@show NAME` places an exhibit.
std::string lesson_page(const Lesson& lesson, const Setup& setup, const Results& results,
                        std::string_view rerun);

} // namespace texel::learn
