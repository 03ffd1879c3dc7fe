// Runs an operator's tiling function, and writes the source around its kernel for the variant that it chooses.
#include "operators/runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "graph/utils/type_utils.h"
#include "operators/host_code.h"
#include "runtime/process.h"
#include "status/refusal.h"

namespace ascsim::operators {
namespace {

// The vendor's build sizes it for the operator's largest structure.
constexpr size_t tiling_capacity = 256 << 10;

std::string upper_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return text;
}

// Macros, since kernels compare them in #if.
const std::string& names_of_codes() {
  static const std::string text = [] {
    // A parameter called bn_weight or nz has taken its FORMAT_ already, and keeps it.
    const auto define = [](std::string_view name, auto value) {
      return fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, value);
    };
    std::string lines = define("FORMAT_NZ", static_cast<int>(ge::FORMAT_FRACTAL_NZ));
#define ASCSIM_DEFINE(name, ...) lines += define(#name, static_cast<int>(ge::name));
    ASCSIM_DATA_TYPES(ASCSIM_DEFINE)
    ASCSIM_FORMATS(ASCSIM_DEFINE)
#undef ASCSIM_DEFINE
    return lines;
  }();
  return text;
}

bool has_work(const Call& call) {
  bool any = false;
  for (size_t i = call.op.inputs.size(); i < call.op.size(); ++i) {
    for (const Tensor& tensor : call.tensors[i]) {
      if (tensor.bytes() != 0) return true;
      any = true;
    }
  }
  return !any || call.op.launches_for_empty_outputs;
}

report::Finding about_tiling(const Operator& op, std::string_view problem, std::string fix) {
  return {.kind = report::Kind::bad_parameter,
          .location = location(op.functions.tiling.place),
          .message = fmt::format("the tiling function of {} {}", op.type, problem),
          .notes = {{{}, std::move(fix)}}};
}

void warn_of_tiling(const Operator& op, const std::string& what, const std::string& advice) {
  report::Finding finding = about_tiling(op, what, advice);
  finding.severity = report::Severity::warning;
  runtime::publish(finding);
}

void take_choices(const Operator& op, gert::TilingContext& context, Plan& plan) {
  const auto extent = [](const gert::Dim3* dims) { return abi::Extent{dims->x, dims->y, dims->z}; };
  plan.simt = context.GetSimtBlockDim()->x != 0;
  plan.geometry = {.grid = context.GetSimtGridDim()->x != 0 && plan.simt ? extent(context.GetSimtGridDim())
                                                                         : abi::Extent{context.GetBlockDim()},
                   .threads = extent(context.GetSimtBlockDim()),
                   .dynamic_ub_bytes = context.GetDynUBufSize()};
  if (plan.geometry.grid.x == 0)
    throw HostFault(about_tiling(op, "asks for 0 blocks", "call SetBlockDim with 1 or more"));
  const gert::TilingData& data = *context.GetRawTilingData();
  if (data.GetDataSize() > data.GetCapacity()) {
    throw HostFault(about_tiling(op, fmt::format("gives {} bytes of tiling data", data.GetDataSize()),
                                 fmt::format("there is room for {}", data.GetCapacity())));
  }
  plan.tiling_data.assign(static_cast<const char*>(data.GetData()), data.GetDataSize());
  plan.tiling_key = context.GetTilingKey();
  plan.sets_outputs = context.NeedAtomic();
  if (context.GetWorkspaceNum() > 1) {
    warn_of_tiling(op,
                   fmt::format("asks for {} workspaces, and an operator may use only one", context.GetWorkspaceNum()),
                   "the kernel gets only the first; ask for the sum with GetWorkspaceSizes(1)");
  }
  plan.workspace_bytes = context.GetWorkspaceNum() == 0 ? 0 : context.workspaces()[0];
  plan.workspace_place = context.workspace_place();
  if (plan.workspace_bytes > op.model->global_memory) {
    throw HostFault(about_tiling(op, fmt::format("asks for {} bytes of workspace", plan.workspace_bytes),
                                 fmt::format("the device has {}", op.model->global_memory)));
  }
}

// The qualifier that stands for a KernelMetaType.
std::string_view qualifier(uint64_t cores) {
  constexpr std::array qualifiers{"__vector__",    "__cube__",      "__mix__(0, 1)",
                                  "__mix__(1, 0)", "__mix__(1, 1)", "__mix__(1, 2)"};
  if (cores >= qualifiers.size())
    throw Refusal(exit_status::failed, "the template selects a kernel type that this chip lacks");
  return qualifiers.at(cores);
}

}  // namespace

std::vector<std::string> kernel_parameters(const Operator& op) {
  std::vector<std::string> names;
  names.reserve(op.size() + 3);
  for (size_t i = 0; i < op.size(); ++i)
    names.push_back(op[i].name +
                    (i >= op.inputs.size() && op.input_named(op[i].name) < op.inputs.size() ? "_ref" : ""));
  if (std::ranges::any_of(op.outputs, &Parameter::shaped_by_kernel)) names.emplace_back("shapes");
  names.insert(names.end(), {"workspace", "tiling"});
  return names;
}

Runner::Runner(Operator op, KernelSource source)
    : op_(std::move(op)), source_(std::move(source)), structures_(tiling_structures(op_.type)) {}

const void* Runner::compile_info(gert::ComputeNodeInfo& node) {
  const std::scoped_lock lock(mutex_);
  const HostFunctions& functions = op_.functions;
  if (compile_info_ != nullptr || functions.parse.call == nullptr) return compile_info_;
  run_host_code("the TilingParse function of " + op_.type, functions.parse.place, [&] {
    void* info = functions.new_compile_info();
    gert::TilingParseContext context(node, info);
    const ge::graphStatus status = functions.parse.call(&context);
    if (status == ge::GRAPH_SUCCESS) compile_info_ = info;
    return status;
  });
  return compile_info_;
}

Plan Runner::plan(Call& call) {
  const Variant variant = settle_variant(call);
  Plan plan;
  if (!has_work(call)) return plan;
  Node node(call);
  gert::TilingContext context(node.info, compile_info(node.info));
  const size_t capacity = std::max(op_.functions.tiling_capacity, tiling_capacity);
  std::vector<uint64_t> room((capacity + 7) / 8);
  context.GetRawTilingData()->Init(capacity, room.data());
  forget_used_template();
  run_host_code(
      "the tiling function of " + op_.type, op_.functions.tiling.place,
      [&] { return op_.functions.tiling.call(&context); }, [&] { return call.describe(); });
  take_choices(op_, context, plan);
  if (plan.tiling_data.empty() && structures_.has_fields) {
    warn_of_tiling(op_, fmt::format("gives no tiling data, so the kernel's {} holds anything", structures_.usual),
                   "call SaveToBuffer, and then SetDataSize on GetRawTilingData()");
  }
  plan.kernel = &kernel(variant, plan.tiling_key, plan.simt);
  return plan;
}

std::string Runner::preamble(const Variant& variant, uint64_t key, const Instance& instance) const {
  std::string text = fmt::format(
      "#define ASCSIM_OPERATOR_KERNEL\n#define TILING_KEY_VAR {}UL\n#include \"ascsim/operators/kernel.h\"\n", key);
  const std::vector<std::string> names = kernel_parameters(op_);
  for (size_t i = 0; i < variant.size(); ++i) {
    text += fmt::format("#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n#define FORMAT_{0} {3}\n",
                        upper_case(names[i]), session::element_type(variant[i].type).kernel,
                        static_cast<int>(variant[i].type), static_cast<int>(variant[i].format));
  }
  if (instance.deterministic) text += "#define DETERMINISTIC_MODE 1\n";
  if (instance.cores)
    text += fmt::format("#define ASCSIM_SELECTED_CORES {}\n#include \"ascsim/operators/selected_cores.h\"\n",
                        qualifier(*instance.cores));
  text += structures_.source;
  if (!structures_.usual.empty()) text += fmt::format("using DefaultTilingData = {};\n", structures_.usual);
  return text + names_of_codes();
}

std::filesystem::path Runner::build(const std::string& preamble, const Instance& instance, bool simt) const {
  KernelSource source = source_;
  const std::vector<std::string> extra =
      simt ? std::vector<std::string>{"--enable-simt"}
           : std::vector<std::string>{"-DHAVE_WORKSPACE",           "-DHAVE_TILING", "-Xclang",
                                      "-plugin-arg-ascsim_library", "-Xclang",       "workspace"};
  source.flags.insert(source.flags.end(), extra.begin(), extra.end());
  try {
    return build_kernel(source, *op_.model, preamble,
                        fmt::format("#line {} {}\n", op_.place.line, string_literal(op_.place.file)),
                        op_.kernel_name + instance.arguments);
  } catch (const Refusal& refusal) {
    const std::string_view log = refusal.what();
    std::string note;
    if (log.find("'DefaultTilingData'") != std::string_view::npos)
      note = fmt::format(
          "GET_TILING_DATA needs REGISTER_TILING_DEFAULT before it, or REGISTER_TILING_DATA_CLASS({}, ...) in the host "
          "code",
          op_.type);
    if (log.find("ASCSIM_LIBRARY_KERNEL") != std::string_view::npos)
      note = fmt::format("the kernel of {} must be {}{}({})", op_.type, op_.kernel_name, instance.arguments,
                         fmt::join(kernel_parameters(op_), ", "));
    throw Refusal(refusal.status(), fmt::format("{}{}", log, note.empty() ? "" : "note: " + note + "\n"));
  }
}

const abi::LibraryKernel& Runner::kernel(const Variant& variant, uint64_t key, bool simt) {
  const Instance instance = instance_for(op_, variant, key);
  const std::string text = preamble(variant, key, instance);
  const std::scoped_lock lock(mutex_);
  const abi::LibraryKernel*& known = kernels_[text + (simt ? "simt" : "")];
  if (known != nullptr) return *known;
  const abi::LibraryKernel& built = load_kernel(build(text, instance, simt));
  const std::vector<std::string> wanted = kernel_parameters(op_);
  if (built.count != wanted.size() ||
      !std::all_of(built.parameters, built.parameters + built.count, std::mem_fn(&abi::KernelParameter::pointer))) {
    throw Refusal(exit_status::failed,
                  fmt::format("{}: error: kernel {} has {} parameters, and must have a GM_ADDR for each of {}",
                              source_.file.string(), op_.kernel_name, built.count, session::listed(wanted, "and")));
  }
  compiles_ = true;
  return *(known = &built);
}

std::filesystem::path Runner::build_without_key(const Variant& variant, bool simt) const {
  forget_used_template();
  const Instance instance = instance_for(op_, variant, std::nullopt);
  return build(preamble(variant, 0, instance), instance, simt);
}

std::filesystem::path Runner::build_first_variant() const {
  return build_without_key(fitting_variants(Call(op_)).front(), false);
}

std::optional<std::string> Runner::compile_errors(Call& call) {
  const std::scoped_lock lock(mutex_);
  std::optional<std::string> errors;
  // Only the tiling function knows whether the kernel is a SIMT one.
  for (const bool simt : {false, true}) {
    if (compiles_ || (simt && op_.model->architecture->simt.block_threads == 0)) break;
    try {
      std::ignore = build_without_key(settle_variant(call), simt);
      compiles_ = true;
    } catch (const Refusal& refusal) {
      if (refusal.status() != exit_status::failed) return std::nullopt;
      if (!errors) errors = refusal.what();
    } catch (const HostFault&) {
      return std::nullopt;
    }
  }
  return compiles_ ? std::nullopt : errors;
}

}  // namespace ascsim::operators
