#pragma once

#include "codec/bytes.hpp"
#include "codec/codec.hpp"
#include "scratch_folder.hpp"

#include <gmock/gmock.h>

#include <random>

namespace texel::codec_test {

using test::ScratchFolder;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Numbers = std::vector<double>;

/// All but `pnm`, which is another name for two of them, and any whose plugin is not installed.
const std::vector<FileFormat>& writable_formats();

/// Samples in order, in the depth's own values.
Image image_of(Shape shape, const Numbers& samples);
Numbers numbers_of(View pixels);
Image noise_image(Shape shape, std::mt19937& random);
/// Slow waves, which lossy formats keep well. Alpha stays above a half.
Image wave_image(Shape shape);
/// In the depth's own values. Images of different shapes differ infinitely.
double largest_error(View first, View second);

Decoder decoder_of(ByteSpan file);
Image decode(ByteSpan file);
Image decode_as_srgb(ByteSpan file);
/// Each image gets `frame`'s other members, and its delay times the frame's number from 1.
Bytes encode_frames(const std::vector<View>& images, FileFormat format, Frame frame = {},
                    const EncodeOptions& options = {}, int plays = 0);

/// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);
/// The same for decoding every frame.
std::string decoding_error(ByteSpan file);

using PngChunks = std::vector<std::pair<std::string, Bytes>>;
Bytes deflated(ByteSpan data);
Bytes big_endian_words(std::initializer_list<std::uint32_t> words);
Bytes png_of(Size size, std::uint8_t bits, std::uint8_t colour_type, const PngChunks& chunks);

} // namespace texel::codec_test
