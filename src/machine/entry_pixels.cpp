// The entry points of the load of a picture.
#include "isa/pixels.h"
#include "machine/core.h"

namespace ascsim {

void abi::set_pixel_settings(const PixelSettings& settings, const Site* site) {
  isa::set_pixel_settings(settings, machine::Core::enter(site));
}

void abi::issue(const PixelCopy& copy, const Site* site) { machine::issue<isa::PixelCopy>(copy, site); }

}  // namespace ascsim
