// What one stream has touched since the host last waited for it, merged and indexed by address.
#pragma once

#include <compare>
#include <cstdint>
#include <list>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "check/touches.h"

namespace ascsim::check {

// An operation of the host's, as a finding names it.
struct Operation {
  enum class Kind : uint8_t { kernel, transfer, free };
  const abi::Site* site = nullptr;  // its `call` is the ACL function, or the kernel's name
  Kind kind = Kind::transfer;

  // An AI CPU kernel that calls DataStoreBarrier and a kernel that polls order themselves through memory.
  enum class Signalling : uint8_t { none, publishes, polls };
  Signalling signalling = Signalling::none;

  auto operator<=>(const Operation&) const = default;
};

class TouchHistory {
 public:
  // Beyond this many records that do not merge, the oldest are forgotten.
  static constexpr size_t max_records = size_t{1} << 17;

  // Ticks never decrease. Nothing can be ordered between two operations of one tick.
  void add(Operation operation, uint64_t tick, std::vector<Touch> touches);

  // Drops the operations up to this tick.
  void forget(uint64_t tick);

  // The touches after `tick` that may conflict with these, by operation. find_conflicts() tells which do.
  std::map<Operation, std::vector<Touch>> rivals(std::span<const Touch> touches, uint64_t tick);

  [[nodiscard]] size_t size() const { return records_.size() + newest_.touches.size(); }

 private:
  struct Key {
    events::Mode mode;
    int scale;  // the bits of the extent, which bound how far before an address a touch that covers it can begin
    Stretch where;
    Operation operation;
    const abi::Site* site;

    auto operator<=>(const Key&) const = default;
  };
  struct Record {
    Key key;
    uint64_t tick;
  };
  struct Batch {
    Operation operation;
    uint64_t tick = 0;
    std::vector<Touch> touches;
  };

  void file_newest();
  void file(Key key, uint64_t tick);
  void drop_oldest();
  void collect(events::Mode mode, uint64_t begin, uint64_t end, uint64_t tick, std::vector<const Key*>& found) const;

  Batch newest_;               // filed only when needed, as the host mostly waits for it first
  std::list<Record> records_;  // oldest first
  std::map<Key, std::list<Record>::iterator> index_;
  std::map<std::tuple<Operation, const abi::Site*, events::Mode>, Key> latest_;  // what the next touch may extend
};

}  // namespace ascsim::check
