// Holds back Ctrl-C and its like until temporary files are gone.
#pragma once

#include <sys/wait.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>

namespace ascsim {

// While any of these objects lives, a signal that would have ended the process is only noted. The last one to go
// raises it again. A signal that the program handles or ignores is left alone.
class DeferredInterruption {
 public:
  DeferredInterruption() {
    const std::scoped_lock lock(mutex_);
    if (objects_++ == 0) replace_handler(SIG_DFL, note);
  }
  DeferredInterruption(const DeferredInterruption&) = delete;
  DeferredInterruption& operator=(const DeferredInterruption&) = delete;
  ~DeferredInterruption() {
    const std::scoped_lock lock(mutex_);
    if (--objects_ != 0) return;
    replace_handler(note, SIG_DFL);
    if (pending()) std::raise(noted_);
  }

  static bool pending() { return noted_ != 0; }

  // Returns once the child has ended, and leaves its status to be collected. It gets a noted signal too.
  static void await(pid_t child) {
    siginfo_t info{};
    do {
      if (pending()) kill(child, noted_);
    } while (waitid(P_PID, child, &info, WEXITED | WNOWAIT) < 0 && errno == EINTR);
  }

 private:
  using Handler = void (*)(int);

  static void note(int signal) { noted_ = signal; }

  static void replace_handler(Handler from, Handler to) {
    for (const int signal : std::array{SIGHUP, SIGINT, SIGTERM}) {
      struct sigaction action{};
      if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != from) continue;
      action.sa_handler = to;
      action.sa_flags = 0;  // so that a wait ends
      sigaction(signal, &action, nullptr);
    }
  }

  static inline std::mutex mutex_;
  static inline int objects_ = 0;
  static inline std::atomic<int> noted_ = 0;
};

}  // namespace ascsim
