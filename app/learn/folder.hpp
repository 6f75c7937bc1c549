#pragma once

// The files that a lesson leaves. Pages are replaced; what a person may have edited never is.

#include "learn/page.hpp"

#include <filesystem>

namespace texel::learn {

/// A kernel file or a page, or as much of it as matters. Throws a UsageError that names it.
std::string text_of_file(const std::string& path);

class LessonFolder {
public:
  LessonFolder(std::filesystem::path folder, const Lesson& lesson, Edition edition);

  std::string page_path() const;
  std::string kernel_path() const;

  /// Throws a UsageError if writing here would replace somebody's file, or leave one that may hold
  /// answers beside a handout.
  void check() const;

  /// The lessons that have a page here.
  std::set<std::string_view> written() const;

  /// Also writes the index, the stand-alone program and its header.
  void save_page(std::string_view page) const;
  /// Returns false if the file has been edited, and so was left.
  bool leave_kernels() const;

private:
  std::string path_of(std::string_view ending) const;
  bool has_edited_kernels() const;

  std::filesystem::path folder_;
  const Lesson& lesson_;
  Edition edition_;
};

} // namespace texel::learn
