#pragma once

#include "codec/backend.hpp"

namespace texel {

std::unique_ptr<Reader> open_png(const Source& source, FileFormat format);
std::unique_ptr<Writer> create_png(WriterSetup setup);

struct PngChunk;

/// The image in the IDAT chunks, without its metadata.
std::unique_ptr<Reader> open_png_pixels(const Source& source, bool with_alpha);
/// An APNG's frames. `chunks` are the file's, except for IDAT and fdAT.
std::unique_ptr<Reader> open_png_animation(const Source& source,
                                           const std::vector<PngChunk>& chunks);

/// ImageMagick, GIMP and Exiv2 store EXIF, XMP and IPTC as text: a name, a length and hexadecimal
/// digits. `data` is that of a chunk of this type.
Bytes parse_raw_profile(const std::string& type, ByteSpan data);

} // namespace texel
