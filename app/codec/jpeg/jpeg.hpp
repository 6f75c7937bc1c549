#pragma once

#include "codec/backend.hpp"

namespace texel {

std::unique_ptr<Reader> open_jpeg(const Source& source, FileFormat format);
std::unique_ptr<Writer> create_jpeg(WriterSetup setup);

/// Huffman tables made for the image need all its coefficients first, so the rows do not stream.
bool jpeg_holds_coefficients(const Coding& coding, const EncodeOptions& options);

} // namespace texel
