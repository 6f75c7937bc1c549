#include "plan/jpeg_tables.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <ranges>
#include <utility>

namespace texel::jpeg {
namespace {

constexpr int block_size = 64;
constexpr int longest_run = 16;
// Advances that no run can reach, so that the sum alone tells what happened.
constexpr int end_of_block = block_size + longest_run;
constexpr int no_such_code = end_of_block + block_size;
static_assert(no_such_code + block_size == states_per_block);

constexpr int longest_code = first_bits + second_bits;
constexpr std::size_t first_entries = 1 << first_bits;
constexpr std::size_t second_entries = 1 << second_bits;

struct Code {
  std::uint8_t length = 1;
  std::uint8_t advance = no_such_code;
  std::uint16_t addend = 0;
};

/// With one code, a 0 is stored where the next value may come.
struct Earlier {
  std::uint8_t advance = 1;
  std::int8_t value = 0;
};

template <typename Value> using ByState = std::array<Value, state_count>;
struct ScanTables {
  ByState<std::int64_t> settling, dc_weight;
  ByState<std::uint32_t> counting_table, decoding_table, place;
  std::array<Earlier, first_level_entries> earlier;
  std::array<std::array<std::uint16_t, block_size>, 3> quantisers;
  std::array<std::array<std::int32_t, 4>, most_blocks_in_mcu> blocks;
};

/// Where kernels/jpeg/idct.cl wants a coefficient.
constexpr int place_of(int row, int column) {
  constexpr std::array order = {0, 4, 2, 5, 1, 6, 3, 7};
  return order.at(row) / 2 * 16 + order.at(column) * 2 + order.at(row) % 2;
}

/// Packing to 16 bits swaps the middle quarters of each 16 numbers.
constexpr int before_packing(int place) {
  return (place & ~12) | (place & 4) * 2 | (place & 8) / 2;
}

constexpr std::array<int, block_size> places_in_zigzag = [] {
  std::array<int, block_size> places{};
  for (int diagonal = 0, next = 0; diagonal < 15; ++diagonal) {
    for (int i = std::max(0, diagonal - 7); i <= std::min(diagonal, 7); ++i) {
      const int row = diagonal % 2 == 1 ? i : diagonal - i;
      places.at(next++) = place_of(row, diagonal - row);
    }
  }
  return places;
}();

/// Where a Huffman table's entries start among the codes.
struct Lookups {
  std::uint32_t single = 0;
  std::uint32_t pair = 0;
  std::uint32_t several = 0;
};

class CodeBook {
public:
  explicit CodeBook(std::span<Earlier> earlier) : earlier_(earlier) {}

  /// Components mostly share tables, and so share their lines of the cache.
  std::optional<Lookups> add(const HuffmanTable& table, bool is_dc) {
    for (const auto& [known, was_dc, lookups] : added_) {
      if (was_dc == is_dc && *known == table) {
        return lookups;
      }
    }
    const std::uint32_t single = new_table();
    std::uint32_t code = 0;
    for (std::size_t length = 1, next = 0; length <= table.counts.size(); ++length, code *= 2) {
      const std::size_t count = table.counts.at(length - 1);
      if (code + count >= 1U << length || next + count > table.symbols.size()) {
        return std::nullopt;
      }
      for (const int symbol :
           std::span(table.symbols).subspan(std::exchange(next, next + count), count)) {
        if (is_dc && symbol > 15) {
          return std::nullopt;
        }
        add_code(single, code++, static_cast<int>(length), symbol, is_dc);
      }
    }
    const Lookups lookups{single, is_dc ? single : add_pairs(single),
                          is_dc ? single : add_several(single)};
    added_.emplace_back(&table, is_dc, lookups);
    return lookups;
  }

  std::span<const Code> codes() const { return codes_; }

private:
  std::uint32_t new_table() { return first_entries * tables_++; }

  std::uint32_t extend(std::size_t entries) {
    codes_.resize(codes_.size() + entries);
    return codes_.size() - entries;
  }

  void add_code(std::uint32_t table, std::uint32_t code, int length, int symbol, bool is_dc) {
    const int size = symbol % 16;
    const int run = symbol / 16;
    if (size > (is_dc ? 11 : 10)) {
      return; // No 8-bit picture has such a coefficient.
    }
    const bool ends = !is_dc && size == 0 && run < 15;
    const int sign_bits = size > 0 ? 1 : 0;
    for (int is_positive = 0; is_positive <= sign_bits; ++is_positive) {
      const std::uint32_t addend = -(code << size) - (is_positive == 1 ? 0 : (1 << size) - 1);
      fill(table, code << sign_bits | is_positive, length + sign_bits, length,
           {static_cast<std::uint8_t>(length + size),
            static_cast<std::uint8_t>(ends ? end_of_block : run + 1),
            static_cast<std::uint16_t>(addend)});
    }
  }

  /// Sets every entry whose index starts with these bits.
  void fill(std::uint32_t table, std::uint32_t bits, int count, int code_length, Code entry) {
    if (count <= first_bits) {
      const std::size_t first = table + (bits << (first_bits - count));
      std::fill_n(&codes_[first], 1 << (first_bits - count), entry);
      std::fill_n(&code_lengths_[first], 1 << (first_bits - count), code_length);
      return;
    }
    const std::size_t link = table + (bits >> (count - first_bits));
    if (codes_[link].length != 0) {
      const std::uint32_t second = extend(second_entries);
      codes_[link] = {0, 0, static_cast<std::uint16_t>(second / second_entries)};
    }
    std::fill_n(&codes_[codes_[link].addend * second_entries +
                        (bits << (longest_code - count)) % second_entries],
                1 << (longest_code - count), entry);
  }

  /// The entry for what follows `before` in an index, if the index holds that code and `more` bits.
  const Code* following(std::uint32_t single, std::size_t index, Code before, int more) const {
    if (before.length == 0 || before.length >= first_bits || before.advance > longest_run) {
      return nullptr;
    }
    const std::size_t next = single + (index << before.length) % first_entries;
    const int needed = std::min<int>(code_lengths_[next] + more, codes_[next].length);
    return codes_[next].length > 0 && codes_[next].advance != no_such_code &&
                   before.length + needed <= first_bits
               ? &codes_[next]
               : nullptr;
  }

  static Code joined(Code first, Code second) {
    second.length += first.length;
    second.advance += second.advance == end_of_block ? 0 : first.advance;
    return second;
  }

  /// For decoding: two codes, where the index holds the first's value and the second's sign.
  std::uint32_t add_pairs(std::uint32_t single) {
    const std::uint32_t pairs = new_table();
    for (std::size_t index = 0; index < first_entries; ++index) {
      const Code first = codes_[pairs + index] = codes_[single + index];
      if (const Code* second = following(single, index, first, 1)) {
        const std::size_t bits = index >> (first_bits - first.length);
        if (const auto value = static_cast<std::int16_t>(bits + first.addend);
            std::in_range<std::int8_t>(value)) {
          earlier_[pairs + index] = {first.advance, static_cast<std::int8_t>(value)};
          codes_[pairs + index] = joined(first, *second);
          codes_[pairs + index].addend -= bits << second->length;
        }
      }
    }
    return pairs;
  }

  /// For counting: all the codes that the index holds, up to the end of a block.
  std::uint32_t add_several(std::uint32_t single) {
    const std::uint32_t several = new_table();
    for (std::size_t index = 0; index < first_entries; ++index) {
      Code all = codes_[single + index];
      while (const Code* more = following(single, index, all, 0)) {
        all = joined(all, *more);
      }
      codes_[several + index] = all;
    }
    return several;
  }

  std::span<Earlier> earlier_;
  std::vector<Code> codes_ = std::vector<Code>(first_level_entries);
  /// Without the values' bits.
  std::vector<std::uint8_t> code_lengths_ = std::vector<std::uint8_t>(first_level_entries);
  std::uint32_t tables_ = 0;
  std::vector<std::tuple<const HuffmanTable*, bool, Lookups>> added_;
};

struct BlockCoding {
  int component = 0;
  Lookups dc;
  Lookups ac;
};

void set_states(ScanTables& tables, std::span<const BlockCoding> blocks, std::size_t block,
                bool is_after_error) {
  constexpr std::int64_t second_half = state_count / 2;
  constexpr std::int64_t one_block = std::int64_t{block_bytes} << 32;
  const std::size_t next = (block + 1) % blocks.size();
  for (int sum = 0; sum < states_per_block; ++sum) {
    const std::int64_t index = (is_after_error ? second_half : 0) + block * states_per_block + sum;
    const bool goes_on = sum < block_size;
    // An error ends the block, since the start may have been a wrong guess.
    const bool is_sound = sum <= block_size || (sum > end_of_block && sum < no_such_code);
    const std::int64_t next_start =
        next * states_per_block + (is_sound && !is_after_error ? 0 : second_half);
    tables.settling[index] = goes_on ? 0 : one_block + next_start - index;

    const bool is_at_dc = sum == 0 || !goes_on;
    const BlockCoding& coding = blocks[goes_on ? block : next];
    // Several codes may be taken at once only where none but the last can end the block.
    const bool has_room = sum + longest_run < block_size;
    const Lookups& lookups = is_at_dc ? coding.dc : coding.ac;
    tables.counting_table[index] = has_room ? lookups.several : lookups.single;
    tables.decoding_table[index] = has_room ? lookups.pair : lookups.single;
    tables.dc_weight[index] = is_at_dc ? std::int64_t{1} << coding.component * dc_bits : 0;
    // The end of a block stores its 0 in the last coefficient.
    tables.place[index] = 4 * before_packing(places_in_zigzag[std::clamp(sum, 1, block_size) - 1]);
  }
}

std::shared_ptr<const Image> make_tables(std::span<const JpegComponent> components) {
  const auto tables = std::make_unique<ScanTables>();
  CodeBook book(tables->earlier);
  std::vector<BlockCoding> blocks;
  for (const auto& [index, component] : std::views::enumerate(components)) {
    const auto dc = book.add(component.dc, true);
    const auto ac = book.add(component.ac, false);
    if (!dc || !ac) {
      return nullptr;
    }
    for (int i = 0; i < block_size; ++i) {
      tables->quantisers.at(index).at(place_of(i / 8, i % 8)) = component.quantisers.at(i);
    }
    const int across = component.blocks.width;
    for (int i = 0; i < component.blocks.pixels(); ++i) {
      tables->blocks.at(blocks.size()) = {static_cast<int>(index), i % across * 8, i / across * 8};
      blocks.push_back({static_cast<int>(index), *dc, *ac});
    }
  }
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    set_states(*tables, blocks, block, false);
    set_states(*tables, blocks, block, true);
  }

  const auto codes = std::as_bytes(book.codes());
  Image joined({{static_cast<int>(sizeof(ScanTables) + codes.size()), 1}, {1}});
  std::memcpy(joined.view().data, tables.get(), sizeof(ScanTables));
  std::memcpy(joined.view().data + sizeof(ScanTables), codes.data(), codes.size());
  return std::make_shared<Image>(std::move(joined));
}

} // namespace

// Files mostly follow one with the same tables, which take as long to make as a small file does to
// decode.
std::shared_ptr<const Image> tables_for(const JpegScan& scan) {
  thread_local std::vector<JpegComponent> last;
  thread_local std::shared_ptr<const Image> tables;
  if (last != scan.components) {
    tables = make_tables(scan.components);
    last = scan.components;
  }
  return tables;
}

} // namespace texel::jpeg
