// XMP is edited as plain XML, so that every other property stays as it was. Adobe's toolkit, in
// Exempi and Exiv2, merges properties that it takes for synonyms, and refuses files that others
// read.

#include "codec/xmp.hpp"

#include "codec/bytes.hpp"
#include "codec/narrowing.hpp"
#include "core/text.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <map>
#include <set>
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
constexpr std::string_view dublin_core = "http://purl.org/dc/elements/1.1/";
constexpr std::string_view rights = "http://ns.adobe.com/xap/1.0/rights/";
constexpr std::string_view commons = "http://creativecommons.org/ns#";
constexpr std::string_view plus = "http://ns.useplus.org/ldf/xmp/1.0/";
constexpr std::string_view photoshop = "http://ns.adobe.com/photoshop/1.0/";
} // namespace schema

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }
std::string_view prefix_of(std::string_view name) { return name.substr(0, name.find(':')); }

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
    const pugi::xml_node rdf = this->rdf();
    Prefixes outer;
    for (pugi::xml_node node = rdf; node; node = node.parent()) {
      outer.merge(declared_by(node));
    }
    std::vector<XmpProperty> all;
    for (const pugi::xml_node description : rdf.children()) {
      const Prefixes own = declared_by(description);
      for (XmpProperty& property : properties_of(description)) {
        const std::string_view prefix = prefix_of(property.full_name());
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

  /// Drops comments, padding, empty descriptions and the prefixes that nothing uses.
  void tidy() {
    std::set<std::string, std::less<>> used;
    std::vector<pugi::xml_node> spare;
    std::vector<pugi::xml_node> elements;
    document_.find_node([&](pugi::xml_node node) {
      const bool is_padding = node.type() == pugi::node_pcdata && stripped(node.value()).empty();
      if (node.type() == pugi::node_comment || is_padding) {
        spare.push_back(node);
      } else if (node.type() == pugi::node_element) {
        elements.push_back(node);
        used.emplace(prefix_of(node.name()));
        for (const pugi::xml_attribute attribute : node.attributes()) {
          used.emplace(prefix_of(attribute.name()));
        }
      }
      return false;
    });
    for (const pugi::xml_node node : spare) {
      node.parent().remove_child(node);
    }
    for (pugi::xml_node element : elements) {
      for (const auto& [prefix, uri] : declared_by(element)) {
        if (!used.contains(prefix)) {
          element.remove_attribute(("xmlns:" + prefix).c_str());
        }
      }
    }
    for (XmpProperty& description : properties_of(rdf())) {
      if (description.element && properties_of(description.element).empty()) {
        description.remove();
      }
    }
  }

private:
  pugi::xml_node rdf() const {
    return document_.find_node(
        [](pugi::xml_node node) { return local_name(node.name()) == "RDF"; });
  }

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

bool announces_part(const XmpProperty& property) {
  const std::string_view name = property.name();
  constexpr std::array schemas = {schema::gain_map, schema::container, schema::device};
  return std::ranges::count(schemas, property.schema) > 0 ||
         (property.schema == schema::camera &&
          (name.starts_with("MotionPhoto") || name.starts_with("MicroVideo")));
}

bool states_rights(const XmpProperty& property) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> starts_of_names = {{
      {schema::rights, ""},
      {schema::commons, ""},
      {schema::dublin_core, "creator rights"},
      {schema::tiff, "Artist Copyright"},
      {schema::photoshop, "Credit"},
      {schema::plus, "Copyright Credit DataMining ImageCreator LicenseID Licensor OtherConstraints "
                     "TermsAndConditions"},
  }};
  return std::ranges::any_of(starts_of_names, [&](const auto& entry) {
    return property.schema == entry.first &&
           std::ranges::any_of(split(entry.second, ' '), [&](std::string_view start) {
             return property.name().starts_with(start);
           });
  });
}

/// Goes by names, at any depth, so that a maker's own schema is covered too. Returns whether it
/// removed anything.
bool remove_places(XmpProperty top) {
  bool has_removed = false;
  for (std::vector<XmpProperty> left = {std::move(top)}; !left.empty();) {
    XmpProperty property = std::move(left.back());
    left.pop_back();
    const std::string name = lower_case(property.name());
    // These hold whole pictures, sounds and maker notes, in base 64.
    const bool is_opaque = name == "data" || name == "thumbnails" || name.contains("makernote");
    // The address of whoever holds the rights is not where the picture was taken.
    const bool is_address = name == "creatorcontactinfo" || name == "licensor";
    if (is_opaque || names_a_place(property.name())) {
      property.remove();
      has_removed = true;
    } else if (!is_address) {
      left.append_range(properties_of(property.element));
    }
  }
  return has_removed;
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

bool narrow_xmp(Bytes& xmp, Kept kept) {
  const XmpPacket packet(xmp);
  if (!packet.is_parsed()) {
    xmp.clear();
    return true;
  }
  bool has_removed = false;
  for (XmpProperty& property : packet.properties()) {
    if (kept == Kept::no_location) {
      has_removed |= remove_places(property);
    } else if (!announces_part(property) && !(kept == Kept::rights && states_rights(property))) {
      property.remove();
      has_removed = true;
    }
  }
  xmp = copy_of(bytes_of(packet.text()));
  return has_removed;
}

Bytes corrected_xmp(const Frame& source, const Frame& written, Kept kept) {
  const FilePart* gain_map = first_part(written, FilePart::Kind::gain_map);
  XmpPacket packet(source.xmp);
  if (!packet.is_parsed()) {
    return {};
  }
  const bool has_appendix = first_part(written, FilePart::Kind::appendix) != nullptr;
  const bool has_extension = first_part(written, FilePart::Kind::xmp_extension) != nullptr;
  // Where no picture follows this one, the properties describe the picture itself.
  const bool is_gain_map = kept != Kept::nothing &&
                           first_part(source, FilePart::Kind::gain_map) == nullptr &&
                           first_part(source, FilePart::Kind::appendix) == nullptr;
  const auto stays = [&](const XmpProperty& property) {
    const std::string_view uri = property.schema;
    const std::string_view name = property.name();
    if (uri == schema::gain_map) {
      return gain_map != nullptr || has_appendix || is_gain_map;
    }
    if (uri == schema::container) {
      return correct_directory(property.element, gain_map, has_appendix);
    }
    if (announces_part(property)) {
      return has_appendix;
    }
    if (uri == schema::note || uri == schema::image || uri == schema::depth) {
      return has_extension;
    }
    return uri != schema::basic || name != "Thumbnails";
  };
  for (XmpProperty& property : packet.properties()) {
    if (!stays(property)) {
      property.remove();
    } else if (const std::optional<int> value = true_value_of(property, written.shape.size)) {
      property.set(std::to_string(*value));
    }
  }
  if (kept != Kept::all) {
    if (packet.properties().empty()) {
      return {};
    }
    packet.tidy();
  }
  return copy_of(bytes_of(packet.text()));
}

} // namespace texel
