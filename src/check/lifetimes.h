// `use-after-free` and `leak` for the tensors that queues hand out.
#pragma once

#include <vector>

#include "check/block.h"

namespace ascsim::check {

class Lifetimes final : public events::Observer {
 public:
  explicit Lifetimes(Block& block) : block_(block) {}

  using Observer::on_issue;
  void on_issue(const events::Instruction& instruction) override {
    for (const events::Access& access : instruction.declaration.accesses) check(instruction.site, access);
  }
  void on_scalar(const events::Scalar& scalar) override { check(scalar.site, scalar.access); }
  void on_tensor(const events::TensorChange& change) override;
  void on_end(bool returned) override;

 private:
  struct Tensor {
    abi::Buffer buffer;
    const abi::Site* allocated = nullptr;
    const abi::Site* freed = nullptr;
  };

  // A tensor says which buffer it is in. A raw pointer has only its address.
  void check(const abi::Site* site, const events::Access& access) {
    const abi::Operand& operand = access.operand;
    if (access.space == abi::Space::gm) return;
    for (const Tensor& tensor : tensors_) {
      if (tensor.freed == nullptr) continue;
      const abi::Buffer& buffer = tensor.buffer;
      const bool inside =
          operand.buffer.site != nullptr
              ? operand.buffer.begin == buffer.begin && operand.buffer.site == buffer.site
              : access.space == abi::Space::ub && operand.address >= buffer.begin && operand.address < buffer.end;
      if (inside) report_use(site, access, tensor);
    }
  }
  void report_use(const abi::Site* site, const events::Access& access, const Tensor& tensor);

  Block& block_;
  std::vector<Tensor> tensors_;
  std::vector<Tensor> leaked_;  // one for each line
};

}  // namespace ascsim::check
