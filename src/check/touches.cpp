// Sweeps over touches in the order of their addresses.
#include "check/touches.h"

#include <algorithm>
#include <array>
#include <queue>
#include <tuple>
#include <vector>

namespace ascsim::check {
namespace {

using events::Mode;
using Report = std::function<void(const Conflict&)>;

bool clash(Mode a, Mode b) { return a != b || a == Mode::write; }

struct Run {
  uint64_t begin = 0;
  uint64_t end = 0;
  const Touch* touch = nullptr;
};

// The runs that cover the sweep's address. Of those from one site, the two parties that reach furthest stand for all.
class Front {
 public:
  void meet(const Run& run, const Report& report) {
    std::erase_if(groups_, [&](const Group& group) { return group[0].end <= run.begin; });
    Group* own = nullptr;
    for (Group& group : groups_) {
      const Touch& first = *group[0].touch;
      if (first.site == run.touch->site && first.mode == run.touch->mode && first.path == run.touch->path) own = &group;
      const Run& other = group[first.party == run.touch->party ? 1 : 0];
      if (other.end > run.begin && clash(first.mode, run.touch->mode)) {
        report({*other.touch, *run.touch, run.begin, std::min(run.end, other.end)});
      }
    }
    if (own == nullptr) {
      groups_.push_back({run, {}});
      return;
    }
    Run& rival = (*own)[(*own)[0].touch->party == run.touch->party ? 0 : 1];
    if (run.end > rival.end) rival = run;
    if ((*own)[1].end > (*own)[0].end) std::swap((*own)[0], (*own)[1]);
  }

 private:
  using Group = std::array<Run, 2>;
  std::vector<Group> groups_;
};

// `touches` are sorted by their first address.
void sweep(std::span<const Touch> touches, const Report& report) {
  const auto later = [](const Run& a, const Run& b) { return std::tie(a.begin, a.touch) > std::tie(b.begin, b.touch); };
  std::priority_queue<Run, std::vector<Run>, decltype(later)> waiting(later);
  Front front;
  for (auto next = touches.begin(); next != touches.end() || !waiting.empty();) {
    Run run;
    if (next != touches.end() && (waiting.empty() || next->where.begin < waiting.top().begin)) {
      run = {next->where.begin, next->where.begin + next->where.bytes, &*next};
      ++next;
    } else {
      run = waiting.top();
      waiting.pop();
    }
    front.meet(run, report);
    const Stretch& where = run.touch->where;
    if (run.end != where.end()) waiting.push({run.begin + where.stride, run.end + where.stride, run.touch});
  }
}

// Whether the parties keep to their own columns of a matrix, which spares the sweep over every row.
bool in_own_columns(std::span<const Touch> touches) {
  const uint64_t pitch =
      std::ranges::max(touches, {}, [](const Touch& touch) { return touch.where.count; }).where.stride;
  std::vector<Touch> folded;
  for (Touch touch : touches) {
    const uint64_t column = pitch == 0 ? 0 : (touch.where.begin - touches.front().where.begin) % pitch;
    if ((touch.where.count > 1 && touch.where.stride != pitch) || column + touch.where.bytes > pitch) return false;
    touch.where = {column, touch.where.bytes};
    folded.push_back(touch);
  }
  std::ranges::sort(folded, {}, &Touch::where);
  bool apart = true;
  sweep(folded, [&](const Conflict& /*conflict*/) { apart = false; });
  return apart;
}

}  // namespace

bool Stretch::extend(const Stretch& next) {
  if (count == 1 && next.count == 1 && next.begin <= end() && begin <= next.end()) {
    const uint64_t last = std::max(end(), next.end());
    begin = std::min(begin, next.begin);
    bytes = last - begin;
    return true;
  }
  if (count == 1 && begin <= next.begin && next.end() <= end()) return true;
  // Columns side by side, or one that is walked again.
  if (const uint64_t offset = next.begin - begin;
      count == next.count && stride == next.stride && offset <= bytes && offset + next.bytes <= stride) {
    bytes = std::max(bytes, offset + next.bytes);
    if (bytes == stride) *this = {begin, end() - begin};
    return true;
  }
  if (next.bytes != bytes || next.begin <= end()) return false;
  const uint64_t step = count > 1 ? stride : next.begin - begin;
  if (next.begin != begin + count * step || (next.count > 1 && next.stride != step)) return false;
  stride = step;
  count += next.count;
  return true;
}

void find_conflicts(std::span<Touch> touches, const Report& report) {
  std::ranges::sort(touches, {}, [](const Touch& touch) {
    return std::tie(touch.where, touch.party, touch.mode, touch.path, touch.site, touch.core);
  });
  // Most clusters of overlapping touches are one party's, or are only read.
  for (size_t first = 0, next = 0; first < touches.size(); first = next) {
    bool shared = false;
    bool changed = false;
    uint64_t end = touches[first].where.end();
    for (next = first + 1; next < touches.size() && touches[next].where.begin < end; ++next) {
      end = std::max(end, touches[next].where.end());
      shared |= touches[next].party != touches[first].party;
      changed |= clash(touches[next].mode, touches[first].mode);
    }
    const auto cluster = touches.subspan(first, next - first);
    if (shared && changed && !in_own_columns(cluster)) sweep(cluster, report);
  }
}

}  // namespace ascsim::check
