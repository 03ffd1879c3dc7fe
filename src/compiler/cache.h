// The folder of precompiled headers and of programs that `ascsim run` built.
#pragma once

#include <functional>
#include <optional>

#include "compiler/system.h"

namespace ascsim::compiler {

// Changes whenever Clang, ascsim or its headers do. Part of every key.
const std::string& toolchain_digest();

// Where the entry with this key lives, whether or not it exists.
fs::path cache_path(const std::string& key);

// The entry with this key. If it is missing, one process calls make(temporary path) while the others wait.
// Empty if make() returns false, or the cache cannot be written.
std::optional<fs::path> cached(const std::string& key, const std::function<bool(const fs::path&)>& make);

}  // namespace ascsim::compiler
