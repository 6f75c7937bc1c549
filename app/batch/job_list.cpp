#include "batch/job_list.hpp"

#include "batch/deep_zoom.hpp"
#include "batch/workers.hpp"
#include "ops/operation.hpp"
#include "platform/original.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

namespace texel::batch {
namespace {

Job job_for(const FoundFile& file, const Naming& naming, const TrimMeasurer& measure) {
  Job job{.input = file.path,
          .version = file.status.version(),
          .is_in_folder = file.is_in_folder,
          .id = file.status.id};
  try {
    if (file.path == standard_stream || file.status.kind == FileKind::special) {
      job.pipe = open_input(file.path);
      job.version.bytes = job.pipe->size();
    } else if (file.status.error) {
      throw Error("cannot read: " + file.status.error.message());
    }
    naming.name_outputs(job, file.subfolder, measure);
  } catch (const UsageError&) {
    throw;
  } catch (const NoDeviceError&) {
    throw;
  } catch (const Error& error) {
    job.error = error.what();
    job.outputs.clear();
  }
  return job;
}

FileStatus status_of_output(const Output& output) {
  return output.path == standard_stream ? FileStatus{} : file_status(output.path);
}

/// Where results lie among their sources, an earlier run's are not inputs of the one that resumes.
/// Since such a file could as well be an original, `--update` does not replace it.
void leave_out_earlier_results(std::vector<Job>& jobs, Existing existing) {
  std::set<FileId> inputs;
  for (const Job& job : jobs) {
    inputs.insert(job.id);
  }
  std::set<FileId> results;
  for (Job& job : jobs) {
    for (const Output& output : job.outputs) {
      const FileStatus status = status_of_output(output);
      if (!status.exists() || status.id == job.id) {
        continue;
      }
      results.insert(status.id);
      if (existing == Existing::update && inputs.contains(status.id) &&
          status.modified_ns < job.version.modified_ns) {
        job.error = fmt::format("{} is older, but lies among the inputs and could be an original; "
                                "delete it, or write to another folder",
                                output.path);
      }
    }
  }
  std::erase_if(jobs, [&](const Job& job) {
    return job.is_in_folder && job.error.empty() && results.contains(job.id);
  });
}

/// The tiles of a pyramid that is to be written are never inputs.
void leave_out_own_tiles(std::vector<Job>& jobs) {
  std::set<FileId> folders;
  for (const Job& job : jobs) {
    for (const Output& output : job.outputs) {
      const FileStatus status = output.pyramid == Pyramid::deep_zoom
                                    ? file_status(tile_folder_of(output.path))
                                    : FileStatus{};
      if (status.exists()) {
        folders.insert(status.id);
      }
    }
  }
  std::erase_if(jobs, [&](const Job& job) {
    std::error_code ignored;
    const bool is_tile =
        !folders.empty() &&
        folders.contains(
            file_status(std::filesystem::canonical(job.input, ignored).parent_path().parent_path())
                .id);
    if (is_tile && !job.is_in_folder) {
      throw UsageError(fmt::format(
          "the input {} is a tile of a pyramid that would be written; choose another -o",
          job.input));
    }
    return is_tile;
  });
}

/// Refuses an output that is an input under any name, or marks it as replacing its own.
void protect_inputs(std::vector<Job>& jobs, const Destination& destination) {
  std::map<FileId, const Job*> inputs;
  for (const Job& job : jobs) {
    inputs.emplace(job.id, &job);
  }
  for (Job& job : jobs) {
    for (Output& planned : job.outputs) {
      std::string& output = planned.path;
      const FileStatus status = status_of_output(planned);
      const auto input = inputs.find(status.id);
      if (!status.exists() || input == inputs.end()) {
        continue;
      }
      if (destination.resumes() && !destination.in_place && status.id == job.id &&
          job.is_in_folder) {
        continue; // It is in the format asked for already, and is skipped as existing.
      }
      if (status.id != job.id) {
        throw UsageError(fmt::format("{} would be written to {}, which is the input {}; choose "
                                     "another -o or --name",
                                     job.input, output, input->second->input));
      }
      if (!destination.in_place) {
        throw UsageError(fmt::format("the output {} is the input {}; choose another -o, or "
                                     "replace it with --in-place",
                                     output, job.input));
      }
      if (destination.resumes()) {
        throw UsageError(
            fmt::format("{} cannot tell which inputs --in-place has already replaced",
                        destination.existing == Existing::skip ? "--skip-existing" : "--update"));
      }
      job.replaced_output = static_cast<int>(&planned - job.outputs.data());
      if (std::filesystem::is_symlink(output)) {
        output = std::filesystem::canonical(output).string();
      }
    }
  }
}

/// A watermark often lies among the pictures that it is for.
void protect_files_read(std::vector<Job>& jobs, const Pipeline& pipeline) {
  for (const std::string& name : files_read_by(pipeline)) {
    const FileId id = file_status(name).id;
    for (Job& job : jobs) {
      const auto is_it = [&](const Output& output) {
        const FileStatus status = status_of_output(output);
        return status.exists() && status.id == id;
      };
      if (std::ranges::any_of(job.outputs, is_it)) {
        job.error = fmt::format("its result would replace {}, which the operations read", name);
      }
    }
  }
}

/// Spells each path in one way, however its folder is reached.
class PathSpeller {
public:
  std::string operator()(const std::filesystem::path& path) {
    const auto [folder, is_new] = folders_.try_emplace(path.parent_path().string(), 0);
    if (is_new) {
      std::error_code error;
      const auto real = weakly_canonical(absolute(path).parent_path() / "", error);
      const std::string key = error ? folder->first : (real / "").string();
      folder->second = real_folders_.try_emplace(key, real_folders_.size()).first->second;
    }
    return fmt::format("{}/{}", folder->second, path.filename().string());
  }

private:
  std::unordered_map<std::string, std::size_t> folders_;
  std::unordered_map<std::string, std::size_t> real_folders_;
};

/// A file that is named twice for the same output is done once.
void refuse_collisions(std::vector<Job>& jobs) {
  PathSpeller spell;
  std::unordered_map<std::string, const Job*> writers;
  std::string clashes;
  bool extensions_differ = true;
  for (Job& job : jobs) {
    for (const std::string& output : job.outputs | std::views::transform(&Output::path)) {
      const auto [entry, is_new] = writers.try_emplace(spell(output), &job);
      const Job& other = *entry->second;
      if (is_new) {
        continue;
      }
      if (&other == &job) {
        throw UsageError(
            fmt::format("two sizes or formats of {} would both be written to {}; put {{width}} and "
                        "{{ext}} in --name, and --widths after operations that set the size",
                        job.input, output));
      }
      if (other.id != job.id) {
        clashes +=
            fmt::format("{} and {} would both be written to {}\n", other.input, job.input, output);
        extensions_differ &= std::filesystem::path(other.input).extension() !=
                             std::filesystem::path(job.input).extension();
      }
      job.outputs.clear();
      break;
    }
  }
  if (!clashes.empty()) {
    throw UsageError(clashes +
                     (extensions_differ
                          ? "part them with {srcext}, as in --name '{stem}-{srcext}.{ext}'"
                          : "convert them apart, or give the folder that holds them all, with "
                            "{stem} in any --name"));
  }
  std::erase_if(jobs, [](const Job& job) { return job.outputs.empty() && job.error.empty(); });
}

void leave_what_others_are_replacing(std::vector<Job>& jobs) {
  for (Job& job : jobs) {
    try {
      if (job.replaced_output >= 0) {
        check_not_being_replaced(job.outputs[job.replaced_output].path);
      }
    } catch (const Error& error) {
      job.error = error.what();
    }
  }
}

} // namespace

JobList list_jobs(const Request& request, const TrimMeasurer& measure, int workers) {
  const Naming naming(request);
  const FileStatus output = file_status(naming.output_path());
  const auto excluded = output.exists() ? std::optional(output.id) : std::nullopt;
  JobList list;
  std::vector<FoundFile> files;
  for (const std::string& input : request.inputs) {
    walk_input(input, excluded, list.passed_over,
               [&](const FoundFile& file) { files.push_back(file); });
  }
  list.jobs.resize(files.size());
  for_each_index(files.size(), naming.needs_pixels() ? workers : 1, [&](std::size_t index) {
    list.jobs[index] = job_for(files[index], naming, measure);
  });
  leave_out_own_tiles(list.jobs);
  if (request.destination.resumes()) {
    leave_out_earlier_results(list.jobs, request.destination.existing);
  }
  protect_inputs(list.jobs, request.destination);
  protect_files_read(list.jobs, request.recipe.pipelines.front());
  refuse_collisions(list.jobs);
  leave_what_others_are_replacing(list.jobs);
  if (!request.dry_run) {
    // With the largest first, no core is left alone with a large file at the end.
    std::stable_sort(list.jobs.begin(), list.jobs.end(), [](const Job& first, const Job& second) {
      return first.version.bytes > second.version.bytes;
    });
  }
  return list;
}

} // namespace texel::batch
