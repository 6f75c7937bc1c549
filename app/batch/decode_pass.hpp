#pragma once

#include "batch/context.hpp"
#include "batch/job.hpp"
#include "batch/result.hpp"
#include "platform/output_file.hpp"

namespace texel::batch {

Replace replace_rule(const Job& job, const Destination& destination, std::size_t output);

/// Decodes a job's input once, for as many of the `wanted` outputs as can share that, and at least
/// for one. Returns those that need another pass. An output that replaces the input must come
/// alone. What goes wrong with one output is in `result`; what concerns them all is thrown.
std::vector<std::size_t> run_decode_pass(const Job& job, const Context& context,
                                         std::vector<std::size_t> wanted, FileResult& result);

} // namespace texel::batch
