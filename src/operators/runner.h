// Takes calls of one operator to the device: asks its tiling function, builds the kernel that it chooses, and launches.
#pragma once

#include <mutex>

#include "acl/acl_base.h"
#include "operators/libraries.h"
#include "operators/template_keys.h"
#include "operators/tiling_classes.h"

namespace ascsim::operators {

struct Plan {
  const abi::LibraryKernel* kernel = nullptr;  // null: every output is empty, so nothing runs
  abi::KernelCall geometry{};
  bool simt = false;
  bool sets_outputs = false;  // to their InitValue
  uint64_t tiling_key = 0;
  std::string tiling_data;
  uint64_t workspace_bytes = 0;
  Place workspace_place{};
};

class Runner {
 public:
  Runner(Operator op, KernelSource source);

  [[nodiscard]] const Operator& op() const { return op_; }

  // The call's tensors need shapes, and no addresses yet. Throws Refusal and HostFault.
  Plan plan(Call& call);

  // Builds the kernel of the definition's first variant, so that a source that does not compile shows without a call.
  std::filesystem::path build_first_variant() const;

  // For a call whose host code has failed before it could choose a kernel: the compiler's messages, if the source does
  // not compile for the call's types.
  std::optional<std::string> compile_errors(Call& call);

 private:
  [[nodiscard]] std::filesystem::path build_without_key(const Variant& variant, bool simt) const;
  const void* compile_info(gert::ComputeNodeInfo& node);
  [[nodiscard]] std::string preamble(const Variant& variant, uint64_t key, const Instance& instance) const;
  [[nodiscard]] std::filesystem::path build(const std::string& preamble, const Instance& instance, bool simt) const;
  const abi::LibraryKernel& kernel(const Variant& variant, uint64_t key, bool simt);

  Operator op_;
  KernelSource source_;
  TilingStructures structures_;
  std::mutex mutex_;  // guards the rest
  void* compile_info_ = nullptr;
  bool compiles_ = false;  // some variant has been built
  std::map<std::string, const abi::LibraryKernel*> kernels_;
};

// Queues the kernel. If it gives the shape of an output, this waits for it, and puts that shape in the call.
// Without a `workspace` it provides one. `site` is the user's call, if there is one. Throws runtime::Error and
// HostFault.
void launch(Call& call, const Plan& plan, void* workspace, aclrtStream stream, const abi::Site* site = nullptr);

// The parameters of the operator's kernel, by name.
std::vector<std::string> kernel_parameters(const Operator& op);

// Fails the call in progress with the message of an ACL call that has failed.
void expect_success(aclError status);

}  // namespace ascsim::operators
