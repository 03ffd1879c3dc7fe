// The one instruction that every unmasked copy lowers to: rows of runs of bytes, with padding or an atomic update.
#pragma once

#include <functional>

#include "ascsim/abi/copy.h"
#include "isa/context.h"

namespace ascsim::isa {

class Chain;

inline constexpr int64_t max_bursts = 4095;  // the width of the instruction's field

struct Transfer {
  // Strides are in bytes, from start to start.
  struct Side {
    abi::Operand at;
    uint64_t run_stride = 0;
    uint64_t row_stride = 0;
    const char* role = nullptr;  // if it is not "dst" or "src"
  };

  // Bytes written before and after each run of the destination. `dst.at` is where the first of them goes.
  struct Padding {
    enum class Content : uint8_t { value, first_element, undefined };
    Content content = Content::value;
    uint64_t value = 0;
    uint32_t before = 0;
    uint32_t after = 0;
    bool last_run_only = false;  // of each row
  };

  Side dst;
  Side src;
  uint32_t element_bytes = 1;
  uint64_t run_bytes = 0;
  uint64_t runs = 1;
  uint64_t rows = 1;
  uint32_t global_alignment = 1;
  Padding padding{};
  abi::AtomicMode atomic{};
  ControlRegister control{};  // for an atomic update

  [[nodiscard]] bool inward() const { return src.at.space == abi::Space::gm; }
  [[nodiscard]] bool outward() const { return dst.at.space == abi::Space::gm; }
  [[nodiscard]] bool touches_cube() const { return dst.at.space > abi::Space::ub || src.at.space > abi::Space::ub; }

  // The same transfer, further on in each memory.
  [[nodiscard]] Transfer moved(uint64_t dst_bytes, uint64_t src_bytes) const;

  [[nodiscard]] abi::Pipe pipe() const;

  void declare(events::Declaration& out) const;
  void execute(Context& context) const;
  bool join(Chain& chain, const Context& context) const;
};

// A call may take several transfers, as it takes several instructions on the chip. Each goes to one of these.
using TransferSink = std::function<void(const Transfer&)>;

// An empty transfer between two operands, in the core's atomic mode. Refuses memories that have no such path here.
Transfer begin_transfer(const abi::CopyEnds& ends, Context& context);

// A stride between fewer than two things is never used, and the documentation's own examples leave it at 0.
inline void require_stride(const char* name, uint64_t value, int64_t low, int64_t high, uint64_t things) {
  if (things > 1) require_range(name, static_cast<int64_t>(value), low, high);
}

// Repeats the low `element_bytes` bytes of `value`.
void fill_elements(std::byte* dst, uint64_t bytes, uint64_t value, uint32_t element_bytes);

}  // namespace ascsim::isa
