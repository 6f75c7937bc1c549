// XMP is edited as plain XML, so that every other property stays as it was. Adobe's toolkit, in
// Exempi and Exiv2, merges properties that it takes for synonyms, and refuses files that others
// read.

#include "codec/xmp.hpp"

#include "codec/bytes.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <map>
#include <sstream>

namespace texel {
namespace {

namespace schema {
constexpr std::string_view tiff = "http://ns.adobe.com/tiff/1.0/";
constexpr std::string_view exif = "http://ns.adobe.com/exif/1.0/";
constexpr std::string_view basic = "http://ns.adobe.com/xap/1.0/";
constexpr std::string_view note = "http://ns.adobe.com/xmp/note/";
constexpr std::string_view gain_map = "http://ns.adobe.com/hdr-gain-map/1.0/";
constexpr std::string_view camera = "http://ns.google.com/photos/1.0/camera/";
constexpr std::string_view container = "http://ns.google.com/photos/1.0/container/";
constexpr std::string_view device = "http://ns.google.com/photos/dd/1.0/device/";
constexpr std::string_view image = "http://ns.google.com/photos/1.0/image/";
constexpr std::string_view depth = "http://ns.google.com/photos/1.0/depthmap/";
} // namespace schema

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

/// A file may bind any prefix to a schema.
using Prefixes = std::map<std::string, std::string, std::less<>>;

Prefixes declared_by(pugi::xml_node element) {
  Prefixes prefixes;
  for (const pugi::xml_attribute attribute : element.attributes()) {
    if (std::string_view(attribute.name()).starts_with("xmlns:")) {
      prefixes.emplace(local_name(attribute.name()), attribute.value());
    }
  }
  return prefixes;
}

/// XMP may write any simple property either as an attribute or as an element.
struct XmpProperty {
  pugi::xml_node parent;
  pugi::xml_attribute attribute;
  pugi::xml_node element;
  std::string schema{};

  std::string_view full_name() const { return attribute ? attribute.name() : element.name(); }
  std::string_view name() const { return local_name(full_name()); }
  std::string_view value() const { return attribute ? attribute.value() : element.child_value(); }
  void set(const std::string& text) {
    attribute ? attribute.set_value(text.c_str()) : element.text().set(text.c_str());
  }
  void remove() { attribute ? parent.remove_attribute(attribute) : parent.remove_child(element); }
};

std::vector<XmpProperty> properties_of(pugi::xml_node parent) {
  std::vector<XmpProperty> properties;
  for (const pugi::xml_attribute attribute : parent.attributes()) {
    const std::string_view name = attribute.name();
    if (!name.starts_with("xmlns") && local_name(name) != "about") {
      properties.push_back({parent, attribute, {}});
    }
  }
  for (const pugi::xml_node child : parent.children()) {
    if (child.type() == pugi::node_element) {
      properties.push_back({parent, {}, child});
    }
  }
  return properties;
}

class XmpPacket {
public:
  /// Writers pad it with NULs, which XML forbids.
  explicit XmpPacket(ByteSpan xmp)
      : is_parsed_(document_.load_buffer(xmp.data(), text_of(xmp).find_last_not_of('\0') + 1,
                                         pugi::parse_escapes | pugi::parse_cdata | pugi::parse_pi |
                                             pugi::parse_comments | pugi::parse_ws_pcdata |
                                             pugi::parse_fragment)) {}

  bool is_parsed() const { return is_parsed_; }

  /// Those at the top, in every description.
  std::vector<XmpProperty> properties() const {
    const pugi::xml_node rdf =
        document_.find_node([](pugi::xml_node node) { return local_name(node.name()) == "RDF"; });
    Prefixes outer;
    for (pugi::xml_node node = rdf; node; node = node.parent()) {
      outer.merge(declared_by(node));
    }
    std::vector<XmpProperty> all;
    for (const pugi::xml_node description : rdf.children()) {
      const Prefixes own = declared_by(description);
      for (XmpProperty& property : properties_of(description)) {
        const std::string_view prefix =
            property.full_name().substr(0, property.full_name().find(':'));
        const Prefixes innermost = declared_by(property.element);
        for (const Prefixes* scope : std::array<const Prefixes*, 3>{&outer, &own, &innermost}) {
          const auto found = scope->find(prefix);
          property.schema = found != scope->end() ? found->second : property.schema;
        }
        all.push_back(std::move(property));
      }
    }
    return all;
  }

  std::string text() const {
    std::ostringstream text;
    document_.save(text, "", pugi::format_raw | pugi::format_no_declaration);
    return text.str();
  }

private:
  pugi::xml_document document_;
  bool is_parsed_;
};

const FilePart* first_part(const Frame& frame, FilePart::Kind kind) {
  const auto found = std::ranges::find(frame.parts, kind, &FilePart::kind);
  return found != frame.parts.end() ? &*found : nullptr;
}

/// A field of a structure, however deeply RDF's forms have wrapped it.
XmpProperty field_of(pugi::xml_node structure, std::string_view name) {
  XmpProperty found;
  const auto holds_it = [&](pugi::xml_node node) {
    for (const XmpProperty& field : properties_of(node)) {
      found = field.name() == name ? field : found;
    }
    return !found.parent.empty();
  };
  if (!holds_it(structure)) {
    structure.find_node(holds_it);
  }
  return found;
}

/// Google's list of what follows the picture, with the length of each item. Returns whether it
/// still lists anything.
bool correct_directory(pugi::xml_node directory, const FilePart* gain_map, bool has_appendix) {
  bool lists_something = false;
  for (XmpProperty& item : properties_of(field_of(directory, "Seq").element)) {
    const std::string_view role = field_of(item.element, "Semantic").value();
    if (role == "GainMap" && gain_map != nullptr) {
      field_of(item.element, "Length").set(std::to_string(gain_map->bytes().size()));
      lists_something = true;
    } else if (role != "Primary") {
      lists_something |= has_appendix;
      if (!has_appendix) {
        item.remove();
      }
    }
  }
  return lists_something;
}

std::optional<int> true_value_of(const XmpProperty& property, Size size) {
  const auto is = [&](std::string_view schema, std::string_view name) {
    return property.schema == schema && property.name() == name;
  };
  if (is(schema::tiff, "ImageWidth") || is(schema::exif, "PixelXDimension")) {
    return size.width;
  }
  if (is(schema::tiff, "ImageLength") || is(schema::exif, "PixelYDimension")) {
    return size.height;
  }
  return is(schema::tiff, "Orientation") ? std::optional(1) : std::nullopt;
}

} // namespace

void survey_xmp(Frame& frame) {
  if (!XmpPacket(frame.xmp).is_parsed()) {
    frame.parts.push_back({"damaged XMP", FilePart::Kind::damaged});
  } else if (contains(frame.xmp, "GDepth:Data") || contains(frame.xmp, "GImage:Data")) {
    frame.parts.push_back(
        {"a depth map or picture in XMP", FilePart::Kind::xmp_extension, Change::scaled});
  }
}

Bytes corrected_xmp(ByteSpan xmp, const Frame& written, bool keeps_all) {
  const FilePart* gain_map = first_part(written, FilePart::Kind::gain_map);
  const XmpPacket packet(keeps_all || gain_map != nullptr ? xmp : ByteSpan{});
  if (!packet.is_parsed()) {
    return {};
  }
  const bool has_appendix = first_part(written, FilePart::Kind::appendix) != nullptr;
  const bool has_extension = first_part(written, FilePart::Kind::xmp_extension) != nullptr;
  const bool is_gain_map = contains(xmp, "GainMapMax");
  const auto stays = [&](const XmpProperty& property) {
    const std::string_view uri = property.schema;
    const std::string_view name = property.name();
    if (uri == schema::gain_map) {
      return gain_map != nullptr || has_appendix || is_gain_map;
    }
    if (uri == schema::container) {
      return correct_directory(property.element, gain_map, has_appendix);
    }
    if (uri == schema::device || (uri == schema::camera && (name.starts_with("MotionPhoto") ||
                                                            name.starts_with("MicroVideo")))) {
      return has_appendix;
    }
    if (uri == schema::note || uri == schema::image || uri == schema::depth) {
      return has_extension;
    }
    return keeps_all && !(uri == schema::basic && name == "Thumbnails");
  };
  for (XmpProperty& property : packet.properties()) {
    if (!stays(property)) {
      property.remove();
    } else if (const std::optional<int> value = true_value_of(property, written.shape.size)) {
      property.set(std::to_string(*value));
    }
  }
  return copy_of(bytes_of(packet.text()));
}

} // namespace texel
