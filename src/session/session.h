// A worker process, as its client sees it. Users' code runs only there, so its crashes leave the client whole.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "session/channel.h"

namespace ascsim::session {

class Session {
 public:
  // `root` is the installation, and `options` the worker's ASCSIM_OPTIONS. Throws std::system_error.
  Session(const std::filesystem::path& root, const std::string& options, std::function<void()> interrupted = [] {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { kill(); }

  // A reply has "status", and "error" if the request was refused. With "ended", the worker takes no more requests.
  Message ask(const Json& request, const std::vector<Bytes>& blobs = {});

  // Lets the worker end, and returns its exit status, or 128 plus the signal that ended it.
  int finish();

  void kill();

  // From now on, kill() lets a worker that is between requests end by itself, so that it writes its profile.
  void spare_when_idle() { spares_ = true; }

 private:
  pid_t owner_;  // a forked child leaves the worker to its parent
  pid_t worker_ = 0;
  int socket_ = -1;
  int status_ = 0;
  bool spares_ = false;
  bool asking_ = false;
  std::function<void()> interrupted_;
};

// Returns the status of a reply, and prints why if the request was refused.
int report_refusal(const Json& reply);

}  // namespace ascsim::session
