#include "view/overlay.hpp"

#include "core/text.hpp"
#include "samples/paint.hpp"
#include "view/font.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel::view {
namespace {

constexpr int text_margin = 6;

/// Breaks at tabs, or in a line that has none between words, so that each line fits the frame.
std::vector<std::string> fitted_lines(const std::vector<std::string>& lines, int width,
                                      int letters) {
  std::vector<std::string> fitted;
  for (const std::string& line : lines) {
    fitted.emplace_back();
    const bool has_tabs = line.find('\t') != std::string::npos;
    for (const std::string_view word : split(line, has_tabs ? '\t' : ' ')) {
      if (!fitted.back().empty() &&
          text_width(fitted.back() + std::string(word), letters) > width - 2 * text_margin) {
        fitted.emplace_back();
      }
      fitted.back().append(word).append(has_tabs ? 3 : 1, ' ');
    }
  }
  return fitted;
}

constexpr Ink white_ink{255, 255, 255};
constexpr Ink yellow_ink{255, 217, 0};

void draw_lines(MutableView frame, const std::vector<std::string>& lines, bool at_bottom, Ink ink) {
  const auto [width, height] = frame.shape.size;
  const int letters = std::clamp(height / 38, 16, 40);
  const int pitch = letters + 4;
  const std::vector<std::string> fitted = fitted_lines(lines, width, letters);
  int y = at_bottom ? height - pitch * static_cast<int>(fitted.size()) : 0;
  for (const std::string& line : fitted) {
    samples::fill(frame, {0, y, text_width(stripped(line), letters) + 2 * text_margin, pitch},
                  {0, 0, 0});
    draw_text(frame, text_margin, y + 2, line, letters, ink);
    y += pitch;
  }
}

} // namespace

std::vector<std::string> status_lines(const Camera& camera, const Look& look,
                                      const compare::Lap& lap) {
  const auto kernel = std::ranges::find(lap.profile.commands, Stage::kernel, &Command::stage);
  return {fmt::format("[f] filter {}\t[e] edge {}\t[l] layout {}\t[m] sampling {}\t"
                      "[c] schedule {}",
                      name_of(look.filter), look.edge ? name_of(*look.edge) : "off",
                      name_of(look.variant.layout), name_of(look.variant.sampling),
                      name_of(look.variant.schedule)),
          fmt::format("{:.4g}%\t{}\tkernel {:.2f} ms\tframe {:.2f} ms", 100 * camera.scale(),
                      to_string(kernel != lap.profile.commands.end() ? kernel->variant : Variant{}),
                      lap.profile.milliseconds(Stage::kernel), lap.wall_ms)};
}

void draw_status(MutableView pane, const std::vector<std::string>& status, bool highlighted) {
  draw_lines(pane, status, false, highlighted ? yellow_ink : white_ink);
}

void draw_footer(MutableView window, const std::string& readout, bool is_split) {
  std::vector<std::string> lines(readout.empty() ? 0 : 1, readout);
  lines.push_back(fmt::format("wheel: zoom\tdrag: pan\t[0] fit\t[1] 100%\t[g] grid\t{}\t[s] save\t"
                              "[h] hide\t[q] quit",
                              is_split ? "[v] one view\t[x] other side" : "[v] side by side"));
  draw_lines(window, lines, true, white_ink);
}

} // namespace texel::view
