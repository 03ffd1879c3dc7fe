// Follows each queue buffer from AllocTensor to FreeTensor.
#include "check/lifetimes.h"

namespace ascsim::check {

void Lifetimes::on_tensor(const events::TensorChange& change) {
  using Kind = events::TensorChange::Kind;
  const auto tensor = std::ranges::find_if(tensors_, [&](const Tensor& each) {
    return each.buffer.begin == change.buffer.begin && each.buffer.site == change.buffer.site;
  });
  if (tensor == tensors_.end()) {
    if (change.kind == Kind::allocated) tensors_.push_back({change.buffer, change.site});
  } else if (change.kind == Kind::allocated) {
    *tensor = {change.buffer, change.site};
  } else if (change.kind == Kind::freed) {
    tensor->freed = change.site;
  } else {
    if (tensor->freed == nullptr && std::ranges::count(leaked_, tensor->allocated, &Tensor::allocated) == 0)
      leaked_.push_back(*tensor);
    tensors_.erase(tensor);
  }
}

void Lifetimes::report_use(const abi::Site* site, const events::Access& access, const Tensor& tensor) {
  if (access.footprint.extent() == 0 || !block_.is_new(site, report::Kind::use_after_free)) return;
  block_.add(site, report::Kind::use_after_free,
             fmt::format("{} a tensor{} that has been freed", events::verb(access.mode),
                         *access.role == '\0' ? "" : fmt::format(" ({})", access.role)),
             {{location(tensor.freed), "it was freed here"},
              {location(tensor.allocated), "it was allocated here"},
              {location(tensor.buffer.site),
               fmt::format("its {}-byte buffer was set up here", tensor.buffer.end - tensor.buffer.begin)},
              {{}, "move FreeTensor after the last use; from FreeTensor on, another pipe may overwrite the buffer"}});
}

void Lifetimes::on_end(bool returned) {
  leaked_.insert(leaked_.end(), tensors_.begin(), tensors_.end());
  for (const Tensor& tensor : leaked_) {
    if (!returned || tensor.freed != nullptr || !block_.is_new(tensor.allocated, report::Kind::leak)) continue;
    block_.add(
        tensor.allocated, report::Kind::leak, "gives a tensor that is never freed",
        {{location(tensor.buffer.site),
          fmt::format("its {}-byte buffer was set up here", tensor.buffer.end - tensor.buffer.begin)},
         {{}, "call FreeTensor after its last use, or use a TBuf for a buffer that lives as long as the kernel"}},
        report::Severity::warning);
  }
  tensors_.clear();
  leaked_.clear();
}

}  // namespace ascsim::check
