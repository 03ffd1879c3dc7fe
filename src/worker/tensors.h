// Reads the tensors of a request for a call, and settles the types and shapes that it leaves open.
#pragma once

#include "operators/call.h"
#include "session/channel.h"

namespace ascsim::worker {

// A tensor as the request states it.
struct Stated {
  std::string label;  // for messages: a file's name, or the parameter's
  ge::DataType type = operators::any_type;
  int bits = 0;  // of an element, from a file that does not name its type
  ge::Format format = operators::any_format;
  std::optional<session::Shape> shape;
  session::Blob* data = nullptr;
  bool for_all = false;  // its type and format are those of every tensor of a list
  bool absent = false;   // an optional output is left out
};

// For each parameter of the operator.
using StatedTensors = std::vector<std::vector<Stated>>;

// All of these throw Refusal.

// Reads the request's list of that name: "inputs", or "outputs", "initial" or "expected", which name outputs.
// "outputs" and "expected" may also name an input, which the kernel then changes in place.
StatedTensors read_tensors(const operators::Operator& op, session::Message& request, const char* list);

// Gives it a type and a shape that agree with its data, or else says which it needs. `like` lends what it lacks.
void complete(Stated& stated, const std::vector<ge::DataType>& types, const operators::Tensor* like = nullptr);

// The combinations of types that the operator declares, each with a type for every parameter that the request lists.
// The request's entries are those of a call without data, and a type among them narrows the answer.
session::Json list_types(const operators::Operator& op, session::Message& request);

void take_inputs(operators::Call& call, StatedTensors& inputs);

// A shape comes from `outputs` or `initial`, from the operator, from `expected`, or else from the first input, with a
// line in `notes`. Also throws HostFault.
void settle_outputs(operators::Call& call, const StatedTensors& outputs, const StatedTensors& initial,
                    const StatedTensors& expected, std::vector<std::string>& notes);

}  // namespace ascsim::worker
