// Groups of a block's threads, as objects.
#pragma once

#if __ASCSIM_ARCH__ == 3510
#include "simt_api/device_functions.h"

namespace ascsim::simt {

// Some lanes of a warp, ranked in their order.
class Lanes {
 public:
  __simt_callee__ Lanes(uint32_t mask, uint32_t rank, uint32_t siblings)
      : mask_(mask), rank_(rank), siblings_(siblings) {}

  __simt_callee__ void sync() const { meet<Kind::sync>(0, mask_); }
  __simt_callee__ unsigned long long size() const { return __builtin_popcount(mask_); }
  __simt_callee__ unsigned long long num_threads() const { return size(); }
  __simt_callee__ unsigned long long thread_rank() const { return __builtin_popcount(mask_ & lanes_below()); }
  __simt_callee__ unsigned long long meta_group_rank() const { return rank_; }
  __simt_callee__ unsigned long long meta_group_size() const { return siblings_; }

  template <class T>
  __simt_callee__ T shfl(T var, int src_rank) const {
    return value_of(lane_of(static_cast<unsigned int>(src_rank) % size()), var);
  }
  template <class T>
  __simt_callee__ T shfl_up(T var, unsigned int delta) const {
    return value_of(delta <= thread_rank() ? lane_of(thread_rank() - delta) : lane(), var);
  }
  template <class T>
  __simt_callee__ T shfl_down(T var, unsigned int delta) const {
    return value_of(delta < size() - thread_rank() ? lane_of(thread_rank() + delta) : lane(), var);
  }

  __simt_callee__ int any(int predicate) const { return (simt::ballot(predicate) & mask_) != 0; }
  __simt_callee__ int all(int predicate) const { return (simt::ballot(predicate == 0) & mask_) == 0; }
  __simt_callee__ unsigned int ballot(int predicate) const {
    const uint32_t lanes = simt::ballot(predicate);
    uint32_t ranks = 0;
    for (uint32_t rest = mask_, rank = 0; rest != 0; rest &= rest - 1, ++rank)
      ranks |= (lanes >> __builtin_ctz(rest) & 1) << rank;
    return ranks;
  }

  // The lanes that agree with this one.
  __simt_callee__ Lanes side(bool predicate) const {
    const uint32_t lanes = simt::ballot(predicate);
    return {mask_ & (predicate ? lanes : ~lanes), predicate, 2};
  }

  // The `lanes` consecutive ranks that include this lane's. The last tile may have fewer.
  __simt_callee__ Lanes tile(unsigned int lanes) const {
    require_tile(lanes);
    const uint32_t rank = thread_rank() / lanes;
    return {from_rank(rank * lanes) & ~from_rank((rank + 1) * lanes), rank,
            static_cast<uint32_t>(size() + lanes - 1) / lanes};
  }

  __simt_callee__ static void require_tile(unsigned int lanes) {
    if (lanes == 0 || lanes > abi::warp_threads || (lanes & (lanes - 1)) != 0)
      abi::fail(abi::Fault::bad_parameter, "is given a size of {}, and takes a power of two up to 32", lanes);
  }

  // This thread's tile among those of a parent.
  __simt_callee__ static Lanes tile_of(uint32_t lanes, uint32_t parents_rank, uint32_t parents_size) {
    const uint32_t rank = parents_rank / lanes;
    const uint32_t rest = parents_size - rank * lanes;
    return {~0U >> (abi::warp_threads - (rest < lanes ? rest : lanes)) << (lane() - lane() % lanes), rank,
            (parents_size + lanes - 1) / lanes};
  }

 private:
  __simt_callee__ uint32_t from_rank(uint32_t rank) const {
    uint32_t rest = mask_;
    for (uint32_t i = 0; i < rank; ++i) rest &= rest - 1;
    return rest;
  }
  __simt_callee__ uint32_t lane_of(uint32_t rank) const { return __builtin_ctz(from_rank(rank)); }

  uint32_t mask_;
  uint32_t rank_;
  uint32_t siblings_;
};

// A tile of several warps.
template <uint32_t threads>
class Warps {
 public:
  __simt_callee__ Warps(uint32_t rank, uint32_t siblings) : rank_(rank), siblings_(siblings) {}

  __simt_callee__ void sync() const { meet<Kind::sync, threads>(); }
  __simt_callee__ unsigned long long size() const { return threads; }
  __simt_callee__ unsigned long long num_threads() const { return threads; }
  __simt_callee__ unsigned long long thread_rank() const { return abi::thread_rank() % threads; }
  __simt_callee__ unsigned long long meta_group_rank() const { return rank_; }
  __simt_callee__ unsigned long long meta_group_size() const { return siblings_; }

  template <class T>
  __simt_callee__ T shfl(T var, int src_rank) const {
    return value_of<threads>(static_cast<unsigned int>(src_rank) % threads, var);
  }
  __simt_callee__ int any(int predicate) const { return meet<Kind::count, threads>(predicate != 0) != 0; }
  __simt_callee__ int all(int predicate) const { return meet<Kind::count, threads>(predicate == 0) == 0; }

 private:
  uint32_t rank_;
  uint32_t siblings_;
};

}  // namespace ascsim::simt

namespace cooperative_groups {

// Assumed: its size. The machine itself keeps what the warps exchange.
template <unsigned int MaxBlockSize = 1024>
struct block_tile_memory {
  static_assert(MaxBlockSize > 0 && MaxBlockSize <= 2048 && MaxBlockSize % 32 == 0,
                "MaxBlockSize must be a multiple of 32 up to 2048");
  uint64_t words[2 * MaxBlockSize / 32];
};

class thread_block {
 public:
  __simt_callee__ explicit thread_block(bool has_scratch) : has_scratch_(has_scratch) {}

  __simt_callee__ static void sync() { asc_syncthreads(); }
  __simt_callee__ static unsigned int thread_rank() { return ascsim::abi::thread_rank(); }
  __simt_callee__ static unsigned int num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  __simt_callee__ static unsigned int size() { return num_threads(); }
  __simt_callee__ static dim3 group_index() { return blockIdx; }
  __simt_callee__ static dim3 thread_index() { return threadIdx; }
  __simt_callee__ static dim3 dim_threads() { return blockDim; }
  __simt_callee__ static dim3 group_dim() { return blockDim; }

  __simt_callee__ void require_scratch() const {
    if (!has_scratch_) {
      ascsim::abi::fail(ascsim::abi::Fault::bad_parameter,
                        "makes a tile of several warps, which needs this_thread_block(block_tile_memory)");
    }
  }

 private:
  bool has_scratch_;
};

__simt_callee__ inline thread_block this_thread_block() { return thread_block(false); }

// The object may be in any address space.
template <class Memory, size_t threads = sizeof(Memory::words) / sizeof(uint64_t) / 2 * 32>
__simt_callee__ inline thread_block this_thread_block(Memory& scratch) {
  using ascsim::abi::Fault;
  if (__isLocal(&scratch) != 0)
    ascsim::abi::fail(Fault::bad_parameter, "needs its block_tile_memory in the Unified Buffer or Global Memory");
  if (thread_block::size() > threads) {
    ascsim::abi::fail(Fault::capacity, "is given a block_tile_memory for {} threads, and the block has {}", threads,
                      thread_block::size());
  }
  return thread_block(true);
}

class coalesced_group : public ascsim::simt::Lanes {
 public:
  __simt_callee__ explicit coalesced_group(const Lanes& lanes) : Lanes(lanes) {}
};

__simt_callee__ inline coalesced_group coalesced_threads() { return coalesced_group({asc_activemask(), 0, 1}); }

// A block, or some lanes of a warp.
class thread_group {
 public:
  __simt_callee__ thread_group(const thread_block& /*block*/) : lanes_(0, 0, 1), is_block_(true) {}
  __simt_callee__ thread_group(const ascsim::simt::Lanes& lanes) : lanes_(lanes), is_block_(false) {}

  __simt_callee__ void sync() const { is_block_ ? thread_block::sync() : lanes_.sync(); }
  __simt_callee__ unsigned long long size() const { return is_block_ ? thread_block::size() : lanes_.size(); }
  __simt_callee__ unsigned long long num_threads() const { return size(); }
  __simt_callee__ unsigned long long thread_rank() const {
    return is_block_ ? thread_block::thread_rank() : lanes_.thread_rank();
  }

  __simt_callee__ thread_group tile(unsigned int lanes) const {
    ascsim::simt::Lanes::require_tile(lanes);
    return is_block_ ? ascsim::simt::Lanes::tile_of(lanes, thread_rank(), size()) : lanes_.tile(lanes);
  }

 private:
  ascsim::simt::Lanes lanes_;
  bool is_block_;
};

template <unsigned int Size, class ParentT = void>
class thread_block_tile : public std::conditional_t<(Size > 32), ascsim::simt::Warps<Size>, ascsim::simt::Lanes> {
  static_assert(Size > 0 && Size <= 2048 && (Size & (Size - 1)) == 0, "Size must be a power of two up to 2048");
  using Base = std::conditional_t<(Size > 32), ascsim::simt::Warps<Size>, ascsim::simt::Lanes>;

 public:
  __simt_callee__ thread_block_tile(const Base& tile) : Base(tile) {}

  template <class T>
  __simt_callee__ T shfl_xor(T var, unsigned int lane_mask) const {
    static_assert(Size <= 32 || ascsim::api::never<T>, "shfl_xor takes a tile of at most 32 threads");
    if (lane_mask >= Size) {
      ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "is given a lane_mask of {} in a tile of {} threads",
                        lane_mask, Size);
    }
    return ascsim::simt::value_of(ascsim::simt::lane() ^ lane_mask, var);
  }
};

template <unsigned int Size, class ParentT>
__simt_callee__ inline thread_block_tile<Size, ParentT> tiled_partition(const ParentT& g) {
  constexpr bool of_block = std::is_same_v<ParentT, thread_block>;
  static_assert(!std::is_same_v<ParentT, coalesced_group> && !std::is_same_v<ParentT, thread_group>,
                "the parent must be a thread_block or a thread_block_tile");
  const uint32_t threads = g.size();
  if (threads % Size != 0 || (!of_block && threads == Size)) {
    ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "cannot divide a group of {} threads into tiles of {}",
                      threads, Size);
  }
  if constexpr (Size <= 32) {
    return ascsim::simt::Lanes::tile_of(Size, g.thread_rank(), threads);
  } else {
    if constexpr (of_block) g.require_scratch();
    return ascsim::simt::Warps<Size>(g.thread_rank() / Size, threads / Size);
  }
}

__simt_callee__ inline thread_group tiled_partition(const thread_group& parent, unsigned int tilesz) {
  return parent.tile(tilesz);
}
__simt_callee__ inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned int tilesz) {
  return coalesced_group(parent.tile(tilesz));
}

template <class Group>
__simt_callee__ inline coalesced_group binary_partition(const Group& g, bool pred) {
  static_assert(std::is_base_of_v<ascsim::simt::Lanes, Group>,
                "binary_partition takes a coalesced_group, or a tile of at most 32 threads");
  return coalesced_group(g.side(pred));
}

}  // namespace cooperative_groups
#endif
