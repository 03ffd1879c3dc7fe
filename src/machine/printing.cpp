// Turns a kernel's printf calls and dumps into the text that the chip's runtime prints.
#include "machine/printing.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string_view>

#include <fmt/format.h>
#include <fmt/printf.h>

#include "ascsim/abi/labels.h"
#include "ascsim/abi/registers.h"
#include "machine/core.h"
#include "numeric/formats.h"
#include "numeric/small_floats.h"

namespace ascsim::machine {
namespace {

using abi::Type;

// The bits of a quantisation parameter that the Fixpipe buffer of dav-3510 keeps.
constexpr uint64_t parameter_bits = 0x00007FE0FFFFE0FF;

const std::array<float, 256>* byte_values(Type type) {
  if (type == Type::e4m3) return &numeric::e4m3_values;
  if (type == Type::e5m2) return &numeric::e5m2_values;
  if (type == Type::hif8) return &numeric::hif8_values;
  return type == Type::e8m0 ? &numeric::e8m0_values : nullptr;
}

bool is_float(Type type) {
  return type == Type::f16 || type == Type::bf16 || type == Type::f32 || type == Type::f64 ||
         byte_values(type) != nullptr;
}
bool is_signed(Type type) { return type == Type::s8 || type == Type::s16 || type == Type::s32 || type == Type::s64; }

double to_double(const abi::Value& value) {
  if (const auto* values = byte_values(value.type)) return values->at(value.bits);
  if (value.type == Type::f16) return numeric::half_to_float(value.bits);
  if (value.type == Type::bf16) return numeric::bfloat16_to_float(value.bits);
  if (value.type == Type::f32) return std::bit_cast<float>(static_cast<uint32_t>(value.bits));
  return std::bit_cast<double>(value.bits);
}

// A value as its own type has it.
std::string natural(const abi::Value& value) {
  if (is_float(value.type)) return fmt::format("{:f}", to_double(value));
  if (value.type == Type::none) return fmt::format("{:#x}", value.bits);
  return is_signed(value.type) ? fmt::to_string(static_cast<int64_t>(value.bits)) : fmt::to_string(value.bits);
}

class CorePrinter final : public Printer {
 public:
  explicit CorePrinter(Core& core) : core_(core) {}

  // Reads as the kernel would, so that a wild pointer is the kernel's fault and not a crash.
  std::string read_string(const abi::Value& pointer) override {
    std::string text;
    abi::Window window{};
    // A string literal keeps its host address in a __ubuf__ pointer too.
    const abi::Space space =
        pointer.space == abi::Space::ub && pointer.bits > UINT32_MAX ? abi::Space::none : pointer.space;
    for (uint64_t address = pointer.bits + (space == abi::Space::ub ? core_.view().ub_base : 0);; ++address) {
      if (address - window.begin >= window.bytes) window = abi::admit(address, 1, {space}, core_.site(), 0, nullptr);
      const char next = *reinterpret_cast<const char*>(address);
      if (next == '\0') return text;
      text += next;
    }
  }

  void complain_of_format(std::string message) override { core_.warn(abi::Fault::bad_parameter, std::move(message)); }

 private:
  Core& core_;
};

// `start` is the % with its flags, width and precision. Every integer is 64 bits wide, whatever the length says.
std::string convert(Printer& printer, const std::string& start, char conversion, const abi::Value& value) {
  const auto among = [&](std::string_view letters) { return letters.find(conversion) != std::string_view::npos; };
  const std::string spec = start + conversion;
  if (is_float(value.type)) {
    if (among("fFeEgG")) return fmt::sprintf(spec, to_double(value));
  } else if (among("di")) {
    return fmt::sprintf(start + "lld", static_cast<int64_t>(value.bits));
  } else if (among("uxXo")) {
    return fmt::sprintf(start + "ll" + conversion, value.bits);
  } else if (conversion == 'c') {
    return fmt::sprintf(spec, static_cast<char>(value.bits));
  } else if (conversion == 'p') {
    return fmt::sprintf(start + 's', value.bits == 0 ? "(nil)" : fmt::format("{:#x}", value.bits));
  } else if (conversion == 's' && value.type == Type::none) {
    return fmt::sprintf(spec, value.bits == 0 && value.space != abi::Space::ub ? "(null)" : printer.read_string(value));
  }
  const char* given = value.type == Type::none ? "a pointer" : abi::info(value.type).name;
  printer.complain_of_format(fmt::format("is given {} for {}", given, spec));
  return natural(value);
}

// The end of the flags, width and precision that start at `at`. Three digits are plenty, and bound the output.
size_t skip_options(std::string_view format, size_t at) {
  const auto skip = [&](std::string_view set, size_t most) {
    at = std::min({format.find_first_not_of(set, at), at + most, format.size()});
  };
  skip("-+ #0", 5);
  skip("0123456789", 3);
  skip(".", 1);
  skip("0123456789", 3);
  return at;
}

std::string type_name(Type type) {
  if (type == Type::f16) return "float16";
  if (type == Type::f32) return "float32";
  const std::string_view name = abi::info(type).name;
  return std::string(name.substr(0, name.rfind("_t")));
}

const char* position_name(abi::Space space) {
  constexpr std::array names{"", "GM", "UB", "L1", "L0A", "L0B", "L0C", "BIAS", "FIXBUF", "SSBUF"};
  return names.at(static_cast<size_t>(space));
}

const std::byte* find_elements(Core& core, const abi::Dump& dump, uint32_t size) {
  if (dump.lanes != nullptr) {
    isa::require_range("dump_size", dump.count, 0, abi::register_bytes / size);
    return reinterpret_cast<const std::byte*>(dump.lanes);
  }
  // Looking past the end of a buffer harms nothing, so only the memory bounds a dump.
  return core.touch({.role = "tensor",
                     .mode = events::Mode::read,
                     .operand = {dump.at.address, {}, dump.at.space},
                     .footprint = {uint64_t{dump.count} * size},
                     .space = dump.at.space == abi::Space::none ? abi::Space::ub : dump.at.space,
                     .alignment = dump.at.space == abi::Space::gm ? size : abi::block_bytes});
}

std::vector<std::string> read_elements(Core& core, const abi::Dump& dump) {
  if (dump.count == 0) return {};
  const uint32_t size = abi::info(dump.type).bits / 8;
  const std::byte* bytes = find_elements(core, dump, size);
  std::vector<std::string> elements(dump.count);
  for (size_t at = 0; std::string& element : elements) {
    uint64_t bits = 0;
    std::memcpy(&bits, bytes + at, size);
    if (dump.at.space == abi::Space::fixpipe) bits &= parameter_bits >> at % sizeof(uint64_t) * 8;
    at += size;
    const uint32_t spare = 64 - 8 * size;
    if (is_signed(dump.type)) bits = static_cast<int64_t>(bits << spare) >> spare;
    element = natural({bits, dump.type, abi::Space::none});
  }
  return elements;
}

// Nested lists, a row to a line, with a dash for each element that was not dumped.
std::string shaped(std::span<const uint32_t> shape, std::span<const std::string>& elements) {
  if (shape.empty()) {
    if (elements.empty()) return "-";
    return std::exchange(elements, elements.subspan(1)).front();
  }
  std::string text = "[";
  for (uint32_t i = 0; i < shape.front(); ++i) {
    if (i != 0) text += shape.size() == 1 ? "," : ",\n";
    text += shaped(shape.subspan(1), elements);
  }
  return text + "]";
}

}  // namespace

std::string format_values(Core& core, std::span<const abi::Value> values) {
  CorePrinter printer(core);
  return format_values(printer, values);
}

std::string format_values(Printer& printer, std::span<const abi::Value> values) {
  const std::string format = printer.read_string(values.front());
  std::string text;
  size_t used = 0;
  for (size_t at = 0; at < format.size(); ++at) {
    const size_t options_end = format[at] == '%' ? skip_options(format, at + 1) : std::string::npos;
    const size_t end = format.find_first_not_of("hlzjt", options_end);
    if (end == std::string::npos) {
      text += format[at];
      continue;
    }
    if (format[end] == '%') {
      text += '%';
    } else if (++used < values.size()) {
      text += convert(printer, format.substr(at, options_end - at), format[end], values[used]);
    } else {
      text += format.substr(at, end + 1 - at);
    }
    at = end;
  }
  if (used >= values.size()) {
    printer.complain_of_format(
        fmt::format("has a format that takes {} values, and is given {}", used, values.size() - 1));
  }
  return text;
}

std::string format_dump(Core& core, const abi::Dump& dump) {
  const std::vector<std::string> elements = read_elements(core, dump);
  std::string text = fmt::format("DumpTensor: desc={}, addr={:#x}, data_type={}, position={}, dump_size={}\n",
                                 dump.label, dump.at.address, type_name(dump.type),
                                 dump.lanes != nullptr ? "REG" : position_name(dump.at.space), dump.count);
  if (dump.rank == 0) return text + fmt::format("[{}]\n", fmt::join(elements, ", "));

  // A shape that was never filled in would print dashes without end.
  constexpr uint64_t most_elements = uint64_t{1} << 26;
  isa::require_range("shapeDim", dump.rank, 0, abi::max_dimensions);
  const std::span shape(dump.shape, dump.rank);
  uint64_t size = 1;
  for (const uint32_t extent : shape) {
    size *= extent;
    isa::require_range("the size of shapeInfo", static_cast<int64_t>(size), 0, most_elements);
  }
  if (size != dump.count) {
    text += fmt::format("shape is [{}], dumpSize is {}, {}.\n", fmt::join(shape, ", "), dump.count,
                        size < dump.count ? "dumpSize is greater than shapeSize" : "data is not enough");
  }
  std::span rest(elements);
  return text + shaped(shape, rest) + "\n";
}

}  // namespace ascsim::machine
