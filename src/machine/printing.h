// Turns a kernel's printf calls and dumps into the text that the chip's runtime prints.
#pragma once

#include <span>
#include <string>

#include "ascsim/abi/debug.h"

namespace ascsim::machine {

class Core;

// What printf needs of the processor that calls it.
class Printer {
 public:
  virtual std::string read_string(const abi::Value& pointer) = 0;
  virtual void complain_of_format(std::string message) = 0;

 protected:
  ~Printer() = default;
};

// `values` starts with the format.
std::string format_values(Printer& printer, std::span<const abi::Value> values);
std::string format_values(Core& core, std::span<const abi::Value> values);

std::string format_dump(Core& core, const abi::Dump& dump);

}  // namespace ascsim::machine
