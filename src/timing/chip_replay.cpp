// Hands blocks to cores as they come free, and serves the cores' transfers one by one.
#include "timing/chip_replay.h"

#include <queue>
#include <stdexcept>

namespace ascsim::timing {
namespace {

// Cube cores first. A place has one or none of those, and then its vector cores.
uint32_t core_of(const Chip& chip, size_t place, uint32_t member) {
  const uint32_t cubes = chip.kernel.cube_cores;
  if (member < cubes) return place;
  return cubes * chip.used_places() + place * chip.kernel.vector_cores + member - cubes;
}

void add(std::vector<report::Traffic>& total, const std::vector<report::Traffic>& more) {
  for (const report::Traffic& traffic : more) {
    const auto known = std::ranges::find_if(total, [&](const report::Traffic& other) {
      return other.pipe == traffic.pipe && other.memory == traffic.memory;
    });
    if (known == total.end()) {
      total.push_back(traffic);
    } else {
      known->read_bytes += traffic.read_bytes;
      known->written_bytes += traffic.written_bytes;
    }
  }
}

class ChipReplay {
 public:
  ChipReplay(const Chip& chip, std::span<const Recording> recordings, std::span<const uint32_t> ignored,
             report::KernelProfile& profile)
      : chip_(chip),
        recordings_(recordings),
        profile_(profile),
        accounts_(chip, profile),
        memory_(chip),
        rounds_(chip.blocks),
        places_(chip.used_places()),
        dispatcher_free_(chip.timing.launch.start_us * chip.cycles_per_us) {
    for (size_t number = 0; number < places_.size(); ++number) {
      for (uint32_t member = 0; member < chip.cores_per_block(); ++member)
        places_[number].cores.emplace_back(chip, core_of(chip, number, member),
                                           CoreReplay::Surroundings{&rounds_, &accounts_, ignored});
      events_.push({0, number, 0});
    }
  }

  void run() {
    do {
      while (!events_.empty()) {
        const Event event = events_.top();
        events_.pop();
        if (event.serial == places_[event.place].serial) happen(event);
      }
    } while (deepen_queues());
    if (finished_ != chip_.blocks) throw std::runtime_error("its replay came to a standstill");
    accounts_.close(end_);
    profile_.duration_us = end_ / chip_.cycles_per_us;
    profile_.launch_us = chip_.timing.launch.start_us;
    profile_.memory_us = memory_.busy() / chip_.cycles_per_us;
  }

 private:
  // The cores that run one block at a time.
  struct Place {
    std::vector<CoreReplay> cores;
    bool running = false;
    double start = 0;
    uint64_t serial = 0;  // of its latest event, which voids the earlier ones
  };
  // The place's earliest transfer, or the time from which it can take another block.
  struct Event {
    double time;
    size_t place;
    uint64_t serial;

    bool operator<(const Event& other) const { return std::pair(time, place) > std::pair(other.time, other.place); }
  };

  void happen(const Event& event) {
    Place& place = places_[event.place];
    if (place.running) {
      CoreReplay& core = *std::ranges::find(place.cores, event.time, &CoreReplay::next_transfer);
      core.serve_transfer(memory_);
      core.advance();
    } else if (started_ < chip_.blocks) {
      start_block(event.place, event.time);
    } else {
      return;
    }
    settle(event.place);
  }

  void start_block(size_t number, double time) {
    Place& place = places_[number];
    place.running = true;
    place.start = std::max(time, dispatcher_free_);
    dispatcher_free_ = place.start + chip_.timing.launch.dispatch_us * chip_.cycles_per_us * chip_.cores_per_block();
    for (uint32_t member = 0; member < place.cores.size(); ++member) {
      const Recording& recording = recordings_[started_ * place.cores.size() + member];
      report::CoreProfile& core = accounts_.core(core_of(chip_, number, member));
      ++core.blocks;
      core.operations += recording.operations;
      add(core.traffic, recording.traffic);
      place.cores[member].start(recording, started_, place.start);
    }
    ++started_;
    for (CoreReplay& core : place.cores) core.advance();
  }

  // Lets every core go on that the place's cores have released, and plans what each place does next.
  void settle(size_t number) {
    for (bool all = advance_released(number); all;) {
      all = false;
      for (size_t other = 0; other < places_.size(); ++other) {
        if (!places_[other].running) continue;
        for (CoreReplay& core : places_[other].cores) core.advance();
        all |= advance_released(other);
      }
    }
  }

  // True if cores of other blocks may be released too.
  bool advance_released(size_t number) {
    bool others = false;
    for (Rounds::News news = rounds_.take_news(); news.block || news.launch; news = rounds_.take_news()) {
      others |= news.launch;
      for (CoreReplay& core : places_[number].cores) core.advance();
    }
    plan(number);
    return others;
  }

  void plan(size_t number) {
    Place& place = places_[number];
    std::optional<double> next;
    for (const CoreReplay& core : place.cores) {
      if (const std::optional<double> time = core.next_transfer(); time && (!next || time < next)) next = time;
    }
    if (!next && std::ranges::all_of(place.cores, &CoreReplay::ended)) next = end_block(number);
    if (next) events_.push({*next, number, ++place.serial});
  }

  // Returns when the place can take another.
  double end_block(size_t number) {
    Place& place = places_[number];
    double end = 0;
    for (uint32_t member = 0; member < place.cores.size(); ++member) {
      const double own = place.cores[member].end_time();
      accounts_.core(core_of(chip_, number, member)).time_us += (own - place.start) / chip_.cycles_per_us;
      end = std::max(end, own);
    }
    place.running = false;
    ++finished_;
    end_ = std::max(end_, end);
    return end + chip_.timing.launch.turnaround_us * chip_.cycles_per_us;
  }

  // The machine's queues have no bound, so a kernel that it ran may need more room than the model's have.
  bool deepen_queues() {
    bool moved = false;
    for (size_t number = 0; number < places_.size(); ++number) {
      for (CoreReplay& core : places_[number].cores) {
        if (!places_[number].running || !core.overfill_queue()) continue;
        moved = true;
        settle(number);
      }
    }
    return moved;
  }

  const Chip& chip_;
  std::span<const Recording> recordings_;
  report::KernelProfile& profile_;
  Accounts accounts_;
  MemorySystem memory_;
  Rounds rounds_;
  std::vector<Place> places_;
  std::priority_queue<Event> events_;
  double dispatcher_free_;
  double end_ = 0;
  int64_t started_ = 0;
  int64_t finished_ = 0;
};

}  // namespace

void replay(const Chip& chip, std::span<const Recording> recordings, std::span<const uint32_t> ignored,
            report::KernelProfile& profile) {
  for (const bool cube : {true, false}) {
    const int64_t count = chip.used_places() * (cube ? chip.kernel.cube_cores : chip.kernel.vector_cores);
    for (int64_t core = 0; core < count; ++core) profile.cores.push_back({{cube, core}});
  }
  ChipReplay(chip, recordings, ignored, profile).run();
}

}  // namespace ascsim::timing
