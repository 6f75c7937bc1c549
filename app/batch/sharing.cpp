#include "batch/sharing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace texel::batch {
namespace {

// A list travels as fields that end in NUL, the one byte that no path holds.

std::string packed(const JobList& list) {
  std::string bytes;
  const auto put = [&bytes](const auto&... fields) {
    ((bytes += fmt::format("{}", fields) + '\0'), ...);
  };
  put(list.jobs.size());
  for (const Job& job : list.jobs) {
    if (job.pipe) {
      throw UsageError(
          fmt::format("other ranks cannot read the stream {}; --mpi needs files", job.input));
    }
    put(job.input, job.error, job.version.bytes, job.version.modified_ns, job.replaced_output,
        job.outputs.size());
    for (const Output& output : job.outputs) {
      put(output.path, static_cast<int>(output.format), static_cast<int>(output.pyramid),
          output.pipeline, output.page.value_or(-1));
    }
  }
  return bytes;
}

JobList unpacked(const std::string& bytes) {
  std::istringstream stream(bytes);
  const auto text = [&stream] {
    std::string field;
    std::getline(stream, field, '\0');
    return field;
  };
  const auto number = [&text] { return std::stoll(text()); };
  JobList list;
  list.jobs.resize(number());
  for (Job& job : list.jobs) {
    job.input = text();
    job.error = text();
    job.version.bytes = number();
    job.version.modified_ns = number();
    job.replaced_output = static_cast<int>(number());
    job.outputs.resize(number());
    for (Output& output : job.outputs) {
      output.path = text();
      output.format = static_cast<FileFormat>(number());
      output.pyramid = static_cast<Pyramid>(number());
      output.pipeline = number();
      const auto page = static_cast<int>(number());
      output.page = page >= 0 ? std::optional(page) : std::nullopt;
    }
  }
  return list;
}

} // namespace

std::optional<JobList> list_once(Team& team, const std::function<JobList()>& make_list) {
  std::string bytes;
  if (team.seat().rank > 0) {
    team.broadcast(bytes);
    return bytes.empty() ? std::nullopt : std::optional(unpacked(bytes));
  }
  JobList list;
  try {
    list = make_list();
    bytes = team.seat().ranks > 1 ? packed(list) : "";
  } catch (...) {
    team.broadcast(bytes);
    throw;
  }
  team.broadcast(bytes);
  return list;
}

int share_of_cores(int cores, const Seat& seat) {
  return (cores + seat.ranks_on_same_cores - 1) / seat.ranks_on_same_cores;
}

Device device_for_rank(const std::vector<Device>& devices, const Device& best, const Seat& seat) {
  std::vector<Device> alike;
  std::copy_if(devices.begin(), devices.end(), std::back_inserter(alike),
               [&](const Device& device) {
                 return device.name == best.name && device.platform == best.platform;
               });
  return alike.at(seat.rank_on_machine % alike.size());
}

} // namespace texel::batch
