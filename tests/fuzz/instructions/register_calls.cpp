// Draws the loads and stores of dav-3510's registers. The other instructions on registers take no address or stride.
#include <cstring>

#include "draw.h"
#include "isa/register_port.h"

namespace ascsim::fuzz {
namespace {

using abi::Register;
using abi::Spread;
using enum abi::Spread;

class Port final : public isa::RegisterPort {
 public:
  explicit Port(WatchedCore& core) : RegisterPort(core), core_(core) { watched_ = true; }

  void load(uint64_t address, uint32_t size, isa::Cargo& cargo, uint32_t offset, bool /*may_overrun*/) override {
    move(events::Mode::read, address, size, [&](std::byte* at) { std::memcpy(cargo.bytes + offset, at, size); });
    std::memset(cargo.marks + offset, 1, size);
    cargo.marked = true;
  }
  void store(uint64_t address, uint32_t size, const isa::Cargo& cargo, uint32_t offset) override {
    move(events::Mode::write, address, size, [&](std::byte* at) { std::memcpy(at, cargo.bytes + offset, size); });
  }
  uint8_t mixed(uint8_t mark) override { return mark; }
  void steers(uint8_t /*mark*/) override {}
  void holds_back(const abi::Unaligned* /*state*/, uint32_t /*bytes*/) override {}

 private:
  const uint8_t* unwritten_marks() override { return unwritten_.data(); }

  void move(events::Mode mode, uint64_t address, uint32_t size, const std::function<void(std::byte*)>& copy) {
    const abi::Operand operand{address, {}, abi::Space::ub};
    core_.run({.accesses = {{"", mode, operand, {size}, abi::Space::ub, 1}}}, [&] { copy(core_.at(operand)); });
  }

  WatchedCore& core_;
  isa::Plane unwritten_{};
};

// Its 32-bit lanes rise evenly.
Register contents(Draw& in) {
  Register result{.state = in.up_to(Register::State::unwritten)};
  const uint32_t first = in, step = in;
  for (uint32_t lane = 0; lane < abi::register_bytes / 4; ++lane)
    isa::simd::store(isa::raw(result.bytes), lane, first + lane * step);
  return result;
}

Register mask(Draw& in) {
  Register result{};
  const uint64_t off = in;
  for (uint32_t i = 0; i < abi::register_bytes; ++i) result.bytes[i] = ~off >> i / 4 & 1;
  isa::settle_mask(result);
  return result;
}

abi::RegisterTransfer transfer(Draw& in, Spread spread, const Register& mask) {
  const uint32_t bytes = spread >= bits             ? 1
                         : spread == indexed_blocks ? abi::block_bytes
                                                    : in.element_bytes(1, spread == quarters ? 2 : 4);
  const bool masked = spread != single && spread != interleaved && spread < bits;
  return {spread,
          static_cast<uint8_t>(bytes),
          in.ub().address,
          masked ? &mask : nullptr,
          in,
          static_cast<uint8_t>(spread == indexed_blocks ? 4 : in.element_bytes(2, 8))};
}

void load(Draw& in, Port& port) {
  Register dst{}, second{};
  const Register on = mask(in), indices = contents(in);
  const Spread spread = in.up_to(every_other_bit);
  isa::execute(abi::RegisterLoad{transfer(in, spread, on), &dst, spread == interleaved ? &second : nullptr, &indices},
               port);
}

void store(Draw& in, Port& port) {
  const Register on = mask(in), src = contents(in), second = contents(in);
  const Spread spread = in.one_of({plain, single, halves, quarters, interleaved, blocks, indexed, bits, doubled_bits});
  isa::execute(abi::RegisterStore{transfer(in, spread, on), &src, &second}, port);
}

void unaligned(Draw& in, Port& port) {
  using Kind = abi::UnalignedStore::Kind;
  abi::Unaligned reading{}, writing{};
  Register value = contents(in);
  const uint64_t start = in.ub().address;
  for (uint32_t left = in.below(6); left > 0; --left) {
    const uint64_t address = in.below(2) == 0 && writing.end != 0 ? writing.end : start + uint64_t{in};
    if (in.rarely()) {
      isa::execute(abi::UnalignedLoad{&reading, address, in, in.below(2) == 0 ? nullptr : &value}, port);
      continue;
    }
    const Kind kind = in.up_to(Kind::finish_anywhere);
    port.squeezed_total += port.squeezed_last = in.below(abi::register_bytes);
    isa::execute(abi::UnalignedStore{kind, &writing, address,
                                     kind == Kind::mask_bits ? in.element_bytes(2, 4) : uint64_t{in}, &value},
                 port);
  }
}

}  // namespace

void register_call(Draw& in, WatchedCore& core) {
  in.only_on(3510);
  Port port(core);
  in.one_of({load, store, unaligned})(in, port);
}

}  // namespace ascsim::fuzz
