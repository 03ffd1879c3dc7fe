// The one instruction that every copy out of L0C lowers to: a rectangle of a matrix, converted and laid out anew.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ascsim/abi/atomic.h"
#include "isa/context.h"
#include "isa/quantizer.h"

namespace ascsim::isa {

// In L0C a matrix is strips of 16 columns, and each strip is rows of 16 elements of 4 bytes.
inline constexpr uint32_t strip_columns = 16;
inline constexpr uint32_t accumulator_bytes = 4;
inline constexpr uint32_t strip_row_bytes = strip_columns * accumulator_bytes;

// The chip moves a table from L1 to the Fixpipe buffer before it writes, so the result may replace the table.
struct StageTable {
  abi::Operand table;
  std::shared_ptr<std::vector<std::byte>> bytes;

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::fix; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;
};

// Either whole strips or part of one, and with `Order::columns` never more than one. Strides are in bytes.
struct Drain {
  // What lies unbroken in the destination, each one `dst_stride` after the last.
  enum class Order : uint8_t { rows, strips, columns };

  struct Place {
    abi::Operand at;
    abi::Space space;  // where it must be
    uint32_t alignment;
  };

  Place dst;
  Place src;
  std::optional<Place> table{};  // a parameter for each column
  uint64_t scalar = 0;           // the parameter, if there is no table
  Order order = Order::rows;
  uint32_t rows = 0;
  uint32_t columns = 0;
  uint32_t dst_element_bytes = 0;
  uint64_t dst_stride = 0;
  uint64_t src_row_stride = strip_row_bytes;
  uint64_t src_strip_stride = 0;
  Quantizer quantizer{};
  abi::AtomicMode atomic{};
  bool waits_for_flags = false;
  std::optional<StageTable> staged{};  // the table as it was

  // `count` of its columns from `first` on, which go to `dst_offset` bytes into the destination.
  [[nodiscard]] Drain part(uint32_t first, uint32_t count, uint64_t dst_offset) const;

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::fix; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;
};

// Hands the rows of a matrix back to Mmad, once all its parts have been read. They may share flags.
struct ReleaseUnitFlags {
  Drain matrix;

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::fix; }
  void declare(events::Declaration& out) const;
  static void execute(Context& /*context*/) {}
};

struct ClearUnitFlags {
  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::fix; }
  static void declare(events::Declaration& out) { out.clears_unit_flags = true; }
  static void execute(Context& /*context*/) {}
};

}  // namespace ascsim::isa
