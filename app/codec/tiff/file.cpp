#include "codec/tiff/file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace texel {
namespace {

TiffFile& tiff_file_of(void* handle) { return *static_cast<TiffFile*>(handle); }

} // namespace

TiffFile::TiffFile(const Source& source) : source_(source), size_(source.size()) {
  open("rm"); // Not mapped, so that a huge file does not fill the memory.
}

TiffFile::TiffFile(Sink sink, const char* mode) : sink_(std::move(sink)) { open(mode); }

TiffFile::TiffFile(Bytes& memory, const char* mode) : memory_(&memory) { open(mode); }

void TiffFile::open(const char* mode) {
  const auto on_error = [](TIFF*, void* handle, const char*, const char* format, va_list values) {
    auto& message = tiff_file_of(handle).last_message_;
    std::vsnprintf(message.data(), message.size(), format, values);
    return 1;
  };
  const auto on_warning = [](TIFF*, void* handle, const char*, const char* format, va_list values) {
    // The JPEG and fax decoders only warn when they run out of data.
    std::array<char, 256> message{};
    std::vsnprintf(message.data(), message.size(), format, values);
    const std::string_view text = message.data();
    if (text.starts_with("Premature") || text.starts_with("Corrupt JPEG data: premature")) {
      tiff_file_of(handle).fatal_error_.attempt([&] { throw_damaged("TIFF", text); });
    }
    return 1;
  };
  const auto on_read = [](thandle_t handle, void* target, tmsize_t count) {
    tmsize_t done = -1;
    TiffFile& self = tiff_file_of(handle);
    self.fatal_error_.attempt([&] { done = self.read(target, count); });
    return done;
  };
  const auto on_write = [](thandle_t handle, void* data, tmsize_t count) -> tmsize_t {
    TiffFile& self = tiff_file_of(handle);
    return self.fatal_error_.attempt([&] { self.write(bytes_at(data, count)); }) ? count : -1;
  };
  const auto on_seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
    TiffFile& self = tiff_file_of(handle);
    if (whence != SEEK_SET) {
      offset += whence == SEEK_CUR ? self.position_ : self.size_;
    }
    return self.position_ = offset;
  };
  const auto on_size = [](thandle_t handle) -> toff_t { return tiff_file_of(handle).size_; };

  const Owned<TIFFOpenOptions, TIFFOpenOptionsFree> options(TIFFOpenOptionsAlloc());
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
  tiff_.reset(TIFFClientOpenExt(
      "TIFF", mode, this, on_read, on_write, on_seek, [](thandle_t) { return 0; }, on_size, nullptr,
      nullptr, options.get()));
  check(tiff_ != nullptr);
}

tmsize_t TiffFile::read(void* target, tmsize_t count) {
  const std::span bytes(static_cast<std::uint8_t*>(target), count);
  tmsize_t done = 0;
  if (memory_ != nullptr) {
    const ByteSpan rest = ByteSpan(*memory_).subspan(std::min(position_, size_));
    done = std::min(count, std::ssize(rest));
    std::copy_n(rest.begin(), done, bytes.begin());
  } else {
    done = source_ ? source_->read_some(position_, bytes) : sink_.read_back(position_, bytes);
  }
  ran_past_end_ |= source_ && done < count;
  position_ += done;
  return done;
}

void TiffFile::write(ByteSpan bytes) {
  if (memory_ != nullptr) {
    memory_->resize(std::max(size_, position_ + bytes.size()));
    std::ranges::copy(bytes, memory_->data() + position_);
  } else {
    sink_.seek(position_);
    sink_.write(bytes);
  }
  position_ += bytes.size();
  size_ = std::max(size_, position_);
}

void TiffFile::append_raw(ByteSpan bytes) {
  position_ = size_;
  write(bytes);
}

void TiffFile::check(bool succeeded) {
  fatal_error_.rethrow();
  // libtiff only warns of a tag or a link to the next page that is cut off.
  if (ran_past_end_) {
    throw_truncated();
  }
  if (!succeeded) {
    throw Error(fmt::format("{} TIFF: {}", source_ ? "damaged or unsupported" : "cannot write the",
                            last_message_.data()));
  }
}

ByteSpan TiffFile::blob(ttag_t tag) const {
  std::uint32_t count = 0;
  void* data = nullptr;
  return TIFFGetField(get(), tag, &count, &data) != 0 ? bytes_at(data, count) : ByteSpan{};
}

} // namespace texel
