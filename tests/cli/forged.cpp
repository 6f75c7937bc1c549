#include "cli/forged.hpp"

#include "codec/boxes.hpp"
#include "codec/png/chunks.hpp"
#include "core/text.hpp"

#include <fmt/core.h>

namespace texel::test {
namespace {

using namespace std::string_literals;

std::string xmp_segment(const std::string& description) {
  return "http://ns.adobe.com/xap/1.0/\0"s +
         "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF "
         "xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"
         "<rdf:Description xmlns:hdrgm='http://ns.adobe.com/hdr-gain-map/1.0/' "
         "hdrgm:Version='1.0' " +
         description + "</rdf:Description></rdf:RDF></x:xmpmeta>";
}

using BoxEdit = std::function<Bytes(std::string_view type, ByteSpan contents)>;

Bytes edited_boxes(ByteSpan boxes, const BoxEdit& edit) {
  Bytes edited;
  for (const Box& box : boxes_of(boxes)) {
    append_box(edited, box.type,
               box.type == "iprp" ? edited_boxes(box.contents, edit)
                                  : edit(box.type, box.contents));
  }
  return edited;
}

/// The new description goes at the end, so that the offsets of the pixel data stay true.
void edit_heif(const std::string& path, const BoxEdit& edit) {
  Bytes file = file_bytes(path);
  const ByteSpan meta = find_box(file, "meta");
  const Bytes edited = joined({"\0\0\0\0", 4}, edited_boxes(meta.subspan(4), edit));
  std::ranges::copy(bytes_of("free"), file.begin() + (meta.data() - file.data() - 4));
  append_box(file, "meta", edited);
  write_bytes(path, file);
}

void save_with_second_image(const std::string& path, std::string_view urn) {
  save(path, tiled({{128, 64}, {4}}, {200, 30, 30, 99}));
  write_file(path, replaced(file_text(path), "urn:mpeg:hevc:2015:auxid:1", urn));
}

} // namespace

Bytes file_bytes(const std::string& path) { return copy_of(bytes_of(file_text(path))); }
void write_bytes(const std::string& path, ByteSpan bytes) { write_file(path, text_of(bytes)); }

nlohmann::json tags_in(const std::string& path) {
  return nlohmann::json::parse(shell("exiftool -json -a -G1 -n " + path).out).at(0);
}

std::vector<double> vips_pixel(const std::string& path, int x, int y) {
  std::istringstream numbers(shell(fmt::format("vips getpoint {} {} {}", path, x, y)).out);
  return {std::istream_iterator<double>(numbers), {}};
}

std::string vips_header(const std::string& path, const std::string& field) {
  return std::string(stripped(shell("vipsheader -f " + field + " " + path).out));
}

Field text_field(std::uint16_t id, std::string_view text) {
  return {id, TagType::text, joined(text, Bytes{0})};
}

void save_label_mask(const std::string& path) {
  Frame frame{.shape = {{8, 4}, {1}}, .is_indexed = true};
  for (int index = 0; index < 256; ++index) {
    frame.coding.palette.push_back({static_cast<std::uint8_t>(index & ~1), 40, 200, 255});
  }
  Bytes file;
  Encoder encoder(Sink::to_bytes(file), *format_of_extension(path));
  encoder.begin(frame);
  encoder.write(tiled(frame.shape, {0, 0, 1, 1, 15, 15, 255, 255}).view());
  encoder.finish();
  write_bytes(path, file);
}

std::vector<int> indices_in(const std::string& path) {
  Decoder decoder(path);
  if (decoder.frame().coding.palette.empty()) {
    return {};
  }
  decoder.keep_indices();
  return samples_of(decoder.read_image());
}

void add_segment(const std::string& path, std::uint8_t marker, std::string_view contents) {
  Bytes segment = {0xff, marker};
  append_big_endian(segment, contents.size() + 2, 2);
  write_file(path, file_text(path).insert(2, std::string(text_of(segment)).append(contents)));
}

void add_chunk(const std::string& path, std::string_view type, std::string_view contents) {
  constexpr std::size_t after_header = 33;
  Bytes chunk;
  append_chunk(chunk, type, bytes_of(contents));
  write_file(path, file_text(path).insert(after_header, text_of(chunk)));
}

void save_camera_jpeg(const std::string& path, Size size, int orientation) {
  save(path + ".ppm", scene(size));
  ASSERT_THAT(
      shell(fmt::format("cjpeg -quality 93 -sample 2x1 -outfile {0} {0}.ppm && rm {0}.ppm", path)),
      succeeds());
  constexpr std::uint64_t note_offset = 200;
  Field note{tag::maker_note, TagType::opaque, copy_of(bytes_of({"Panasonic\0\0\0", 12})),
             note_offset};
  const Field lens{0x51, TagType::text, joined("LUMIX G VARIO 12-35", Bytes{0}),
                   note_offset + 12 + 18};
  append_directory(note.value, note_offset, {lens}, {});
  append(note.value, lens.value);
  const Field latitude =
      field_of<std::uint32_t>(tag::gps_latitude, TagType::rational, {51, 1, 30, 1, 0, 1});
  const Bytes exif = tag_file_of({text_field(0x10f, "Panasonic"),
                                  short_field(tag::orientation, orientation),
                                  {.id = tag::exif_directory, .directory = {note}},
                                  {.id = tag::gps_directory, .directory = {latitude}}},
                                 false);
  add_segment(path, 0xe1, "Exif\0\0"s.append(text_of(exif)));
}

void save_phone_jpeg(const std::string& path, bool with_video) {
  save(path, painted({{24, 16}, {1}}, [](int x, int, int) { return x < 12 ? 0 : 255; }),
       {.quality = 95});
  add_segment(path, 0xe1, xmp_segment("hdrgm:GainMapMax='2.5'>"));
  const std::string gain_map = file_text(path);

  const auto item = [](std::string_view role, std::size_t length) {
    return fmt::format("<rdf:li rdf:parseType='Resource'><Container:Item Item:Semantic='{}' "
                       "Item:Length='{}'/></rdf:li>",
                       role, length);
  };
  save(path, scene({96, 64}));
  add_segment(
      path, 0xe1,
      xmp_segment(
          "xmlns:Container='http://ns.google.com/photos/1.0/container/' "
          "xmlns:Item='http://ns.google.com/photos/1.0/container/item/' "
          "xmlns:GCamera='http://ns.google.com/photos/1.0/camera/' GCamera:BurstID='seven' " +
          (with_video ? "GCamera:MotionPhoto='1'"s : "") + "><Container:Directory><rdf:Seq>" +
          item("Primary", 0) + item("GainMap", gain_map.size()) +
          (with_video ? item("MotionPhoto", phone_video.size()) : "") +
          "</rdf:Seq></Container:Directory>"));
  const auto index_for = [&](std::uint32_t length) {
    const std::vector<std::uint32_t> entries = {
        0x030000, length, 0, 0, 0, static_cast<std::uint32_t>(gain_map.size()), length - 10, 0};
    return "MPF\0"s.append(text_of(tag_file_of(
        {Field::integer(0xb001, TagType::u32, 2), field_of(0xb002, TagType::opaque, entries)},
        false)));
  };
  add_segment(path, 0xe2, index_for(file_text(path).size() + 4 + index_for(0).size()));
  write_file(path, file_text(path) + gain_map + (with_video ? phone_video : ""));
}

void save_heic_with_depth(const std::string& path) {
  save_with_second_image(path, "urn:mpeg:hevc:2015:auxid:2");
}

void save_turned_heif(const std::string& path, bool tone_mapped) {
  tone_mapped ? save_with_second_image(path, "urn:phone:2020:aux:gainmap")
              : save(path, scene({128, 64}));
  const Bytes file = file_bytes(path);
  const ByteSpan meta = find_box(file, "meta").subspan(4);
  const std::uint8_t turn_index = boxes_of(find_box(find_box(meta, "iprp"), "ipco")).size() + 1;
  constexpr std::uint8_t tone_map_id = 99;
  edit_heif(path, [&](std::string_view type, ByteSpan contents) {
    Bytes box = copy_of(contents);
    if (type == "ipco") {
      append_box(box, "irot", Bytes{1});
    } else if (type == "ipma") {
      // After the flags and the count: each item's ID, how many properties it has, and those.
      for (std::size_t at = 8; at < box.size(); at += 3 + box[at + 2]) {
        if (big_endian(box, at, 2) == big_endian(find_box(meta, "pitm"), 4, 2)) {
          ++box[at + 2];
          box.insert(box.begin() + at + 3, 0x80 | turn_index);
        }
      }
    } else if (type == "iinf" && tone_mapped) {
      ++box[5];
      append_box(box, "infe", Bytes{2, 0, 0, 0, 0, tone_map_id, 0, 0, 't', 'm', 'a', 'p', 0});
    } else if (type == "iref" && tone_mapped) {
      box = joined({"\0\0\0\0", 4}, edited_boxes(contents.subspan(4),
                                                 [&](std::string_view kind, ByteSpan reference) {
                                                   Bytes wider = copy_of(reference);
                                                   if (kind == "auxl") {
                                                     ++wider[3];
                                                     append(wider, Bytes{0, tone_map_id});
                                                   }
                                                   return wider;
                                                 }));
    }
    return box;
  });
}

} // namespace texel::test
