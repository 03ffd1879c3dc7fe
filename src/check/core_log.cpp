// Hands a core's touches in at each barrier, and notices when it polls.
#include "check/core_log.h"

namespace ascsim::check {

using events::Mode;

void CoreLog::on_begin() {
  passed_ = {};
  digests_.clear();
  fetched_ = acquired_ = false;
}

void CoreLog::add(Touch touch, abi::Pipe pipe) {
  constexpr ptrdiff_t exact = 128;
  if (std::ssize(recent_) == 2 * exact) {
    for (const Touch& older : std::span(recent_).first(exact)) log_.add(older);
    recent_.erase(recent_.begin(), recent_.begin() + exact);
  }
  touch.core = core_number(block_.core());
  touch.pipe = pipe;
  touch.time = order_.now(pipe);
  touch.after = order_.barriers_known(pipe);
  recent_.push_back(touch);
}

void CoreLog::add(const abi::Site* site, abi::Pipe pipe, const events::Access& access, Touch::Path path) {
  for_each_stretch(access.operand.address, access.footprint, [&](const Stretch& where) {
    add({where, site, 0, access.mode, polled() ? Touch::Path::after_polling : path}, pipe);
  });
}

void CoreLog::add_threads(const events::Instruction& work, bool threads_polled) {
  const Touch::Path path = has_met_others() ? Touch::Path::direct : Touch::Path::threads;
  // The SIMD code of cores may be ordered by what their threads poll.
  if (threads_polled && (block_.core().kernel->flags & abi::simt) == 0) note_polling();
  for (const events::Access& access : work.declaration.accesses) {
    if (access.space == abi::Space::gm) add(work.site, work.pipe, access, path);
  }
}

void CoreLog::note_polling() {
  if (!std::exchange(polled_, true)) launch_->note_polling();
  meetings_.polled = true;
}

void CoreLog::on_scalar(const events::Scalar& scalar) {
  if (scalar.access.space != abi::Space::gm) return;
  add(scalar.site, abi::Pipe::s, scalar.access, scalar.cached ? Touch::Path::cached : Touch::Path::direct);
  if (!scalar.cached && scalar.access.mode != Mode::write) note_polling();
}

void CoreLog::limit(const events::Scalar& scalar, events::Leeway& leeway) {
  leeway.reported |= scalar.access.space == abi::Space::gm && (scalar.access.mode != Mode::read || !leeway.irregular);
}

// The compiler has seen the flush in a loop that tests Global Memory, which need not have run yet.
void CoreLog::on_loop_test(abi::Space space) {
  if (space == abi::Space::gm || fetched_) note_polling();
}

void CoreLog::add_to_digest(const events::Instruction& instruction) {
  constexpr uint64_t enough = 4096;
  auto digest = std::ranges::find(digests_, instruction.site, &Digest::site);
  if (digest == digests_.end()) digest = digests_.insert(digest, {instruction.site});
  if (digest->bytes >= enough || instruction.replay == nullptr) return;
  // Another core may be writing the destination, so only a fill's value or a copy's source will do.
  const events::Access& access = instruction.declaration.accesses.front();
  if (instruction.declaration.flow == events::Flow::fill) {
    if (const uint64_t value = instruction.declaration.fill_value; value != 0)
      digest->value = digest->value * 31 + value;
    return;
  }
  if (instruction.declaration.flow != events::Flow::copy || access.space != abi::Space::ub) {
    *digest = {instruction.site, 0, enough};
    return;
  }
  const char* base = reinterpret_cast<const char*>(block_.core().memory(access.space).data()) + access.operand.address;
  access.footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
    const std::string_view run(base + offset, std::min(bytes, enough - std::min(enough, digest->bytes)));
    digest->bytes += run.size();
    if (run.find_first_not_of('\0') != std::string_view::npos)
      digest->value = digest->value * 31 + std::hash<std::string_view>()(run);
  });
}

uint64_t CoreLog::digest_of(const abi::Site* site) const {
  const auto digest = std::ranges::find(digests_, site, &Digest::site);
  return digest == digests_.end() ? 0 : digest->value;
}

void CoreLog::seal(TouchLog& log) {
  for (Touch touch : log.compacted()) {
    if (polled() && touch.mode == Mode::read) continue;
    if (touch.mode == Mode::write) touch.digest = digest_of(touch.site);
    if (touch.digest == zeros_digest && barrier_workspace_.meets({touch.where.begin, touch.where.end()}))
      touch.path = Touch::Path::after_polling;
    for (std::vector<size_t>& unplaced : unplaced_) unplaced.push_back(sealed_.size());
    sealed_.push_back(touch);
  }
  log.clear();
}

void CoreLog::submit() {
  for (const Touch& touch : recent_) log_.add(touch);
  recent_.clear();
  seal(log_);
  // Cores that signal to each other are compared pipe by pipe, and not here.
  const uint32_t party = core_number((meetings_.linked ? logs_->front()->block_ : block_).core());
  for (Touch& touch : sealed_) touch.party = party;
  if (!sealed_.empty()) launch_->submit(sealed_, passed_[CoreRaces::draining] + 1);
  sealed_.clear();
  for (std::vector<size_t>& unplaced : unplaced_) unplaced.clear();
  barrier_workspace_ = {};
  polled_ = false;
}

// A core of this block has arrived at a barrier, which waits for all that it knows of.
void CoreLog::put_before(size_t kind, const Knowledge& barrier) {
  const PipeOrder::Clock& clock = barrier.clocks[block_.core().seat];
  const auto covered = [&](const Touch& touch) { return touch.time <= clock[number(touch.pipe)]; };
  TouchLog ready;
  const std::span<const Touch> joined = log_.compacted();
  const std::vector<Touch> older(joined.begin(), joined.end());
  log_.clear();
  for (const Touch& touch : older) (covered(touch) ? ready : log_).add(touch);
  for (const Touch& touch : recent_) {
    if (covered(touch)) ready.add(touch);
  }
  std::erase_if(recent_, covered);
  seal(ready);

  std::vector<Touch> placed;
  std::erase_if(unplaced_[kind], [&](size_t index) {
    if (!covered(sealed_[index])) return false;
    sealed_[index].before[kind] = barrier.barriers[kind];
    placed.push_back(sealed_[index]);
    return true;
  });
  launch_->announce(kind, barrier.barriers[kind], placed);
}

void CoreLog::learn_of_writes(size_t kind, uint32_t barrier) {
  const uint32_t last = std::exchange(passed_[kind], std::max(passed_[kind], barrier));
  if (barrier <= last || cache_.empty()) return;
  for (const Touch& write : launch_->announced(kind, last + 1, barrier)) {
    if (write.core != core_number(block_.core())) cache_.outdate(write);
  }
  for (const Touch& touch : cache_.dirty_bytes()) add(touch, abi::Pipe::s);
}

void CoreLog::on_execute(const events::Handoff& handoff) {
  const bool releases = handoff.kind == events::Handoff::Kind::release;
  acquired_ |= !releases;
  if (handoff.drained && releases) {
    submit();
    digests_.clear();
  } else if (handoff.drained) {
    meetings_.polled = std::ranges::any_of(*logs_, &CoreLog::polled_);
    launch_->pass_barrier(passed_[CoreRaces::draining] + 1);
    learn_of_writes(CoreRaces::draining, passed_[CoreRaces::draining] + 1);
  } else if (!releases) {
    const std::array<uint32_t, 2> known = order_.barriers_known(handoff.pipe);
    for (size_t kind = 0; kind < known.size(); ++kind) learn_of_writes(kind, known[kind]);
  } else if (handoff.route.spans_launch()) {
    for (CoreLog* log : *logs_) log->put_before(barrier_kind(handoff.route), order_.released());
  }
}

}  // namespace ascsim::check
