#include "codec/jpeg/coding.hpp"

#include "codec/jpeg/jpeg.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace texel {
namespace {

/// The quality at which libjpeg's luma steps are as large on the whole.
int quality_of_steps(const std::array<unsigned int, DCTSIZE2>& steps) {
  constexpr double sum_at_quality_50 = 3688;
  const double percent = 100 * std::accumulate(steps.begin(), steps.end(), 0.0) / sum_at_quality_50;
  return std::clamp<int>(std::lround(percent <= 100 ? 100 - percent / 2 : 5000 / percent), 1, 100);
}

/// The standard's tables code all 162 symbols, which tables made for a picture hardly ever need.
bool has_own_codes(const jpeg_decompress_struct& info) {
  const JHUFF_TBL* table = info.ac_huff_tbl_ptrs[0];
  return table != nullptr && std::accumulate(table->bits + 1, table->bits + 17, 0) != 162;
}

std::vector<jpeg_scan_info> scans_of(const jpeg_decompress_struct& info, const JpegLayout& layout) {
  const std::span components(info.comp_info, info.num_components);
  std::vector<jpeg_scan_info> scans;
  for (const auto& [code, header] : layout.segments) {
    if (code != marker::start_of_scan) {
      continue;
    }
    const std::size_t count = header.empty() ? 0 : header[0];
    if (count < 1 || count > MAX_COMPS_IN_SCAN || header.size() != 4 + 2 * count) {
      return {};
    }
    const ByteSpan band = header.last(3);
    jpeg_scan_info& scan = scans.emplace_back(
        jpeg_scan_info{static_cast<int>(count), {}, band[0], band[1], band[2] >> 4, band[2] & 15});
    for (std::size_t i = 0; i < count; ++i) {
      scan.component_index[i] = static_cast<int>(
          std::ranges::find(components, header[1 + 2 * i], &jpeg_component_info::component_id) -
          components.begin());
    }
    std::sort(scan.component_index, scan.component_index + count);
  }
  // Scans that leave bits out would drop detail that a changed picture has.
  std::vector<std::array<bool, DCTSIZE2>> is_final(components.size());
  for (const jpeg_scan_info& scan : scans) {
    for (const int component : std::span(scan.component_index, scan.comps_in_scan)) {
      for (int i = scan.Ss;
           scan.Al == 0 && component < info.num_components && i <= std::min(scan.Se, DCTSIZE2 - 1);
           ++i) {
        is_final[component].at(i) = true;
      }
    }
  }
  const auto is_whole = [](const auto& bands) { return std::ranges::count(bands, false) == 0; };
  return std::ranges::all_of(is_final, is_whole) ? scans : std::vector<jpeg_scan_info>{};
}

} // namespace

bool jpeg_holds_coefficients(const Coding& coding, const EncodeOptions& options) {
  return coding.progressive ||
         (options.effort ? *options.effort >= 5 : coding.jpeg && coding.jpeg->has_own_codes);
}

void adopt_jpeg_coding(const jpeg_decompress_struct& info, const JpegLayout& layout,
                       Coding& coding) {
  JpegCoding own{.colour_space = info.jpeg_color_space,
                 .has_own_codes = has_own_codes(info),
                 .is_arithmetic = info.arith_code != FALSE,
                 .has_restarts = info.restart_interval > 0,
                 .has_jfif = info.saw_JFIF_marker != FALSE,
                 .has_adobe_marker = info.saw_Adobe_marker != FALSE};
  for (const jpeg_component_info& component : std::span(info.comp_info, info.num_components)) {
    const JQUANT_TBL* table = info.quant_tbl_ptrs[component.quant_tbl_no % NUM_QUANT_TBLS];
    if (table == nullptr) {
      return; // It comes with a later scan.
    }
    own.components.push_back({{component.h_samp_factor, component.v_samp_factor}});
    std::ranges::copy(table->quantval, own.components.back().steps.begin());
  }
  if (info.progressive_mode) {
    own.scans = scans_of(info, layout);
  }
  if (own.components.size() >= 3) {
    const Size luma = own.components[0].sampling;
    const Size chroma = own.components[1].sampling;
    coding.chroma_step = {std::max(luma.width / chroma.width, 1),
                          std::max(luma.height / chroma.height, 1)};
  }
  coding.quality = quality_of_steps(own.components[0].steps);
  coding.progressive = info.progressive_mode != FALSE;
  coding.jpeg = std::make_shared<const JpegCoding>(std::move(own));
}

void set_jpeg_quantisation(jpeg_compress_struct& info, const Coding& coding,
                           const EncodeOptions& options) {
  const JpegCoding* own = coding.jpeg.get();
  const bool stores_rgb = own != nullptr && own->colour_space == JCS_RGB &&
                          info.num_components == 3 && coding.chroma_step == Size{1, 1};
  if (stores_rgb) {
    jpeg_set_colorspace(&info, JCS_RGB);
  }
  jpeg_set_quality(&info, coding.quality, TRUE);
  const Size luma = info.num_components == 3 ? coding.chroma_step : Size{1, 1};
  info.comp_info[0].h_samp_factor = luma.width;
  info.comp_info[0].v_samp_factor = luma.height;
  if (own == nullptr || options.quality || own->components.size() > 3) {
    return;
  }
  for (int c = 0; c < std::min<int>(info.num_components, own->components.size()); ++c) {
    const bool shares_table = c > 0 && own->components[c].steps == own->components[c - 1].steps;
    info.comp_info[c].quant_tbl_no = shares_table ? info.comp_info[c - 1].quant_tbl_no : c;
    jpeg_add_quant_table(&info, c, own->components[c].steps.data(), 100, FALSE);
  }
}

void set_jpeg_scans(jpeg_compress_struct& info, const Coding& coding,
                    const EncodeOptions& options) {
  const JpegCoding* own = coding.jpeg.get();
  info.arith_code = own != nullptr && own->is_arithmetic;
  info.optimize_coding = !info.arith_code && jpeg_holds_coefficients(coding, options);
  info.restart_in_rows = own != nullptr && own->has_restarts ? 1 : 0;
  if (own != nullptr && !own->scans.empty() && std::ssize(own->components) == info.num_components) {
    info.scan_info = own->scans.data();
    info.num_scans = static_cast<int>(own->scans.size());
  } else if (coding.progressive) {
    jpeg_simple_progression(&info);
  }
}

} // namespace texel
