// The entry points for tensors' shapes, sizes and tags.
#include <limits>

#include "ascsim/abi/labels.h"
#include "machine/core.h"

namespace ascsim {

using machine::Core;

abi::ShapeId abi::keep_shape(const Shape& shape, const Site* site) {
  machine::Labels& labels = Core::enter(site).labels();
  if (const auto known = labels.shape_ids.find(shape); known != labels.shape_ids.end()) return known->second;
  if (labels.shapes.size() == std::numeric_limits<ShapeId>::max()) {
    isa::fail(Fault::unsupported, "sets more than {} different shapes in one block, which ascsim does not support",
              labels.shapes.size());
  }
  labels.shapes.push_back(shape);
  return labels.shape_ids[shape] = labels.shapes.size();
}

abi::Shape abi::shape_of(ShapeId id, const Site* site) {
  const machine::Labels& labels = Core::enter(site).labels();
  return id == 0 || id > labels.shapes.size() ? Shape{} : labels.shapes[id - 1];
}

void abi::set_tag(Space space, uint32_t buffer_begin, int32_t tag, const Site* site) {
  Core::enter(site).labels().tags[{space, buffer_begin}] = tag;
}

int32_t abi::tag_of(Space space, uint32_t buffer_begin, const Site* site) {
  return Core::enter(site).labels().tags[{space, buffer_begin}];
}

// Documented to return 0, so it is only a warning.
void abi::size_missing(const Site* set_up, const Site* site) {
  Core& core = Core::enter(site);
  if (!core.checking()) return;
  core.complain(report::Severity::warning, report::Kind::bad_parameter,
                "returns 0, because the tensor was given no size",
                {{machine::location(set_up), "it was set up here; pass SetGlobalBuffer the number of elements too"}});
}

}  // namespace ascsim
