#include "fuzz/properties.hpp"

#include "batch/file_list.hpp"
#include "batch/name_template.hpp"
#include "core/text.hpp"
#include "ops/lowering.hpp"

#include <texel/error.hpp>
#include <texel/pipeline.hpp>

#include <algorithm>
#include <filesystem>

namespace texel::test {
namespace {

void require(bool holds, const std::string& what) {
  if (!holds) {
    throw std::logic_error(what);
  }
}

template <typename Refusal, typename Parse> auto unless_refused(Parse parse) {
  try {
    return std::optional(parse());
  } catch (const Refusal&) {
    return std::optional<decltype(parse())>();
  }
}

void check_result_sizes(const Pipeline& pipeline) {
  for (const Size source : {Size{1, 1}, {4000, 3000}, {largest_side, 1}, {3, largest_side}}) {
    if (const auto result =
            unless_refused<Error>([&] { return largest_result(pipeline, {source}); })) {
      const auto [width, height] = result->size;
      require(std::min(width, height) >= 1 && std::max(width, height) <= largest_side,
              to_string(source) + " became " + to_string(result->size));
    }
  }
}

} // namespace

bool check_geometry(std::string_view text) {
  const auto pipeline = unless_refused<UsageError>([&] { return Pipeline().resize(text); });
  if (pipeline) {
    check_result_sizes(*pipeline);
  }
  return pipeline.has_value();
}

bool check_pipeline(std::string_view text) {
  std::string letters = lower_case(text);
  std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
  if (letters.find("kernel") != std::string::npos) {
    return false; // It would open whatever file the fuzzer names.
  }
  const auto load = [layer = Layer{std::make_shared<Image>(Shape{{3, 2}, {4}})}](
                        const std::string& /*name*/) { return layer; };
  const auto pipeline = unless_refused<UsageError>([&] { return Pipeline::parse(text, load); });
  if (!pipeline) {
    return false;
  }
  check_result_sizes(*pipeline);
  const std::string printed = to_string(*pipeline);
  const auto again = unless_refused<UsageError>([&] { return Pipeline::parse(printed, load); });
  require(again == pipeline, "does not read back: " + printed);
  return true;
}

bool check_name_template(std::string_view text) {
  const std::size_t end = std::min(text.find('\n'), text.size());
  const std::string_view stem = end < text.size() ? text.substr(end + 1) : "stem";
  const auto name = unless_refused<UsageError>(
      [&] { return batch::NameTemplate(text.substr(0, end)).expand({stem, "png", {4, 3}}); });
  if (name) {
    const auto path = ("/folder" / std::filesystem::path(name->c_str())).lexically_normal();
    require(path.string().starts_with("/folder/") && path.has_filename(), "escapes: " + *name);
  }
  return name.has_value();
}

bool check_file_list(std::string_view text) {
  const auto names = unless_refused<UsageError>([&] { return batch::parse_file_list(text); });
  if (!names) {
    return false;
  }
  std::string again(1, '\0');
  for (const std::string& name : *names) {
    again += name + '\0';
  }
  require(batch::parse_file_list(again) == *names, "a name is blank or holds a NUL");
  return true;
}

} // namespace texel::test
