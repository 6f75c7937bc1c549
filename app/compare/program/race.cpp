#include "compare/program/race.hpp"

#include "compare/contest.hpp"
#include "compare/program/heat.hpp"
#include "compare/program/range.hpp"
#include "core/text.hpp"
#include "platform/process.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace texel::compare {
namespace {

using Rivals = std::span<const KernelEntry>;
/// The combinations of defines with which the first kernel gives the same picture.
using Family = std::vector<Rivals>;

std::vector<Starter> starters_of(const Family& family) {
  std::vector<Starter> starters;
  for (const Rivals rivals : family) {
    for (const KernelEntry& entry : rivals) {
      for (const Size group : entry.work_groups) {
        starters.push_back({&entry, group, rivals});
      }
    }
  }
  return starters;
}

Size result_size(const ProgramRequest& request, Size source) {
  try {
    return request.pipeline.result_shape({source, {}}).size;
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

void check_room(const ProgramRequest& request, Size source) {
  constexpr std::size_t bytes_per_pixel = 6 * sizeof(reference::Pixel);
  const std::size_t needed =
      bytes_per_pixel * std::max(source.pixels(), result_size(request, source).pixels());
  if (needed > usable_memory()) {
    throw UsageError(
        fmt::format("checking the kernels at {} needs {} of memory; choose smaller --sizes",
                    to_string(source), format_bytes(needed)));
  }
}

/// Whether a number of `--arg` looks like one that would be wrong for another image.
bool is_tied_to_size(const ProgramRequest& request, Size size) {
  return std::ranges::any_of(request.arguments | std::views::values, [size](const auto& text) {
    const double value = parse_number(text).value_or(0);
    return value == size.width || value == size.height || value >= 1.0 * size.pixels();
  });
}

class Race {
public:
  Race(const Engine& engine, const Experiment& experiment, const ProgramRequest& request,
       const Supervised& supervised, const Announcer& announce)
      : experiment_(experiment), request_(request), announce_(announce), workshop_(engine.device()),
        results_{engine.device()}, venue_{engine, workshop_, request, supervised, results_.notes},
        sizes_(sizes_for(experiment, engine.device())) {}

  DeviceResults run() {
    constexpr double share_to_build = 0.3;
    check_room(request_, sizes_.back());
    entries_ = build_entries(workshop_, results_.device, request_, [this](double share) {
      announce_({"compiling", share_to_build * share});
    });
    starters_ = starters_of({entries_.begin(), entries_.end()});
    const std::vector<Family> families = families_by_picture();
    const auto steps = static_cast<double>(families.size() * sizes_.size());
    Repeats repeats = experiment_.repeats;
    repeats.patience_ms /= steps;
    double finished = 0;
    for (const Family& family : families) {
      Study& study = results_.studies.emplace_back(study_of(family, families.size() > 1));
      const std::vector<Starter> starters = starters_of(family);
      for (const Size& size : sizes_) {
        Heat heat = heat_at(size);
        study.measurements.push_back(heat.measure(starters, repeats, [&](double share) {
          announce_({fmt::format("{} at {}", study.name, to_string(size)),
                     std::lerp(share_to_build, 1, (finished + share) / steps)});
        }));
        ++finished;
        if (const auto expected = heat.expected_of(family.front())) {
          study.reference = "the first kernel that ran, " + expected->label;
        }
        if (experiment_.sweeps && &size == &sizes_.back()) {
          sweep(heat, starters, study);
        }
      }
    }
    return std::move(results_);
  }

private:
  /// Every kernel gets the same picture, so it has no more than the poorest of them can hold.
  Format source_format() const {
    Format format = experiment_.input ? experiment_.input->shape.format : Format{};
    format = {request_.channels.value_or(format.channels), request_.depth.value_or(format.depth)};
    for (const KernelEntry& entry : entries_ | std::views::join) {
      const Encoding& encoding = entry.binding.source.encoding;
      format = {std::min(format.channels, encoding.channels),
                std::min(format.depth, encoding.depth())};
    }
    return format;
  }

  Heat heat_at(Size size, bool is_noted = true) {
    const Size wanted = result_size(request_, size);
    FittedRange range(wanted);
    for (const Starter& starter : starters_) {
      if (Heat::obstacle(starter, results_.device).empty()) {
        range.admit(starter.group, starter.entry->text.is_flat);
      }
    }
    const Size fitted = range.size();
    if (fitted != wanted && is_noted) {
      add_once(results_.notes,
               fmt::format("The {} was cut from {} to {}, which the work-groups divide, so that no "
                           "work-item lies outside it.",
                           wanted == size ? "image" : "result", to_string(wanted),
                           to_string(fitted)));
    }
    const Image source = source_for(venue_.engine, experiment_, {size, source_format()});
    const Size kept = wanted == size ? fitted : size;
    return {venue_, source.view().region({0, 0, kept.width, kept.height}), fitted};
  }

  std::vector<Family> families_by_picture() {
    if (entries_.size() == 1) {
      return {{entries_.front()}};
    }
    Heat heat = heat_at(sizes_.back());
    std::vector<Family> families;
    for (const Rivals rivals : entries_) {
      const auto made = heat.expected_of(rivals);
      const auto kin = std::ranges::find_if(families, [&](const Family& family) {
        Row row;
        if (const auto expected = heat.expected_of(family.front()); made && expected) {
          check_agreement(row, *made, *expected, request_.tolerance);
        } else if (made) {
          return false;
        }
        return row.accuracy.correct;
      });
      (kin != families.end() ? *kin : families.emplace_back()).push_back(rivals);
    }
    if (families.size() > 1) {
      results_.notes.push_back(fmt::format(
          "The values of -D change the first kernel's pixels, so they are ranked in {} tables, one "
          "for each picture. If they should not, that kernel has a fault.",
          families.size()));
    }
    return families;
  }

  /// One of several is named after the defines that all its kernels share.
  Study study_of(const Family& family, bool is_one_of_several) const {
    Study study{.reference = "the first kernel", .is_program = true};
    std::vector<std::string> files;
    for (const ProgramFile& file : request_.files) {
      files.push_back(std::filesystem::path(file.path).filename());
      study.arguments +=
          (study.arguments.empty() ? "--program " : " --program ") + shell_word(file.path);
    }
    Defines shared = family.front().front().identity.defines;
    for (const Rivals rivals : family) {
      std::erase_if(shared, [rivals](const Define& define) {
        return !std::ranges::contains(rivals.front().identity.defines, define);
      });
    }
    for (const auto& [name, value] : shared) {
      study.arguments += " -D " + shell_word(name + "=" + value);
    }
    study.name = listed(files);
    if (is_one_of_several) {
      const Defines swept = swept_part(shared, request_.macros);
      study.name = swept.empty()
                       ? to_string(family.front().front().identity.defines) + " and others"
                       : to_string(swept);
    }
    return study;
  }

  /// The fastest image kernel and the fastest buffer kernel.
  static std::vector<Starter> leaders_among(const std::vector<Starter>& starters,
                                            const Study& study) {
    std::vector<Starter> leaders;
    for (const Row* row : {study.main().fastest(uses_image), study.main().fastest(uses_buffer)}) {
      std::ranges::copy_if(starters, std::back_inserter(leaders), [row](const Starter& starter) {
        return row != nullptr && starter.entry->identity.label == row->kernel.label &&
               starter.group == row->variant.work_group;
      });
    }
    return leaders;
  }

  void sweep(Heat& heat, const std::vector<Starter>& starters, Study& study) {
    const auto silently = [](double) {};
    Repeats repeats = experiment_.repeats;
    repeats.patience_ms = 0;
    const std::vector<Starter> leaders = leaders_among(starters, study);
    std::vector<Starter> regrouped;
    for (Starter starter : leaders) {
      for (const Size group : swept_groups) {
        starter.group = group;
        if (request_.work_groups.empty() && !starter.entry->depends_on_its_group() &&
            divides(group, starter.entry->text.is_flat, study.main().result.size)) {
          regrouped.push_back(starter);
        }
      }
    }
    if (!regrouped.empty()) {
      study.group_sweeps.push_back(heat.measure(regrouped, repeats, silently));
    }
    const Size size = sizes_.back();
    if (sizes_.size() > 1 || leaders.empty() || is_tied_to_size(request_, size) ||
        !request_.pipeline.empty()) {
      return;
    }
    for (const int divisor : swept_divisors) {
      if (const Size part{size.width / divisor, size.height / divisor}; part.pixels() > 0) {
        study.size_sweep.push_back(heat_at(part, false).measure(leaders, repeats, silently));
      }
    }
  }

  const Experiment& experiment_;
  const ProgramRequest& request_;
  const Announcer& announce_;
  workshop::Workshop workshop_;
  DeviceResults results_;
  Venue venue_;
  std::vector<Size> sizes_;
  std::vector<std::vector<KernelEntry>> entries_;
  std::vector<Starter> starters_;
};

} // namespace

DeviceResults race_programs(const Engine& engine, const Experiment& experiment,
                            const ProgramRequest& request, const Supervised& supervised,
                            const Announcer& announce) {
  return Race(engine, experiment, request, supervised, announce).run();
}

} // namespace texel::compare
