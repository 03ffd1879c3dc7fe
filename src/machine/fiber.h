// A stack on which device code runs, and which any host thread can take up.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include <boost/context/fiber.hpp>
#include <boost/context/stack_context.hpp>

namespace ascsim::machine {

class Fiber {
 public:
  // The fiber runs `body` from the start each time that it is resumed after finishing.
  explicit Fiber(std::function<void()> body);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();  // the body must not be suspended

  // Runs until the body suspends, which gives true, or returns.
  bool resume();
  void suspend();

  [[nodiscard]] std::span<std::byte> stack() const;

 private:
  // What the sanitizers know of one side of a switch. Other builds leave it alone.
  struct Side {
    const void* bottom = nullptr;
    size_t bytes = 0;
    void* state = nullptr;
  };
  static void leave(Side& from, const Side& to);
  static void arrive(const Side& at, Side& from);

  boost::context::stack_context stack_;
  boost::context::fiber inside_;
  boost::context::fiber outside_;
  Side own_;
  Side host_;
  bool running_ = false;
  bool ending_ = false;
};

}  // namespace ascsim::machine
