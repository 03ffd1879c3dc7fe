// What becomes of freed Global Memory: who can still reach it, and how long its pages and addresses stay.
#include "machine/global_memory.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cstring>
#include <set>

namespace ascsim::machine {
namespace {

constexpr abi::Site site{"a.cpp", "aclrtFree", 1, 1};

uintptr_t number(void* address) { return reinterpret_cast<uintptr_t>(address); }

bool has_page(void* address) {
  unsigned char resident = 0;
  // qemu-user's mincore takes only addresses that can be read. Opening them brings in no page.
  EXPECT_EQ(mprotect(address, 1, PROT_READ | PROT_WRITE), 0) << "the address is not reserved";
  EXPECT_EQ(mincore(address, 1, &resident), 0);
  return (resident & 1) != 0;
}

TEST(GlobalMemory, StaysForTheLaunchesQueuedWhileItWasAllocated) {
  GlobalMemory memory;
  const GlobalMemory::Lease before = memory.lease();
  void* address = memory.allocate(64, 64);
  std::memset(address, 1, 64);
  GlobalMemory::Lease first = memory.lease();
  GlobalMemory::Lease second = memory.lease();
  EXPECT_TRUE(memory.release(address, &site));
  EXPECT_FALSE(memory.release(address, &site));
  const GlobalMemory::Lease after = memory.lease();

  EXPECT_EQ(memory.find(number(address)), nullptr);
  EXPECT_EQ(memory.find(number(address), *before), nullptr);
  EXPECT_EQ(memory.nearest(number(address), *after), nullptr);
  EXPECT_NE(memory.nearest(number(address) + 100, *second), nullptr);
  second.reset();
  EXPECT_NE(memory.find(number(address), *first), nullptr);
  EXPECT_TRUE(has_page(address));
  first.reset();
  EXPECT_FALSE(has_page(address));
  EXPECT_EQ(memory.freed(number(address) + 63).value_or(FreedAllocation{}).site, &site);
}

TEST(GlobalMemory, ReservesTheLatestFreedAddressesOnly) {
  GlobalMemory memory;
  std::set<void*> addresses;
  for (size_t i = 0; i < 10'000; ++i) {
    void* address = memory.allocate(64, 64);
    ASSERT_TRUE(addresses.insert(address).second || i > 4096);
    memory.release(address, &site);
  }
  size_t reserved = 0;
  for (void* address : addresses) reserved += memory.freed(number(address)).has_value() ? 1 : 0;
  EXPECT_EQ(reserved, 4096U);
}

}  // namespace
}  // namespace ascsim::machine
