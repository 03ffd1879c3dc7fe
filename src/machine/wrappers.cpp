// Knows which calls of the basic API use its reserve of the Unified Buffer, and which may not skip a count of 0.
#include "machine/wrappers.h"

#include <algorithm>
#include <span>
#include <string_view>

#include <fmt/core.h>

namespace ascsim::machine {
namespace {

using Names = std::span<const std::string_view>;

// The guide's two lists, with the older names of their functions.
constexpr std::string_view reserving_on_2201[] = {"AddDeqRelu", "Select"};
// clang-format off
constexpr std::string_view reserving_on_3510[] = {
    "Copy", "Exp", "Ln", "Abs", "Reciprocal", "Sqrt", "Rsqrt", "Relu", "Add", "Sub", "Mul", "Div", "Max", "Min", "Adds",
    "Muls", "Maxs", "Mins", "LeakyRelu", "Subs", "Divs", "Not", "And", "Or", "ShiftLeft", "ShiftRight", "Ands", "Ors",
    "Axpy", "CastDequant", "CastDeq", "AddRelu", "AddReluCast", "AddDeqRelu", "SubRelu", "SubReluCast", "MulAddDst",
    "MulCast", "FusedMulAdd", "MulAddRelu", "FusedMulAddRelu", "Compare", "Compares", "CompareScalar", "Select",
    "GatherMask", "Cast", "Duplicate", "ReduceRepeat", "WholeReduceSum", "WholeReduceMax", "WholeReduceMin",
    "RepeatReduceSum", "ReduceDataBlock", "BlockReduceSum", "BlockReduceMax", "BlockReduceMin", "ReducePairElem",
    "PairReduceSum"};

// The other calls whose pages decline to promise that dav-3510 skips a count of 0.
constexpr std::string_view also_emulated[] = {
    "Gather", "Scatter", "CreateVecIndex", "ReduceSum", "ReduceMax", "ReduceMin", "Truncate", "MulsCast", "ExpSub",
    "AbsSub"};
// clang-format on

bool is_among(const Core& core, Names names) { return std::ranges::find(names, core.site()->call) != names.end(); }

}  // namespace

void check_zero_count(Core& core) {
  if (is_among(core, reserving_on_3510) || is_among(core, also_emulated))
    core.warn(abi::Fault::bad_parameter, "is given a count of 0, which dav-3510 does not promise to skip");
}

// Its page recommends lists of tensors' addresses, and the vendor's own operators put no barrier around those.
bool is_ordered_on_addresses(const Core& core) { return std::string_view(core.site()->call) == "TransDataTo5HD"; }

void check_reserve(Core& core) {
  const chips::Architecture& chip = core.architecture();
  const Names names = chip.number == 2201 ? Names(reserving_on_2201) : Names(reserving_on_3510);
  if ((core.kernel().flags & abi::no_api_reserve) != 0) {
    if (!is_among(core, names)) return;
    core.complain(
        report::Severity::error, report::Kind::bad_parameter,
        fmt::format("needs the API's reserve of the Unified Buffer in this form on {}, so the chip's compiler "
                    "refuses it with --cce-disable-asc-reserved-ubuf",
                    chip.name));
    return;
  }
  if (chip.reserves_are_private) return;  // an allocator that takes them has had its warning
  const uint32_t taken = core.buffers().spare_memory(core, abi::Space::ub).begin;
  const uint32_t limit = chip.ub - chip.ub_api_reserve;
  if (taken <= limit || !is_among(core, names)) return;
  core.complain(report::Severity::warning, report::Kind::capacity,
                fmt::format("keeps data in {} bytes of the Unified Buffer that must be left free, and buffers leave {}",
                            chip.ub_api_reserve, chip.ub - std::min(taken, chip.ub)),
                {{{}, fmt::format("it may overwrite a buffer; allocate at most {} bytes", limit)}});
}

}  // namespace ascsim::machine
