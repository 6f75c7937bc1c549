#include "batch/job_list.hpp"

#include "batch/workers.hpp"
#include "ops/operation.hpp"
#include "platform/original.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>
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

FileStatus status_of_output(const std::string& output) {
  return output == standard_stream ? FileStatus{} : file_status(output);
}

/// Where results lie among their sources, an earlier run's are not inputs of the one that resumes.
void leave_out_earlier_results(std::vector<Job>& jobs) {
  std::set<FileId> results;
  for (const Job& job : jobs) {
    for (const std::string& output : job.outputs) {
      if (const FileStatus status = status_of_output(output);
          status.exists() && status.id != job.id) {
        results.insert(status.id);
      }
    }
  }
  std::erase_if(jobs, [&](const Job& job) { return job.is_in_folder && results.contains(job.id); });
}

/// Refuses an output that is an input under any name, or marks it as replacing its own.
void protect_inputs(std::vector<Job>& jobs, const Destination& destination) {
  std::map<FileId, const Job*> inputs;
  for (const Job& job : jobs) {
    inputs.emplace(job.id, &job);
  }
  for (Job& job : jobs) {
    for (std::string& output : job.outputs) {
      const FileStatus status = status_of_output(output);
      const auto input = inputs.find(status.id);
      if (!status.exists() || input == inputs.end()) {
        continue;
      }
      if (destination.existing == Existing::skip && !destination.in_place && status.id == job.id &&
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
      if (destination.existing == Existing::skip) {
        throw UsageError(
            "--skip-existing cannot tell which inputs --in-place has already replaced");
      }
      job.replaced_output = static_cast<int>(&output - job.outputs.data());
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
      const auto is_it = [&](const std::string& output) {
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
    for (const std::string& output : job.outputs) {
      const auto [entry, is_new] = writers.try_emplace(spell(output), &job);
      const Job& other = *entry->second;
      if (is_new) {
        continue;
      }
      if (&other == &job) {
        throw UsageError(
            fmt::format("two sizes of {} would both be written to {}; put {{width}} in "
                        "--name, and --widths after operations that set the size",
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
        check_not_being_replaced(job.outputs[job.replaced_output]);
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
  std::atomic<std::size_t> taken = 0;
  on_threads(std::min<std::size_t>(naming.needs_pixels() ? workers : 1, files.size()), [&] {
    for (std::size_t index = taken++; index < files.size(); index = taken++) {
      list.jobs[index] = job_for(files[index], naming, measure);
    }
  });
  if (request.destination.existing == Existing::skip) {
    leave_out_earlier_results(list.jobs);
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
