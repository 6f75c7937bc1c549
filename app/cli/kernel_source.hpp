#pragma once

#include <texel/engine.hpp>

namespace texel::cli {

/// For `--show-source`: each program that a run would build, under a comment that says which it is.
std::string program_listing(const Engine& engine, const Pipeline& pipeline, Shape source,
                            const Variant& variant);

/// The paths given to `--kernel`.
std::vector<std::string> kernel_files(const Pipeline& pipeline);

} // namespace texel::cli
