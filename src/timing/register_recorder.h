// Times the vector functions of one core as they run, and shares each one's cycles out among its lines.
#pragma once

#include <vector>

#include "events/register_recorder.h"
#include "timing/core_replay.h"
#include "timing/lines.h"
#include "timing/register_cost.h"

namespace ascsim::timing {

class RegisterRecorder final : public events::RegisterRecorder {
 public:
  // `moved` counts the bytes of the Unified Buffer that are read and written.
  RegisterRecorder(const Chip& chip, CoreLines& lines, Recording& recording, std::array<uint64_t, 2>& moved)
      : timing_(*chips::register_timing_of(chip.architecture)), lines_(lines), recording_(recording), moved_(moved) {}

  // Called as a task ends. If that was a vector function, it puts its ops on the late tape and returns true.
  bool finish();

  void on_begin(const abi::Site* site) override { function_ = site; }
  void on_loop(uint32_t interleaved) override { schedule_.start_loop(interleaved); }
  void on_barrier(uint8_t before, uint8_t after) override;
  void on_issue(const abi::RegisterArithmetic& arithmetic, const abi::Site* site) override;
  void on_issue(const abi::RegisterLogic& logic, const abi::Site* site) override;
  void on_issue(const abi::RegisterWideArithmetic& arithmetic, const abi::Site* site) override;
  void on_issue(const abi::RegisterCompare& compare, const abi::Site* site) override;
  void on_issue(const abi::RegisterCast& cast, const abi::Site* site) override;
  void on_issue(const abi::RegisterReduce& reduce, const abi::Site* site) override;
  void on_issue(const abi::RegisterHistogram& histogram, const abi::Site* site) override;
  void on_issue(const abi::RegisterShuffle& shuffle, const abi::Site* site) override;
  void on_issue(const abi::RegisterFill& fill, const abi::Site* site) override;
  void on_issue(const abi::RegisterLoad& load, const abi::Site* site) override;
  void on_issue(const abi::RegisterStore& store, const abi::Site* site) override;
  void on_issue(const abi::UnalignedLoad& load, const abi::Site* site) override;
  void on_issue(const abi::UnalignedStore& store, const abi::Site* site) override;

 private:
  using Time = RegisterSchedule::Time;
  using Registers = RegisterSchedule::Registers;

  // The sums of one line's costs in this function.
  struct Share {
    uint64_t passes = 0;  // without the conflicts
    uint64_t conflicts = 0;
    uint64_t latency = 0;
  };
  // Of the loads, or of the stores.
  struct Order {
    Time done = 0;
    Time barred = 0;  // until then
    uint64_t passes = 0;
  };

  Time place(const RegisterCost& cost, const abi::Site* site, Time ready, Registers results);
  void compute(const RegisterCost& cost, const abi::Site* site, Registers results, Registers sources);
  void transfer(const RegisterCost& cost, const abi::Site* site, Registers results, Registers sources);
  void count_lanes(uint32_t bytes, const abi::Register* mask);

  const chips::RegisterTiming& timing_;
  CoreLines& lines_;
  Recording& recording_;
  std::array<uint64_t, 2>& moved_;

  const abi::Site* function_ = nullptr;
  const abi::Site* paired_ = nullptr;  // the last call that took a double register apart
  std::array<Order, 2> orders_;
  uint64_t arithmetic_passes_ = 0;
  std::vector<Share> shares_;   // by the line's number
  std::vector<uint32_t> used_;  // those numbers
  RegisterSchedule schedule_{timing_.front};
};

}  // namespace ascsim::timing
