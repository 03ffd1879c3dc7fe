// Sorts and merges records. Of equal scores, the earlier comes first.
#include "isa/sort.h"

#include <algorithm>
#include <vector>

#include "isa/overlap.h"
#include "isa/ranking.h"
#include "isa/repeats.h"
#include "isa/simd.h"

namespace ascsim::isa {
namespace {

using abi::merge_lists;
using events::Mode;
using Record = uint64_t;
using Counts = std::array<uint16_t, merge_lists>;

constexpr uint32_t sort_lanes = 32;
constexpr std::array<const char*, merge_lists> list_roles{"src1", "src2", "src3", "src4"};

// `Score` is the signed integer of the score's size. Assumed: the two zeros are equal, and a NaN beats every number.
template <class Score>
Score rank_of(Score bits) {
  const Ranking<Score> ranking(sizeof(Score) == 2 ? abi::Type::f16 : abi::Type::f32, false);
  const Score rank = ranking.rank(bits == std::numeric_limits<Score>::min() ? 0 : bits);
  return std::min<Score>(rank, ranking.best_number() + 1);
}

// A record's place is the count of those that come before it, which takes no branch to find.
template <class Score>
[[gnu::always_inline]] inline void sort_repeat(std::byte* dst, const std::byte* scores, const std::byte* indices) {
  std::array<int32_t, sort_lanes> ranks;
  for (size_t i = 0; i < sort_lanes; ++i) ranks[i] = rank_of(simd::load<Score>(scores, i));
  std::array<uint32_t, sort_lanes> places{};
  for (uint32_t other = 0; other < sort_lanes; ++other) {
    for (uint32_t i = 0; i < sort_lanes; ++i) {
      places[i] += static_cast<uint32_t>(other < i ? ranks[other] >= ranks[i] : ranks[other] > ranks[i]);
    }
  }
  std::array<Record, sort_lanes> sorted;
  for (size_t i = 0; i < sort_lanes; ++i) {
    sorted[places[i]] =
        Record{simd::load<uint32_t>(indices, i)} << 32 | simd::load<std::make_unsigned_t<Score>>(scores, i);
  }
  std::memcpy(dst, sorted.data(), sizeof sorted);
}

// Appends to `out`, and returns how many records it took from each list.
template <class Score>
Counts merge(const std::array<const std::byte*, merge_lists>& lists, const abi::MergeSort& call,
             std::vector<Record>& out) {
  constexpr int64_t exhausted = INT64_MIN;
  Counts taken{};
  // The low bits hold the list, so that the highest head names the one to take from, and the first of equals wins.
  const auto head = [&](size_t list) {
    if (taken[list] == call.lengths[list]) return exhausted;
    const auto score = static_cast<Score>(simd::load<Record>(lists[list], taken[list]));
    return int64_t{rank_of(score)} * merge_lists + static_cast<int64_t>(merge_lists - 1 - list);
  };
  std::array<int64_t, merge_lists> heads{head(0), head(1), head(2), head(3)};
  for (int64_t best = 0; (best = std::ranges::max(heads)) != exhausted;) {
    const size_t list = merge_lists - 1 - static_cast<uint64_t>(best) % merge_lists;
    out.push_back(simd::load<Record>(lists[list], taken[list]++));
    heads[list] = head(list);
    if (call.suspends && heads[list] == exhausted) break;
  }
  return taken;
}

// Several repeats step through one run of equal lists.
void check_repeatable(const abi::MergeSort& call) {
  const auto require = [&](bool holds, const char* what) {
    if (!holds) fail(abi::Fault::bad_parameter, "is given repeatTimes = {}, which needs {}", call.repeats, what);
  };
  require(call.valid_bits == 15, "validBit = 15");
  require(!call.suspends, "ifExhaustedSuspension = false");
  for (size_t list = 1; list < merge_lists; ++list) {
    require(call.lengths[list] == call.lengths[0], "four lists of the same length");
    require(call.lists[list].address == call.lists[list - 1].address + call.lengths[0] * sizeof(Record),
            "each list to start where the one before ends");
  }
}

}  // namespace

Sort32::Sort32(const abi::Sort32& call, Context& context) : call_(call) {
  check_repeats(context, call.repeats);
  const uint64_t count = uint64_t{sort_lanes} * call.repeats;
  const ByteRange records{call.dst.address, count * sizeof(Record)};
  if (records.overlaps({call.scores.address, count * abi::info(call.type).bits / 8}) ||
      records.overlaps({call.indices.address, count * sizeof(uint32_t)})) {
    context.warn(abi::Fault::bad_parameter, "is given a dst that overlaps a source, which the chip does not promise");
  }
}

void Sort32::declare(events::Declaration& out) const {
  out.work = events::Work::sorting;
  const uint64_t count = uint64_t{sort_lanes} * call_.repeats;
  out.flow = events::Flow::permute;
  // Each repeat is one lane, so that an undefined score spoils only its own.
  const uint32_t score_bits = abi::info(call_.type).bits;
  const events::Footprint scores{.run_bytes = count * score_bits / 8, .lane_bits = sort_lanes * score_bits};
  const events::Footprint records{.run_bytes = count * sizeof(Record), .lane_bits = sort_lanes * 8 * sizeof(Record)};
  out.accesses.push_back(events::Access{"src0", Mode::read, call_.scores, scores}.as(events::Use::choice));
  out.accesses.push_back({"src1", Mode::read, call_.indices, {count * sizeof(uint32_t)}});
  out.accesses.push_back({"dst", Mode::write, call_.dst, records});
}

void Sort32::execute(Context& context) const {
  const size_t score_bytes = abi::info(call_.type).bits / 8;
  const auto sort = score_bytes == 2 ? simd::tuned<sort_repeat<int16_t>>() : simd::tuned<sort_repeat<int32_t>>();
  for (size_t first = 0; first < size_t{sort_lanes} * call_.repeats; first += sort_lanes) {
    sort(context.at(call_.dst) + first * sizeof(Record), context.at(call_.scores) + first * score_bytes,
         context.at(call_.indices) + first * sizeof(uint32_t));
  }
}

MergeSort::MergeSort(const abi::MergeSort& call, Context& context) : call_(call) {
  check_repeats(context, call.repeats);
  if (call.valid_bits != 3 && call.valid_bits != 7 && call.valid_bits != 15) {
    fail(abi::Fault::bad_parameter, "is given validBit = {}, and takes 3, 7 or 15", call.valid_bits);
  }
  for (size_t list = 0; list < merge_lists; ++list) {
    if ((call.valid_bits >> list & 1) == 0) call_.lengths[list] = 0;
    require_range("elementLengths", call_.lengths[list], 0, 4095);
    total_bytes_ += call_.lengths[list] * sizeof(Record);
  }
  if (call.repeats > 1) check_repeatable(call);
}

void MergeSort::declare(events::Declaration& out) const {
  out.work = events::Work::sorting;
  out.flow = events::Flow::permute;
  out.sets_result = true;
  for (size_t list = 0; list < merge_lists; ++list) {
    if (call_.lengths[list] == 0) continue;
    const events::Footprint records{call_.lengths[list] * sizeof(Record), call_.repeats, total_bytes_};
    events::Access read{list_roles[list], Mode::read, call_.lists[list], records, abi::Space::ub, sizeof(Record)};
    out.accesses.push_back(read);
    // Only the score of a record decides its place.
    read.footprint = {abi::info(call_.type).bits / 8U, call_.lengths[list], sizeof(Record), call_.repeats,
                      total_bytes_};
    out.accesses.push_back(read.as(events::Use::choice));
  }
  // How much a merge that suspends writes depends on the scores.
  if (!call_.suspends) out.accesses.push_back({"dst", Mode::write, call_.dst, {total_bytes_ * call_.repeats}});
}

void MergeSort::execute(Context& context) const {
  if (call_.repeats == 0) return;
  std::vector<Record> merged;
  merged.reserve(total_bytes_ / sizeof(Record) * call_.repeats);
  Counts taken{};
  for (size_t repeat = 0; repeat < call_.repeats; ++repeat) {
    std::array<const std::byte*, merge_lists> lists{};
    for (size_t list = 0; list < merge_lists; ++list) {
      if (call_.lengths[list] != 0) lists[list] = context.at(call_.lists[list]) + repeat * total_bytes_;
    }
    taken = call_.type == abi::Type::f16 ? merge<int16_t>(lists, call_, merged) : merge<int32_t>(lists, call_, merged);
  }
  context.registers().reduce.merged = taken;
  context.registers().reduce.merge_suspends = call_.suspends;
  if (merged.empty()) return;

  const uint64_t bytes = merged.size() * sizeof(Record);
  for (size_t list = 0; list < merge_lists; ++list) {
    const uint64_t read = (call_.repeats - 1) * total_bytes_ + call_.lengths[list] * sizeof(Record);
    require_apart("dst", {call_.dst.address, bytes}, list_roles[list], {call_.lists[list].address, read});
  }
  std::byte* dst = call_.suspends ? context.touch({"dst", Mode::write, call_.dst, {bytes}}) : context.at(call_.dst);
  std::memcpy(dst, merged.data(), bytes);
}

}  // namespace ascsim::isa
