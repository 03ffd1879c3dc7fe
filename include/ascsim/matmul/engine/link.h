// Takes a Matmul object's requests to the cube core, which may be the one that it runs on, and brings results back.
#pragma once

#include "ascsim/matmul/engine/engine.h"

namespace ascsim::matmul {

// What the sender of a request waits for, and when.
enum class Answer : uint8_t { now, later, each_tile, never };

class Link {
 public:
  __aicore__ Link(const Description& description, const Callbacks& callbacks)
      : callbacks_(callbacks), role_(role_of(description)) {}

  __aicore__ void enrol(int32_t object) {
    object_ = object;
    enrolled_ = true;
  }

  __aicore__ void work_alone() { role_ = Role::alone; }

  [[nodiscard]] __aicore__ bool is_idle() const { return role_ == Role::idle; }
  [[nodiscard]] __aicore__ bool is_client() const { return g_coreType == AscendC::AIV && role_ == Role::client; }
  [[nodiscard]] __aicore__ bool computes() const { return g_coreType == AscendC::AIC && !is_idle(); }

  // On the chip a request travels on PIPE_MTE3, so it follows the stores before it.
  __aicore__ void submit(Request& request, Answer answer) {
    request.head.site = abi::here();
    request.object = object_;
    request.reply = answer == Answer::never || role_ == Role::alone ? Request::silent : channel(answer);
    request.reply_to_each_tile = answer == Answer::each_tile;
    if constexpr (g_coreType == AscendC::AIC) {
      const int32_t followers = role_ == Role::master ? abi::vector_cores() : 0;
      for (int32_t i = 0; i < followers; ++i) abi::receive({i, abi::request_channel}, nullptr, 0);
      engine_.perform(request, callbacks_);
      for (int32_t i = 0; i < followers; ++i) Engine::reply(request, i, nullptr, Pipe::all);
    } else {
      if (!enrolled_) abi::fail(Fault::bad_parameter, "is called on an object that REGIST_MATMUL_OBJ was not given");
      const bool lands_here = request.target.at.space == Space::ub;
      abi::send({0, abi::request_channel}, lands_here ? Pipe::all : Pipe::mte3, &request, sizeof(request));
      keeps_l0c_ = request.keep;
      if (answer == Answer::now) wait(answer);
    }
    if (answer == Answer::later) ++pending_;
  }

  __aicore__ void wait(Answer answer) const {
    if constexpr (g_coreType == AscendC::AIV) abi::receive({0, static_cast<uint32_t>(channel(answer))}, nullptr, 0);
  }

  __aicore__ void wait_for_pending(const char* complaint) {
    if (is_idle() || role_ == Role::alone) return;
    if (pending_ == 0) abi::fail(Fault::deadlock, complaint);
    --pending_;
    wait(Answer::later);
  }

  // Lets the cube core serve the other vector core again.
  __aicore__ void release() {
    if (!keeps_l0c_) return;
    Request request{};
    request.task = Request::Task::release;
    submit(request, Answer::never);
  }

  // Where the cube core is to write what belongs in `bytes` of a local tensor.
  [[nodiscard]] __aicore__ Operand landing_for(const Operand& local, int64_t bytes) const {
    return relays(local) ? abi::mirror_of(local, bytes) : local;
  }

  // Completes that once the cube core has answered.
  __aicore__ void bring_in(const Operand& local, const Spot& spot) const {
    if (!relays(local) || spot.extent() == 0) return;
    const Operand mirror = abi::mirror_of(local, spot.offset + spot.extent());
    if ((spot.offset | spot.line_bytes | spot.stride) % block_bytes == 0 && spot.stride != spot.line_bytes) {
      copy_bursts(moved(local, spot.offset), moved(mirror, spot.offset), spot.lines, spot.line_bytes, spot.stride,
                  spot.stride);
    } else {
      const int64_t first = spot.offset / block_bytes * block_bytes;
      const int64_t bytes = (spot.offset + spot.extent() - first + block_bytes - 1) / block_bytes * block_bytes;
      copy_bursts(moved(local, first), moved(mirror, first), 1, bytes, bytes, bytes);
    }
    order(Pipe::mte2, Pipe::s);
  }

 private:
  // A master is the cube core under enableMixDualMaster. It runs the user's code beside its vector cores.
  enum class Role : uint8_t { idle, alone, client, master };

  __aicore__ static Role role_of(const Description& description) {
    if (g_coreType != AscendC::AIC) return description.cube_only ? Role::idle : Role::client;
    return description.cube_only ? Role::alone : description.dual_master() ? Role::master : Role::idle;
  }

  [[nodiscard]] __aicore__ bool relays(const Operand& local) const {
    return api::arch == 2201 && is_client() && local.space == Space::ub;
  }

  [[nodiscard]] __aicore__ int32_t channel(Answer answer) const {
    return static_cast<int32_t>(abi::first_reply_channel) + 3 * object_ + static_cast<int32_t>(answer);
  }

  Callbacks callbacks_;
  Role role_;
  bool enrolled_ = false;
  bool keeps_l0c_ = false;
  int32_t object_ = 0;
  int32_t pending_ = 0;
  Engine engine_;
};

}  // namespace ascsim::matmul
