// What a worker can be asked. Each function throws Refusal, HostFault or runtime::Error.
#pragma once

#include <functional>

#include "session/channel.h"

namespace ascsim::worker {

using session::Json;
using session::Message;

// Answers the requests that follow an `open`. It may empty the blobs that it is done with.
using Callee = std::function<Message(Message&)>;

// These describe what they have opened in `reply`.
Callee open_operator(const Json& request, Json& reply);
Callee open_kernel(const Json& request, Json& reply);

// Builds part of an operator package, or the models of atc. The reply has "notes" for the user.
Json take_packaging_step(const Json& request);

}  // namespace ascsim::worker
