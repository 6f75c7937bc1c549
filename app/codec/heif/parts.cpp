#include "codec/heif/parts.hpp"

#include "codec/boxes.hpp"
#include "codec/parts.hpp"
#include "platform/text.hpp"

#include <algorithm>

namespace texel {
namespace {

/// Skips a box's version and flags, and `more` bytes.
ByteSpan after_flags(ByteSpan contents, std::size_t more = 0) {
  return contents.subspan(std::min(4 + more, contents.size()));
}

void note_auxiliary_images(const heif_image_handle* image, Frame& frame) {
  std::vector<heif_item_id> ids(
      heif_image_handle_get_number_of_auxiliary_images(image, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA));
  heif_image_handle_get_list_of_auxiliary_image_IDs(image, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA,
                                                    ids.data(), static_cast<int>(ids.size()));
  for (const heif_item_id id : ids) {
    heif_image_handle* auxiliary = nullptr;
    const char* type = nullptr;
    check_heif(heif_image_handle_get_auxiliary_image_handle(image, id, &auxiliary));
    const HeifHandle owner(auxiliary);
    check_heif(heif_image_handle_get_auxiliary_type(auxiliary, &type));
    frame.parts.push_back(
        {contains(bytes_of(type), "gainmap") ? "a gain map" : "a depth map or matte"});
#if LIBHEIF_HAVE_VERSION(1, 17, 0)
    heif_image_handle_release_auxiliary_type(auxiliary, &type);
#else
    heif_image_handle_free_auxiliary_types(auxiliary, &type);
#endif
  }
  if (heif_image_handle_has_depth_image(image) != 0) {
    frame.parts.push_back({"a depth map or matte"});
  }
}

void note_items(ByteSpan meta, Frame& frame) {
  constexpr std::array<std::string_view, 9> pictures_and_metadata = {
      "hvc1", "av01", "avc1", "jpeg", "grid", "iden", "iovl", "Exif", "mime"};
  const ByteSpan list = find_box(meta, "iinf");
  for (const Box& item : boxes_of(after_flags(list, has_text(list, 0, {"\0", 1}) ? 2 : 4))) {
    // An ID of 16 or 32 bits and a protection index come first.
    const std::string_view type =
        text_of(after_flags(item.contents, has_text(item.contents, 0, "\3") ? 6 : 4)).substr(0, 4);
    if (type == "tmap") {
      frame.parts.push_back({"a gain map"});
    } else if (std::ranges::count(pictures_and_metadata, type) == 0 ||
               (type == "mime" && !contains(item.contents, "application/rdf+xml"))) {
      frame.parts.push_back(
          {fmt::format("an item of type '{}'", printable(type)), FilePart::Kind::metadata});
    }
  }
  for (const Box& property : boxes_of(find_box(find_box(meta, "iprp"), "ipco"))) {
    if (property.type == "clli" || property.type == "mdcv") {
      frame.parts.push_back({"HDR brightness levels", FilePart::Kind::metadata});
    }
  }
}

} // namespace

void note_heif_parts(ByteSpan file, const heif_image_handle* image, Frame& frame) {
  note_auxiliary_images(image, frame);
  note_items(after_flags(find_box(file, "meta")), frame);
  constexpr std::array<std::string_view, 6> own = {"ftyp", "meta", "mdat", "moov", "free", "skip"};
  const std::vector<Box> boxes = boxes_of(file);
  for (const Box& box : boxes) {
    if (box.is_cut) {
      frame.parts.push_back({"data that is cut short", FilePart::Kind::damaged});
    } else if (std::ranges::count(own, box.type) == 0) {
      frame.parts.push_back({contains(box.contents, "moov")
                                 ? "a video"
                                 : fmt::format("a box of type '{}'", box.type)});
    }
  }
  if (!boxes.empty()) {
    note_trailing_data({boxes.back().end(), file.data() + file.size()}, frame);
  }
}

} // namespace texel
