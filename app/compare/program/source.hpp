#pragma once

// A `--program` file, and what only its text can tell about a kernel.

#include "compare/defines.hpp"

#include <set>

namespace texel::compare {

struct ProgramFile {
  std::string path;
  std::string text; ///< With the files that it includes in their places.
  std::vector<std::string> files_read{};
};

/// Throws a UsageError that names the file.
ProgramFile read_program(const std::string& path);

struct CompilerInput {
  std::string text;
  std::string options{};
};

/// Each define takes the place of any `#define` of its name in the file. Oclgrind quotes a line by
/// its place in the text, so for that nothing is put before the file.
CompilerInput compiler_input(const ProgramFile& file, const Defines& defines, bool is_for_oclgrind);

/// The names and signs of a text, without its comments, strings and line numbers.
std::vector<std::string> tokens_of(std::string_view text);

/// Of a kernel, and of the functions, macros and constants that it uses.
struct KernelText {
  std::size_t place = 0; ///< Orders the kernels of a file.
  std::set<std::string> words{};
  bool is_flat = false; ///< It asks only about the first dimension of its range.
};

KernelText kernel_text(const std::vector<std::string>& tokens, const std::string& kernel);

} // namespace texel::compare
