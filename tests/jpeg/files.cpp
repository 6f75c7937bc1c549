#include "jpeg/files.hpp"

#include "codec/jpeg/common.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel::test {
namespace {

int between(std::mt19937& random, int least, int most) {
  return std::uniform_int_distribution(least, most)(random);
}

Bytes compressed(const JpegRecipe& recipe,
                 const std::function<void(jpeg_compress_struct&)>& write) {
  JpegState<jpeg_compress_struct> info;
  jpeg_create_compress(&info);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&info, &data, &size);
  info.image_width = recipe.size.width;
  info.image_height = recipe.size.height;
  info.input_components = recipe.channels;
  info.in_color_space = recipe.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&info);
  jpeg_set_quality(&info, recipe.quality, FALSE);
  info.optimize_coding = recipe.optimises_tables;
  info.restart_interval = recipe.restart_interval;
  for (int c = 0; c < recipe.channels; ++c) {
    const Size blocks = c == 0 ? recipe.luma_blocks : recipe.chroma_blocks;
    info.comp_info[c].h_samp_factor = blocks.width;
    info.comp_info[c].v_samp_factor = blocks.height;
  }
  write(info);
  jpeg_finish_compress(&info);
  Bytes file(data, data + size);
  std::free(data);
  return file;
}

} // namespace

std::string to_string(const JpegRecipe& recipe) {
  return fmt::format("{} of {} channels, blocks {} and {}, quality {}{}, restarts every {}",
                     to_string(recipe.size), recipe.channels, to_string(recipe.luma_blocks),
                     to_string(recipe.chroma_blocks), recipe.quality,
                     recipe.optimises_tables ? ", optimised" : "", recipe.restart_interval);
}

JpegRecipe random_recipe(std::mt19937& random, int longest_side) {
  constexpr std::array<std::array<Size, 2>, 6> samplings = {{{{{1, 1}, {1, 1}}},
                                                             {{{2, 1}, {1, 1}}},
                                                             {{{1, 2}, {1, 1}}},
                                                             {{{2, 2}, {1, 1}}},
                                                             {{{2, 2}, {1, 2}}},
                                                             {{{1, 2}, {1, 2}}}}};
  constexpr std::array intervals = {0, 0, 0, 1, 7, 500};
  const auto [luma, chroma] = samplings.at(random() % samplings.size());
  const int channels = random() % 5 == 0 ? 1 : 3;
  return {{between(random, channels == 1 ? 1 : 5, longest_side), between(random, 1, longest_side)},
          channels,
          luma,
          chroma,
          std::min(between(random, 1, 110), 100),
          random() % 2 == 0,
          intervals.at(random() % intervals.size())};
}

Bytes picture_file(const JpegRecipe& recipe, std::mt19937& random) {
  return compressed(recipe, [&](jpeg_compress_struct& info) {
    jpeg_start_compress(&info, TRUE);
    Bytes row(std::size_t{1} * recipe.size.width * recipe.channels);
    for (int y = 0; y < recipe.size.height;) {
      const int kind = between(random, 0, 3);
      const int level = between(random, 0, 255);
      const int end = std::min(y + between(random, 1, recipe.size.height), recipe.size.height);
      for (; y < end; ++y) {
        for (int i = 0; kind != 0 && i < std::ssize(row); ++i) {
          row[i] = kind == 1   ? random()
                   : kind == 2 ? (i + y) / (level % 23 + 1) % 2 * 255
                               : level + i / 7 + y * (i % 3);
        }
        if (kind == 0) {
          std::ranges::fill(row, level);
        }
        JSAMPROW start = row.data();
        jpeg_write_scanlines(&info, &start, 1);
      }
    }
  });
}

Bytes coefficient_file(const JpegRecipe& recipe, std::mt19937& random) {
  std::array<jvirt_barray_ptr, 3> planes{};
  return compressed(recipe, [&](jpeg_compress_struct& info) {
    const auto common = reinterpret_cast<j_common_ptr>(&info);
    for (JQUANT_TBL* table : {info.quant_tbl_ptrs[0], info.quant_tbl_ptrs[1]}) {
      std::ranges::fill(table->quantval, 24);
    }
    const Size room{recipe.size.width / 8 + 2, recipe.size.height / 16 * 2 + 2};
    for (int c = 0; c < recipe.channels; ++c) {
      planes.at(c) =
          info.mem->request_virt_barray(common, JPOOL_IMAGE, TRUE, room.width, room.height, 2);
    }
    jpeg_write_coefficients(&info, planes.data());
    for (int c = 0; c < recipe.channels; ++c) {
      for (int y = 0; y < room.height; ++y) {
        for (auto& block : std::span(
                 *info.mem->access_virt_barray(common, planes.at(c), y, 1, TRUE), room.width)) {
          for (int left = between(random, 0, 6); left > 0; --left) {
            block[random() % DCTSIZE2] = static_cast<JCOEF>(between(random, -2, 2));
          }
        }
      }
    }
  });
}

Bytes damaged(Bytes file, std::mt19937& random) {
  // The frame's size stays, so that each file is quick to decode.
  const auto tables = static_cast<int>(text_of(file).find("\xff\xc4"));
  for (int left = between(random, 1, 2); left > 0; --left) {
    const auto at = file.begin() + between(random, tables, static_cast<int>(file.size()) - 1);
    switch (random() % 5) {
    case 0:
      file.erase(at, at + std::min<std::ptrdiff_t>(between(random, 1, 9), file.end() - at - 1));
      break;
    case 1:
      file.insert(at, between(random, 1, 40), random() % 2 == 0 ? 0 : random());
      break;
    case 2:
      file.insert(at, {0xff, static_cast<std::uint8_t>(between(random, 0xd0, 0xd9))});
      break;
    default:
      *at ^= 1 << random() % 8;
    }
  }
  return file;
}

} // namespace texel::test
