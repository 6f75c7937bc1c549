#include "platform/output_group.hpp"

#include "platform/descriptor.hpp"
#include "platform/placing.hpp"

#include <fcntl.h>
#include <ranges>
#include <sys/stat.h>

namespace texel {

OutputGroup::OutputGroup(const std::string& folder, Replace replace)
    : folder_(created_folder(folder)), replace_(replace),
      // Nobody else may look at what will perhaps replace something private.
      hidden_(folder_, [](const char* name) { checked(mkdir(name, 0700), "create the output"); }) {
  add_folder("");
}

void OutputGroup::add_folder(const std::string& name) {
  const auto steady = put_off_abandoning();
  checked(mkdir(staged(name).c_str(), 0777), "create the output");
}

void OutputGroup::add_file(const std::string& name, ByteSpan contents) {
  const auto steady = put_off_abandoning();
  const int file =
      checked(open(staged(name).c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666),
              "create the output");
  try {
    Sink::to_descriptor(file).write(contents);
  } catch (...) {
    close(file);
    throw;
  }
  checked(close(file), "write the output");
  bytes_ += contents.size();
}

std::uint64_t OutputGroup::commit(std::span<const std::string> names,
                                  std::optional<std::int64_t> modified_ns) {
  const auto steady = put_off_abandoning();
  struct Move {
    std::string from;
    std::string to;
  };
  std::vector<Move> moves;
  for (const std::string& name : names | std::views::reverse) {
    const std::string path = folder_ + '/' + name;
    const auto made = own_descriptor(
        checked(open(staged(name).c_str(), O_RDONLY | O_CLOEXEC), "name the output"));
    if (modified_ns && &name == &names.back()) {
      set_modified(*made, *modified_ns);
    }
    if (struct stat old{}; replace_ != Replace::never && lstat(path.c_str(), &old) == 0) {
      inherit_permissions(path.c_str(), *made);
      moves.push_back({path, fmt::format("{}/old-{}", hidden_.path(), moves.size())});
    }
  }
  for (const std::string& name : names) {
    moves.push_back({staged(name), folder_ + '/' + name});
  }
  std::size_t done = 0;
  try {
    for (; done < moves.size(); ++done) {
      checked(rename_unless_taken(moves[done].from.c_str(), moves[done].to.c_str()),
              "name the output");
    }
  } catch (const Error&) {
    while (done-- > 0) {
      rename(moves[done].to.c_str(), moves[done].from.c_str());
    }
    throw;
  }
  return bytes_;
}

} // namespace texel
