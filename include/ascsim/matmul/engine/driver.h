// A Matmul object without its types: keeps its place among the tiles, and turns each call into requests.
#pragma once

#include "ascsim/matmul/engine/batches.h"
#include "ascsim/matmul/engine/link.h"

namespace ascsim::matmul {

class Driver {
 public:
  __aicore__ Driver(const Description& description, const Callbacks& callbacks) : link_(description, callbacks) {
    settings_.description = description;
  }

  __aicore__ Link& link() { return link_; }

  // For a change after which Iterate goes on from where it is, and for one after which it starts again.
  __aicore__ Settings& change() {
    fresh_ = true;
    return settings_;
  }
  __aicore__ Settings& restart() {
    restart_ = true;
    return change();
  }

  __aicore__ void init(const TCubeTiling& tiling) {
    restart().take_tiling(tiling);
    if constexpr (g_coreType == AscendC::AIC) reserve(settings_.plan());
  }

  __aicore__ void set_factor(bool is_a, const Operand& at, uint32_t bytes, bool transposed) {
    const OperandKind kind = is_a ? settings_.description.a : settings_.description.b;
    const TCubeTiling& t = settings_.tiling;
    // The documentation rules this out for every type. Yet samples do it with 16-bit ones, and operators that passed
    // on a chip with float. Assumed: it works where a base block has the same size either way round.
    const bool same_size = bits(kind.type) == 16 || (kind.type == Type::f32 && t.baseK % fractal_rows == 0);
    require(!transposed || kind.transposable || same_size,
            "is asked to transpose a matrix whose MatmulType has ISTRANS = false");
    require(!transposed || !is_a || kind.type != Type::s4, "cannot transpose a matrix of int4b_t");
    const int32_t x = is_a ? larger(settings_.single.m, t.singleCoreM) : larger(settings_.single.n, t.singleCoreN);
    const int32_t k = larger(settings_.single.k, t.singleCoreK);
    const int32_t side = larger(fractal_rows, static_cast<int32_t>(8 * block_bytes / bits(kind.type)));
    const int64_t matrix = int64_t{round_up(x, side)} * round_up(k, side) * bits(kind.type) / 8;
    const bool known = settings_.tiled && kind.layout == LayoutMode::NONE;
    (is_a ? restart().a : restart().b) = source(at, known && matrix < bytes ? matrix : bytes, transposed);
  }

  __aicore__ void set_bias(const Operand& at, uint32_t bytes) {
    if (link_.is_idle()) return;
    const Description& d = settings_.description;
    require(d.config.enableSetBias, "is called, and the config has enableSetBias = false");
    require(!settings_.tiled || settings_.tiling.isBias != 0,
            "is called, and the tiling has isBias = 0; call EnableBias(true) before GetTiling");
    const int64_t row = int64_t{larger(settings_.single.n, settings_.tiling.singleCoreN)} * bits(d.bias.type) / 8;
    change().bias = source(at, settings_.tiled && d.a.layout == LayoutMode::NONE && row < bytes ? row : bytes, false);
  }

  // `bytes` is the length of a local tensor.
  __aicore__ Source source(const Operand& at, int64_t bytes, bool transposed) const {
    if (link_.is_idle()) return {};
    require(at.space == Space::gm || at.space == Space::l1 || (at.space == Space::ub && link_.is_client()),
            "is given a tensor that is neither in Global Memory, in L1, nor in a vector core's Unified Buffer");
    if (at.space != Space::ub) return {at, transposed};
    return {abi::copy_to_mirror(at, bytes), transposed, false, bytes};
  }

  __aicore__ void set_workspace(const Operand& at) { workspace_ = at; }

  // `sums` is in no memory, unless the user provides L0C.
  __aicore__ bool iterate(bool accumulate, const Operand& sums) {
    if (link_.is_idle()) return false;
    if (restart_) rewind();
    prepare(Request::Task::multiply, accumulate);
    has_tile_ = tiles_.next(request_.plan, request_.product, request_.tile);
    if (!has_tile_) return false;
    request_.target = {sums};
    request_.keep = true;
    submit(Answer::now);
    return true;
  }

  // The first call starts every tile. Later ones only count them.
  __aicore__ bool iterate_ahead(bool accumulate) {
    if (!link_.is_client()) return iterate(accumulate, {});
    if (restart_ || ahead_ == Ahead::no) {
      const bool to_local = settings_.description.c.space == Space::ub;
      require(!to_local || workspace_.space != Space::none || api::arch != 2201,
              "has nowhere to keep its results; call SetWorkspace before Iterate<false>");
      const bool kept = to_local && workspace_.space != Space::none;
      if (!kept && is_one_tile()) return iterate(accumulate, {});
      rewind();
      prepare(Request::Task::multiply_all, accumulate);
      ahead_ = kept ? Ahead::in_workspace : Ahead::on_demand;
      if (kept) {
        request_.target = settings_.target({0, {}, Space::ub}, true, 0);
        request_.target.at = next_result_ = workspace_;
        request_.target.second_core = abi::view()->sub_block_index != 0;
        order(Pipe::mte2, Pipe::mte3);  // the last round's results may still be on their way in
        submit(Answer::each_tile);
      }
    }
    Tile tile{};
    return announced_.next(request_.plan, request_.product, tile);
  }

  // Either of the two may be in no memory.
  __aicore__ void get_result(const Operand& global, const Operand& local, uint8_t atomic, bool sequential, bool sync) {
    if (link_.is_idle()) return;
    require(settings_.description.config.enableGetTensorC, "is called, and the config has enableGetTensorC = false");
    require(sequential || !settings_.description.config.isPartialOutput,
            "needs enSequentialWrite = true under isPartialOutput");
    const bool both = global.space != Space::none && local.space != Space::none;
    if (ahead_ == Ahead::in_workspace) {
      int64_t bytes = 0;
      const Operand result = next_in_workspace(bytes);
      if (local.space != Space::none && bytes != 0) {
        abi::issue(abi::BurstCopy{{local, result, 1}, abi::BurstCopy::Form::padded, bytes});
        if (sync) order(Pipe::mte2, Pipe::s);
      }
      if (global.space == Space::none) return;
    } else if (ahead_ == Ahead::on_demand) {
      next_ahead();
    } else {
      require(has_tile_, "has no result to get; call it after an Iterate that returned true");
    }

    Request request = request_;
    if (ahead_ != Ahead::no) {
      request.task = Request::Task::multiply;
      request.keep = request.fresh = true;
      link_.submit(request, Answer::never);
    }
    request.task = Request::Task::store;
    request.fresh = request.accumulate = false;
    const bool to_local = local.space != Space::none && ahead_ != Ahead::in_workspace;
    if (global.space != Space::none) {
      request.keep = to_local;
      deliver(request, settings_.target(global, sequential, atomic), request.tile, Answer::now);
    }
    request.keep = false;
    if (to_local) deliver(request, settings_.target(local, sequential, both ? 0 : atomic), request.tile, Answer::now);
  }

  // The next tile of an Iterate<false>, once the cube core has put it there.
  __aicore__ Operand next_in_workspace(int64_t& bytes) {
    if (link_.is_idle()) return {};
    require(ahead_ == Ahead::in_workspace,
            "has no results in a workspace; it needs C at TPosition::VECIN, SetWorkspace and Iterate<false>");
    next_ahead();
    link_.wait(Answer::each_tile);
    const Spot spot = spot_of(request_.plan, request_.target, request_.tile);
    const Operand result = next_result_;
    bytes = spot.extent();
    if (bytes != 0) next_result_.address += spot.lines * spot.stride;
    return result;
  }

  __aicore__ void iterate_all(const Operand& at, uint8_t atomic, bool sequential, Answer answer, bool fake) {
    if (link_.is_idle()) return;
    require(!settings_.description.config.isPartialOutput, "is called, and isPartialOutput takes only Iterate");
    rewind();
    if (fake) {
      request_ = {};
      request_.task = Request::Task::release;
      return link_.submit(request_, answer);
    }
    prepare(Request::Task::multiply_all, false);
    const Product& product = request_.product;
    deliver(request_, settings_.target(at, sequential, atomic), {0, 0, 0, product.m, product.n, product.k},
            at.space == Space::ub ? Answer::now : answer);
  }

  // Each of the rounds is one IterateBatch.
  __aicore__ void iterate_batches(const Operand& at, const Batch& batch, uint32_t rounds, Answer answer) {
    if (link_.is_idle()) return;
    rewind();
    prepare(Request::Task::multiply_all, batch.accumulate);
    const Batches batches(settings_, batch);
    require(!batch.accumulate || batch.products() == 1, "is given enPartialSum with {} products, and L0C keeps one",
            batch.products());
    request_.target = settings_.target(at, false, batch.atomic);
    request_.target.split = Split::none;
    const int64_t bytes = batches.extent(rounds, request_.target.arrangement);
    request_.target.at = link_.landing_for(at, bytes);
    request_.target.second_core = abi::view()->sub_block_index != 0;
    const int64_t count = int64_t{rounds} * batch.products();
    for (int64_t i = 0; i < count; ++i) {
      Request request = request_;
      batches.select(i, request);
      // The answers to rounds come as those to IterateAll<false> do, and are counted as those.
      const bool answered = answer == Answer::each_tile ? (i + 1) % batch.products() == 0 : i + 1 == count;
      link_.submit(request, !answered ? Answer::never : answer == Answer::each_tile ? Answer::later : answer);
    }
    link_.bring_in(at, {0, 0, 1, 1, 0, 1, static_cast<int32_t>(bytes), bytes});
  }

  __aicore__ void iterate_rounds(const Batch& batch, uint32_t rounds, Answer answer) {
    require(link_.is_idle() || workspace_.space != Space::none,
            "has nowhere to put its results; call SetWorkspace first");
    rounds_ = batch;
    next_round_ = 0;
    iterate_batches(workspace_, batch, rounds, answer);
  }

  // The results of the next round of an IterateNBatch<false>. They are copied to `local` if that is in a memory.
  __aicore__ Operand next_round(const Operand& local, uint32_t batch_a, uint32_t batch_b) {
    if (link_.is_idle()) return {};
    require((batch_a > batch_b ? batch_a : batch_b) == rounds_.products(),
            "is given batchA = {} and batchB = {}, and a round of IterateNBatch has {} products", batch_a, batch_b,
            rounds_.products());
    link_.wait_for_pending("waits for a round of results, and no IterateNBatch<false> has one to come");
    const Batches batches(settings_, rounds_);
    const Arrangement arrangement = request_.target.arrangement;
    const Operand result = moved(workspace_, batches.start_of(next_round_++, arrangement));
    if (local.space != Space::none) {
      abi::issue(abi::BurstCopy{{local, result, 1}, abi::BurstCopy::Form::padded, batches.extent(1, arrangement)});
    }
    return result;
  }

  __aicore__ void end() {
    rewind();
    link_.release();
  }

 private:
  // How the tiles of an Iterate<false> come: through the workspace, or each computed when it is fetched.
  enum class Ahead : uint8_t { no, in_workspace, on_demand };

  [[nodiscard]] __aicore__ bool is_one_tile() const {
    return settings_.single.m <= settings_.tiling.baseM && settings_.single.n <= settings_.tiling.baseN &&
           !settings_.description.config.isPartialOutput;
  }

  __aicore__ void rewind() {
    Tile tile{};
    while (ahead_ == Ahead::in_workspace && tiles_.next(request_.plan, request_.product, tile))
      link_.wait(Answer::each_tile);
    ahead_ = Ahead::no;
    tiles_ = announced_ = Tiles();
    restart_ = has_tile_ = false;
    fresh_ = true;
  }

  __aicore__ void prepare(Request::Task task, bool accumulate) {
    request_.plan = settings_.plan();
    request_.product = settings_.product();
    require(!accumulate || is_one_tile(),
            "is given enPartialSum, which takes only one base block of C, and the shape is {} by {}",
            settings_.single.m, settings_.single.n);
    request_.task = task;
    request_.accumulate = accumulate;
    request_.fresh = fresh_;
    request_.keep = false;
    request_.paired = settings_.is_paired();
  }

  __aicore__ void submit(Answer answer) {
    link_.submit(request_, answer);
    fresh_ = false;
  }

  __aicore__ void next_ahead() {
    require(tiles_.next(request_.plan, request_.product, request_.tile),
            "has no result to get; all tiles of the last Iterate<false> have been fetched");
  }

  // `tile` is all that the request stores.
  __aicore__ void deliver(Request& request, const Target& target, const Tile& tile, Answer answer) {
    request.target = target;
    request.target.second_core = abi::view()->sub_block_index != 0;
    if (target.at.space != Space::ub) return link_.submit(request, answer);
    const Spot spot = spot_of(request.plan, request.target, tile);
    require(api::arch == 2201 || target.arrangement != Arrangement::rows ||
                (spot.line_bytes | spot.stride) % block_bytes == 0,
            "writes rows of {} bytes to the Unified Buffer, and ND takes only multiples of 32 there; use ND_ALIGN",
            spot.line_bytes);
    request.target.at = link_.landing_for(target.at, spot.offset + spot.extent());
    link_.submit(request, answer);
    link_.bring_in(target.at, spot);
  }

  Settings settings_;
  Link link_;
  Request request_{};  // the last that Iterate made
  Tiles tiles_, announced_;
  Ahead ahead_ = Ahead::no;
  bool fresh_ = true, restart_ = true, has_tile_ = false;
  Operand workspace_{}, next_result_{};
  Batch rounds_{};
  int64_t next_round_ = 0;
};

}  // namespace ascsim::matmul
