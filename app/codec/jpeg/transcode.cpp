#include "codec/jpeg/transcode.hpp"

#include <algorithm>

namespace texel {
namespace {

template <typename Value> void transpose_block(Value* values) {
  for (int row = 0; row < DCTSIZE; ++row) {
    for (int column = 0; column < row; ++column) {
      std::swap(values[row * DCTSIZE + column], values[column * DCTSIZE + row]);
    }
  }
}

/// Mirroring changes the sign of the odd frequencies along that axis.
std::array<JCOEF, DCTSIZE2> signs_of(Orientation turn) {
  std::array<JCOEF, DCTSIZE2> signs{};
  for (int i = 0; i < DCTSIZE2; ++i) {
    signs.at(i) =
        (turn.backwards_x && i % 2 == 1) != (turn.backwards_y && i / DCTSIZE % 2 == 1) ? -1 : 1;
  }
  return signs;
}

JBLOCKROW row_of_blocks(j_common_ptr owner, jvirt_barray_ptr blocks, int row) {
  return owner->mem->access_virt_barray(owner, blocks, row, 1, TRUE)[0];
}

void turn_component(j_common_ptr owner, jvirt_barray_ptr from, Size size, Orientation turn,
                    jvirt_barray_ptr to) {
  const std::array<JCOEF, DCTSIZE2> signs = signs_of(turn);
  // libjpeg has nowhere but memory to keep the arrays, so their rows stay where they are.
  std::vector<JBLOCKROW> rows(turn.transposes ? size.width : size.height);
  for (int y = 0; y < std::ssize(rows); ++y) {
    rows[y] = row_of_blocks(owner, to, y);
  }
  for (int y = 0; y < size.height; ++y) {
    JBLOCKROW stored = row_of_blocks(owner, from, turn.backwards_y ? size.height - 1 - y : y);
    for (int x = 0; x < size.width; ++x) {
      JCOEF* block = turn.transposes ? rows[x][y] : rows[y][x];
      std::ranges::transform(stored[turn.backwards_x ? size.width - 1 - x : x], signs, block,
                             std::multiplies<JCOEF>());
      if (turn.transposes) {
        transpose_block(block);
      }
    }
  }
}

Size blocks_of(const jpeg_component_info& component) {
  return {static_cast<int>(component.width_in_blocks),
          static_cast<int>(component.height_in_blocks)};
}

} // namespace

bool blocks_allow(const jpeg_decompress_struct& source, Orientation turn) {
  const bool is_grey = source.num_components == 1;
  return (!turn.backwards_x ||
          source.image_width % (DCTSIZE * (is_grey ? 1 : source.max_h_samp_factor)) == 0) &&
         (!turn.backwards_y ||
          source.image_height % (DCTSIZE * (is_grey ? 1 : source.max_v_samp_factor)) == 0);
}

std::vector<jvirt_barray_ptr> turned_blocks(JpegInput& source, Orientation turn,
                                            jpeg_compress_struct& target) {
  jpeg_decompress_struct& info = source.info;
  auto* owner = reinterpret_cast<j_common_ptr>(&info);
  const std::span components(info.comp_info, info.num_components);
  std::vector<jvirt_barray_ptr> turned;
  for (const jpeg_component_info& component :
       components.first(turn == Orientation{} ? 0 : components.size())) {
    const auto [width, height] = blocks_of(component);
    const int padding = MAX_SAMP_FACTOR - 1;
    turned.push_back(info.mem->request_virt_barray(
        owner, JPOOL_IMAGE, TRUE, (turn.transposes ? height : width) + padding,
        (turn.transposes ? width : height) + padding, MAX_SAMP_FACTOR));
  }
  const std::span stored(jpeg_read_coefficients(&info), components.size());
  source.check_complete();
  jpeg_copy_critical_parameters(&info, &target);
  for (std::size_t c = 0; c < turned.size(); ++c) {
    turn_component(owner, stored[c], blocks_of(components[c]), turn, turned[c]);
  }
  if (turn.transposes) {
    std::swap(target.image_width, target.image_height);
#if JPEG_LIB_VERSION >= 70
    std::swap(target.jpeg_width, target.jpeg_height);
#endif
    for (jpeg_component_info& component : std::span(target.comp_info, target.num_components)) {
      std::swap(component.h_samp_factor, component.v_samp_factor);
    }
    for (JQUANT_TBL* table : target.quant_tbl_ptrs) {
      if (table != nullptr) {
        transpose_block(table->quantval);
      }
    }
  }
  return turned.empty() ? std::vector(stored.begin(), stored.end()) : turned;
}

} // namespace texel
