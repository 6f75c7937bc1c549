#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace texel {

// Compiled programs on disk. A key holds everything that the binary was made from.

/// Names a folder of programs that were compiled ahead of time, for all users. With `adds`, what it
/// lacks is compiled anew, and kept there if it can be written. Call it before any engine.
void use_prepared_programs(std::filesystem::path folder, bool adds = false);

/// For a process whose programs are seldom needed again, since making a binary compiles once more.
/// Call it before any engine.
void store_no_binaries();

/// Empty if the file is missing, damaged or for another key.
std::string load_binary(const std::string& key);

/// Asks for the binary only if there is somewhere to keep it. A failure to write is not an error.
void store_binary(const std::string& key, const std::function<std::string()>& binary);

} // namespace texel
