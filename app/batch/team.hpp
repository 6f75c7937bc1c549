#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace texel::batch {

/// Where one process stands among those that share a batch.
struct Seat {
  int rank = 0;
  int ranks = 1;
  int rank_on_machine = 0;
  int ranks_on_machine = 1;
  int ranks_on_same_cores = 1; ///< 1 if the launcher gave it cores of its own.
};

/// The processes that share a batch. All of them call `broadcast` and `sum`, in the same order.
class Team {
public:
  virtual ~Team() = default;

  virtual Seat seat() const = 0;
  /// Gives every rank the bytes of rank 0.
  virtual void broadcast(std::string& bytes) = 0;
  /// Hands out 0, 1, 2 and so on, each once, to whichever thread of whichever rank asks.
  virtual std::size_t next_job() = 0;
  /// Replaces each number by its sum over the ranks.
  virtual void sum(std::span<std::uint64_t> numbers) = 0;
};

/// This process by itself.
std::unique_ptr<Team> work_alone();

/// The ranks that mpiexec started. Throws a UsageError if texel was built without that MPI.
std::unique_ptr<Team> join_mpi();

/// What the MPI module exports. Ranks with the same `first_core` on a machine share their cores.
using JoinTeam = std::unique_ptr<Team> (*)(int first_core);

} // namespace texel::batch
