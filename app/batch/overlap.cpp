#include "batch/overlap.hpp"

#include "batch/row_pipe.hpp"

#include <future>

namespace texel::batch {
namespace {

/// Has `fill` make the next `count` rows in the pipe. It is told how many came before its piece.
template <typename Fill> void fill_pipe(RowPipe& pipe, int count, Fill fill) {
  for (int done = 0; done < count;) {
    const MutableView piece = pipe.reserve(count - done);
    fill(piece, done);
    pipe.commit(piece.shape.size.height);
    done += piece.shape.size.height;
  }
}

template <typename Take> void drain_pipe(RowPipe& pipe, int count, Take take) {
  for (int done = 0; done < count;) {
    const View piece = pipe.peek(count - done);
    take(piece, done);
    pipe.release(piece.shape.size.height);
    done += piece.shape.size.height;
  }
}

} // namespace

void overlap_rows(Shape source, const RowReader& read, Shape result, const RowWriter& write,
                  const std::function<void(const RowReader&, const RowWriter&)>& transform) {
  RowPipe decoded(source);
  RowPipe made(result);
  const auto start = [&](const std::function<void()>& stage) {
    return std::async(std::launch::async, [&, stage] {
      try {
        stage();
      } catch (const RowPipe::Closed&) {
        return; // Another stage has the cause.
      } catch (...) {
        decoded.close();
        made.close();
        throw;
      }
    });
  };
  const RowReader from_pipe = [&](MutableView rows) {
    drain_pipe(decoded, rows.shape.size.height, [&](View piece, int first) {
      copy_pixels(piece, rows.rows(first, piece.shape.size.height));
    });
  };
  const RowWriter to_pipe = [&](View rows) {
    fill_pipe(made, rows.shape.size.height, [&](MutableView piece, int first) {
      copy_pixels(rows.rows(first, piece.shape.size.height), piece);
    });
  };
  std::array stages = {
      start([&] {
        fill_pipe(decoded, source.size.height, [&](MutableView rows, int) { read(rows); });
      }),
      start([&] { transform(from_pipe, to_pipe); }),
      start([&] { drain_pipe(made, result.size.height, [&](View rows, int) { write(rows); }); })};
  for (std::future<void>& stage : stages) {
    stage.get();
  }
}

std::size_t overlap_bytes(Shape source, Shape result) {
  return RowPipe::memory_bytes(source) + RowPipe::memory_bytes(result);
}

} // namespace texel::batch
