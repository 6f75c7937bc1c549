#include "batch/team.hpp"

#include "platform/modules.hpp"
#include "platform/process.hpp"

#include <texel/error.hpp>

#include <atomic>

namespace texel::batch {
namespace {

class LoneProcess final : public Team {
public:
  Seat seat() const override { return {}; }
  void broadcast(std::string& /*bytes*/) override {}
  std::size_t next_job() override { return next_++; }
  void sum(std::span<std::uint64_t> /*numbers*/) override {}

private:
  std::atomic<std::size_t> next_ = 0;
};

JoinTeam load_mpi_module() {
  try {
    return *static_cast<const JoinTeam*>(module_symbol("mpi", "texel_join_mpi", "MPI"));
  } catch (const Error& error) {
    throw UsageError(std::string("--mpi needs a texel that was built with MPI; ") + error.what());
  }
}

} // namespace

std::unique_ptr<Team> work_alone() { return std::make_unique<LoneProcess>(); }

std::unique_ptr<Team> join_mpi() {
  const bool has_company = is_one_of_several_launched();
  std::unique_ptr<Team> team = load_mpi_module()(first_usable_core());
  if (has_company && team->seat().ranks == 1) {
    throw UsageError("--mpi found no other rank, though several were launched, and each would do "
                     "the whole batch; use the launcher of the MPI that texel was built with");
  }
  return team;
}

} // namespace texel::batch
