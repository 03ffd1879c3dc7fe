// How the machine's findings name places, memories and pipes.
#pragma once

#include "events/names.h"
#include "report/location_of.h"

namespace ascsim::machine {

using events::name;
using report::location;

}  // namespace ascsim::machine
