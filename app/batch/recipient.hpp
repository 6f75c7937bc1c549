#pragma once

#include "batch/context.hpp"
#include "batch/route.hpp"
#include "platform/output_file.hpp"

namespace texel::batch {

/// Where an output goes, and how it takes its place.
struct Delivery {
  std::string path;
  Replace replace = Replace::never;
  std::optional<FileVersion> original;     ///< Of the input, if that is what it replaces.
  std::optional<std::int64_t> modified_ns; ///< Unset: now.
};

/// Takes the pixels of one output, as an Encoder does. Nothing appears before `commit`.
class Recipient {
public:
  Recipient() = default;
  Recipient(const Recipient&) = delete;
  Recipient& operator=(const Recipient&) = delete;
  virtual ~Recipient() = default;

  virtual void begin(const Frame& frame, std::vector<Image> extras) = 0;
  virtual void write(View rows) = 0;
  /// In place of `write`: reads all the rows into its own memory.
  virtual void pull(int /*rows*/, const RowReader& /*read*/) {
    throw Error("this output is given its rows");
  }
  virtual void transcode(const Source& /*source*/) { throw Error("this output needs pixels"); }
  virtual void finish() {}
  /// Returns the output's bytes.
  virtual std::uint64_t commit() = 0;
};

/// A recipient that makes one file.
class FileRecipient : public Recipient {
public:
  explicit FileRecipient(const Delivery& delivery)
      : delivery_(delivery), file_(delivery.path, delivery.replace) {}

  std::uint64_t commit() override {
    return file_.commit(delivery_.original, delivery_.modified_ns);
  }

protected:
  const std::string& path() const { return delivery_.path; }
  const OutputFile& file() const { return file_; }

private:
  Delivery delivery_;
  OutputFile file_;
};

/// `route` is that of the first frame.
std::unique_ptr<Recipient> open_recipient(const Delivery& delivery, const Target& target,
                                          const Route& route, Sequence sequence,
                                          const Context& context);

/// The most that it holds, besides the rows given.
std::size_t recipient_bytes(const Target& target, const Route& route, const Context& context);

/// Throws an Error if the target cannot hold a result of this size, or its frames.
void check_fits(const Target& target, Size size, const Recipe& recipe);

} // namespace texel::batch
