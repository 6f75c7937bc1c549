// XMP is edited as text, so that everything else in it, well formed or not, stays as it was.

#include "codec/bytes.hpp"
#include "codec/metadata.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel {
namespace {

constexpr auto xmp_missing = std::string::npos;
constexpr std::string_view xml_blanks = " \t\r\n";

struct XmpNamespace {
  std::string_view usual_prefix;
  std::string_view uri;
};

/// A file may bind any prefix to a namespace.
std::vector<std::string> prefixes_of(std::string_view xmp, XmpNamespace space) {
  constexpr std::string_view declaration = "xmlns:";
  std::vector<std::string> prefixes{std::string(space.usual_prefix)};
  for (auto at = xmp.find(declaration); at != xmp_missing && prefixes.size() < 8;
       at = xmp.find(declaration, at + 1)) {
    const std::string_view rest = xmp.substr(at + declaration.size(), 128);
    const std::size_t quote = rest.find_first_of("\"'");
    const std::string prefix(rest.substr(0, rest.find_first_of("= \t\r\n")));
    if (quote != xmp_missing && rest.substr(quote + 1).starts_with(space.uri) &&
        std::ranges::count(prefixes, prefix) == 0) {
      prefixes.push_back(prefix);
    }
  }
  return prefixes;
}

/// Where the element or attribute ends, if a whole one has its name at `at`.
std::size_t end_of_property(std::string_view xmp, std::size_t at, std::string_view name) {
  const std::size_t after = at + name.size();
  const std::size_t next = xmp.find_first_not_of(xml_blanks, after);
  if (at == 0 || next == xmp_missing) {
    return xmp_missing;
  }
  std::size_t last = xmp_missing;
  if (xmp[at - 1] == '<' && (next > after || xmp[next] == '>' || xmp[next] == '/')) {
    last = xmp.find('>', next);
    if (last != xmp_missing && xmp[last - 1] != '/') {
      last = xmp.find('>', xmp.find(fmt::format("</{}", name), last));
    }
    return last == xmp_missing ? xmp.size() : last + 1;
  }
  if (xml_blanks.find(xmp[at - 1]) != xmp_missing && xmp[next] == '=') {
    const std::size_t quote = xmp.find_first_of("\"'", next);
    last = quote == xmp_missing ? quote : xmp.find(xmp[quote], quote + 1);
    return last == xmp_missing ? xmp.size() : last + 1;
  }
  return xmp_missing;
}

/// Gives a property a new value wherever it occurs, or removes it if there is none.
void replace_property(std::string& xmp, XmpNamespace space, std::string_view local_name,
                      std::optional<int> value) {
  for (const std::string& prefix : prefixes_of(xmp, space)) {
    const std::string name = fmt::format("{}:{}", prefix, local_name);
    std::string edited;
    std::size_t copied = 0;
    for (auto at = xmp.find(name); at != xmp_missing;
         at = xmp.find(name, std::max(at + 1, copied))) {
      const std::size_t end = end_of_property(xmp, at, name);
      if (end == xmp_missing || at <= copied) {
        continue;
      }
      edited.append(xmp, copied, at - 1 - copied);
      if (value && xmp[at - 1] == '<') {
        // The opening tag stays, since it may declare the namespace.
        const std::size_t tag_end = std::min(xmp.find('>', at), end);
        const std::size_t kept = tag_end - at - (xmp[tag_end - 1] == '/' ? 1 : 0);
        edited += fmt::format("<{}>{}</{}>", xmp.substr(at, kept), *value, name);
      } else if (value) {
        edited += fmt::format(" {}=\"{}\"", name, *value);
      }
      copied = end;
    }
    xmp = edited.append(xmp, copied);
  }
}

} // namespace

Bytes corrected_xmp(ByteSpan xmp, Size size) {
  constexpr XmpNamespace tiff{"tiff", "http://ns.adobe.com/tiff/1.0/"};
  constexpr XmpNamespace exif{"exif", "http://ns.adobe.com/exif/1.0/"};
  std::string text(text_of(xmp));
  replace_property(text, tiff, "Orientation", 1);
  replace_property(text, tiff, "ImageWidth", size.width);
  replace_property(text, tiff, "ImageLength", size.height);
  replace_property(text, exif, "PixelXDimension", size.width);
  replace_property(text, exif, "PixelYDimension", size.height);
  replace_property(text, {"xmp", "http://ns.adobe.com/xap/1.0/"}, "Thumbnails", {});
  replace_property(text, {"xmpGImg", "http://ns.adobe.com/xap/1.0/g/img/"}, "image", {});
  // Phones keep the unedited picture and its depth map here, or in extensions that are not kept.
  replace_property(text, {"GImage", "http://ns.google.com/photos/1.0/image/"}, "Data", {});
  replace_property(text, {"GDepth", "http://ns.google.com/photos/1.0/depthmap/"}, "Data", {});
  replace_property(text, {"xmpNote", "http://ns.adobe.com/xmp/note/"}, "HasExtendedXMP", {});
  return copy_of(bytes_of(text));
}

} // namespace texel
