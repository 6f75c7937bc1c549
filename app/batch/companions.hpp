#pragma once

#include "batch/context.hpp"

namespace texel::batch {

/// The result's parts, with its gain map and mattes cropped, scaled and turned as its picture was.
/// They lose their location if the picture does.
std::vector<FilePart> moved_parts(const Frame& result, const EncodeOptions& encoding,
                                  const Context& context, const RunOptions& device);

} // namespace texel::batch
