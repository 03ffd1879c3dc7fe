// What an instruction sees of its core, and the shape that every instruction has.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <stdexcept>
#include <string>

#include <fmt/core.h>

#include "ascsim/abi/base.h"
#include "chips/chips.h"
#include "events/access.h"
#include "isa/registers.h"

namespace ascsim::isa {

// Stops the core. The finding is the call's name followed by the message, so a message starts with a verb.
class Fault : public std::runtime_error {
 public:
  Fault(abi::Fault kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] abi::Fault kind() const { return kind_; }

 private:
  abi::Fault kind_;
};

// An object, because a function of this name would compete with abi::fail through argument-dependent lookup.
inline constexpr struct Fail {
  template <class... Args>
  [[noreturn]] void operator()(abi::Fault kind, fmt::format_string<Args...> message, Args&&... args) const {
    throw Fault(kind, fmt::format(message, std::forward<Args>(args)...));
  }
} fail;

// Refuses a parameter outside its documented range, [low, high].
inline void require_range(const char* name, int64_t value, int64_t low, int64_t high) {
  if (value < low || value > high) {
    fail(abi::Fault::bad_parameter, "is given {} = {}, and takes {} to {}", name, value, low, high);
  }
}

class Context {
 public:
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  [[nodiscard]] const chips::Architecture& architecture() const { return *architecture_; }
  [[nodiscard]] Registers& registers() { return registers_; }

  // The host address of an operand that the instruction declared. On-chip memories can be read a repeat past their end.
  [[nodiscard]] std::byte* at(const abi::Operand& operand) const {
    return reinterpret_cast<std::byte*>(bases_[static_cast<size_t>(operand.space)] + operand.address);
  }

  // Checks an access whose place depends on data, such as a gather's, and returns its host address.
  virtual std::byte* touch(const events::Access& access) = 0;

  // Reports something that is harmless on the chip, or that the chip does not promise, and goes on.
  virtual void warn(abi::Fault kind, std::string message) = 0;

  // Reports that the chip silently does less than it was asked to, and goes on.
  virtual void truncate(std::string message, std::string fix) = 0;

 protected:
  Context() = default;
  ~Context() = default;

  const chips::Architecture* architecture_ = nullptr;
  std::array<uintptr_t, abi::space_count> bases_{};  // 0 for Global Memory, whose addresses are the host's
  Registers registers_;
};

// The constructor runs when the scalar unit issues the instruction: it refuses illegal parameters, and reads or sets
// configuration registers. The machine checks what declare() lists. execute() runs when the pipe is free, perhaps on
// a copy, and is the only place for memory and result registers.
template <class I>
concept Instruction = std::copy_constructible<I> && requires(const I i, events::Declaration& out, Context& context) {
  { i.pipe() } -> std::same_as<abi::Pipe>;
  i.declare(out);
  i.execute(context);
};

}  // namespace ascsim::isa
