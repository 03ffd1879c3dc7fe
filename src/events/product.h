// Where the rows and columns of a matrix product are, for the instruction and for those who follow its data.
#pragma once

#include <cstdint>

#include <boost/container/static_vector.hpp>

namespace ascsim::events {

// Lines along k: the rows of a left factor, or the columns of a right one. A fractal holds a chunk of each line of a
// group, side by side. Strides are in bytes.
struct Lines {
  static constexpr uint32_t per_group = 16;

  uint32_t count = 0;   // that were asked for
  uint32_t padded = 0;  // that are read
  uint32_t bits = 0;    // of a line, within k
  uint32_t chunk_bytes = 0;
  uint32_t chunk_stride = 0;
  uint32_t group_stride = 0;

  [[nodiscard]] uint32_t groups() const { return (padded + per_group - 1) / per_group; }
  [[nodiscard]] uint32_t chunks() const { return (bits + 8 * chunk_bytes - 1) / (8 * chunk_bytes); }
  [[nodiscard]] uint32_t offset(uint32_t line, uint32_t chunk) const {
    return line / per_group * group_stride + line % per_group * chunk_bytes + chunk * chunk_stride;
  }
};

// A declaration lists the sources first, in order, then a read of the result if it is accumulated, and last its write.
// The result is in panels of 16 columns, each row after row.
struct Product {
  static constexpr uint32_t result_bytes = 4;

  enum class Side : uint8_t { rows, columns };
  struct Source {
    Side side;
    Lines lines;
  };

  // The left factor, the right one, and then whatever else goes into each row or column: scales, indices or a bias.
  boost::container::static_vector<Source, 5> sources;
  uint32_t panel_stride = 0;
  uint32_t element_bits = 0;  // of the left factor
  bool zero_absorbs = false;  // zero times anything is zero, and the factors' lines pair off byte by byte

  [[nodiscard]] const Lines& rows() const { return sources[0].lines; }
  [[nodiscard]] const Lines& columns() const { return sources[1].lines; }
};

}  // namespace ascsim::events
