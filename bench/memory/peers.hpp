#pragma once

#include <texel/texel.hpp>

#include <functional>

namespace texel::bench {

/// Does a pipeline once, from host memory to host memory. Empty if the peer has no such operation.
using Work = std::function<void()>;

Work opencv_work(const Pipeline& pipeline, View source, MutableView result);
Work vips_work(const Pipeline& pipeline, View source, MutableView result);

/// Starts libvips. texel's own codecs would bring second copies of the libraries that it loads.
Image load_with_vips(const char* path);

std::string opencv_version();
std::string vips_version_text();

} // namespace texel::bench
