// The instructions that pick elements by offset or by pattern, or spread them over blocks.
#pragma once

#include "ascsim/abi/gather.h"
#include "isa/lanes.h"

namespace ascsim::isa {

class IndexedMove {
 public:
  IndexedMove(const abi::IndexedMove& call, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  [[nodiscard]] bool scatters() const { return call_.kind == abi::IndexedMove::Kind::scatter; }
  [[nodiscard]] events::Access linear_access() const;
  [[nodiscard]] events::Access indexed_access(uint64_t address, uint64_t bytes) const;
  [[nodiscard]] const char* offsets_role() const;

  template <class Visit>
  void for_each_lane(const std::byte* offsets, uint32_t element_bytes, Visit visit) const;
  template <class T>
  void move(Context& context) const;
  void check_offsets(const Context& context) const;
  void check_overlap(Context& context) const;

  abi::IndexedMove call_;
  LanePlan plan_;
  uint32_t origin_;  // the address that offset 0 names
};

class GatherMask {
 public:
  GatherMask(const abi::GatherMask& call, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  // What one repeat's pattern selects.
  struct Selection {
    uint64_t kept = 0;
    uint64_t end = 0;  // one past the last lane kept
  };

  // The pattern's bits for 64 lanes. `pattern` is null for a built-in one.
  [[nodiscard]] uint64_t word(const std::byte* pattern, uint64_t index) const;
  [[nodiscard]] Selection select(const std::byte* pattern) const;
  [[nodiscard]] std::array<events::Access, 3> accesses(Selection selection, uint32_t first_repeat, uint32_t repeats,
                                                       uint64_t kept_before) const;
  template <class T>
  void pack(Context& context) const;

  abi::GatherMask call_;
  uint64_t lanes_;  // of each repeat
};

class BroadcastBlocks {
 public:
  BroadcastBlocks(const abi::BroadcastBlocks& call, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  abi::BroadcastBlocks call_;
};

}  // namespace ascsim::isa
