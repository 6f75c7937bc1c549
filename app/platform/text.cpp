#include "platform/text.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cwchar>
#include <cwctype>
#include <iconv.h>
#include <resolv.h>

namespace texel {

std::string utf16_to_utf8(std::string_view bytes) {
  std::string source(bytes);
  std::string result(2 * source.size(), '\0');
  char* from = source.data();
  char* to = result.data();
  std::size_t unread = source.size();
  std::size_t room = result.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) {
    throw UsageError(fmt::format("the list is not valid UTF-16 at byte {}; save it as UTF-8",
                                 source.size() - unread));
  }
  result.resize(result.size() - room);
  return result;
}

std::string printable(std::string_view text) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(utf8);
  std::string shown;
  while (!text.empty()) {
    wchar_t character = 0;
    std::mbstate_t state{};
    std::size_t length = std::mbrtowc(&character, text.data(), text.size(), &state);
    if (length <= text.size() && std::iswprint(character) != 0) {
      shown += text.substr(0, length);
    } else {
      length = 1;
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(length);
  }
  uselocale(previous);
  return shown;
}

std::string utf8_or_latin1(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
  if (printable(line) == line) {
    return line;
  }
  std::string utf16 = "\xfe\xff";
  for (const char letter : line) {
    utf16 += {'\0', letter};
  }
  return utf16_to_utf8(utf16);
}

std::string base64(std::span<const std::uint8_t> bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  b64_ntop(bytes.data(), bytes.size(), text.data(), text.size() + 1);
  return text;
}

} // namespace texel
