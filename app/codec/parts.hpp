#pragma once

// Which of a file's other parts go into an output, and which would be lost.

#include "codec/coding.hpp"

namespace texel {

constexpr std::string_view geotiff_position = "a GeoTIFF position";
constexpr std::string_view pyramid_levels = "the levels of a pyramid";

/// A part that holds these bytes.
FilePart part_with(std::string name, FilePart::Kind kind, std::optional<Change> survives,
                   std::uint32_t code, ByteSpan data);

/// For bytes of unknown meaning. Where there is room for a picture in them, they must not outlast
/// a crop or a blur that was meant to hide something.
Change survival_of_unknown(std::size_t bytes);

/// Names what follows a file's last chunk or row, unless that is only padding.
void note_trailing_data(const Source& source, std::uint64_t end, Frame& frame);
void note_trailing_data(ByteSpan rest, Frame& frame);
bool is_padding(ByteSpan bytes);

/// `frame` is a result's, with its placement.
bool is_carried(const FilePart& part, const Frame& frame, FileFormat format,
                const EncodeOptions& options);

/// What is gone for good if this result replaces its source, apart from metadata that the options
/// drop.
std::vector<std::string> lost_parts(const Frame& frame, FileFormat format,
                                    const EncodeOptions& options);

/// Whether EXIF, XMP or GeoTIFF tags say where the picture was taken.
bool has_location(const Frame& frame);

} // namespace texel
