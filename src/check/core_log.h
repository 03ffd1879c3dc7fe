// Logs what one core touches in Global Memory, for comparison with the other cores.
#pragma once

#include "check/core_order.h"
#include "check/core_races.h"
#include "check/data_cache.h"

namespace ascsim::check {

// A core that polls memory orders itself after other cores in a way that cannot be followed. So between its barriers,
// its reads and its later writes are compared with no other core's.
class CoreLog final : public events::Observer {
 public:
  CoreLog(Block& block, const CoreOrder& order, Meetings& meetings, DataCache& cache)
      : block_(block), order_(order), meetings_(meetings), cache_(cache) {}

  // `logs` are those of the whole block.
  void join(CoreRaces& launch, const std::vector<CoreLog*>& logs) {
    launch_ = &launch;
    logs_ = &logs;
  }

  // Hands in all that it has.
  void submit();

  // What SIMT threads have touched, and whether they have polled.
  void add_threads(const events::Instruction& work, bool threads_polled);

  // Whether the core has waited for another, by any means.
  [[nodiscard]] bool has_met_others() const { return acquired_ || polled(); }

  // Of the values that the core wrote from a line; 0 if unknown.
  [[nodiscard]] uint64_t digest_of(const abi::Site* site) const;

  using Observer::on_execute;
  void on_begin() override;
  void on_execute(const events::Instruction& instruction) override {
    for (const events::Access& access : instruction.declaration.accesses) {
      if (access.space != abi::Space::gm) continue;
      if (is_barriers_own(instruction.site)) {
        barrier_workspace_ = {access.operand.address, access.operand.address + access.footprint.extent()};
        continue;
      }
      add(instruction.site, instruction.pipe, access, Touch::Path::direct);
      if (access.mode == events::Mode::write) add_to_digest(instruction);
      fetched_ = access.mode == events::Mode::read && access.footprint.extent() <= largest_poll;
    }
  }
  void on_execute(const events::Handoff& handoff) override;
  void on_scalar(const events::Scalar& scalar) override;
  void limit(const events::Scalar& scalar, events::Leeway& leeway) override;
  void on_loop_test(abi::Space space) override;

 private:
  struct Digest {
    const abi::Site* site;
    uint64_t value = zeros_digest;
    uint64_t bytes = 0;
  };
  static constexpr uint64_t largest_poll = 4096;  // a block for each core, and to spare

  // Documented: every core may clear the whole workspace of a SyncAll just before it calls that.
  static bool is_barriers_own(const abi::Site* site) {
    return *site->call == 'S' && site->call == std::string_view("SyncAll");
  }

  void add(const abi::Site* site, abi::Pipe pipe, const events::Access& access, Touch::Path path);
  void add(Touch touch, abi::Pipe pipe);
  void add_to_digest(const events::Instruction& instruction);
  void note_polling();
  [[nodiscard]] bool polled() const { return polled_ || (meetings_.linked && meetings_.polled); }
  void seal(TouchLog& log);
  void put_before(size_t kind, const Knowledge& barrier);
  void learn_of_writes(size_t kind, uint32_t barrier);

  Block& block_;
  const CoreOrder& order_;
  Meetings& meetings_;
  DataCache& cache_;
  CoreRaces* launch_ = nullptr;
  const std::vector<CoreLog*>* logs_ = nullptr;
  // A touch starts out with its exact time, is then joined with others, and is sealed once a barrier waits for it.
  std::vector<Touch> recent_;
  TouchLog log_;
  std::vector<Touch> sealed_;
  std::array<std::vector<size_t>, 2> unplaced_;  // for each kind of barrier, the sealed ones that precede none yet
  std::vector<Digest> digests_;
  Range barrier_workspace_;
  std::array<uint32_t, CoreRaces::barrier_kinds> passed_{};
  bool polled_ = false;
  bool acquired_ = false;
  bool fetched_ = false;  // the last copy with Global Memory was a small load
};

}  // namespace ascsim::check
