#pragma once

#include <texel/image.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace texel::batch {

/// What a template's fields stand for. The values are used as they are, never expanded again.
struct NameFields {
  std::string_view stem;
  std::string_view extension; ///< Without the dot.
  Size size;
  std::string_view source_extension;
  int page = 0;
};

/// The value of `--name`, such as "{stem}-{width}w.{ext}". `{{` and `}}` are plain braces.
class NameTemplate {
public:
  /// Throws a UsageError that lists the fields.
  explicit NameTemplate(std::string_view text);

  /// A relative path. Throws a UsageError if it would not name a file inside the output folder.
  std::string expand(const NameFields& fields) const;

  bool uses_size() const { return uses(Field::width) || uses(Field::height); }
  bool uses_page() const { return uses(Field::page); }

private:
  enum class Field : std::uint8_t { stem, ext, width, height, srcext, page, text };
  struct Part {
    Field field;
    std::string text;
    int digits = 0; ///< The fewest that a page has.
  };

  static Part part_named(std::string_view name);
  bool uses(Field field) const;

  std::vector<Part> parts_;
};

} // namespace texel::batch
