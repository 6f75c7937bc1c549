#include "batch/runner.hpp"
#include "batch/sharing.hpp"
#include "batch/trimming.hpp"
#include "batch/workload.hpp"
#include "cli/batch_report.hpp"
#include "cli/commands.hpp"
#include "cli/convert_options.hpp"
#include "cli/output.hpp"
#include "compute/binary_cache.hpp"
#include "compute/programs.hpp"
#include "ops/operation.hpp"
#include "platform/modules.hpp"
#include "platform/process.hpp"

#include <cstdlib>

namespace texel::cli {
namespace {

/// `reason` receives the sentence that says why.
Device choose_device(const std::string& selector, const batch::Recipe& recipe,
                     const batch::JobList& list, const batch::Seat& seat, int files_at_once,
                     std::string& reason) {
  const batch::DeviceChoice choice =
      choose_for_jobs(selector, list.jobs, recipe, seat.ranks, files_at_once);
  reason = choice.reason;
  const bool is_named = !selector.empty() || std::getenv("TEXEL_DEVICE") != nullptr;
  return is_named || seat.ranks == 1 ? choice.device
                                     : batch::device_for_rank(list_devices(), choice.device, seat);
}

/// Throws a UsageError if one does not compile, before any file is written.
void compile_users_kernels(const batch::SharedEngine& engine, const Pipeline& pipeline) {
  for (const Pipeline& single : pipeline.one_by_one()) {
    if (has_users_kernel(single)) {
      engine.get().prepare(single, {{1, 1}, {}}, plain_variant);
    }
  }
}

/// Converts the jobs that this process claims. The engine's thread writes to `recorded` too.
void do_share(const ConvertArguments& arguments, const batch::Request& request,
              const batch::JobList& list, batch::Team& team, BatchReport& report,
              Recording& recorded) {
  const batch::Seat seat = team.seat();
  const int cores = batch::share_of_cores(usable_cores(), seat);
  // One more than the cores keeps them busy while a worker waits for the device or the disk.
  const int workers = request.dry_run && !request.recipe.pipelines.front().needs_pixels()
                          ? 1
                          : arguments.workers.value_or(cores + 1);
  const int files_at_once = std::min({cores, workers, static_cast<int>(list.jobs.size())});
  batch::SharedEngine engine([&] {
    return choose_device(arguments.device, request.recipe, list, seat, files_at_once,
                         recorded.device_reason);
  });
  if (seat.ranks > 1 && !request.dry_run) {
    engine.get(); // A rank without a device must leave the files to the others.
  }
  if (!request.dry_run) {
    compile_users_kernels(engine, request.recipe.pipelines.front());
  }
  batch::MemoryBudget memory(
      arguments.memory.value_or(usable_memory() / 2 / seat.ranks_on_machine));
  const batch::Context context{request,       memory, engine, arguments.insight.records_tasks(),
                               files_at_once, cores};
  batch::run_jobs(list.jobs, context, workers, team, [&](const batch::FileResult& result) {
    report.add(result);
    if (context.records_tasks) {
      recorded.files.push_back(result);
    }
  });
}

/// The device for the batch is chosen by its jobs, so trims that names depend on have their own.
batch::JobList list_jobs(const ConvertArguments& arguments, const batch::Request& request) {
  batch::SharedEngine engine([&] { return find_device(arguments.device); });
  batch::MemoryBudget memory(arguments.memory.value_or(usable_memory() / 2));
  const auto measure = [&](const batch::Job& job, int frame) {
    return measure_trims(job, frame, {request, memory, engine}, {request.recipe.variant});
  };
  return batch::list_jobs(request, measure, arguments.workers.value_or(usable_cores()));
}

/// The highest exit status of any rank.
Exit worst_in_team(batch::Team& team, Exit own) {
  std::array<std::uint64_t, static_cast<std::size_t>(Exit::no_device) + 1> ranks_by_status{};
  ranks_by_status.at(static_cast<std::size_t>(own)) = 1;
  team.sum(ranks_by_status);
  std::size_t worst = ranks_by_status.size() - 1;
  while (ranks_by_status.at(worst) == 0) {
    --worst;
  }
  return static_cast<Exit>(worst);
}

Exit run_convert(const ConvertArguments& arguments) {
  batch::Request request = make_request(arguments);
  if (arguments.insight.show_source) {
    add_listed_inputs(arguments, request);
    show_convert_source(arguments, request);
    return Exit::done;
  }
  const auto report =
      std::make_shared<BatchReport>(ReportStyle{arguments.json, arguments.quiet, request.dry_run});
  exit_on_interrupt([report] {
    report->stop();
    report->summarise(report->tally(), "interrupted: ");
  });
  keep_freed_memory();

  const auto team = arguments.mpi ? batch::join_mpi() : batch::work_alone();
  limit_driver_threads(batch::share_of_cores(usable_cores(), team->seat()));
  leave_driver_threads_free(); // The codecs leave no core idle, and then pinning costs 2%.
  use_prepared_programs(module_folder() / "programs");
  if (!arguments.quiet && terminal_columns(stderr) > 0) {
    on_slow_compile([report](const std::string& label) { report->note_compiling(label); });
  }
  std::optional<batch::JobList> list;
  try {
    list = batch::list_once(*team, [&] {
      add_listed_inputs(arguments, request);
      batch::JobList made = list_jobs(arguments, request);
      check_trace_name(arguments, request, made);
      return made;
    });
  } catch (const std::exception& error) {
    // While the team is whole: once one rank has failed, the launcher may end the others.
    print_error(error.what());
    return exit_for(error);
  }
  if (!list) {
    return Exit::usage;
  }

  // Whatever happens here, the other ranks wait for this one's figures.
  Exit status = Exit::done;
  Recording recorded;
  report->start(*list, team->seat().ranks == 1);
  try {
    do_share(arguments, request, *list, *team, *report, recorded);
    report->stop();
  } catch (const std::exception& error) {
    report->stop();
    print_error(error.what());
    status = exit_for(error);
  }
  Tally total = report->tally();
  team->sum(total.outputs);
  team->sum(total.bytes);
  if (team->seat().rank == 0 && (status == Exit::done || total != Tally{})) {
    report->summarise(total);
  }
  if (status == Exit::done) {
    report_tasks(arguments, recorded);
  }
  const bool some_failed = total.count(batch::Status::failed) > 0;
  return worst_in_team(*team, std::max(status, some_failed ? Exit::some_failed : Exit::done));
}

Action declare_convert(Options& options) {
  const auto arguments = std::make_shared<ConvertArguments>();
  add_convert_options(options, *arguments);
  return [arguments] { return run_convert(*arguments); };
}

} // namespace

Subcommand convert_command() {
  return {"convert", "INPUT... -o OUTPUT [OPERATION...] [OPTION...]", "Transform files and folders",
          "texel convert photos/ -o out/ --resize 1280x1280 --sharpen 1\n"
          "texel convert photo.jpg -o detail.png --zoom 4@30%,60%\n"
          "texel convert photos/ -o site/ --widths 320,640,1280 --format webp,jpg --update\n"
          "texel convert photos/ --in-place --resize '2048x2048>'\n"
          "texel convert map.tif -o map.dzi\n"
          "texel convert - -o - --blur 3 --format png < photo.jpg > blurred.png\n",
          declare_convert};
}

} // namespace texel::cli
