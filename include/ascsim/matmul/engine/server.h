// The cube core of a mixed kernel, which does what its vector cores ask until they have ended.
#pragma once

#include "ascsim/matmul/engine/engine.h"

namespace ascsim::matmul {

class Server {
 public:
  // There are callbacks for each object.
  __aicore__ explicit Server(const Callbacks* callbacks) : callbacks_(callbacks) {}

  __aicore__ void serve() {
    const int32_t clients = abi::vector_cores();
    if (clients == 0) {
      abi::fail(Fault::wrong_core,
                "waits for requests, and this kernel has no vector cores to send them; define ASCENDC_CUBE_ONLY "
                "before including lib/matmul_intf.h");
    }
    Request requests[2];
    // A client that has sums in L0C is the only one served.
    for (int32_t wanted = abi::any_peer;;) {
      const int32_t client = next(wanted, requests[0]);
      if (client == abi::no_peer) return;
      if (requests[0].paired && clients == 2) {
        next(1 - client, requests[1]);
        if (!requests[1].paired || requests[1].task != requests[0].task || requests[1].object != requests[0].object) {
          abi::fail(
              Fault::bad_parameter,
              "is not the call that the other vector core makes; with IBSHARE on both A and B they make the same");
        }
        perform(requests[client], 0, &requests[1 - client]);
      } else {
        perform(requests[0], client, nullptr);
        wanted = requests[0].keep ? client : abi::any_peer;
      }
    }
  }

 private:
  // Waits for a request about a product, and makes the copies that come before it.
  __aicore__ static int32_t next(int32_t wanted, Request& request) {
    using Kind = abi::RequestHead::Kind;
    while (true) {
      const int32_t client = abi::receive({wanted, abi::request_channel}, &request, sizeof(request));
      if (client == abi::no_peer) return client;
      abi::enter_engine(request.head.site);
      if (request.head.kind == Kind::product) return client;
      abi::pipe_barrier(Pipe::all);
      request.head.kind == Kind::bursts ? abi::issue(request.head.bursts) : abi::issue(request.head.fractals);
      abi::pipe_barrier(Pipe::all);
      if (request.head.answer) abi::send({client, abi::copy_done_channel}, Pipe::all, nullptr, 0);
    }
  }

  __aicore__ void perform(const Request& request, int32_t client, const Request* partner) {
    engine_.perform(request, callbacks_[request.object], client, partner);
    if (!request.reply_to_each_tile) Engine::reply(request, client, partner, Pipe::all);
  }

  Engine engine_;
  const Callbacks* callbacks_;
};

}  // namespace ascsim::matmul
