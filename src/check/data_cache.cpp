// Follows which lines the data cache holds, and which of their bytes are newer or older than Global Memory's.
#include "check/data_cache.h"

#include <bit>

namespace ascsim::check {
namespace {

using events::Mode;

constexpr report::Kind kind = report::Kind::cache_coherence;
constexpr uint64_t line_bytes = DataCache::line_bytes;

uint64_t line_of(uint64_t address) { return address / line_bytes * line_bytes; }

// The bits of the bytes [begin, end) that lie in a line.
uint64_t bits_in(uint64_t line, uint64_t begin, uint64_t end) {
  if (end <= line || begin >= line + line_bytes) return 0;
  const uint64_t all = ~uint64_t{0};
  return (begin > line ? all << (begin - line) : all) & (end < line + line_bytes ? ~(all << (end - line)) : all);
}

uint64_t bits_in(uint64_t line, const Stretch& stretch) {
  uint64_t bits = 0;
  uint64_t run = stretch.count == 1 || line < stretch.begin ? 0 : (line - stretch.begin) / stretch.stride;
  for (; run < stretch.count && stretch.begin + run * stretch.stride < line + line_bytes; ++run) {
    const uint64_t begin = stretch.begin + run * stretch.stride;
    bits |= bits_in(line, begin, begin + stretch.bytes);
  }
  return bits;
}

}  // namespace

template <class Visit>
void DataCache::for_held_lines(const Stretch& stretch, Visit visit) {
  if (!hull_.meets({stretch.begin, stretch.end()})) return;
  const auto offer = [&](Line& line) {
    if (const uint64_t bits = line.begin == 0 ? 0 : bits_in(line.begin, stretch); bits != 0) visit(line, bits);
  };
  if ((stretch.end() - stretch.begin) / line_bytes > held_.size()) {
    for (Line* line : held_) offer(*line);
    return;
  }
  for (uint64_t begin = line_of(stretch.begin); begin < stretch.end(); begin += line_bytes) {
    if (place_of(begin).begin == begin) offer(place_of(begin));
  }
}

void DataCache::on_flush(uint64_t address) {
  if (address == 0) {
    for (Line* line : held_) *line = {};
    held_.clear();
  } else if (Line& line = place_of(address); line.begin == line_of(address)) {
    line = {.listed = true};
  }
}

void DataCache::on_discard(const events::Step& step) {
  for (const Line* line : held_) {
    if (line->dirty == 0 || !block_.is_new(step.site, kind)) continue;
    block_.add(
        step.site, kind,
        fmt::format("drops bytes that {} has changed only in the core's data cache", other_subject(line->stored)),
        {{location(line->stored), "stored here, through the cache: " + describe(*line, line->dirty)},
         {{}, "the chip may or may not have written them back; flush them first with asc_dcci_single"}});
  }
}

inline void DataCache::use(const events::Scalar& scalar, uint64_t begin, uint64_t bits, bool writes_in_flight) {
  Line& line = place_of(begin);
  if (line.begin != begin) {
    if (!line.listed) held_.push_back(&line);
    line = {.begin = begin, .filled = scalar.site, .listed = true};
    if (writes_in_flight) {
      pipes_.for_writes_in_flight(
          {begin, begin + line_bytes}, [&](const abi::Site* site, uint64_t address, const events::Footprint& shape) {
            uint64_t written = 0;
            for_each_stretch(address, shape, [&](const Stretch& stretch) { written |= bits_in(begin, stretch); });
            if ((written & ~bits) != 0) line.overwritten = site;  // the same bytes are a pipe-race
            line.stale |= written & ~bits;
          });
    }
  }
  if (scalar.access.mode == Mode::read) {
    if ((line.stale & bits) != 0) report_stale(scalar, line, line.stale & bits);
    return;
  }
  line.stale &= ~bits;
  if (line.stale != 0) report_stale(scalar, line, line.stale);
  line.dirty |= bits;
  line.stored = scalar.site;
}

void DataCache::on_scalar(const events::Scalar& scalar) {
  const events::Access& access = scalar.access;
  if (access.space != abi::Space::gm) return;
  if (!scalar.cached) return bypass(scalar.site, access);
  const Range lines{line_of(access.operand.address),
                    line_of(access.operand.address + access.footprint.extent() - 1) + line_bytes};
  hull_ = held_.empty() ? lines : Range{std::min(hull_.begin, lines.begin), std::max(hull_.end, lines.end)};
  bool writes_in_flight = false;
  pipes_.for_writes_in_flight(lines, [&](auto&&... /*write*/) { writes_in_flight = true; });
  access.footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
    const uint64_t begin = access.operand.address + offset;
    for (uint64_t line = line_of(begin); line < begin + bytes; line += line_bytes) {
      use(scalar, line, bits_in(line, begin, begin + bytes), writes_in_flight);
    }
  });
}

void DataCache::bypass(const abi::Site* site, const events::Access& access, bool by_other_core) {
  if (access.space != abi::Space::gm || held_.empty()) return;
  for_each_stretch(access.operand.address, access.footprint, [&](const Stretch& stretch) {
    for_held_lines(stretch, [&](Line& line, uint64_t bits) {
      if (access.mode == Mode::read) {
        if ((line.dirty & bits) != 0) report_dirty(site, access.mode, line, line.dirty & bits);
      } else if (line.dirty != 0) {
        report_dirty(site, access.mode, line, bits);
      } else {
        line.stale |= bits;
        line.overwritten = site;
        line.by_other_core = by_other_core;
      }
    });
  });
}

// A dirty line has been reported already, as a conflict between the two cores.
void DataCache::outdate(const Touch& write) {
  for_held_lines(write.where, [&](Line& line, uint64_t bits) {
    if (line.dirty != 0) return;
    line.stale |= bits;
    line.overwritten = write.site;
    line.by_other_core = true;
  });
}

std::vector<Touch> DataCache::dirty_bytes() const {
  std::vector<Touch> touches;
  for (const Line* line : held_) {
    for (uint64_t bits = line->dirty; bits != 0;) {
      const uint64_t first = std::countr_zero(bits);
      const uint64_t count = std::countr_one(bits >> first);
      touches.push_back({{line->begin + first, count}, line->stored, 0, Mode::write, Touch::Path::lingering});
      bits &= ~bits_in(0, first, first + count);
    }
  }
  return touches;
}

std::string DataCache::describe(const Line& line, uint64_t bits) {
  return allocations_.describe(line.begin + std::countr_zero(bits), line.begin + std::bit_width(bits));
}

void DataCache::report_stale(const events::Scalar& scalar, const Line& line, uint64_t bits) {
  if (!block_.is_new(scalar.site, kind)) return;
  const std::string writer =
      fmt::format("{}{}", other_subject(line.overwritten), line.by_other_core ? " on another core" : "");
  block_.add(
      scalar.site, kind,
      scalar.access.mode == Mode::read
          ? fmt::format("can read an old copy, in the core's data cache, of bytes that {} has written", writer)
          : fmt::format("stores into a 64-byte cache line that {} also writes; writing the line back can undo that",
                        writer),
      {{location(line.overwritten), "written here, round the cache: " + describe(line, bits)},
       {location(line.filled), "the line came into the cache here, before that write was known to be complete"},
       {{},
        "wait for the write (HardEvent::MTE3_S, or a barrier between cores), then flush the line with "
        "DataCacheCleanAndInvalid before this access; or keep the two 64 bytes apart"}});
}

void DataCache::report_dirty(const abi::Site* site, Mode mode, const Line& line, uint64_t bits) {
  if (!block_.is_new(site, kind)) return;
  block_.add(
      site, kind,
      mode == Mode::read
          ? fmt::format("reads Global Memory that {} has changed only in the core's data cache",
                        other_subject(line.stored))
          : fmt::format("writes into a 64-byte cache line that {} has left dirty; writing the line back can undo this",
                        other_subject(line.stored)),
      {{location(line.stored), "stored here, through the cache: " + describe(line, line.dirty)},
       {{}, fmt::format("this call {} {}", events::verb(mode), describe(line, bits))},
       {{}, "flush the line with DataCacheCleanAndInvalid after the store, or keep the two 64 bytes apart"}});
}

}  // namespace ascsim::check
