// The worker's loop: one reply for each request, with what was found meanwhile.
#include "worker/serve.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <thread>

#include "operators/host_code.h"
#include "report/json.h"
#include "report/text.h"
#include "runtime/errors.h"
#include "runtime/process.h"
#include "status/refusal.h"
#include "worker/requests.h"

namespace ascsim::worker {
namespace {

Message answer(Message& request, Callee& callee) {
  const std::string action = request.head.at("do");
  if (action == "call" || action == "list-types") return callee(request);
  if (action == "package") return {take_packaging_step(request.head)};
  Message reply{Json::object()};
  // Relative paths among the flags mean the same when a worker is started again.
  if (std::error_code gone; request.head.contains("folder"))
    std::filesystem::current_path(request.head["folder"].get<std::string>(), gone);
  callee = (action == "open-operator" ? open_operator : open_kernel)(request.head, reply.head);
  return reply;
}

Message attempt(Message& request, Callee& callee) {
  try {
    return answer(request, callee);
  } catch (const operators::HostFault& fault) {
    runtime::publish(fault.finding);
    return {{{"ended", fault.crashed}, {"unfinished", true}, {"refused", fault.refused}}};
  } catch (const Refusal& refusal) {
    return {{{"status", refusal.status()}, {"error", refusal.what()}}};
  } catch (const std::bad_alloc&) {
    return {{{"status", exit_status::usage}, {"error", "this machine has too little memory for the tensors"}}};
  } catch (const std::exception& error) {
    return {{{"status", exit_status::usage}, {"error", error.what()}}};
  }
}

void add_findings(Json& reply) {
  const runtime::Verdict verdict = runtime::take_verdict();
  if (verdict.status != 0) reply["status"] = verdict.status;
  if (verdict.status == exit_status::timed_out) reply["ended"] = true;
  Json& findings = reply["findings"] = Json::parse(report::to_json(verdict.entries, true)).at("findings");
  for (size_t i = 0; i < findings.size(); ++i) findings[i]["text"] = report::to_text(verdict.entries[i].finding);
}

// A client that is killed cannot stop a kernel that has no time limit.
void end_with_client(const std::atomic<bool>& busy) {
  std::thread([&busy] {
    pollfd socket{.fd = session::worker_socket, .events = POLLRDHUP};
    while (poll(&socket, 1, -1) < 0) {
    }
    if (!busy) return;
    // The signal lets a build remove its files. User code may have taken it over.
    kill(getpid(), SIGTERM);
    std::this_thread::sleep_for(std::chrono::seconds(5));
    _exit(exit_status::usage);
  }).detach();
}

}  // namespace

int serve() {
  if (fcntl(session::worker_socket, F_SETFD, FD_CLOEXEC) != 0) {
    fmt::print(stderr, "ascsim: error: the worker is started by `ascsim op` and by the Python package\n");
    return exit_status::usage;
  }
  static std::atomic<bool> busy = false;
  end_with_client(busy);
  operators::survive_host_crashes();
  const session::Channel channel(session::worker_socket);
  Callee callee;
  bool collects = false;
  while (std::optional<Message> request = channel.receive()) {
    busy = true;
    if (request->head.value("collect", false)) {
      collects = true;
      runtime::keep_findings_quiet();
      std::signal(SIGINT, SIG_IGN);  // an interpreter lives on after Ctrl-C, and decides
    }
    Message reply = attempt(*request, callee);
    request.reset();
    if (collects) add_findings(reply.head);
    reply.head.emplace("status", 0);
    std::fflush(nullptr);
    busy = false;
    if (!channel.send(reply.head, {reply.blobs.begin(), reply.blobs.end()}) || reply.head.value("ended", false)) break;
  }
  return 0;
}

}  // namespace ascsim::worker
