// Carries out requests on a cube core: shares out its memories, and runs the loops over tiles and over K.
#pragma once

#include "ascsim/abi/cross_core.h"
#include "ascsim/matmul/engine/feed.h"
#include "ascsim/matmul/engine/output.h"

namespace ascsim::matmul {

__aicore__ inline Operand take(Space space, int64_t least, int64_t most) {
  const abi::Buffer buffer = abi::matmul_buffer(abi::pool_of_pipe(abi::current_pipe()), space, least, most);
  return {buffer.begin, buffer, space};
}

__aicore__ inline int32_t size_of(const Operand& at) { return static_cast<int32_t>(at.buffer.end - at.buffer.begin); }

// Takes the memory that the tiling is documented to need, so that one that is too large fails where it is given.
__aicore__ inline void reserve(const Plan& plan) {
  const int64_t a = int64_t{plan.a.base_x} * plan.base_k * plan.a.bits / 8;
  const int64_t b = int64_t{plan.b.base_x} * plan.base_k * plan.b.bits / 8;
  take(Space::l0a, a * plan.a.l0_buffers, 0);
  take(Space::l0b, b * plan.b.l0_buffers, 0);
  take(Space::l0c, int64_t{plan.a.base_x} * plan.b.base_x * sum_bytes * plan.l0c_buffers, 0);
  take(Space::l1, a * plan.a.depth + b * plan.b.depth, 0);
}

// No flag stays set from one request to the next, and a request that stores has finished when it returns.
class Engine {
 public:
  // `partner` is the other vector core's request, if the two share a product. Replies go to `client`.
  __aicore__ void perform(const Request& request, const Callbacks& callbacks, int32_t client = 0,
                          const Request* partner = nullptr) {
    if (request.task == Request::Task::release || request.product.empty()) return;
    const bool undisturbed = abi::claim_matmul_buffers(this, client * most_objects + request.object);
    if (!undisturbed) sums_.at.space = Space::none;
    if ((request.accumulate || request.task == Request::Task::store) && sums_.at.space == Space::none) {
      abi::fail(Fault::bad_parameter,
                "needs the sums of an earlier Iterate, and L0C holds none of this object's; finish with one Matmul "
                "object, and call End, before using another");
    }
    if (request.fresh || !undisturbed) arrange(request, callbacks);
    abi::pipe_barrier(Pipe::m);
    Target targets[2] = {request.target, partner != nullptr ? partner->target : Target{}};
    const int32_t target_count = partner != nullptr && request.target.split != Split::none ? 2 : 1;

    if (request.task == Request::Task::multiply) {
      multiply(request, request.tile);
    } else if (request.task == Request::Task::store) {
      drain(request, callbacks, targets, target_count);
    } else {
      const bool any_order = request.target.placement == Placement::in_matrix;
      Tiles tiles(any_order ? (request.plan.n_first ? a_ : b_).step_x() : 1);
      for (Tile tile{}; tiles.next(request.plan, request.product, tile);) {
        multiply(request, tile);
        drain(request, callbacks, targets, target_count);
        if (request.reply_to_each_tile) reply(request, client, partner, Pipe::fix);
      }
    }
    settle();
    if (request.task != Request::Task::multiply) order(Pipe::fix, Pipe::s);
  }

  __aicore__ static void reply(const Request& request, int32_t client, const Request* partner, Pipe after) {
    if (request.reply != Request::silent) abi::send({client, static_cast<uint32_t>(request.reply)}, after, nullptr, 0);
    if (partner != nullptr) reply(*partner, 1 - client, nullptr, after);
  }

  static constexpr int32_t most_objects = 4;

 private:
  static constexpr int32_t bias_unit = 64;  // bytes that the bias table is loaded in

  __aicore__ static void arrange_l0(Turns& turns, Space space, int32_t buffers, int32_t bytes) {
    const Operand at = take(space, bytes, int64_t{buffers} * bytes);
    turns.arrange(at, smaller(buffers, size_of(at) / bytes), bytes);
  }

  __aicore__ static int32_t l0_bytes(const FactorPlan& plan, Extent granule, Extent block) {
    return round_up(smaller(plan.base_x, block.x), granule.x) * round_up(block.k, granule.k) * plan.bits / 8;
  }

  __aicore__ void arrange(const Request& request, const Callbacks& callbacks) {
    const Plan& plan = request.plan;
    const Product& product = request.product;
    reserve(plan);
    a_.choose(plan, product, true, callbacks.a);
    b_.choose(plan, product, false, callbacks.b);
    const int32_t k = smaller(plan.base_k, product.k), columns = plan.b.base_x;
    arrange_l0(l0a_, Space::l0a, plan.a.l0_buffers, l0_bytes(plan.a, a_.granule(), {product.m, k}));
    arrange_l0(l0b_, Space::l0b, plan.b.l0_buffers, l0_bytes(plan.b, b_.granule(), {product.n, k}));
    if (plan.l0c_buffers != 0) arrange_l0(l0c_, Space::l0c, plan.l0c_buffers, plan.a.base_x * columns * sum_bytes);

    const auto bias_size = static_cast<int32_t>(bits(plan.bias_type) / 8);
    const int32_t bias_bytes = product.bias.space == Space::none ? 0 : round_up(columns * bias_size, bias_unit);
    if (bias_bytes != 0) arrange_l0(bias_table_, Space::bias, 1, bias_bytes / bias_size * sum_bytes);
    const int32_t table_bytes = product.quantisation == Quantisation::vector ? columns * 8 : 0;

    // Padding, a bias and scales can take a tiling that fills L1 a little over, and then the slabs give way.
    const auto wanted = [&] { return a_.bytes() + b_.bytes() + bias_bytes + table_bytes; };
    Operand l1 = take(Space::l1, 0, wanted());
    while (wanted() > size_of(l1)) {
      const bool a_first = a_.bytes() >= b_.bytes();
      if (!(a_first ? a_ : b_).shrink() && !(a_first ? b_ : a_).shrink()) l1 = take(Space::l1, wanted(), 0);
    }
    for (const Operand* own : {&product.a.data.at, &product.b.data.at, &product.a.beside.at, &product.b.beside.at}) {
      if (own->space == Space::l1 && own->address >= l1.address && own->address < l1.address + wanted()) {
        abi::fail(Fault::capacity, "keeps its blocks in bytes {}..{} of L1, and has an input there, at {}", l1.address,
                  l1.address + wanted() - 1, own->address);
      }
    }
    bias_.arrange(l1, 1, bias_bytes);
    table_.arrange(moved(l1, bias_bytes), 1, table_bytes);
    a_.place(moved(l1, bias_bytes + table_bytes));
    b_.place(moved(l1, bias_bytes + table_bytes + a_.bytes()));
  }

  // The part of a row vector that belongs to a tile, in L1.
  __aicore__ static Operand stage_row(Turns& turns, Operand row, const Tile& tile, int32_t size, Pipe consumer) {
    row = moved(row, int64_t{tile.n0} * size);
    if (row.space == Space::l1) return row;
    if (turns.turn_to(0, tile.n0)) {
      copy_rows({turns.current(), row, 2}, 1, tile.n * size / 2, tile.n * size / 2, 1);
      order(Pipe::mte2, consumer);
    }
    return turns.current();
  }

  __aicore__ void load_bias(const Plan& plan, const Product& product, const Tile& tile) {
    if (!bias_table_.turn_to(0, tile.n0)) return;
    const auto size = static_cast<int32_t>(bits(plan.bias_type) / 8);
    const Operand staged = stage_row(bias_, product.bias, tile, size, Pipe::mte1);
    const abi::BurstCopy copy{{bias_table_.current(), staged, sum_bytes},
                              abi::BurstCopy::Form::blocks,
                              round_up(tile.n * size, bias_unit) / (api::arch == 2201 ? bias_unit : block_bytes)};
    size == sum_bytes ? abi::issue(copy) : abi::issue(abi::WideningCopy{copy, plan.bias_type});
  }

  __aicore__ void multiply(const Request& request, const Tile& tile) {
    const Plan& plan = request.plan;
    const Product& product = request.product;
    const bool users = plan.l0c_buffers == 0;
    if (!users && !request.accumulate) l0c_.advance();
    if (users || !request.accumulate) sums_.at = users ? request.target.at : l0c_.current();
    sums_.tile = tile;

    using Start = abi::Mmad::Start;
    // With m = 1, Mmad would take A for a plain row.
    abi::Mmad mmad{sums_.at,
                   {},
                   {},
                   {},
                   plan.a.type,
                   plan.b.type,
                   plan.form,
                   request.accumulate ? Start::accumulator : Start::zero,
                   static_cast<uint16_t>(larger(tile.m, 2)),
                   static_cast<uint16_t>(tile.n),
                   0,
                   0,
                   api::arch == 2201 && plan.a.type == Type::f32 && !product.a.data.k_inner,
                   false};
    if (product.bias.space != Space::none && !request.accumulate) {
      load_bias(plan, product, tile);
      mmad.bias = bias_table_.current();
      mmad.start = Start::bias;
    }
    for (int32_t k0 = tile.k0, end = tile.k0 + tile.k; k0 < end; k0 += plan.base_k) {
      const int32_t k = smaller(plan.base_k, end - k0);
      // Both loads into L1 start before PIPE_MTE1 waits for either, so that they overlap.
      const bool feeds_a = l0a_.turn_to(tile.m0, k0), feeds_b = l0b_.turn_to(tile.n0, k0);
      const Block a = feeds_a ? a_.fetch(tile.m0, k0, {tile.m, k}) : Block{};
      const Block b = feeds_b ? b_.fetch(tile.n0, k0, {tile.n, k}) : Block{};
      if (a.loading || b.loading) order(Pipe::mte2, Pipe::mte1);
      if (feeds_a) Feed(l0a_.current(), a, plan.a.bits, plan.form).issue();
      if (feeds_b) Feed(l0b_.current(), b, plan.b.bits, plan.form).issue();
      order(Pipe::mte1, Pipe::m);
      mmad.a = l0a_.current();
      mmad.b = l0b_.current();
      mmad.k = plan.form == Form::scaled ? round_up(k, group_k) : k;
      if (users && plan.unit_flag) mmad.unit_flag = k0 + k == end ? 3 : 2;
      abi::issue(mmad);
      // Documented: only so small a product needs a barrier before the next adds to it.
      if ((tile.m / fractal_rows) * (tile.n / fractal_rows) < 10) abi::pipe_barrier(Pipe::m);
      mmad.bias = {};
      mmad.start = Start::accumulator;
    }
  }

  __aicore__ void drain(const Request& request, const Callbacks& callbacks, Target* targets, int32_t count) {
    const Product& product = request.product;
    sums_.mode = quant_mode_of(request.plan, product.quantisation);
    if (product.quantisation == Quantisation::vector)
      sums_.table = stage_row(table_, product.table, sums_.tile, sizeof(uint64_t), Pipe::fix);
    order(Pipe::m, Pipe::fix);
    for (Target* target = targets; target != targets + count; ++target) {
      const int64_t bytes = store(request.plan, product, sums_, *target, callbacks.c);
      if (target->placement == Placement::alone) target->at.address += bytes;
    }
  }

  __aicore__ void settle() {
    a_.settle();
    b_.settle();
    for (Turns* turns : {&bias_, &table_, &l0a_, &l0b_, &bias_table_, &l0c_}) turns->settle();
  }

  Stage a_, b_;
  Turns bias_{Pipe::mte2, Pipe::mte1}, table_{Pipe::mte2, Pipe::fix};
  Turns l0a_{Pipe::mte1, Pipe::m}, l0b_{Pipe::mte1, Pipe::m}, bias_table_{Pipe::mte1, Pipe::m};
  Turns l0c_{Pipe::m, Pipe::fix};
  Sums sums_{};
};

}  // namespace ascsim::matmul
