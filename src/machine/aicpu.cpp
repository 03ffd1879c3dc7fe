// Keeps an AI CPU kernel within its allocations and its time, and takes what it prints.
#include "machine/aicpu.h"

#include <algorithm>
#include <atomic>
#include <csetjmp>
#include <set>

#include <fmt/format.h>

#include "machine/location.h"
#include "machine/memories.h"
#include "machine/printing.h"
#include "machine/run.h"

namespace ascsim::machine {
namespace {

using report::Kind;
using report::Severity;
using Clock = std::chrono::steady_clock;

constexpr size_t most_output = size_t{1} << 20;  // documented with printf
constexpr uint64_t page_bytes = 4096;
constexpr uint32_t trips_per_clock = 1 << 16;

// The AI CPU's own memory cannot be told from the host's, so a string is simply read.
class NativePrinter final : public Printer {
 public:
  std::string read_string(const abi::Value& pointer) override { return reinterpret_cast<const char*>(pointer.bits); }
  void complain_of_format(std::string message) override { complaint = std::move(message); }

  std::string complaint;
};

class Aicpu {
 public:
  Aicpu(const Launch& launch, GlobalMemory& global_memory, const AicpuObserver* observer)
      : launch_(launch),
        global_(global_memory),
        memories_(global_memory),
        observer_(observer),
        site_(launch.kernel->site) {
    memories_.use(launch.lease);
    arguments_.resize(launch.arguments.size() + page_bytes, poison);
    std::ranges::copy(launch.arguments, arguments_.begin());
    own_pages_.fill(UINT64_MAX);
  }

  // Null in the source's static constructors, and in threads that the kernel starts.
  static thread_local Aicpu* current;

  Outcome run() {
    if (launch_.blocks != 1) {
      site_ = launch_.known_site();
      complain(Severity::warning, Kind::bad_parameter,
               fmt::format("is given {} blocks, and an AI CPU kernel runs once", launch_.blocks));
    }
    current = this;
    // A fault cannot be an exception: the kernel may catch those, or be noexcept.
    if (setjmp(stop_) == 0) call_kernel();  // NOLINT(modernize-avoid-setjmp-longjmp)
    current = nullptr;
    return std::move(outcome_);
  }

  // Once this is true, the entry point has to stop() the kernel.
  [[nodiscard]] bool ended() const { return outcome_.end != Outcome::End::finished; }
  [[noreturn]] void stop() { std::longjmp(stop_, 1); }  // NOLINT(modernize-avoid-setjmp-longjmp)

  void access(uint64_t address, uint64_t bytes, abi::AicpuAccess kind, const abi::Site* site) {
    site_ = site;
    const events::Mode mode = kind == abi::AicpuAccess::store ? events::Mode::write : events::Mode::read;
    if (const uint64_t offset = address - reinterpret_cast<uintptr_t>(arguments_.data()); offset < arguments_.size()) {
      if (offset + bytes <= launch_.arguments.size()) return;
      return fail(Kind::out_of_bounds,
                  fmt::format("{} byte {} of its argument, and the launch copied {} bytes", events::verb(mode),
                              offset + bytes - 1, launch_.arguments.size()),
                  {{launch_.location(), "pass the size of the struct here, and not that of a pointer to it"}});
    }
    if (bytes == 0 || is_own(address)) return;
    const events::Access access{"", mode, {address, {}, abi::Space::gm}, {bytes}, abi::Space::gm, 1};
    if (!memories_.admit(access)) {
      Violation violation = memories_.violation(access);
      if (violation.effect != Violation::Effect::harmless)
        return fail(violation.kind, violation.message, std::move(violation.notes));
      complain(Severity::warning, violation.kind, violation.message, std::move(violation.notes));
    }
    if (observer_ != nullptr) observer_->on_access(address, bytes, kind, site);
  }

  void poll(const abi::Site* site) {
    if (++trips_ % trips_per_clock != 0 || launch_.time_limit.count() == 0 ||
        Clock::now() - start_ < launch_.time_limit)
      return;
    outcome_.findings.push_back(overdue(launch_, location(site)));
    outcome_.findings.back().kernel = launch_.kernel->name;
    outcome_.end = Outcome::End::timed_out;
  }

  void print(const std::string& text, std::string complaint, const abi::Site* site) {
    site_ = site;
    if (outcome_.output.size() + text.size() <= most_output) {
      outcome_.output += text;
    } else {
      complaint = "prints nothing, because the kernel has filled its 1 MB of output";
    }
    if (!complaint.empty()) complain(Severity::warning, Kind::bad_parameter, complaint);
  }

  void fail_assertion(const char* condition, const abi::Site* site) {
    site_ = site;
    outcome_.output += fmt::format("[ASSERT]` {} ' at {}:{}\n", condition, site->file, site->line);
    fail(Kind::assertion, fmt::format("finds `{}` false", condition));
  }

  void store_barrier() const {
    if (observer_ != nullptr) observer_->on_store_barrier();
  }

 private:
  void call_kernel() {
    try {
      launch_.kernel->vector_entry(arguments_.data());
    } catch (...) {
      site_ = launch_.kernel->site;
      fail(Kind::assertion, "throws an exception that nothing catches");
    }
  }

  // Whether it is the kernel's stack or heap, as far as that can be told.
  bool is_own(uint64_t address) {
    const uint64_t page = address / page_bytes;
    uint64_t& known = own_pages_[page % own_pages_.size()];
    if (known == page) return true;
    if (page == 0 || memories_.allocation(address) != nullptr || global_.has_mapped(address)) return false;
    known = page;
    return true;
  }

  void complain(Severity severity, Kind kind, const std::string& message, std::vector<report::Note> notes = {}) {
    if (!reported_.emplace(site_, severity).second) return;
    notes.push_back({{}, fmt::format("kernel {}, on the AI CPU", launch_.kernel->name)});
    outcome_.findings.push_back({severity, kind, location(site_), fmt::format("{} {}", events::subject(site_), message),
                                 std::move(notes), launch_.kernel->name});
  }

  void fail(Kind kind, const std::string& message, std::vector<report::Note> notes = {}) {
    complain(Severity::error, kind, message, std::move(notes));
    outcome_.end = Outcome::End::faulted;
  }

  const Launch& launch_;
  GlobalMemory& global_;
  Memories memories_;
  const AicpuObserver* observer_;
  const abi::Site* site_;
  std::vector<std::byte> arguments_;  // and a page behind them
  std::array<uint64_t, 256> own_pages_{};
  std::set<std::pair<const abi::Site*, Severity>> reported_;
  Clock::time_point start_ = Clock::now();
  uint32_t trips_ = 0;
  Outcome outcome_;
  std::jmp_buf stop_{};
};

thread_local Aicpu* Aicpu::current = nullptr;

template <class Action>
void in_kernel(Action action) {
  Aicpu* cpu = Aicpu::current;
  if (cpu == nullptr) return;
  action(*cpu);
  if (cpu->ended()) cpu->stop();
}

}  // namespace

Outcome run_on_aicpu(const Launch& launch, GlobalMemory& global_memory, const AicpuObserver* observer) {
  return std::make_unique<Aicpu>(launch, global_memory, observer)->run();
}

}  // namespace ascsim::machine

namespace ascsim {

using machine::Aicpu;
using machine::in_kernel;

void abi::aicpu_access(uint64_t address, uint64_t bytes, AicpuAccess kind, const Site* site) {
  in_kernel([&](Aicpu& cpu) { cpu.access(address, bytes, kind, site); });
}

void abi::aicpu_poll(const Site* site) {
  in_kernel([&](Aicpu& cpu) { cpu.poll(site); });
}

void abi::aicpu_store_barrier() {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  in_kernel([](const Aicpu& cpu) { cpu.store_barrier(); });
}

void abi::aicpu_print(const Value* values, uint32_t count, const Site* site) {
  machine::NativePrinter printer;
  const std::string text = machine::format_values(printer, {values, count});
  if (Aicpu::current == nullptr) return fmt::print("{}", text);
  Aicpu::current->print(text, printer.complaint, site);
}

void abi::aicpu_fail_assertion(const char* condition, const Site* site) {
  in_kernel([&](Aicpu& cpu) { cpu.fail_assertion(condition, site); });
  fmt::print(stderr, "[ASSERT]` {} ' at {}:{}\n", condition, site->file, site->line);
  std::abort();
}

}  // namespace ascsim
