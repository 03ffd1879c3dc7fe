// Descriptors with values that no sensible call passes.
#include "../support/cube_context.h"
#include "isa/gather.h"
#include "isa/to_fractals.h"
#include "isa/transpose.h"

namespace ascsim::isa {
namespace {

using abi::Space;

class WildDescriptor : public testing::Test {
 protected:
  std::mt19937 random_;
  Cube core_{"dav-3510", random_};
};

// With strides of 0 they are in bounds, and would take minutes.
TEST_F(WildDescriptor, RepeatsPastTheirFieldAreRefused) {
  EXPECT_NO_THROW(TransposeBlocks({.element_bytes = 2, .repeats = 255}, core_));
  EXPECT_THROW(TransposeBlocks({.element_bytes = 2, .repeats = 256}, core_), Fault);
  EXPECT_NO_THROW(GatherMask({.element_bytes = 2, .repeats = 65535}, core_));
  EXPECT_THROW(GatherMask({.element_bytes = 2, .repeats = 65536}, core_), Fault);
}

TEST_F(WildDescriptor, StridesThatAreNotUsedMayBeAnything) {
  constexpr uint64_t wild = UINT64_MAX - 99;
  const abi::FractalCopy column{.ends = {{.space = Space::l1}, {.space = Space::gm}, 1},
                                .matrices = 1,
                                .rows = 2,
                                .columns = 1,
                                .nd_row_stride = wild,
                                .nz_column_stride = wild,
                                .nz_row_stride = 1,
                                .by_columns = true};
  lower_to_fractals(column, core_, [&](const ToFractals& matrix) {
    EXPECT_EQ(matrix.src_stride | matrix.piece_stride, 0U);
    matrix.execute(core_);
  });
  for (size_t row = 0; row < 2; ++row) EXPECT_EQ(core_.memory(Space::l1)[32 * row], core_.memory(Space::gm)[row]);
}

}  // namespace
}  // namespace ascsim::isa
