// The entry points that write a tensor to a file, and mark a place in a profile.
#include <fstream>
#include <map>
#include <mutex>

#include "ascsim/abi/inspection.h"
#include "ascsim/abi/sync.h"
#include "events/recorder.h"
#include "machine/core.h"
#include "machine/printing.h"

namespace ascsim {
namespace {

using abi::Pipe;
using machine::Core;

// A timeline names each slice after its site's call, so each index gets a site of its own.
const abi::Site* with_index(const abi::Site& site, uint32_t index) {
  static std::mutex mutex;
  static std::map<std::tuple<std::string, std::string, uint32_t, uint32_t>, abi::Site> sites;
  const std::scoped_lock lock(mutex);
  auto& [key, named] =
      *sites.try_emplace({site.file, fmt::format("{} {}", site.call, index), site.line, site.column}).first;
  if (named.file == nullptr) named = {std::get<0>(key).c_str(), std::get<1>(key).c_str(), site.line, site.column};
  return &named;
}

bool has_pipe(const Core& core, Pipe pipe) {
  return core.id().cube ? pipe != Pipe::v : pipe != Pipe::m && pipe != Pipe::mte1 && pipe != Pipe::fix;
}

}  // namespace

// Assumed: it drains the pipes first, as a dump does.
bool abi::write_file(const Operand& from, uint32_t bytes, const Value (&name)[2], const Site* site) {
  pipe_barrier(Pipe::all, site);
  Core& core = Core::enter(site);
  const std::string path = machine::format_values(core, name);
  const Space space = from.space == Space::none ? Space::ub : from.space;
  if (core.capacity(space) == 0) return false;
  const std::byte* data = core.touch({"tensor", events::Mode::read, from, {bytes}, space, 1});
  static std::mutex mutex;  // cores may share a name
  const std::scoped_lock lock(mutex);
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(data), bytes);
  file.close();
  return file.good();
}

void abi::mark(Pipe pipe, uint32_t index, const Site* site) {
  Core& core = Core::enter(site);
  if (core.timed() && has_pipe(core, pipe)) core.recorder().on_mark({with_index(*site, index)}, pipe);
}

}  // namespace ascsim
