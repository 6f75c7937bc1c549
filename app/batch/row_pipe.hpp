#pragma once

#include <texel/image.hpp>

#include <condition_variable>
#include <mutex>

namespace texel::batch {

/// Carries an image's rows, from the top down, from one thread to another through a ring of bands.
class RowPipe {
public:
  /// Thrown at whoever uses a pipe after `close`.
  struct Closed {};

  explicit RowPipe(Shape shape);
  static std::size_t memory_bytes(Shape shape);

  /// Waits for room, and gives the place of up to `most` of the next rows.
  MutableView reserve(int most);
  void commit(int rows);

  /// Waits for rows, and gives up to `most` of them.
  View peek(int most);
  void release(int rows);

  /// For when one side has failed, so that the other does not wait for ever.
  void close();

private:
  MutableView wait_for_stretch(const int& start, const int& end, int lead, int most);
  void advance(int& count, int rows);

  int band_rows_;
  Image ring_;
  std::mutex mutex_;
  std::condition_variable moved_;
  int committed_ = 0;
  int released_ = 0;
  bool closed_ = false;
};

} // namespace texel::batch
