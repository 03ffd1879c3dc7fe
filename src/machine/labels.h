// The shapes and tags that one block has attached to its tensors.
#pragma once

#include <cstring>
#include <map>
#include <type_traits>
#include <utility>
#include <vector>

#include "ascsim/abi/labels.h"

namespace ascsim::machine {

struct Labels {
  struct ByBytes {
    static_assert(std::has_unique_object_representations_v<abi::Shape>);
    bool operator()(const abi::Shape& a, const abi::Shape& b) const { return std::memcmp(&a, &b, sizeof(a)) < 0; }
  };

  // Each shape is kept once, so a loop that sets the same ones again takes no more room.
  std::vector<abi::Shape> shapes;  // that of id 1 first
  std::map<abi::Shape, abi::ShapeId, ByBytes> shape_ids;
  std::map<std::pair<abi::Space, uint32_t>, int32_t> tags;  // by the start of the buffer
};

}  // namespace ascsim::machine
