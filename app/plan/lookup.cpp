// The pieces of a lookup's launch that every schedule shares.

#include "plan/launches.hpp"

namespace texel {
namespace {

using argument::value;

bool has_cube_image(const Dispatch& dispatch, const ColourTable& table) {
  return table.cube.side > 0 && is_image(dispatch.variant.layout);
}

/// Red, then green, then blue.
argument::Constants curves_of(const ColourTable& table) {
  std::vector<float> values;
  for (const int colour : {0, 1, 2}) {
    for (const ColourTable::Rgb& entry : table.curves.entries) {
      values.push_back(entry.at(colour));
    }
  }
  values.push_back(0); // A buffer cannot be empty.
  return argument::constants(values);
}

argument::Constants cube_of(const ColourTable& table, bool as_image) {
  std::vector<std::array<float, 4>> entries(std::max(table.cube.entries.size(), 1UZ));
  for (const auto [from, to] : std::views::zip(table.cube.entries, entries)) {
    std::ranges::copy(from, to.begin());
  }
  return {argument::constants(entries).bytes, as_image ? table.cube.side : 0};
}

} // namespace

ProgramText& add_lookup_maths(ProgramText& program, const Dispatch& dispatch) {
  const Step& step = dispatch.step();
  if (const ColourTable* table = step.as<family::Lookup>().colour_table()) {
    program.flag("HAS_CURVES", table->curves.side > 0).flag("HAS_CUBE", table->cube.side > 0);
    program.flag("CUBE_IS_IMAGE", has_cube_image(dispatch, *table));
    program.flag("SAMPLER_INTERPOLATES", sampler_interpolates(step, dispatch.variant))
        .add("sampling/cube.cl");
  } else {
    program.add("measure/bins.cl");
  }
  return program.add("ops/" + step.maths.kernel + ".cl");
}

void append_lookup(Launch& launch, const Dispatch& dispatch) {
  const auto& lookup = dispatch.step().as<family::Lookup>();
  append(launch, {{"origin", value(dispatch.section.result.x, dispatch.section.result.y)}});
  if (const ColourTable* table = lookup.colour_table()) {
    append(launch, {{"curves", curves_of(*table)},
                    {"curve_side", value(table->curves.side)},
                    {"cube", cube_of(*table, has_cube_image(dispatch, *table))},
                    {"cube_side", value(table->cube.side)}});
  } else {
    const auto& cells = std::get<family::Lookup::Cells>(lookup.tables);
    append(launch, {{"cells", value(cells.count)},
                    {"cells_per_pixel", value(1.0F / static_cast<float>(cells.size.width),
                                              1.0F / static_cast<float>(cells.size.height))}});
  }
}

} // namespace texel
