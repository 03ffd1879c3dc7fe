// Works out which results of a matrix product are undefined, a row and a column at a time.
//
// A row or column that is undefined from end to end, beside others that are not, is taken for padding: its results are
// undefined, and no mix. So is any beyond those asked for. Undefined data anywhere else is mixed into its results.
#include "check/definedness.h"
#include "events/product.h"

namespace ascsim::check {
namespace {

using events::Access;
using events::Lines;
using events::Product;

constexpr uint64_t result_bytes = Product::result_bytes;
constexpr uint64_t row_bytes = Lines::per_group * result_bytes;

bool is_mixed(Tag tag) { return (tag & mixed_bit) != 0; }

// A mix outranks padding, and padding outranks defined data.
Tag worse(Tag a, Tag b) { return a == defined_tag || (is_mixed(b) && !is_mixed(a)) ? b : a; }

// Calls visit(first, end, tag) for each run of equal tags.
template <class Visit>
void for_each_run(std::span<const Tag> tags, Visit visit) {
  for (size_t first = 0, end = 0; first < tags.size(); first = end) {
    while (end < tags.size() && tags[end] == tags[first]) ++end;
    visit(first, end, tags[first]);
  }
}

}  // namespace

class Definedness::ProductTrace {
 public:
  ProductTrace(Definedness& check, const events::Instruction& instruction)
      : check_(check),
        site_(instruction.site),
        accesses_(instruction.declaration.accesses.data(), instruction.declaration.accesses.size()),
        product_(*instruction.declaration.product),
        result_(check.place_of(accesses_.back())),
        accumulates_(accesses_.size() > product_.sources.size() + 1),
        rows_(product_.rows().padded),
        columns_(product_.columns().padded) {}

  void run(Tag scalar) {
    std::ranges::fill(rows_, scalar);
    for (size_t i = 0; i < product_.sources.size(); ++i) {
      if (!check_.is_defined(accesses_[i])) read_source(i);
    }
    const Access& written = accesses_.back();
    uint64_t& touched = check_.on_chip(written.space).touched;
    touched = std::max(touched, result_.begin + written.footprint.extent());
    if (!accumulates_) {
      check_.assign(written, defined_tag);
    } else if (!check_.is_defined(written)) {
      read_accumulator();
    }
    for (uint32_t panel = 0; panel < product_.columns().groups(); ++panel) write_panel(panel);
  }

 private:
  struct Line {
    Tag tag = defined_tag;
    bool has_defined = false;
  };

  // Of the undefined byte at `at`.
  Tag tag_at(const Access& access, const Shadow& shadow, uint64_t at, uint64_t end) {
    Tag tag = defined_tag;
    shadow.load(at, std::span(&tag, 1));
    return tag != unread_tag ? tag : check_.first_read(site_, access, at, shadow.first_defined(at, end));
  }

  // Whether the other factor has nothing but zeros to multiply this byte of a line by.
  bool meets_zeros(size_t source, uint32_t byte) {
    if (!product_.zero_absorbs || source > 1) return false;
    const Lines& lines = product_.sources[1 - source].lines;
    std::vector<std::optional<bool>>& known = zeros_[source];
    known.resize(size_t{lines.chunks()} * lines.chunk_bytes);
    if (const std::optional<bool> zeros = known[byte]; zeros.has_value()) return *zeros;
    const auto [shadow, begin] = check_.place_of(accesses_[1 - source]);
    const std::span<const std::byte> memory = check_.block_.core().memory(accesses_[1 - source].space);
    bool zeros = false;
    for (uint32_t line = 0; line < lines.count; ++line) {
      const uint64_t at = begin + lines.offset(line, byte / lines.chunk_bytes) + byte % lines.chunk_bytes;
      if (!shadow->defined(at, at + 1)) continue;
      zeros = memory[at] == std::byte{0};
      if (!zeros) break;
    }
    known[byte] = zeros;
    return zeros;
  }

  // Adds one chunk, which begins `first_byte` bytes along its line.
  void read_chunk(size_t source, const Shadow& shadow, uint64_t begin, uint64_t end, uint32_t first_byte, Line& line) {
    line.has_defined = line.has_defined || shadow.first_defined(begin, end) != end;
    if (is_mixed(line.tag)) return;
    const uint64_t mix = shadow.first_mixed(begin, end);
    uint64_t at = mix != end || line.tag != defined_tag ? mix : shadow.first_undefined(begin, end);
    while (at != end && meets_zeros(source, first_byte + (at - begin))) at = shadow.first_undefined(at + 1, end);
    if (at != end) line.tag = worse(line.tag, tag_at(accesses_[source], shadow, at, end));
  }

  void read_source(size_t source) {
    const Lines& lines = product_.sources[source].lines;
    const auto [shadow, base] = check_.place_of(accesses_[source]);
    const uint32_t line_bytes = (lines.bits + 7) / 8;
    std::vector<Line> found(lines.padded);
    for (uint32_t first = 0; first < lines.padded; first += Lines::per_group) {
      const std::span<Line> group = std::span(found).subspan(first, std::min(Lines::per_group, lines.padded - first));
      bool any_whole = false;
      for (uint32_t byte = 0; byte < line_bytes; byte += lines.chunk_bytes) {
        uint64_t begin = base + lines.offset(first, byte / lines.chunk_bytes);
        if (shadow->defined(begin, begin + group.size() * lines.chunk_bytes)) {
          any_whole = true;
          continue;
        }
        for (Line& line : group) {
          read_chunk(source, *shadow, begin, begin + std::min(lines.chunk_bytes, line_bytes - byte), byte, line);
          begin += lines.chunk_bytes;
        }
      }
      for (Line& line : group) line.has_defined |= any_whole;
    }

    const bool absent = std::ranges::none_of(std::span(found).first(lines.count), &Line::has_defined);
    std::vector<Tag>& tags = product_.sources[source].side == Product::Side::rows ? rows_ : columns_;
    for (uint32_t i = 0; i < lines.padded; ++i) {
      Tag tag = found[i].tag;
      if (tag == defined_tag) continue;
      if (i >= lines.count) {
        tag &= ~mixed_bit;
      } else if (absent || found[i].has_defined) {
        tag = check_.mixed(tag, site_);
      }
      tags[i] = worse(tags[i], tag);
    }
  }

  [[nodiscard]] uint64_t result_at(uint32_t panel, uint64_t row) const {
    return result_.begin + uint64_t{panel} * product_.panel_stride + row * row_bytes;
  }

  // How many of a panel's columns were asked for.
  [[nodiscard]] uint32_t columns_in(uint32_t panel) const {
    return std::min(Lines::per_group, product_.columns().count - panel * Lines::per_group);
  }

  // What an earlier product left undefined stays as it is. Memory that nothing has written is no such padding.
  void read_accumulator() {
    const Access& access = accesses_[product_.sources.size()];
    Shadow& shadow = *result_.shadow;
    for (uint32_t panel = 0; panel < product_.columns().groups(); ++panel) {
      const uint64_t end = result_at(panel, product_.rows().count);
      for (uint64_t at = result_at(panel, 0); (at = shadow.first_undefined(at, end)) != end;) {
        const uint64_t row = (at - result_at(panel, 0)) / row_bytes;
        const uint64_t stop = result_at(panel, row) + columns_in(panel) * result_bytes;
        Tag tag = defined_tag;
        if (at < stop && rows_[row] == defined_tag) shadow.load(at, std::span(&tag, 1));
        if (tag == unread_tag) {
          tag = check_.mixed(tag_at(access, shadow, at, result_.begin + access.footprint.extent()), site_);
          for (; at < stop; at += result_bytes) {
            const uint64_t column = panel * Lines::per_group + at % row_bytes / result_bytes;
            if (columns_[column] == defined_tag) shadow.undefine(at, at + result_bytes, tag);
          }
        }
        at = result_at(panel, row + 1);
      }
    }
  }

  // Padding does not hide a mix that an accumulator already holds.
  void undefine(uint64_t begin, uint64_t end, Tag tag) {
    Shadow& shadow = *result_.shadow;
    if (!accumulates_ || is_mixed(tag) || shadow.first_mixed(begin, end) == end)
      return shadow.undefine(begin, end, tag);
    for (; begin < end; begin += result_bytes) {
      const uint64_t stop = begin + result_bytes;
      if (shadow.first_mixed(begin, stop) == stop) shadow.undefine(begin, stop, tag);
    }
  }

  // Where padding crosses a mix, the result is padding.
  void write_panel(uint32_t panel) {
    const auto columns = std::span(columns_).subspan(size_t{panel} * Lines::per_group, Lines::per_group);
    const auto cross = [&](uint64_t row, Tag of_row, uint32_t column) {
      const Tag tag = worse(of_row, columns[column]);
      const bool padding = row >= product_.rows().count || column >= columns_in(panel) ||
                           (of_row != defined_tag && !is_mixed(of_row)) ||
                           (columns[column] != defined_tag && !is_mixed(columns[column]));
      return static_cast<Tag>(padding ? tag & ~mixed_bit : tag);
    };
    const auto write_rows = [&](uint64_t first, uint64_t end, Tag of_row) {
      std::array<Tag, Lines::per_group> tags;
      for (uint32_t column = 0; column < tags.size(); ++column) tags[column] = cross(first, of_row, column);
      for_each_run(tags, [&](uint64_t left, uint64_t right, Tag tag) {
        if (tag == defined_tag) return;
        if (right - left == tags.size()) return undefine(result_at(panel, first), result_at(panel, end), tag);
        for (uint64_t row = first; row < end; ++row)
          undefine(result_at(panel, row) + left * result_bytes, result_at(panel, row) + right * result_bytes, tag);
      });
    };
    const uint64_t asked = product_.rows().count;
    for_each_run(std::span(rows_).first(asked), write_rows);
    for_each_run(std::span(rows_).subspan(asked),
                 [&](uint64_t first, uint64_t end, Tag tag) { write_rows(asked + first, asked + end, tag); });
  }

  Definedness& check_;
  const abi::Site* site_;
  std::span<const Access> accesses_;
  const Product& product_;
  Place result_;
  bool accumulates_;
  std::vector<Tag> rows_;
  std::vector<Tag> columns_;
  std::array<std::vector<std::optional<bool>>, 2> zeros_;
};

void Definedness::trace_product(const events::Instruction& instruction, Tag scalar) {
  if (instruction.replay != nullptr) ProductTrace(*this, instruction).run(scalar);
}

}  // namespace ascsim::check
