#include "compute/stream.hpp"

#include "plan/memory.hpp"

#include <algorithm>
#include <cstring>
#include <list>

namespace texel {
namespace {

Shape with_rows(Shape shape, int rows) { return {{shape.size.width, rows}, shape.format}; }

/// The rows of an image that its passes still need. Each makes a band as soon as it has the rows.
class Feed {
public:
  Feed(const Call& call, Shape shape) : call_(call), shape_(shape) {}

  void add(std::span<const Pass> passes, const RowWriter& write) {
    const Pass& pass = passes.front();
    Consumer& consumer =
        consumers_.emplace_back(pass, banding_of(pass), SectionRunner(call_, pass), write);
    capacity_ = std::max(capacity_, consumer.banding.source_rows);
    if (passes.size() > 1) {
      consumer.next = std::make_unique<Feed>(call_, pass.result);
      consumer.next->add(passes.subspan(1), write);
    } else {
      consumer.band = call_.runner.allocate(with_rows(pass.result, consumer.banding.result_rows));
    }
  }

  /// Takes in the next rows, which `make` fills a few at a time.
  void supply(int rows, const RowReader& make) {
    if (held_.view().data == nullptr) {
      held_ = call_.runner.allocate(with_rows(shape_, capacity_));
    }
    while (rows > 0) {
      const int count = std::min(rows, make_room());
      make(held_.view().rows(end_ - first_, count));
      end_ += count;
      rows -= count;
      for (Consumer& consumer : consumers_) {
        while (!consumer.is_done() && consumer.needed().bottom() <= end_) {
          consumer.make_band({held_.view().rows(0, end_ - first_), 0, first_});
        }
      }
    }
  }

private:
  struct Consumer {
    const Pass& pass;
    Banding banding;
    SectionRunner runner;
    const RowWriter& write;
    std::unique_ptr<Feed> next{}; ///< Null for a plan's last pass, which writes its `band`.
    Image band{};
    int made = 0;

    bool is_done() const {
      return made == pass.result.size.height || (next && next->consumers_.front().is_done());
    }
    int band_rows() const { return std::min(banding.result_rows, pass.result.size.height - made); }
    Rect needed() const {
      return banding.holds_all
                 ? whole_of(pass.source().size)
                 : pass.step.source_area({0, made, pass.result.size.width, band_rows()});
    }

    void make_band(Held source) {
      const auto make = [&](MutableView rows) {
        runner.run(source, {0, made, pass.result.size.width, rows.shape.size.height}, rows);
        made += rows.shape.size.height;
      };
      if (next) {
        next->supply(band_rows(), make);
      } else {
        const MutableView rows = band.view().rows(0, band_rows());
        make(rows);
        write(rows);
      }
    }
  };

  /// Returns how many rows to take next, having dropped old ones if they are in the way.
  int make_room() {
    int first = shape_.size.height;
    int end = first;
    for (const Consumer& consumer : consumers_) {
      if (!consumer.is_done()) {
        first = std::min(first, consumer.needed().y);
        end = std::min(end, consumer.needed().bottom());
      }
    }
    if (first > end_) { // Nobody needs the next rows.
      first_ = end_;
      return std::min(first - end_, capacity_);
    }
    if (end - first_ > capacity_) {
      const MutableView rows = held_.view();
      std::memmove(rows.data, rows.row(first - first_), (end_ - first) * rows.stride);
      first_ = first;
    }
    return end - end_;
  }

  const Call& call_;
  Shape shape_;
  std::list<Consumer> consumers_;
  int capacity_ = 1;
  Image held_;
  int first_ = 0; ///< The rows from `first_` to before `end_` are held.
  int end_ = 0;
};

} // namespace

void stream_plans(const Call& call, const RowReader& read,
                  std::span<const std::span<const Pass>> plans,
                  std::span<const RowWriter> writers) {
  const Shape source = plans.front().front().source();
  Feed feed(call, source);
  for (const auto& [passes, write] : std::views::zip(plans, writers)) {
    feed.add(passes, write);
  }
  feed.supply(source.size.height, read);
}

} // namespace texel
