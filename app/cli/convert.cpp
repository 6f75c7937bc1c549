#include "batch/posix/process.hpp"
#include "batch/runner.hpp"
#include "cli/batch_report.hpp"
#include "cli/commands.hpp"
#include "cli/convert_options.hpp"

#include <atomic>

namespace texel::cli {
namespace {

Exit run_convert(const ConvertArguments& arguments) {
  batch::Request request = make_request(arguments);
  if (arguments.insight.show_source) {
    add_listed_inputs(arguments, request);
    show_convert_source(arguments, request);
    return Exit::done;
  }
  const auto report =
      std::make_shared<BatchReport>(ReportStyle{arguments.json, arguments.quiet, request.dry_run});
  batch::exit_on_interrupt([report] {
    report->stop();
    report->summarise(report->tally(), "interrupted: ");
  });
  batch::keep_freed_memory();

  std::optional<batch::SharedEngine> engine;
  if (!request.dry_run) {
    engine.emplace([&] { return find_device(arguments.device); });
  }
  add_listed_inputs(arguments, request);
  const batch::Plan plan = batch::plan_batch(request);
  check_trace_name(arguments, request, plan);
  if (engine) {
    compile_users_kernels(*engine, request.recipe);
  }

  batch::MemoryBudget memory(arguments.memory.value_or(batch::usable_memory() / 2));
  const batch::Context context{request, memory, engine ? &*engine : nullptr,
                               arguments.insight.records_tasks()};
  std::vector<batch::FileResult> recorded;
  const int workers = request.dry_run ? 1 : arguments.workers.value_or(batch::usable_cores());
  std::atomic<std::size_t> next = 0;
  report->start(plan);
  try {
    batch::run_jobs(
        plan.jobs, context, workers, [&] { return next++; },
        [&](const batch::FileResult& result) {
          report->add(result);
          if (context.records_tasks) {
            recorded.push_back(result);
          }
        });
  } catch (...) {
    report->stop();
    throw;
  }
  report->stop();
  report->summarise(report->tally());
  report_tasks(arguments, recorded);
  return report->tally().count(batch::Status::failed) > 0 ? Exit::some_failed : Exit::done;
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
          "texel convert photos/ -o site/ --widths 320,640,1280 --format webp\n"
          "texel convert photos/ --in-place --resize '2048x2048>'\n"
          "find photos -name '*.jpg' -print0 | texel convert --files-from - -o thumbs/ --cover "
          "256x256\n"
          "texel convert - -o - --blur 3 --format png < photo.jpg > blurred.png\n",
          declare_convert};
}

} // namespace texel::cli
