// What each step of a call of threads has cost, and the ops that book a stretch of the call's time to them.
#pragma once

#include <span>

#include "ascsim/abi/thread_steps.h"
#include "timing/lines.h"
#include "timing/tape.h"
#include "timing/thread_phase.h"
#include "timing/thread_traffic.h"

namespace ascsim::timing {

// Added over warps. Pairs are as in AccessCost.
struct StepCost {
  double trips = 0;
  double slots = 0;
  double idle_slots = 0;  // the share of those that lanes sit out
  std::array<double, 2> port{};
  std::array<double, 2> wait{};
  double scattered = 0;
  double conflicts = 0;
  double lines = 0;

  void add(const StepCost& other, double times = 1);
};

struct StepLedger {
  const abi::ThreadStep* step = nullptr;
  double slots = 0;  // of its work, in each trip
  StepCost all;      // since the call started
  StepCost unbooked;
  ThreadTraffic traffic;
};

// Time that has passed since the last ops.
struct Stretch {
  ThreadPhase::Time time;  // if L2 has every line. The parts need only be in proportion.
  double missing = 0;      // how much more it is if L2 has none
};

// Pushes ops that are `continued`, and takes away what is unbooked.
void book(const Stretch& stretch, std::span<StepLedger> ledgers, CoreLines& lines, Tape& tape);

}  // namespace ascsim::timing
