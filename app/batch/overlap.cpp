#include "batch/overlap.hpp"

#include "batch/row_pipe.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <ranges>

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

void overlap_rows(
    Shape source, const RowReader& read, bool reads_ahead, std::span<const Shape> results,
    std::span<const RowWriter> writers,
    const std::function<void(const RowReader&, std::span<const RowWriter>)>& transform) {
  std::optional<RowPipe> decoded;
  if (reads_ahead) {
    decoded.emplace(source);
  }
  std::deque<RowPipe> made(results.begin(), results.end());
  const auto start = [&](const std::function<void()>& stage) {
    return std::async(std::launch::async, [&, stage] {
      try {
        stage();
      } catch (const RowPipe::Closed&) {
        return; // Another stage has the cause.
      } catch (...) {
        if (decoded) {
          decoded->close();
        }
        std::ranges::for_each(made, &RowPipe::close);
        throw;
      }
    });
  };
  const RowReader from_pipe = [&](MutableView rows) {
    drain_pipe(*decoded, rows.shape.size.height, [&](View piece, int first) {
      copy_pixels(piece, rows.rows(first, piece.shape.size.height));
    });
  };
  std::vector<RowWriter> to_pipes;
  to_pipes.reserve(made.size());
  for (RowPipe& pipe : made) {
    to_pipes.emplace_back([&pipe](View rows) {
      fill_pipe(pipe, rows.shape.size.height, [&](MutableView piece, int first) {
        copy_pixels(rows.rows(first, piece.shape.size.height), piece);
      });
    });
  }
  std::vector<std::future<void>> stages;
  if (reads_ahead) {
    stages.push_back(start([&] {
      fill_pipe(*decoded, source.size.height, [&](MutableView rows, int) { read(rows); });
    }));
  }
  stages.push_back(start([&] { transform(reads_ahead ? from_pipe : read, to_pipes); }));
  for (std::size_t i = 0; i < made.size(); ++i) {
    stages.push_back(start([&, i] {
      drain_pipe(made[i], results[i].size.height, [&](View rows, int) { writers[i](rows); });
    }));
  }
  for (std::future<void>& stage : stages) {
    stage.get();
  }
}

std::size_t overlap_bytes(Shape source, bool reads_ahead, std::span<const Shape> results) {
  return std::ranges::fold_left(results | std::views::transform(RowPipe::memory_bytes),
                                reads_ahead ? RowPipe::memory_bytes(source) : 0, std::plus{});
}

} // namespace texel::batch
