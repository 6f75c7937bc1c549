#include "batch/sharing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace texel::batch {
namespace {

// A plan travels as fields that end in NUL, the one byte that no path holds.

std::string packed(const Plan& plan) {
  std::string bytes;
  const auto put = [&bytes](const auto&... fields) {
    ((bytes += fmt::format("{}", fields) + '\0'), ...);
  };
  put(plan.jobs.size());
  for (const Job& job : plan.jobs) {
    if (job.pipe) {
      throw UsageError(
          fmt::format("other ranks cannot read the stream {}; --mpi needs files", job.input));
    }
    put(job.input, job.error, job.version.bytes, job.version.modified_ns,
        static_cast<int>(job.format), job.replaced_output, job.outputs.size());
    std::for_each(job.outputs.begin(), job.outputs.end(), put);
  }
  return bytes;
}

Plan unpacked(const std::string& bytes) {
  std::istringstream stream(bytes);
  const auto text = [&stream] {
    std::string field;
    std::getline(stream, field, '\0');
    return field;
  };
  const auto number = [&text] { return std::stoll(text()); };
  Plan plan;
  plan.jobs.resize(number());
  for (Job& job : plan.jobs) {
    job.input = text();
    job.error = text();
    job.version.bytes = number();
    job.version.modified_ns = number();
    job.format = static_cast<FileFormat>(number());
    job.replaced_output = static_cast<int>(number());
    std::generate_n(std::back_inserter(job.outputs), number(), text);
  }
  return plan;
}

} // namespace

std::optional<Plan> plan_once(Team& team, const std::function<Plan()>& make_plan) {
  std::string bytes;
  if (team.seat().rank > 0) {
    team.broadcast(bytes);
    return bytes.empty() ? std::nullopt : std::optional(unpacked(bytes));
  }
  Plan plan;
  try {
    plan = make_plan();
    bytes = team.seat().ranks > 1 ? packed(plan) : "";
  } catch (...) {
    team.broadcast(bytes);
    throw;
  }
  team.broadcast(bytes);
  return plan;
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
