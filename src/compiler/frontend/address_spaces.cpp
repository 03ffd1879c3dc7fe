// The one place that reaches into Clang's internals.
//
// Clang asks its TargetInfo which address spaces convert. The host's class is private to Clang, so it cannot be
// derived from, and a forwarding wrapper would have to track some hundred virtual functions. Instead the live object
// gets a copy of its virtual table with one entry replaced. This relies on the Itanium C++ ABI.
#include <clang/Basic/TargetInfo.h>

#include <array>
#include <cstring>

#include "ascsim/abi/base.h"
#include "compiler/frontend/frontend.h"

namespace ascsim::compiler {
namespace {

using clang::LangAS;

bool is(LangAS space, abi::Space which) { return space == clang::getLangASFromTargetAS(static_cast<unsigned>(which)); }

// Whether a pointer into `from` converts to one into `to`. Launches and string literals need generic to __gm__, and
// string literals also to __ubuf__; see ub_pointers.cpp.
bool converts(const clang::TargetInfo* /*target*/, LangAS to, LangAS from) {
  if (to == LangAS::Default && (is(from, abi::Space::gm) || is(from, abi::Space::ub))) return true;
  return to == from || ((is(to, abi::Space::gm) || is(to, abi::Space::ub)) && from == LangAS::Default);
}

size_t slot_of_conversion_query() {
  const auto member = &clang::TargetInfo::isAddressSpaceSupersetOf;
  uintptr_t offset = 0;  // plus 1 on x86
  std::memcpy(&offset, &member, sizeof offset);
  return offset / sizeof(void*);
}

}  // namespace

void allow_address_space_conversions(clang::TargetInfo& target) {
  constexpr size_t header = 2;   // the offset to the top, and the type's information
  constexpr size_t slots = 192;  // more than any target has; the surplus is never called
  static std::array<void*, header + slots> table;

  void** live = nullptr;
  std::memcpy(static_cast<void*>(&live), static_cast<const void*>(&target), sizeof live);
  std::memcpy(static_cast<void*>(table.data()), static_cast<const void*>(live - header), sizeof table);
  table.at(header + slot_of_conversion_query()) = reinterpret_cast<void*>(&converts);
  live = &table[header];
  std::memcpy(static_cast<void*>(&target), static_cast<const void*>(&live), sizeof live);
}

}  // namespace ascsim::compiler
