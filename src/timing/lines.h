// Numbers the lines of a launch, and counts what each does in the ways that advice needs.
#pragma once

#include <array>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "ascsim/abi/base.h"
#include "timing/op.h"

namespace ascsim::timing {

struct Tally {
  const abi::Site* site = nullptr;

  uint64_t loops = 0;  // runs of a loop of scalar code
  uint64_t loop_accesses = 0;

  uint64_t vector_calls = 0;
  uint64_t repeats = 0;
  uint64_t chained = 0;  // calls that go on from the one before with the same stride, and no other pipe between

  Pipe copy_pipe{};
  uint64_t copies = 0;  // to or from Global Memory
  uint64_t copied_bytes = 0;
  uint64_t runs = 0;
  uint64_t needless_lines = 0;
  double port_cycles = 0;             // that the bytes alone need
  uint64_t refills = 0;               // loads into the same place as the one before
  const abi::Site* buffer = nullptr;  // where that place was allocated

  Pipe barrier_pipe{};  // scalar: PIPE_ALL
  uint64_t barriers = 0;
  bool barrier_audited = false;
  bool barrier_needed = false;

  bool polls = false;

  void add(const Tally& other);
};

// Any thread may use it while blocks run.
class Lines {
 public:
  uint32_t number_of(const abi::Site* site);
  void add(uint32_t number, const Tally& tally);

  [[nodiscard]] const std::vector<Tally>& tallies() const { return tallies_; }

 private:
  std::mutex mutex_;
  std::unordered_map<const abi::Site*, uint32_t> numbers_;
  std::vector<Tally> tallies_;
};

// One core's share of that, which needs no lock.
class CoreLines {
 public:
  struct Line {
    uint32_t number;
    Tally tally;
    // Of its latest instruction.
    uint64_t address = UINT64_MAX;
    uint64_t stride = 0;
    uint64_t stretch = 0;
  };

  explicit CoreLines(Lines& all) : all_(all) {}

  // It lasts until the next call.
  Line& operator[](const abi::Site* site) {
    uint32_t& place = recent_[reinterpret_cast<uintptr_t>(site) / 8 % recent_.size()];
    if (place >= lines_.size() || lines_[place].tally.site != site) [[unlikely]]
      place = find(site);
    return lines_[place];
  }

  [[nodiscard]] Line& numbered(uint32_t number);

  void hand_in();

 private:
  uint32_t find(const abi::Site* site);

  Lines& all_;
  std::vector<Line> lines_;
  std::array<uint32_t, 256> recent_{};
};

}  // namespace ascsim::timing
