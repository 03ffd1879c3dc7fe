// Who last wrote and read each word that SIMT threads share, and the races found among them in one launch.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "check/block.h"
#include "events/threads.h"

namespace ascsim::check {

// How a thread touches a word.
enum class Way : uint8_t {
  none,
  read,
  poll,  // a volatile load
  write,
  fenced_write,  // by a warp that has passed a fence, so it may be setting a flag
  accumulate,    // an atomic operation other than an exchange
  signal,        // an atomic exchange, or a volatile store
};

struct Visit {
  static constexpr uint32_t lines = 1 << 10;
  static constexpr uint32_t end_of_time = (1 << 19) - 1;

  uint64_t core : 17;
  uint64_t thread : 11;
  uint64_t line : 10;  // the last stands for all that do not fit
  uint64_t time : 19;  // of the core's threads
  uint64_t bytes : 4;  // one bit for each
  uint64_t way : 3;

  [[nodiscard]] Way how() const { return static_cast<Way>(way); }
  [[nodiscard]] uint32_t rank() const { return core << 11 | thread; }
};

std::shared_ptr<void> map_zeros(size_t bytes);

// Zeros, which take memory only where they are written.
template <class T>
class Sparse {
 public:
  explicit Sparse(size_t count) : memory_(map_zeros(count * sizeof(T))) {}
  T& operator[](size_t index) const { return static_cast<T*>(memory_.get())[index]; }

 private:
  std::shared_ptr<void> memory_;
};

// One memory, in words of four bytes.
struct Words {
  explicit Words(uint64_t bytes) : writes(bytes / 4 + 1), digests(bytes / 4 + 1), reads(bytes / 4 + 1) {}

  Sparse<Visit> writes;
  Sparse<uint16_t> digests;  // of the last value written; 0 if unknown
  Sparse<std::array<Visit, 2>> reads;
  std::atomic<bool> any_read = false;
};

// Any host thread may call this.
class ThreadShadow {
 public:
  struct Line {
    const abi::Site* site;
    abi::Extent grid;
    abi::Extent threads;
  };
  // The times before which a core's accesses are visible to whoever has since polled.
  struct Published {
    std::atomic<uint32_t> writes;
    std::atomic<uint32_t> reads;
  };
  struct Race {
    Visit first;  // the lower thread
    Visit second;
    abi::Space space;
    uint64_t address;
    std::string bytes;
    Notes origin;

    // Of the races between two lines, the lowest is reported.
    [[nodiscard]] auto rank() const {
      return std::tuple(first.rank(), second.rank(), address, first.how(), second.how());
    }
  };
  using Races = std::map<std::pair<uint32_t, uint32_t>, Race>;  // by their lines

  explicit ThreadShadow(const abi::Kernel& kernel) : kernel_(kernel) {}

  // It is held for a few instructions, far too few to sleep on.
  class alignas(64) Lock {
   public:
    void lock() {
      while (held_.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
    }
    void unlock() { held_.clear(std::memory_order_release); }

   private:
    std::atomic_flag held_;
  };

  // Guards the words around an address of Global Memory.
  static Lock& lock_of(uint64_t address) {
    static std::array<Lock, 512> locks;
    return locks[address / 512 * 0x9E3779B97F4A7C15 >> 55];
  }

  Words& words_of(uint64_t allocation, uint64_t bytes);
  uint32_t number_of(const Line& line);
  const Sparse<Published>& published();

  void submit(Races& races);
  [[nodiscard]] std::vector<report::Finding> findings() const;

 private:
  [[nodiscard]] report::Finding describe(const Race& race) const;

  const abi::Kernel& kernel_;
  std::mutex mutex_;
  std::map<uint64_t, Words> words_;
  std::vector<Line> lines_;
  std::optional<Sparse<Published>> published_;
  Races races_;
};

}  // namespace ascsim::check
