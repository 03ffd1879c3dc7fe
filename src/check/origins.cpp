// The table of origins.
#include "check/origins.h"

#include <map>
#include <mutex>
#include <vector>

#include <fmt/core.h>

namespace ascsim::check {
namespace {

constexpr size_t capacity = size_t{1} << 15;

struct Table {
  std::mutex mutex;
  std::map<Origin, Tag> tags;
  std::vector<Origin> origins{2, {.story = "a kernel reads memory that nothing has written"}};
};

Table& table() {
  static Table& only = *new Table;  // static destructors launch kernels too
  return only;
}

}  // namespace

Tag tag_of(const Origin& origin) {
  Table& all = table();
  const std::scoped_lock lock(all.mutex);
  const auto near = all.tags.lower_bound(origin);
  if (near != all.tags.end() && near->first == origin) return near->second;
  if (all.origins.size() == capacity) {
    const auto same_line = all.tags.lower_bound({origin.read});
    return same_line != all.tags.end() && same_line->first.read == origin.read ? same_line->second : unread_tag;
  }
  all.origins.push_back(origin);
  return all.tags.emplace_hint(near, origin, (all.origins.size() - 1) * 2)->second;
}

Origin origin_of(Tag tag) {
  const std::scoped_lock lock(table().mutex);
  return table().origins[tag / 2];
}

std::vector<report::Note> trail(const Origin& origin, bool with_read) {
  std::vector<report::Note> notes;
  if (with_read) notes.push_back({origin.read, "it comes from here: " + origin.story});
  if (!origin.buffer.file.empty()) notes.push_back({origin.buffer, "the buffer was allocated here"});
  if (!origin.mixer.empty())
    notes.push_back({origin.mixed, fmt::format("{} mixes it with defined data here", origin.mixer)});
  notes.push_back(
      {{},
       "write those bytes first, as with Duplicate or DataCopyPad's padding, or keep them out with a count or a mask"});
  return notes;
}

}  // namespace ascsim::check
