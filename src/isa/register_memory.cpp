// The instructions that load registers from the Unified Buffer and store them there, in every distribution.
#include <utility>

#include "events/register_extent.h"
#include "isa/register_port.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;
using abi::RegisterTransfer;
using abi::Spread;
using events::extent_of;

// Room for the most that one instruction moves.
struct Hold {
  explicit Hold(const void* carrier) : cargo{bytes.data(), marks.data(), carrier} {}
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;

  alignas(64) std::array<uint8_t, 2 * register_bytes> bytes;
  alignas(32) std::array<uint8_t, 2 * register_bytes> marks;
  Cargo cargo;
};

[[noreturn, gnu::noinline]] void refuse_address(uint64_t address, uint32_t alignment) {
  fail(abi::Fault::misaligned,
       "is given byte {} of the Unified Buffer, {} bytes off the {}-byte alignment that it needs", address,
       address % alignment, alignment);
}

void require_aligned(uint64_t address, uint32_t alignment) {
  if ((address & (alignment - 1)) != 0) refuse_address(address, alignment);
}

// How many times larger a lane is than its element.
uint32_t growth_of(Spread spread) { return spread == Spread::halves ? 2 : spread == Spread::quarters ? 4 : 1; }

// Lays bytes, or their marks, out in a register. `odd` picks the second of two.
template <class T>
void distribute(Spread spread, uint8_t* dst, const uint8_t* src, size_t odd, bool of_marks) {
  constexpr size_t lanes = register_bytes / sizeof(T);
  const auto each = [&](auto element_of) {
    for (size_t i = 0; i < lanes; ++i) std::memcpy(dst + i * sizeof(T), src + element_of(i) * sizeof(T), sizeof(T));
  };
  const auto each_bit = [&](auto bit_of) {
    for (size_t i = 0; i < register_bytes; ++i) {
      const uint8_t byte = src[bit_of(i) / 8];
      dst[i] = of_marks ? byte : byte >> bit_of(i) % 8 & 1;
    }
  };
  switch (spread) {
    case Spread::single:
      return each([](size_t /*i*/) { return size_t{0}; });
    case Spread::doubled:
      return each([](size_t i) { return i / 2; });
    case Spread::to_blocks:
      return each([](size_t i) { return i * sizeof(T) / block_bytes; });
    case Spread::bits:
      return each_bit([](size_t i) { return i; });
    case Spread::doubled_bits:
      return each_bit([](size_t i) { return i / 2; });
    case Spread::every_other_bit:
      return each_bit([](size_t i) { return 2 * i; });
    case Spread::halves:
    case Spread::quarters:
      std::memset(dst, 0, register_bytes);
      for (size_t i = 0, growth = growth_of(spread); i < lanes / growth; ++i)
        std::memcpy(dst + i * growth * sizeof(T), src + i * sizeof(T), sizeof(T));
      return;
    default:
      return each([=](size_t i) { return 2 * i + odd; });
  }
}

// Calls visit(address, bytes, offset in the register) for each element or block that is on, where those lie apart.
template <class Visit>
void for_each_piece(const RegisterTransfer& transfer, const Register* indices, bool whole_blocks, RegisterPort& port,
                    Visit visit) {
  const auto index = [&](size_t number) {
    const size_t at = (transfer.first_index + number) * transfer.index_bytes;
    if (const uint8_t* marks = port.marks(indices); marks != nullptr && marks[at] != 0) port.steers(marks[at]);
    uint64_t value = 0;
    std::memcpy(&value, indices->bytes + at, transfer.index_bytes);
    return value;
  };
  if (transfer.spread == Spread::indexed) {
    const uint32_t lane_bytes = std::max(transfer.element_bytes, transfer.index_bytes);
    for (uint32_t at = 0; at < register_bytes; at += lane_bytes) {
      if (is_on(transfer.mask, at))
        visit(transfer.address + index(at / lane_bytes) * transfer.element_bytes, transfer.element_bytes, at);
    }
    return;
  }
  for (uint32_t block = 0; block < abi::blocks_per_repeat; ++block) {
    const uint32_t first = block * block_bytes;
    if (transfer.spread == Spread::indexed_blocks) {
      if (!is_on(transfer.mask, block * sizeof(uint32_t))) continue;
      const uint64_t address = transfer.address + index(block);
      require_aligned(address, block_bytes);
      visit(address, block_bytes, first);
      continue;
    }
    const uint64_t address = transfer.address + uint64_t{first} * transfer.block_stride;
    for (uint32_t at = 0, end = 0; at < block_bytes; at = end + transfer.element_bytes) {
      for (end = at; end < block_bytes && is_on(transfer.mask, first + end);) end += transfer.element_bytes;
      if (end == at) continue;
      visit(address + (whole_blocks ? 0 : at), whole_blocks ? block_bytes : end - at, first + (whole_blocks ? 0 : at));
      if (whole_blocks) break;
    }
  }
}

bool lies_apart(Spread spread) {
  return spread == Spread::blocks || spread == Spread::indexed || spread == Spread::indexed_blocks;
}

Outcome outcome_of(const Cargo& cargo) {
  return {cargo.bytes, cargo.marked ? cargo.marks : nullptr, cargo.newest_load};
}

void load_plain(Register& dst, uint64_t address, RegisterPort& port) {
  Cargo cargo{dst.bytes, dst.marks, &dst};
  port.load(address, register_bytes, cargo, 0, true);
  dst.state = cargo.marked ? Register::State::marked : Register::State::defined;
  dst.newest_load = cargo.newest_load;
}

// Takes the first `size` bytes of every `step` of a register, and puts them `pitch` apart from `offset` on.
void collect(Hold& hold, RegisterPort& port, const Register& src, uint32_t size, uint32_t step, uint32_t offset,
             uint32_t pitch) {
  const auto copy = [&](uint8_t* to, const uint8_t* from) {
    if (size == register_bytes) {
      std::memcpy(to, from, register_bytes);
      return;
    }
    with_lane_type(size, [&]<class T>(T) {
      for (size_t i = 0; i < register_bytes / step; ++i)
        std::memcpy(to + offset + i * pitch, from + i * step, sizeof(T));
    });
  };
  copy(hold.bytes.data(), src.bytes);
  hold.cargo.newest_load = std::max(hold.cargo.newest_load, src.newest_load);
  if (const uint8_t* marks = port.marks(&src)) {
    if (!std::exchange(hold.cargo.marked, true)) hold.marks = {};
    copy(hold.marks.data(), marks);
  }
}

// Takes the first of every `step` bits of a mask. A byte is undefined only if all its bits are.
void collect_bits(Hold& hold, RegisterPort& port, const Register& mask, uint32_t step) {
  const uint8_t* const marks = port.marks(&mask);
  for (size_t byte = 0; byte < register_bytes / 8 / step; ++byte) {
    hold.bytes[byte] = 0;
    uint8_t mark = marks != nullptr ? marks[8 * byte * step] : 0;
    for (size_t bit = 0; bit < 8; ++bit) {
      const size_t at = (8 * byte + bit) * step;
      hold.bytes[byte] |= (mask.bytes[at] & 1) << bit;
      if (marks != nullptr && marks[at] == 0) mark = 0;
    }
    hold.marks[byte] = mark;
  }
  hold.cargo.marked = marks != nullptr;
  hold.cargo.newest_load = mask.newest_load;
}

void flush(abi::Unaligned& state, RegisterPort& port) {
  if (state.end != state.begin)
    port.store(state.begin, state.end - state.begin, {state.bytes, state.marks, state.carrier, state.newest_load, true},
               0);
  state.begin = state.end;
  port.holds_back(&state, 0);
}

[[gnu::noinline]] void load_spread(const abi::RegisterLoad& load, RegisterPort& port) {
  const RegisterTransfer& from = load.from;
  const uint32_t extent = extent_of(from);
  require_aligned(from.address, std::min(extent, block_bytes));
  Hold hold(load.dst);
  hold.marks = {};
  if (lies_apart(from.spread)) {
    hold.bytes = {};
    for_each_piece(from, load.indices, true, port, [&](uint64_t address, uint32_t bytes, uint32_t at) {
      port.load(address, bytes, hold.cargo, at, false);
    });
    hold.cargo.newest_load = std::max(hold.cargo.newest_load, newest_load({from.mask, load.indices}));
    return commit(port, *load.dst, outcome_of(hold.cargo));
  }
  port.load(from.address, extent, hold.cargo, 0, true);
  const std::array results{load.dst, load.second};
  for (size_t i = 0; i < results.size() && results[i] != nullptr; ++i) {
    Plane marks;
    const auto lay_out = [&]<class T>(T) {
      distribute<T>(from.spread, results[i]->bytes, hold.bytes.data(), i, false);
      if (hold.cargo.marked) distribute<T>(from.spread, marks.data(), hold.marks.data(), i, true);
    };
    from.element_bytes == block_bytes ? lay_out(std::array<uint8_t, block_bytes>{})
                                      : with_lane_type(from.element_bytes, lay_out);
    commit(port, *results[i], {results[i]->bytes, hold.cargo.marked ? marks.data() : nullptr, hold.cargo.newest_load});
  }
  if (from.spread >= Spread::bits) settle_mask(*load.dst);
}

[[gnu::noinline]] void store_with_care(const abi::RegisterStore& store, RegisterPort& port) {
  const RegisterTransfer& to = store.to;
  const Register& src = *store.src;
  const uint32_t extent = extent_of(to), size = to.element_bytes, growth = growth_of(to.spread);
  require_aligned(to.address, std::min(extent, block_bytes));
  Hold hold(store.origin != nullptr ? store.origin : &src);
  if (to.spread >= Spread::bits) {
    collect_bits(hold, port, src, register_bytes / 8 / extent);
  } else if (to.spread == Spread::interleaved) {
    collect(hold, port, src, size, size, 0, 2 * size);
    collect(hold, port, *store.second, size, size, size, 2 * size);
  } else if (growth != 1) {
    collect(hold, port, src, size, growth * size, 0, size);
  } else if (src.state == Register::State::defined) {
    hold.cargo.bytes = const_cast<uint8_t*>(src.bytes);
    hold.cargo.newest_load = src.newest_load;
  } else {
    collect(hold, port, src, register_bytes, register_bytes, 0, 0);
  }
  hold.cargo.newest_load = std::max(hold.cargo.newest_load, newest_load({to.mask, store.second}));

  const auto write = [&](uint64_t address, uint32_t bytes, uint32_t at) { port.store(address, bytes, hold.cargo, at); };
  if (lies_apart(to.spread)) return for_each_piece(to, store.second, false, port, write);
  if (all_on(to.mask, growth * size)) return write(to.address, extent, 0);
  for (uint32_t at = 0, end = 0; at < extent; at = end + size) {
    for (end = at; end < extent && is_on(to.mask, size_t{end} * growth);) end += size;
    if (end != at) write(to.address + at, end - at, at);
  }
}

}  // namespace

void execute(const abi::RegisterLoad& load, RegisterPort& port) {
  if (load.from.spread != Spread::plain) return load_spread(load, port);
  require_aligned(load.from.address, block_bytes);
  load_plain(*load.dst, load.from.address, port);
}

void execute(const abi::RegisterStore& store, RegisterPort& port) {
  const RegisterTransfer& to = store.to;
  if (port.watched() || to.spread != Spread::plain || !all_on(to.mask, to.element_bytes))
    return store_with_care(store, port);
  require_aligned(to.address, block_bytes);
  port.store(to.address, register_bytes, {const_cast<uint8_t*>(store.src->bytes)}, 0);
}

// Assumed: the bytes that were read ahead have not changed since.
void execute(const abi::UnalignedLoad& load, RegisterPort& port) {
  abi::Unaligned& state = *load.state;
  if (load.dst != nullptr) {
    if (load.address % block_bytes != 0 && (load.address < state.begin || load.address >= state.end)) {
      fail(abi::Fault::bad_parameter,
           "starts at byte {} of the Unified Buffer, and its unaligned register does not hold that block; prepare it "
           "for "
           "this address first, as with LoadUnAlignPre",
           load.address);
    }
    load_plain(*load.dst, load.address, port);
  }
  state.begin = (load.address + load.step) / block_bytes * block_bytes;
  state.end = state.begin + block_bytes;
}

// The chip writes up to the last end of a block, and keeps the rest for the next store.
void execute(const abi::UnalignedStore& store, RegisterPort& port) {
  using Kind = abi::UnalignedStore::Kind;
  abi::Unaligned& state = *store.state;
  if (store.kind == Kind::finish_anywhere) return flush(state, port);
  uint64_t address = store.address, bytes = store.bytes;
  if (store.kind == Kind::squeezed || store.kind == Kind::squeezed_in_place) {
    bytes = std::exchange(port.squeezed_last, 0);
    address += port.squeezed_total - bytes;
    if (store.kind == Kind::squeezed_in_place) port.squeezed_total -= static_cast<int64_t>(bytes);
  }
  if (state.begin != state.end && address != state.end) {
    fail(abi::Fault::bad_parameter,
         "is given byte {} of the Unified Buffer, and its unaligned register holds bytes that end at {}; finish those "
         "first, at that address, as with StoreUnAlignPost",
         address, state.end);
  }
  if (store.kind == Kind::finish) return flush(state, port);

  Hold hold(store.src);
  if (store.kind == Kind::mask_bits) {
    bytes = register_bytes / 8 / store.bytes;
    require_aligned(address, bytes);
    collect_bits(hold, port, *store.src, store.bytes);
  } else if (bytes <= register_bytes) {
    collect(hold, port, *store.src, register_bytes, register_bytes, 0, 0);
  } else {
    fail(abi::Fault::bad_parameter, "is asked to store {} bytes, and a register has {}", bytes, register_bytes);
  }
  const uint64_t end = address + bytes, edge = std::max(address, end / block_bytes * block_bytes);
  if (edge != address) {
    flush(state, port);
    port.store(address, edge - address, hold.cargo, 0);
  }
  if (state.begin == state.end) state.begin = edge;
  state.end = end;
  state.carrier = store.src;
  state.newest_load = hold.cargo.newest_load;
  for (uint64_t at = edge; at < end; ++at) {
    state.bytes[at - state.begin] = hold.bytes[at - address];
    state.marks[at - state.begin] = hold.cargo.marked ? hold.marks[at - address] : 0;
  }
  port.holds_back(&state, end - state.begin);
}

}  // namespace ascsim::isa
