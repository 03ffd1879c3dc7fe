// `core-race` between the cores of one block, which order themselves pipe by pipe with flags and messages.
#pragma once

#include <array>
#include <map>

#include "check/core_order.h"
#include "check/data_cache.h"
#include "check/history.h"
#include "check/touches.h"

namespace ascsim::check {

class PeerRaces final : public events::Observer {
 public:
  // A race in Global Memory. Those of all blocks are reported together.
  struct Race {
    Touch own;
    Touch other;
    uint32_t other_seat = 0;
    Range bytes;
    Notes advice;
  };

  PeerRaces(Block& block, const CoreOrder& order, const Meetings& meetings, DataCache& cache)
      : block_(block), order_(order), meetings_(meetings), cache_(cache) {}

  // Makes each of the two watch the other, until its next block.
  void meet(PeerRaces& other);
  void reset();

  using Observer::on_execute;
  void on_execute(const events::Instruction& instruction) override {
    if (peers_.empty()) return;
    for (const events::Access& access : instruction.declaration.accesses) touch(instruction, instruction.pipe, access);
  }
  void on_execute(const events::Handoff& handoff) override {
    if (handoff.kind == events::Handoff::Kind::release) releases_[release_count_++ % releases_.size()] = handoff;
  }
  void on_scalar(const events::Scalar& scalar) override {
    if (!peers_.empty()) touch(scalar, abi::Pipe::s, scalar.access);
  }

  [[nodiscard]] const auto& races() const { return races_; }

 private:
  // One of two accesses that race.
  struct Side {
    const PeerRaces& core;
    events::Step step;
    abi::Pipe pipe;
    events::Mode mode;
    abi::Operand operand;
    events::Footprint footprint;
  };

  [[nodiscard]] abi::Space shared_name(abi::Space space) const;
  void touch(const events::Step& step, abi::Pipe pipe, const events::Access& access);
  void note_upload(const events::Step& step, const events::Access& access);
  [[nodiscard]] bool same_upload(const Side& own, const Side& other) const;
  void report(const Side& own, const Side& other, Range bytes);
  static Notes advise(const Side& writer, const Side& other);

  Block& block_;
  const CoreOrder& order_;
  const Meetings& meetings_;
  DataCache& cache_;
  std::vector<PeerRaces*> peers_;
  // By memory (on chip, global), mode (read, write) and pipe.
  std::array<std::array<std::array<History, pipes.size()>, 2>, 2> histories_;
  // What a vector core last wrote from each address of L1 on.
  struct Upload {
    uint64_t call;
    uint64_t digest;
  };
  std::map<uint64_t, Upload> uploads_;
  std::array<events::Handoff, 8> releases_{};  // the last few, to say what is wrong with the one that was meant
  uint64_t release_count_ = 0;
  std::map<std::pair<const abi::Site*, const abi::Site*>, Race> races_;
};

}  // namespace ascsim::check
