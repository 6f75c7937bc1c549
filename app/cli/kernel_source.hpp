#pragma once

#include <texel/engine.hpp>

namespace texel::cli {

/// For `--show-source`: each program that a run would build, made readable, under a comment that
/// says which it is.
std::string program_listing(const Engine& engine, const Pipeline& pipeline, Shape source,
                            const Variant& variant);

} // namespace texel::cli
