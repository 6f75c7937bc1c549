#pragma once

// Options that several commands take.

#include "codec/codec.hpp"
#include "options/options.hpp"

#include <texel/variant.hpp>

namespace texel::cli {

/// Every operation and setting of `pipeline_options()`, under headings of their own. Their uses
/// are appended to `words` in the order typed, for `Pipeline::parse`.
void add_pipeline_options(Options& options, std::vector<std::string>& words);

/// `--device`, for `Engine` or `find_device`.
void add_device_option(Options& options, std::string& selector);

/// `--layout`, `--sampling` and `--schedule`.
void add_variant_options(Options& options, Variant& variant);

/// `--frame` and `--max-pixels`.
void add_load_options(Options& options, std::optional<int>& frame, std::int64_t& max_pixels);

/// The same and `--memory`, for a command that opens one file at a time.
void add_load_options(Options& options, DecodeOptions& load);

/// The value of `--depth`.
Depth parse_depth(const std::string& text);

/// WxH. Throws a UsageError that shows the range of a side.
Size parse_size_option(const std::string& option, std::string_view text, int least, int most);

} // namespace texel::cli
