// Keeps the ops of a launch until they are replayed, in bounded memory and disk space.
#pragma once

#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "timing/op.h"

namespace ascsim::timing {

// Bytes that are written once: the first in memory, and the rest in a temporary file. Any thread may use it.
class Spool {
 public:
  explicit Spool(size_t in_memory = size_t{16} << 20, uint64_t in_file = uint64_t{4} << 30)
      : room_(in_memory), file_room_(in_file) {}

  // Returns their place.
  uint64_t append(std::span<const std::byte> bytes);

  // Reads within what one call appended. Throws std::system_error if the file failed or passed its limit.
  void read(uint64_t place, std::span<std::byte> bytes) const;

 private:
  size_t room_;
  uint64_t file_room_;
  mutable std::mutex mutex_;
  std::vector<std::byte> memory_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  uint64_t filed_ = 0;
  int error_ = 0;
};

class Tape {
 public:
  explicit Tape(Spool& spool) : spool_(&spool) {}

  void push(const Op& op) {
    if (used_ + sizeof(Op) > tail_.size()) [[unlikely]]
      make_room();
    std::memcpy(&tail_[used_], &op, sizeof(Op));
    used_ += op.size();
  }

  // Moves everything to the spool.
  void close();

  // It may follow a tape that is still being written, on the same thread.
  class Reader {
   public:
    Reader() = default;
    explicit Reader(const Tape& tape) : tape_(&tape) {}

    [[nodiscard]] bool ready() { return at_ != end_ || refill(); }

    // The bytes past the op's size mean nothing.
    void take(Op& op) {
      std::memcpy(&op, &buffer_[at_], sizeof(Op));
      at_ += op.size();
    }

   private:
    bool refill();

    const Tape* tape_ = nullptr;
    std::vector<std::byte> buffer_;
    size_t at_ = 0;
    size_t end_ = 0;
    size_t chunk_ = 0;
    size_t read_ = 0;  // of that chunk
  };

 private:
  struct Chunk {
    uint64_t place;
    size_t bytes;
  };

  void make_room();
  void seal();

  Spool* spool_;
  std::vector<Chunk> chunks_;
  std::vector<std::byte> tail_;
  size_t used_ = 0;
};

}  // namespace ascsim::timing
