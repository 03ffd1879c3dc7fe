// Works out which bytes that an instruction writes are undefined, when some that it reads are.
#include <cstring>

#include "check/definedness.h"
#include "check/history.h"

namespace ascsim::check {
namespace {

using events::Access;
using events::Flow;
using events::Mode;
using events::Use;

constexpr uint64_t largest_stand_in = uint64_t{16} << 20;

bool is_source(const Access& access) { return access.mode != Mode::write && access.use == Use::data; }
bool is_result(const Access& access) { return access.mode != Mode::read && access.use == Use::data; }
bool steers(const Access& access) { return access.use == Use::address || access.use == Use::choice; }

// The bytes of an image that hold a lane.
template <class Image>
auto lane_of(Image& image, uint64_t lane, uint32_t bits) {
  const uint64_t first = std::min<uint64_t>(lane * bits / 8, image.size());
  return std::span(image).subspan(first, std::min<uint64_t>((bits + 7) / 8, image.size() - first));
}

// Calls visit() once for each lane that has an undefined byte.
template <class Visit>
void for_undefined_lanes(const std::vector<Tag>& image, uint32_t bits, Visit visit) {
  uint64_t next = 0;
  for (uint64_t byte = 0; byte < image.size(); ++byte) {
    constexpr size_t stride = 16;
    if (byte % stride == 0 && byte + stride <= image.size()) {
      Tag any = 0;
      for (size_t i = 0; i < stride; ++i) any |= image[byte + i];
      if (any < unread_tag) {
        byte += stride - 1;
        continue;
      }
    }
    if (image[byte] < unread_tag) continue;
    for (next = std::max(next, byte * 8 / bits); next * bits < (byte + 1) * 8; ++next) visit(next);
  }
}

// A copy moves whole blocks, so a kernel that updates a few values atomically cannot leave out the rest of theirs. That
// rest spoils what it is added to, but makes no mix.
void excuse_padding(std::span<const Tag> source, std::span<const Tag> before, std::span<Tag> result) {
  for (size_t i = 0; i < std::min(source.size(), result.size()); ++i) {
    const bool padding = source[i] != defined_tag && source[i - i % abi::block_bytes] == defined_tag;
    if (padding && ((source[i] | before[i]) & mixed_bit) == 0) result[i] = source[i];
  }
}

}  // namespace

// What goes into one result.
class Definedness::Blend {
 public:
  void add(Tag tag) {
    if (tag == defined_tag) {
      has_defined_ = true;
    } else if (tag != absent && (tag_ == defined_tag || (tag & ~tag_ & mixed_bit) != 0)) {
      tag_ = tag;
    }
  }
  void add(std::span<const Tag> tags) {
    for (const Tag tag : tags) add(tag);
  }

  // The undefined part alone.
  [[nodiscard]] Tag undefined() const { return tag_; }
  [[nodiscard]] bool has_defined() const { return has_defined_; }
  Tag result(Definedness& check, const abi::Site* site) const {
    return tag_ != defined_tag && has_defined_ ? check.mixed(tag_, site) : tag_;
  }

  static Blend of(std::span<const Tag> tags) {
    Blend blend;
    blend.add(tags);
    return blend;
  }

 private:
  Tag tag_ = defined_tag;
  bool has_defined_ = false;
};

void Definedness::trace_lanes(const events::Instruction& instruction, const Access& written, Tag scalar,
                              Image& result) {
  const auto& accesses = instruction.declaration.accesses;
  const uint32_t bits = std::max(written.footprint.lane_bits, 1U);
  Blend common;  // what every lane depends on. Defined constants and scalars do not make a mix.
  if (scalar != defined_tag) common.add(scalar);
  boost::container::small_vector<size_t, 4> sources;
  for (size_t i = 0; i < accesses.size(); ++i) {
    if (!is_source(accesses[i])) continue;
    if (accesses[i].footprint.lane_bits != 0) {
      sources.push_back(i);
    } else if (const Tag tag = Blend::of(images_[i]).undefined(); tag != defined_tag) {
      common.add(tag);
    }
  }

  // Where lanes share a byte, it is undefined only if all of them are.
  const uint32_t sharing = std::max(8 / bits, 1U);
  const auto compute = [&](uint64_t lane) {
    const uint64_t first = lane / sharing * sharing;
    Tag tag = defined_tag;
    for (lane = first; lane < first + sharing; ++lane) {
      Blend blend = common;
      for (const size_t i : sources) blend.add(lane_of(images_[i], lane, accesses[i].footprint.lane_bits));
      tag = blend.result(*this, instruction.site);
      if (tag == defined_tag) return;
    }
    std::ranges::fill(lane_of(result, first, bits), tag);
  };
  if (common.undefined() != defined_tag) {
    for (uint64_t lane = 0; lane * bits < 8 * result.size(); lane += sharing) compute(lane);
  } else {
    for (const size_t i : sources) for_undefined_lanes(images_[i], accesses[i].footprint.lane_bits, compute);
  }
}

void Definedness::trace_groups(const events::Instruction& instruction, const Access& written, Image& result) {
  const auto& accesses = instruction.declaration.accesses;
  const size_t source = std::ranges::find_if(accesses, is_source) - accesses.begin();
  const uint32_t group_bits = instruction.declaration.group_lanes * accesses[source].footprint.lane_bits;
  if (group_bits == 0) {
    std::ranges::fill(result, Blend::of(images_[source]).result(*this, instruction.site));
    return;
  }
  for_undefined_lanes(images_[source], group_bits, [&](uint64_t group) {
    std::ranges::fill(lane_of(result, group, written.footprint.lane_bits),
                      Blend::of(lane_of(images_[source], group, group_bits)).result(*this, instruction.site));
  });
}

// Runs the instruction on codes for the tags, and again on their complements. A byte that comes out the same both
// times is a constant, or is steering data, and so is defined.
bool Definedness::trace_moves(const events::Instruction& instruction, std::vector<Image>& results) {
  const auto& accesses = instruction.declaration.accesses;
  const auto clobbered = [&](const Access& steering) {
    return steers(steering) && std::ranges::any_of(accesses, [&](const Access& other) {
             return other.mode != Mode::read && other.space == steering.space &&
                    shared_bytes(steering.operand.address, steering.footprint, other.operand.address, other.footprint);
           });
  };
  if (std::ranges::any_of(accesses, clobbered)) return false;
  events::Replay::Bases bases{};
  for (const Access& access : accesses) {
    const auto space = static_cast<size_t>(access.space);
    const bool global = access.space == abi::Space::gm;
    // One operand in Global Memory can have a stand-in of its own.
    if (global && (bases[space] != 0 || steers(access) || access.footprint.extent() > largest_stand_in)) return false;
    const uint64_t bytes = global ? access.footprint.extent() : block_.core().memory(access.space).size();
    stand_ins_[space].resize(std::max(stand_ins_[space].size(), bytes + abi::repeat_bytes));
    bases[space] = reinterpret_cast<uintptr_t>(stand_ins_[space].data()) - (global ? access.operand.address : 0);
  }
  std::vector<Tag> palette{defined_tag};
  const auto code_of = [&](Tag tag) {
    const size_t code = std::ranges::find(palette, tag) - palette.begin();
    if (code == palette.size() && code < UINT8_MAX) palette.push_back(tag);
    return code < palette.size() ? code : 0;
  };
  const auto each_run = [&](auto wanted, auto visit) {
    for (size_t i = 0; i < accesses.size(); ++i) {
      if (!wanted(accesses[i])) continue;
      accesses[i].footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t packed) {
        const uintptr_t begin = bases[static_cast<size_t>(accesses[i].space)] + accesses[i].operand.address + offset;
        visit(i, std::span(reinterpret_cast<std::byte*>(begin), bytes), packed);
      });
    }
  };
  for (const std::byte flip : {std::byte{0}, std::byte{0xFF}}) {
    const auto encode = [&](size_t i, std::span<std::byte> run, uint64_t packed) {
      for (std::byte& byte : run) byte = static_cast<std::byte>(code_of(images_[i][packed++])) ^ flip;
    };
    each_run(is_result, encode);
    each_run(is_source, encode);
    each_run(steers, [&](size_t i, std::span<std::byte> run, uint64_t /*packed*/) {
      const abi::Space space = accesses[i].space;
      const size_t address = run.data() - stand_ins_[static_cast<size_t>(space)].data();
      std::memcpy(run.data(), block_.core().memory(space).data() + address, run.size());
    });
    if (!(*instruction.replay)(bases)) return false;
    each_run(is_result, [&](size_t i, std::span<std::byte> run, uint64_t packed) {
      for (const std::byte byte : run) {
        Tag& tag = results[i][packed++];
        const auto code = static_cast<Tag>(byte ^ flip);
        tag = flip == std::byte{0} ? code : tag == code && code < palette.size() ? palette[code] : defined_tag;
      }
    });
  }
  return true;
}

// An undefined choice among defined data is a mix. Beside undefined data, it is taken for padding.
void Definedness::trace_choices(const events::Instruction& instruction, const Access& written, Image& result) {
  const auto& accesses = instruction.declaration.accesses;
  bool padded = false;
  for (size_t i = 0; i < accesses.size(); ++i)
    padded |= is_source(accesses[i]) && Blend::of(images_[i]).undefined() != defined_tag;
  const auto chosen_by = [&](const Blend& choice) {
    return padded && !choice.has_defined() ? choice.undefined() : mixed(choice.undefined(), instruction.site);
  };
  for (size_t i = 0; i < accesses.size(); ++i) {
    if (accesses[i].use != Use::choice) continue;
    const uint32_t bits = accesses[i].footprint.lane_bits;
    if (bits != 0 && written.footprint.lane_bits != 0) {
      for_undefined_lanes(images_[i], bits, [&](uint64_t lane) {
        std::ranges::fill(lane_of(result, lane, written.footprint.lane_bits),
                          chosen_by(Blend::of(lane_of(images_[i], lane, bits))));
      });
    } else if (const Blend choice = Blend::of(images_[i]); choice.undefined() != defined_tag) {
      std::ranges::fill(result, chosen_by(choice));
    }
  }
}

void Definedness::trace(const events::Instruction& instruction, Tag scalar) {
  const auto& accesses = instruction.declaration.accesses;
  const Flow flow = instruction.declaration.flow;
  if (flow == Flow::product) return trace_product(instruction, scalar);
  images_.resize(std::max(images_.size(), accesses.size()));
  std::vector<Image> results(accesses.size());
  for (size_t i = 0; i < accesses.size(); ++i) {
    const Access& access = accesses[i];
    if (access.mode != Mode::write || flow == Flow::permute)
      load(access, images_[i], access.mode == Mode::write ? nullptr : instruction.site);
    if (is_result(access)) results[i].resize(access.footprint.packed_bytes());
    if (const Tag tag = access.use == Use::address ? Blend::of(images_[i]).undefined() : defined_tag;
        tag != defined_tag) {
      report_steering(instruction.site, fmt::format("takes addresses from undefined values in {}", access.role), tag);
    }
  }
  if (instruction.replay == nullptr) return;
  if (flow == Flow::permute && !trace_moves(instruction, results)) {
    for (Image& result : results) std::ranges::fill(result, defined_tag);
  }

  const size_t source = std::ranges::find_if(accesses, is_source) - accesses.begin();
  for (size_t i = 0; i < accesses.size(); ++i) {
    const Access& access = accesses[i];
    if (access.mode == Mode::read) continue;
    if (!is_result(access)) {
      assign(access, access.use == Use::scratch ? left_undefined(instruction.site, access) : defined_tag);
      continue;
    }
    Image& result = results[i];
    if (flow == Flow::copy) {
      std::copy_n(images_[source].begin(), std::min(images_[source].size(), result.size()), result.begin());
    } else if (flow == Flow::fill) {
      std::ranges::fill(result, scalar);
    } else if (flow == Flow::lanewise) {
      trace_lanes(instruction, access, scalar, result);
    } else if (flow == Flow::reduce) {
      trace_groups(instruction, access, result);
    } else if (flow == Flow::permute) {
      trace_choices(instruction, access, result);
    } else if (const Blend first = Blend::of(images_[source]); !first.has_defined()) {
      std::ranges::fill(result, first.undefined());
    }
    if (access.mode == Mode::atomic && accesses[source].space == abi::Space::ub)
      excuse_padding(images_[source], images_[i], result);
    store(access, result);
  }
}

}  // namespace ascsim::check
