#pragma once

#include "batch/job.hpp"

namespace texel::batch {

/// Gives a job's pipelines with each trim made a crop, for one of its frames.
using TrimMeasurer = std::function<std::vector<Pipeline>(const Job&, int frame)>;

/// Gives each input the names and the format of its outputs.
class Naming {
public:
  /// Throws a UsageError if the destination contradicts itself or the inputs.
  explicit Naming(const Request& request);

  /// Fills in `outputs`. It reads the file only where names depend on what is in it.
  void name_outputs(Job& job, const std::string& subfolder, const TrimMeasurer& measure) const;
  bool needs_pixels() const {
    return name_.uses_size() && request_.recipe.pipelines.front().needs_pixels();
  }

  /// The folder or file that `-o` means.
  const std::string& output_path() const { return destination_.path; }

private:
  std::vector<std::string> extensions_for(const Job& job) const;
  Output output_at(std::string path, const std::string& extension) const;
  void name_page(Job& job, const std::filesystem::path& folder, NameFields fields, Shape source,
                 std::span<const Pipeline> pipelines) const;
  void check_options_apply(const Job& job) const;
  void check_destination() const;

  const Request& request_;
  Destination destination_;
  std::vector<std::string> extensions_; ///< From `--format`.
  bool is_single_file_ = false;
  NameTemplate name_;
};

} // namespace texel::batch
