// The entry points of loads of images.
#include "ascsim/abi/image_load.h"
#include "isa/image_load.h"
#include "machine/core.h"

namespace ascsim {

using machine::Core;

void abi::issue(const ImageLoad& load, const Site* site) {
  Core& core = Core::enter(site);
  if (!isa::ImageLoad::is_empty(load, core.registers().image)) core.issue(isa::ImageLoad(load, core));
}

void abi::set_image_shape(const ImageShape& shape, bool right, const Site* site) {
  Core::enter(site).registers().image.shapes[right ? 1 : 0] = shape;
}

void abi::set_image_padding(uint32_t bits, const Site* site) { Core::enter(site).registers().image.padding = bits; }

void abi::set_image_repeat(const ImageRepeat& repeat, const Site* site) {
  isa::set_image_repeat(Core::enter(site), repeat);
}

void abi::set_right_image_padding(uint32_t bits, const Site* site) {
  Core::enter(site).registers().image.right_padding = bits;
}

void abi::set_right_image_repeat(const ImageRepeat& repeat, const Site* site) {
  Core::enter(site).registers().image.right_repeat = repeat;
}

void abi::set_image_boundary(uint32_t bytes, const Site* site) { isa::set_image_boundary(Core::enter(site), bytes); }

}  // namespace ascsim
