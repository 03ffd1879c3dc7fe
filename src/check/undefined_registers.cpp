// Turns the tags of undefined bytes into the marks that registers carry, and back.
#include "check/definedness.h"
#include "events/registers.h"

namespace ascsim::check {

using events::Mark;

// Past 127 origins in one block, the last mark stands for the newest.
Mark Definedness::mark_of(Tag tag) {
  static_assert(events::mixed_mark_bit == mixed_bit);
  if (tag == defined_tag) return 0;
  const Tag origin = tag & ~mixed_bit;
  size_t index = std::ranges::find(marked_, origin) - marked_.begin();
  if (index == marked_.size()) {
    if (marked_.size() == UINT8_MAX / 2) marked_.pop_back();
    index = marked_.size();
    marked_.push_back(origin);
  }
  return 2 * (index + 1) + (tag & mixed_bit);
}

Tag Definedness::tag_of_mark(Mark mark) const {
  return mark == 0 ? defined_tag : marked_[mark / 2 - 1] | (mark & mixed_bit);
}

void Definedness::on_register_access(events::RegisterAccess& event) {
  const bool loads = event.access.mode == events::Mode::read;
  if (loads ? event.marks.empty() || is_defined(event.access) : !event.marked) return;
  images_.resize(std::max<size_t>(images_.size(), 1));
  Image& image = images_[0];
  if (loads) {
    load(event.access, image, event.site);
    for (size_t i = 0; i < image.size(); ++i)
      event.marks[i] = i != 0 && image[i] == image[i - 1] ? event.marks[i - 1] : mark_of(image[i]);
    event.marked = true;
  } else {
    image.resize(event.marks.size());
    std::ranges::transform(event.marks, image.begin(), [&](Mark mark) { return tag_of_mark(mark); });
    store(event.access, image);
  }
}

void Definedness::on_mark(events::MarkRequest& request) {
  using Kind = events::MarkRequest::Kind;
  if (request.kind == Kind::steers) {
    report_steering(request.site, "takes addresses from undefined lanes", tag_of_mark(request.mark));
  } else if (request.kind == Kind::mixed) {
    request.mark = mark_of(mixed(tag_of_mark(request.mark), request.site));
  } else {
    const char* what = request.kind == Kind::unwritten ? "reads a register that nothing has written"
                                                       : "loads lanes from past the end of its buffer";
    request.mark = mark_of(tag_of_story(request.site, what));
  }
}

}  // namespace ascsim::check
