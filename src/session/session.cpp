// Starts a worker on one end of a socket pair, and tells how it ended.
#include "session/session.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include "status/refusal.h"

namespace ascsim::session {

Session::Session(const std::filesystem::path& root, const std::string& options, std::function<void()> interrupted)
    : owner_(getpid()), interrupted_(std::move(interrupted)) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a socket for the worker");

  std::string program = root / "lib/ascsim/worker";
  const std::array<char*, 2> words{program.data(), nullptr};
  std::string setting = "ASCSIM_OPTIONS=" + options;
  std::vector<char*> variables{setting.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("ASCSIM_OPTIONS=")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], worker_socket);
  const int error = posix_spawn(&worker_, program.c_str(), &files, nullptr, words.data(), variables.data());
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  socket_ = ends[0];
  if (error == 0) return;
  close(socket_);
  throw std::system_error(error, std::generic_category(), "cannot run " + program);
}

Message Session::ask(const Json& request, const std::vector<Bytes>& blobs) {
  const Channel channel(socket_, interrupted_);
  asking_ = true;
  std::optional<Message> reply = channel.send(request, blobs) ? channel.receive() : std::nullopt;
  asking_ = false;
  if (reply) return std::move(*reply);
  const int status = finish();
  return {
      {{"status", exit_status::error_found},
       {"ended", true},
       {"error", status > 128
                     ? fmt::format("the process that ran the code was ended by a signal: {}", strsignal(status - 128))
                     : fmt::format("the process that ran the code exited early, with status {}", status)}}};
}

int Session::finish() {
  if (socket_ < 0) return status_;
  const bool own = getpid() == owner_;
  if (own) shutdown(socket_, SHUT_RDWR);  // a forked child may hold this end too
  close(std::exchange(socket_, -1));
  int status = 0;
  while (own && waitpid(worker_, &status, 0) < 0 && errno == EINTR) {
  }
  return status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void Session::kill() {
  if (socket_ >= 0 && getpid() == owner_ && (asking_ || !spares_)) ::kill(worker_, SIGTERM);
  finish();
}

int report_refusal(const Json& reply) {
  const int status = reply["status"];
  if (!reply.contains("error")) return status;
  const std::string error = reply["error"];
  const bool worded = error.find("error: ") != std::string::npos;  // by the compiler
  fmt::print(stderr, "{}{}{}", worded ? "" : "ascsim: error: ", error, error.ends_with('\n') ? "" : "\n");
  return status;
}

}  // namespace ascsim::session
