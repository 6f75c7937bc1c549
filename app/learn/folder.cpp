#include "learn/folder.hpp"

#include "learn/gaps.hpp"
#include "platform/files.hpp"
#include "platform/text.hpp"
#include "report/file.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

namespace texel::learn {
namespace {

bool is_our_page(const std::string& path) {
  return file_status(path).kind == FileKind::regular && text_of_file(path).contains(page_signature);
}

bool may_replace_page(const std::string& path) {
  return !file_status(path).exists() || is_our_page(path);
}

void save_if_missing(const std::string& path, std::string_view text) {
  if (!file_status(path).exists()) {
    report::save_text(path, text);
  }
}

} // namespace

std::string text_of_file(const std::string& path) try {
  const Bytes bytes = Source::open(path).head(std::size_t{1} << 20);
  const std::string text(bytes.begin(), bytes.end());
  return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ? utf16_to_utf8(text) : text;
} catch (const Error& error) {
  throw UsageError(fmt::format("{}: {}", path, error.what()));
}

LessonFolder::LessonFolder(std::filesystem::path folder, const Lesson& lesson, Edition edition)
    : folder_(std::move(folder)), lesson_(lesson), edition_(edition) {}

std::string LessonFolder::path_of(std::string_view ending) const {
  return folder_ / fmt::format("{}{}", lesson_.name, ending);
}

// A student's results leave the handout as it is, to compare with.
std::string LessonFolder::page_path() const {
  return path_of(edition_ == Edition::submission ? "-results.html" : ".html");
}

std::string LessonFolder::kernel_path() const { return path_of(".cl"); }

bool LessonFolder::has_edited_kernels() const {
  if (!file_status(kernel_path()).exists()) {
    return false;
  }
  const std::string text = text_of_file(kernel_path());
  return text != model_kernels(lesson_) && text != kernels_with_gaps(lesson_);
}

void LessonFolder::check() const {
  if (!may_replace_page(page_path())) {
    throw UsageError(
        fmt::format("{} is not a lesson's page; choose another folder with -o", page_path()));
  }
  if (edition_ == Edition::handout && has_edited_kernels()) {
    throw UsageError(
        fmt::format("{} has been edited, and may hold answers; add --kernel to run it, "
                    "or choose another folder with -o",
                    kernel_path()));
  }
}

std::set<std::string_view> LessonFolder::written() const {
  std::set<std::string_view> names;
  for (const Lesson& lesson : lessons()) {
    if (is_our_page(LessonFolder(folder_, lesson, Edition::lesson).page_path())) {
      names.insert(lesson.name);
    }
  }
  return names;
}

void LessonFolder::save_page(std::string_view page) const {
  report::save_text(page_path(), page);
  if (const std::string index = folder_ / "index.html"; may_replace_page(index)) {
    report::save_text(index, index_page(written()));
  }
  save_if_missing(path_of(".cpp"), lesson_.example_text());
  save_if_missing(folder_ / "host.hpp", example_file("host.hpp"));
}

bool LessonFolder::leave_kernels() const {
  if (has_edited_kernels()) {
    return false;
  }
  report::save_text(kernel_path(), edition_ == Edition::handout ? kernels_with_gaps(lesson_)
                                                                : model_kernels(lesson_));
  return true;
}

} // namespace texel::learn
