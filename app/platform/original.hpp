#pragma once

// Guards a file that is to be replaced against other programs, and against other runs of texel.

#include "platform/files.hpp"

#include <functional>

namespace texel {

/// Throws an Error if the file was saved since this process started, or if it is the result of a
/// process that is still running. Either way, the work may have been done on it already.
void check_not_being_replaced(const std::string& path);

/// Calls `replace`, which puts the open file `successor` in the place of `path`. Throws an Error
/// instead if `path` is no longer at `version`.
void replace_original(const std::string& path, FileVersion version, int successor,
                      const std::function<void()>& replace);

} // namespace texel
