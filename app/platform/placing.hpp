#pragma once

// The steps by which an output takes its place.

#include <cstdint>
#include <string>

namespace texel {

/// Creates it with the folders on the way. An empty path is returned as ".".
std::string created_folder(const std::string& path);

/// Gives an open file or folder the owner and permissions of `from`, if that is of the same kind.
/// Throws an Error if `from` is protected from writing.
void inherit_permissions(const char* from, int to);

void set_modified(int descriptor, std::int64_t modified_ns);

/// Returns -1 and sets errno, as a system call does.
int rename_unless_taken(const char* from, const char* to);

} // namespace texel
