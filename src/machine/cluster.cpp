// Joins a block's cores to each other's memories, and runs each until it has to wait.
#include "machine/cluster.h"

#include <algorithm>

#include "machine/run.h"

namespace ascsim::machine {
namespace {

using abi::Space;

// A core keeps its turn across time slices, so that turns do not depend on the host's speed. But it may be spinning.
constexpr uint32_t longest_turn = 20;

}  // namespace

void Cluster::start(Run& run, int64_t block) {
  const abi::Kernel& kernel = *run.launch().kernel;
  run_ = &run;
  cores_.clear();
  for (uint32_t seat = 1 - kernel.cube_cores; seat <= kernel.vector_cores; ++seat) {
    if (seats_[seat] == nullptr) seats_[seat] = std::make_unique<Core>(*this, seat, global_memory_);
    cores_.push_back(seats_[seat].get());
    cores_.back()->start(run, block);
  }
  turn_ = 0;
  slices_ = 0;
  prepared_ = interrupted_ = false;
}

// This is slow, so it is kept out of start(), which runs under the scheduler's lock.
void Cluster::prepare() {
  const chips::Architecture& chip = *run_->model().architecture;
  links_.reset(*run_->launch().kernel, run_->barriers());
  for (Core* core : cores_) core->memories_.reset(chip, core->id().cube);
  if (Core& cube = *cores_.front(); chip.direct_paths && cube.id().cube) {
    for (Core* vector : std::span(cores_).subspan(1)) {
      cube.memories_.borrow(events::ub_of_seat(vector->seat()), vector->memories_, Space::ub);
      vector->memories_.borrow(Space::l1, cube.memories_, Space::l1);
      vector->memories_.borrow(Space::ssbuf, cube.memories_, Space::ssbuf);
    }
  }
  if (run_->launch().observe) observer_ = run_->launch().observe();
  for (Core* core : cores_) core->prepare(observer_.get());
  prepared_ = true;
}

bool Cluster::can_move() const { return std::ranges::any_of(cores_, &Core::can_move); }

void Cluster::pass_turn() {
  turn_ = (turn_ + 1) % cores_.size();
  slices_ = 0;
}

bool Cluster::resume() {
  if (!prepared_) prepare();
  for (size_t stuck = 0; stuck < cores_.size(); pass_turn()) {
    Core& core = *cores_[turn_];
    if (!core.can_move()) {
      ++stuck;
      continue;
    }
    stuck = 0;
    Core::State state = core.resume();
    // A block that has hardly begun keeps its thread, or short blocks would pile up with their memories.
    if (state == Core::State::interrupted && !std::exchange(interrupted_, true)) state = core.resume();
    if (state == Core::State::ended) links_.leave(core.seat());
    if (state != Core::State::interrupted && state != Core::State::polling) continue;
    if (state == Core::State::polling || ++slices_ == longest_turn) pass_turn();
    return true;
  }
  if (!std::ranges::all_of(cores_, &Core::ended)) return true;
  if (observer_ != nullptr) observer_->on_end(std::ranges::none_of(cores_, &Core::faulted));
  observer_ = nullptr;
  return false;
}

}  // namespace ascsim::machine
