#include "batch/runner.hpp"
#include "batch/sharing.hpp"
#include "batch/workload.hpp"
#include "cli/batch_report.hpp"
#include "cli/commands.hpp"
#include "cli/convert_options.hpp"
#include "cli/output.hpp"
#include "compute/programs.hpp"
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

/// Converts the jobs that this process claims. The engine's thread writes to `recorded` too.
void do_share(const ConvertArguments& arguments, const batch::Request& request,
              const batch::JobList& list, batch::Team& team, BatchReport& report,
              Recording& recorded) {
  const batch::Crew crew = crew_for(request, list.jobs.size(), arguments.allowance, team.seat());
  batch::SharedEngine engine([&] {
    return choose_device(arguments.device, request.recipe, list, team.seat(), crew.files_at_once,
                         recorded.device_reason);
  });
  const bool records = arguments.insight.records_tasks();
  run_batch(request, list.jobs, crew, engine, team, records, [&](const batch::FileResult& result) {
    report.add(result);
    if (records) {
      recorded.files.push_back(result);
    }
  });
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
  check_convert_options(arguments);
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
  if (!arguments.quiet && terminal_columns(stderr) > 0) {
    on_slow_compile([report](const std::string& label) { report->note_compiling(label); });
  }
  std::optional<batch::JobList> list;
  try {
    list = batch::list_once(*team, [&] {
      add_listed_inputs(arguments, request);
      // The batch's device is chosen by its jobs, so trims that names depend on have their own.
      batch::SharedEngine engine([&] { return find_device(arguments.device); });
      batch::JobList made = list_jobs(request, arguments.allowance, engine);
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
  return {{"convert", "INPUT... -o OUTPUT [OPERATION...] [OPTION...]",
           "Transform files and folders",
           "texel convert photos/ -o out/ --resize 1280x1280 --sharpen 1\n"
           "texel convert photo.jpg -o detail.png --zoom 4@30%,60%\n"
           "texel convert photos/ -o site/ --widths 320,640,1280 --format webp,jpg --update\n"
           "texel convert photos/ --in-place --resize '2048x2048>'\n"
           "texel convert map.tif -o map.dzi\n"
           "texel convert - -o - --blur 3 --format png < photo.jpg > blurred.png\n"},
          declare_convert};
}

} // namespace texel::cli
