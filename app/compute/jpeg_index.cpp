#include "compute/jpeg_index.hpp"

#include "plan/jpeg_tables.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace texel::jpeg {
namespace {

constexpr int data_row_bytes = 4096;
/// Each takes a stretch, however short it is.
constexpr std::size_t most_intervals = 32768;

Size rows_holding(std::size_t bytes) {
  return {data_row_bytes, static_cast<int>((bytes + overrun_bytes) / data_row_bytes + 1)};
}

Shape buffer_for(const JpegScan& scan, std::size_t most_bytes) {
  return {rows_holding(std::min<std::uint64_t>(scan.most_bytes, most_bytes) + 2 * overrun_bytes),
          {1}};
}

} // namespace

ScanIndex::ScanIndex(Runner& runner, const JpegScan& scan, std::size_t most_bytes, Profile* profile)
    : runner_(runner), scan_(scan), profile_(profile), tables_(tables_for(scan)),
      data_(runner.allocate(buffer_for(scan, most_bytes))) {}

// The stretches and the tables take less than the data, unless restart intervals are tiny.
std::size_t ScanIndex::memory_bytes(const JpegScan& scan, std::size_t most_bytes) {
  const std::size_t intervals =
      scan.restart_interval > 0 ? scan.mcus().pixels() / scan.restart_interval : 0;
  return 2 * (buffer_for(scan, most_bytes).bytes() +
              std::min(intervals, most_intervals) * sizeof(Stretch));
}

std::span<std::uint8_t> ScanIndex::room() {
  return {reinterpret_cast<std::uint8_t*>(data_.view().data),
          data_.shape().bytes() - overrun_bytes - 1};
}

View ScanIndex::data() const { return data_.view().rows(0, rows_holding(filled_).height); }

ScanInputs ScanIndex::sizes() const {
  return {data().shape.size, tables_->shape().size, stretches_.size()};
}

std::vector<RunInput> ScanIndex::inputs() const {
  return {data(), tables_->view(), row_of_bytes(std::span(stretches_))};
}

Range ScanIndex::stretches_of(Range mcus) const {
  const auto first = std::ranges::upper_bound(stretches_, mcus.first * scan_.mcu_blocks(), {},
                                              &Stretch::end_block);
  const auto end = std::ranges::lower_bound(stretches_, mcus.end * scan_.mcu_blocks(), {},
                                            &Stretch::first_block);
  return {static_cast<int>(first - stretches_.begin()), static_cast<int>(end - stretches_.begin())};
}

Range ScanIndex::in_whole_rounds(Range mcus) const {
  const auto [first, end] = stretches_of(mcus);
  const int at_once = stretches_at_once(runner_.device());
  const int kept = (end - 1 - first) / at_once * at_once;
  return mcus.end == end_mcu() || kept == 0
             ? mcus
             : Range{mcus.first, stretches_[first + kept].first_block() / scan_.mcu_blocks()};
}

bool ScanIndex::advance() {
  if (!tables_ || has_end_) {
    return false;
  }
  drop_indexed();
  return read_more() && cut() && count() && is_consistent();
}

void ScanIndex::drop_indexed() {
  if (stretches_.empty()) {
    return;
  }
  const Stretch& last = stretches_.back();
  starts_interval_ = !endings_.empty();
  const std::uint32_t next = starts_interval_ ? 8 * endings_.back().byte : last.exit;
  for (std::size_t i = 0; i < carried_.size(); ++i) {
    carried_.at(i) = last.before.at(i) + last.own.at(i);
  }
  if (starts_interval_) {
    carried_ = {0, 0, 0, carried_[3]};
  }
  first_bit_ = next % 8;
  filled_ -= next / 8;
  std::memmove(room().data(), room().data() + next / 8, filled_);
  endings_.clear();
  stretches_.clear();
}

bool ScanIndex::read_more() {
  using enum ScanPiece::Next;
  for (ScanPiece piece{0, restart}; piece.next == restart && endings_.size() < most_intervals;) {
    piece = scan_.read(room().subspan(filled_));
    filled_ += piece.bytes;
    if (piece.next == irregular) {
      return false;
    }
    if (piece.next != more) {
      endings_.push_back({static_cast<std::uint32_t>(filled_)});
    }
    has_end_ = piece.next == end;
  }
  std::memset(room().data() + filled_, 0, data().shape.bytes() - filled_);
  return true;
}

/// What follows the last ending waits for the next data, unless nothing ends here.
bool ScanIndex::cut() {
  const Device& device = runner_.device();
  if (endings_.empty()) {
    cut_stretches(stretches_, first_bit_, 8 * (filled_ - overrun_bytes), starts_interval_, filled_,
                  device);
  }
  std::uint32_t start = first_bit_;
  for (Ending& ending : endings_) {
    if (8 * ending.byte <= start) {
      return false;
    }
    // The last byte is padded with ones, and every MCU has a zero.
    const int padding = std::min(std::countr_one(room()[ending.byte - 1]), 7);
    cut_stretches(stretches_, start, 8 * ending.byte - padding,
                  starts_interval_ || !stretches_.empty(), filled_, device);
    ending.last_stretch = stretches_.size() - 1;
    start = 8 * ending.byte;
  }
  return true;
}

bool ScanIndex::count() {
  std::vector<Stretch> counted(stretches_.size());
  const auto loaded = runner_.load(
      [this](const Device& limits) { return plan_counting(sizes(), filled_, carried_, limits); },
      profile_);
  if (!loaded || !runner_.run(*loaded, {inputs(), row_of_bytes(std::span(counted)), profile_})) {
    return false;
  }
  stretches_ = std::move(counted);
  return true;
}

bool ScanIndex::is_consistent() {
  const std::int64_t all = scan_.mcus().pixels() * scan_.mcu_blocks();
  for (const auto& [index, stretch] : std::views::enumerate(stretches_)) {
    if (stretch.is_damaged != 0 || stretch.end_block() > all ||
        (index > 0 && stretch.head != index && stretch.entry != stretches_[index - 1].exit)) {
      return false;
    }
  }
  const std::int64_t interval =
      scan_.restart_interval > 0 ? scan_.restart_interval * scan_.mcu_blocks() : all;
  for (const Ending& ending : endings_) {
    const Stretch& last = stretches_[ending.last_stretch];
    if (last.exit > 8 * ending.byte ||
        last.end_block() != std::min(all, ++intervals_ended_ * interval)) {
      return false;
    }
  }
  return has_end_ == (stretches_.back().end_block() == all);
}

} // namespace texel::jpeg
