// Keeps the shadows of a core's memories, and the taints of its scalar values.
#include "check/definedness.h"

#include <bit>

namespace ascsim::check {
namespace {

using abi::Space;
using events::Access;
using events::Mode;
using events::Use;

constexpr uint64_t largest_on_chip = uint64_t{1} << 20;  // only what a kernel touches takes memory

// How far around a scalar access the defined bytes are looked for.
constexpr uint64_t global_reach = 4096;

std::string in_role(const Access& access) { return *access.role == '\0' ? "" : fmt::format(" ({})", access.role); }

}  // namespace

void Definedness::share_with_cube(Definedness& cube) {
  borrowed_[static_cast<size_t>(Space::l1)] = &cube.on_chip(Space::l1);
  cube.borrowed_[static_cast<size_t>(events::ub_of_seat(block_.core().seat))] = &on_chip(Space::ub);
}

void Definedness::on_begin() {
  for (OnChip& memory : own_) {
    if (memory.touched != 0) memory.shadow->reset(std::exchange(memory.touched, 0));
  }
  read_tags_.clear();
  mixed_tags_.clear();
  taints_.clear();
  marked_.clear();
  argument_ = operand_ = {};
}

inline Definedness::Place Definedness::place_of(const Access& access) {
  if (access.space == Space::gm) {
    Allocation* allocation = allocations_.find(access.operand.address);
    return allocation == nullptr ? Place{} : Place{&allocation->shadow, access.operand.address - allocation->begin};
  }
  std::unique_ptr<Shadow>& shadow = on_chip(access.space).shadow;
  if (shadow == nullptr) shadow = std::make_unique<Shadow>(largest_on_chip);
  return {shadow.get(), access.operand.address};
}

Shadow* Definedness::shadow_behind(const Access& access) { return place_of(access).shadow; }

inline bool Definedness::is_defined(const Access& access) {
  const auto [shadow, begin] = place_of(access);
  const events::Footprint& footprint = access.footprint;
  const uint64_t extent = footprint.extent();
  if (shadow == nullptr || extent == 0 || begin + extent <= shadow->defined_until()) return true;
  if (footprint.dense()) return shadow->defined(begin, begin + extent);
  // Looking at the gaps too is quicker, unless they are wide.
  if (extent <= 256 * footprint.rows * footprint.runs && shadow->defined(begin, begin + extent)) return true;
  bool defined = true;
  footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
    defined = defined && shadow->defined(begin + offset, begin + offset + bytes);
  });
  return defined;
}

void Definedness::assign(const Access& access, Tag tag) {
  if (tag == defined_tag && is_defined(access)) return;
  const auto [shadow, begin] = place_of(access);
  if (shadow == nullptr) return;
  if (access.space != Space::gm) {
    uint64_t& touched = on_chip(access.space).touched;
    touched = std::max(touched, begin + access.footprint.extent());
  }
  access.footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
    if (tag == defined_tag) {
      shadow->define(begin + offset, begin + offset + bytes);
    } else {
      shadow->undefine(begin + offset, begin + offset + bytes, tag);
    }
  });
}

// With a `reader`, bytes that nothing has read yet get that line as their origin.
void Definedness::load(const Access& access, Image& image, const abi::Site* reader) {
  const auto [shadow, begin] = place_of(access);
  image.assign(access.footprint.packed_bytes(), access.footprint.lanes == nullptr ? defined_tag : absent);
  access.footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t packed) {
    const std::span<Tag> tags = std::span(image).subspan(packed, bytes);
    if (shadow == nullptr || shadow->defined(begin + offset, begin + offset + bytes)) {
      std::ranges::fill(tags, defined_tag);
      return;
    }
    shadow->load(begin + offset, tags);
    const auto first = std::ranges::find(tags, unread_tag);
    if (reader == nullptr || first == tags.end()) return;
    const auto stop = std::find_if(first, tags.end(), [](Tag tag) { return tag != unread_tag; });
    const uint64_t address = access.operand.address + offset;
    std::ranges::replace(tags, unread_tag,
                         first_read(reader, access, address + (first - tags.begin()), address + (stop - tags.begin())));
  });
}

void Definedness::store(const Access& access, const Image& image) {
  const auto [shadow, begin] = place_of(access);
  if (shadow == nullptr) return;
  if (access.space != Space::gm) {
    uint64_t& touched = on_chip(access.space).touched;
    touched = std::max(touched, begin + access.footprint.extent());
  }
  access.footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t packed) {
    // An atomic update defines nothing, and other cores may be updating the same bytes.
    shadow->store(begin + offset, std::span(image).subspan(packed, bytes), access.mode != Mode::atomic);
  });
}

Tag Definedness::first_read(const abi::Site* site, const Access& access, uint64_t begin, uint64_t end) {
  const abi::Buffer& buffer = access.operand.buffer;
  Tag& tag = read_tags_[{site, access.role, buffer.site}];
  if (tag != defined_tag) return tag;
  Origin origin{.read = location(site), .buffer = location(buffer.site), .kernel = block_.core().kernel->name};
  if (access.space == Space::gm) {
    const Allocation& allocation = *allocations_.find(begin);
    origin.buffer = allocation.origin;
    origin.story = fmt::format("{} reads bytes of a {}-byte allocation in Global Memory{} that nothing has written",
                               events::subject(site), allocation.bytes, in_role(access));
  } else {
    origin.story = fmt::format("{} reads {}{}, which nothing has written", events::subject(site),
                               describe_bytes(begin, end, access.space, buffer), in_role(access));
  }
  return tag = tag_of(origin);
}

Tag Definedness::left_undefined(const abi::Site* site, const Access& access) {
  Tag& tag = read_tags_[{site, access.role, nullptr}];
  if (tag != defined_tag) return tag;
  return tag = tag_of({.read = location(site),
                       .story = fmt::format("{} leaves {} undefined", events::subject(site), access.role),
                       .buffer = location(access.operand.buffer.site),
                       .kernel = block_.core().kernel->name});
}

Tag Definedness::mixed(Tag tag, const abi::Site* site) {
  if ((tag & mixed_bit) != 0) return tag;
  Tag& result = mixed_tags_[{tag, site}];
  if (result != defined_tag) return result;
  Origin origin = origin_of(tag);
  origin.mixed = location(site);
  origin.mixer = *site->call == '\0' || std::string_view(site->call) == "SetValue" ? "scalar code" : site->call;
  return result = tag_of(origin) | mixed_bit;
}

Tag Definedness::tag_of_taint(abi::Taint taint, const abi::Site* site) {
  Tag tag = defined_tag;
  for (abi::Taint bits = taint >> 1; bits != 0 && (tag & mixed_bit) == 0; bits &= bits - 1) {
    const Tag next = taints_[std::countr_zero(bits)];
    if (tag == defined_tag || (next & mixed_bit) != 0) tag = next;
  }
  return tag != defined_tag && (taint & abi::defined_data) != 0 ? mixed(tag, site) : tag;
}

Tag Definedness::tag_of_story(const abi::Site* site, const char* what) {
  Tag& tag = read_tags_[{site, what, nullptr}];
  if (tag != defined_tag) return tag;
  return tag = tag_of({.read = location(site),
                       .story = fmt::format("{} {}", events::subject(site), what),
                       .kernel = block_.core().kernel->name});
}

// Code that loads a whole word of a bit mask goes on to pick out the bits that it wants, so one defined byte will do.
Tag Definedness::tag_of_load(const Access& access, const abi::Site* site) {
  if (is_defined(access)) return defined_tag;
  images_.resize(std::max<size_t>(images_.size(), 1));
  load(access, images_[0], site);
  if (std::ranges::count(images_[0], defined_tag) != 0) return defined_tag;
  return std::ranges::max(images_[0], {}, [](Tag each) { return each & mixed_bit; });
}

// Past 31 sources in one block, the last bit stands for the newest.
abi::Taint Definedness::taint_of(Tag tag) {
  size_t bit = std::ranges::find(taints_, tag) - taints_.begin();
  if (bit == taints_.size()) {
    if (taints_.size() == 31) taints_.pop_back();
    bit = taints_.size();
    taints_.push_back(tag);
  }
  return abi::Taint{2} << bit;
}

void Definedness::report_steering(const abi::Site* site, std::string_view what, Tag tag) {
  if (block_.is_new(site, report::Kind::uninitialized))
    block_.add(site, report::Kind::uninitialized, what, trail(origin_of(tag), true));
}

void Definedness::on_undefined(const events::Step& step, abi::Steered what, abi::Taint taint) {
  if (what == abi::Steered::argument && std::string_view(step.site->call) != "operator[]") {
    argument_ = {step, tag_of_taint(taint, step.site)};
    return;
  }
  report_steering(
      step.site,
      what == abi::Steered::branch ? "branches on an undefined value" : "takes its address from an undefined value",
      tag_of_taint(taint & ~abi::defined_data, step.site));
}

void Definedness::on_execute(const events::Instruction& instruction) {
  const auto& accesses = instruction.declaration.accesses;
  const Tag scalar = operand_.step.call == instruction.call ? operand_.tag : defined_tag;
  if (scalar != defined_tag || !std::ranges::all_of(accesses, [&](const Access& access) {
        return access.mode == Mode::write || is_defined(access);
      })) {
    trace(instruction, scalar);
    return;
  }
  for (const Access& access : accesses) {
    if (access.mode == Mode::write)
      assign(access, access.use == Use::scratch ? left_undefined(instruction.site, access) : defined_tag);
  }
}

void Definedness::on_scalar(const events::Scalar& scalar) {
  if (scalar.access.mode == Mode::write) assign(scalar.access, tag_of_taint(scalar.stored, scalar.site));
}

void Definedness::limit(const events::Scalar& scalar, events::Leeway& leeway) {
  const Access& access = scalar.access;
  const auto [shadow, begin] = place_of(access);
  if (shadow == nullptr || (access.mode != Mode::read && leeway.reported)) return;
  const uint64_t end = begin + access.footprint.run_bytes;
  if (!shadow->defined(begin, end)) {
    const Tag tag = tag_of_load(access, scalar.site);
    if (tag == defined_tag) {
      leeway.end = leeway.begin;
    } else {
      leeway.loaded = taint_of(tag);
    }
    return;
  }

  const uint64_t base = access.operand.address - begin;
  uint64_t low = leeway.begin - base;
  uint64_t high = leeway.end - base;
  if (high <= shadow->defined_until() || low >= high) return;
  if (access.space == Space::gm) {
    if (end > shadow->defined_until()) low = std::max(low, begin - std::min(begin, global_reach));
    high = std::min(high, std::max(end + global_reach, shadow->defined_until()));
  }
  const uint64_t known = shadow->defined_until();
  const uint64_t stop = shadow->first_undefined(std::min(high, std::max(end, known)), high);
  // A store that is filling fresh memory has to be seen.
  if (access.mode != Mode::read && stop == end && stop < high) {
    leeway.reported = true;
    return;
  }
  leeway.begin = base + (begin <= known ? low : shadow->defined_since(low, begin));
  leeway.end = base + stop;
}

}  // namespace ascsim::check
