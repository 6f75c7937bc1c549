// The only code that links MPI. A failed call ends the whole job, as is MPI's default.

#include "batch/team.hpp"

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>

namespace texel::batch {
namespace {

constexpr std::chrono::milliseconds poll_interval{1};

class MpiTeam final : public Team {
public:
  explicit MpiTeam(int first_core) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    find_seat(first_core);
    open_counter();
    // One-sided calls may wait until their target calls MPI, as MPICH's do even on one machine.
    if (seat_.rank == 0 && seat_.ranks > 1) {
      server_ = std::jthread([this](const std::stop_token& stop) { serve_counter(stop); });
    }
  }

  ~MpiTeam() override {
    server_ = {};
    MPI_Win_unlock_all(counter_);
    MPI_Win_free(&counter_);
    MPI_Finalize();
  }

  Seat seat() const override { return seat_; }

  void broadcast(std::string& bytes) override {
    std::uint64_t size = bytes.size();
    complete(
        [&](MPI_Request* done) { MPI_Ibcast(&size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD, done); });
    bytes.resize(size);
    constexpr std::uint64_t most = 1 << 30; // A count is an int.
    for (std::uint64_t at = 0; at < size; at += most) {
      const int count = static_cast<int>(std::min(most, size - at));
      complete([&](MPI_Request* done) {
        MPI_Ibcast(&bytes[at], count, MPI_BYTE, 0, MPI_COMM_WORLD, done);
      });
    }
  }

  std::size_t next_job() override {
    const std::uint64_t one = 1;
    std::uint64_t index = 0;
    complete([&](MPI_Request* done) {
      MPI_Rget_accumulate(&one, 1, MPI_UINT64_T, &index, 1, MPI_UINT64_T, 0, 0, 1, MPI_UINT64_T,
                          MPI_SUM, counter_, done);
    });
    return index;
  }

  void sum(std::span<std::uint64_t> numbers) override {
    complete([&](MPI_Request* done) {
      MPI_Iallreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_UINT64_T,
                     MPI_SUM, MPI_COMM_WORLD, done);
    });
  }

private:
  void find_seat(int first_core) {
    MPI_Comm machine{};
    MPI_Comm same_cores{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_split(machine, first_core, 0, &same_cores);
    MPI_Comm_rank(MPI_COMM_WORLD, &seat_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &seat_.ranks);
    MPI_Comm_rank(machine, &seat_.rank_on_machine);
    MPI_Comm_size(machine, &seat_.ranks_on_machine);
    MPI_Comm_size(same_cores, &seat_.ranks_on_same_cores);
    MPI_Comm_free(&same_cores);
    MPI_Comm_free(&machine);
  }

  /// Only rank 0's number is used.
  void open_counter() {
    std::uint64_t* number = nullptr;
    MPI_Win_allocate(sizeof *number, 1, MPI_INFO_NULL, MPI_COMM_WORLD, static_cast<void*>(&number),
                     &counter_);
    MPI_Win_lock_all(0, counter_);
    *number = 0;
    MPI_Win_sync(counter_);
    MPI_Barrier(MPI_COMM_WORLD);
  }

  void serve_counter(const std::stop_token& stop) {
    for (int found = 0; !stop.stop_requested(); std::this_thread::sleep_for(poll_interval)) {
      const std::lock_guard lock(calling_);
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    }
  }

  /// Waits by sleeping: MPI's own wait would spin on a core that a worker needs.
  template <typename Start> void complete(Start start) {
    const std::lock_guard lock(calling_);
    MPI_Request request{};
    start(&request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;) {
      std::this_thread::sleep_for(poll_interval);
    }
  }

  Seat seat_;
  MPI_Win counter_{};
  std::mutex calling_;
  std::jthread server_;
};

std::unique_ptr<Team> join(int first_core) { return std::make_unique<MpiTeam>(first_core); }

} // namespace
} // namespace texel::batch

extern "C" [[gnu::visibility("default")]] const texel::batch::JoinTeam texel_join_mpi =
    texel::batch::join;
