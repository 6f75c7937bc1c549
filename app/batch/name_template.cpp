#include "batch/name_template.hpp"

#include "core/text.hpp"

#include <texel/error.hpp>
#include <texel/names.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace texel::batch {
namespace {

bool names_file_below(const std::string& path) {
  const std::string slashed = '/' + path + '/';
  return slashed.find("//") == std::string::npos && slashed.find("/../") == std::string::npos &&
         !slashed.ends_with("/./") && path.find('\0') == std::string::npos;
}

} // namespace

NameTemplate::Part NameTemplate::part_named(std::string_view name) {
  if (lower_case(name).starts_with("page:")) {
    const double digits = parse_number(name.substr(5)).value_or(0);
    if (digits < 1 || digits > 9) {
      throw UsageError("--name takes the digits of a page as in {page:3}, from 1 to 9");
    }
    return {Field::page, {}, static_cast<int>(digits)};
  }
  constexpr std::array<std::string_view, 6> names = {"stem",   "ext",    "width",
                                                     "height", "srcext", "page"};
  return {static_cast<Field>(detail::index_of_name("--name field", names, name))};
}

NameTemplate::NameTemplate(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t length = std::min(rest.find_first_of("{}"), rest.size());
    if (length > 0) {
      parts_.push_back({Field::text, std::string(rest.substr(0, length))});
    } else if (rest.starts_with("{{") || rest.starts_with("}}")) {
      length = 2;
      parts_.push_back({Field::text, {rest.front()}});
    } else if (rest.front() == '{' && rest.find('}') != std::string_view::npos) {
      length = rest.find('}') + 1;
      parts_.push_back(part_named(rest.substr(1, length - 2)));
    } else {
      throw UsageError(fmt::format(
          "--name '{}' has an unmatched brace; write it like '{{stem}}-{{width}}w.{{ext}}'", text));
    }
    rest.remove_prefix(length);
  }
  expand({"stem", "ext", {1, 1}, "srcext"});
}

std::string NameTemplate::expand(const NameFields& fields) const {
  std::string name;
  for (const Part& part : parts_) {
    switch (part.field) {
    case Field::stem:
      name += fields.stem;
      break;
    case Field::ext:
      name += fields.extension;
      break;
    case Field::width:
      name += std::to_string(fields.size.width);
      break;
    case Field::height:
      name += std::to_string(fields.size.height);
      break;
    case Field::srcext:
      name += fields.source_extension;
      break;
    case Field::page:
      name += fmt::format("{:0{}}", fields.page, std::max(part.digits, 1));
      break;
    case Field::text:
      name += part.text;
      break;
    }
  }
  if (!names_file_below(name)) {
    throw UsageError(
        fmt::format("--name gives '{}', which is not a file inside the output folder", name));
  }
  return name;
}

bool NameTemplate::uses(Field field) const {
  return std::ranges::contains(parts_, field, &Part::field);
}

} // namespace texel::batch
