// The plugin's way into LLVM's pass pipeline.
#include <llvm/IR/DebugInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/IPO/AlwaysInliner.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "compiler/pass_options.h"
#include "compiler/passes/cpu_debug.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/quick_loops.h"
#include "compiler/passes/vector_loops.h"

namespace ascsim::compiler {
namespace {

class Step : public llvm::PassInfoMixin<Step> {
 public:
  explicit Step(void (*action)(llvm::Module&))
      : action_([action](llvm::Module& module, llvm::FunctionAnalysisManager& /*analyses*/) { action(module); }) {}
  explicit Step(void (*action)(llvm::Module&, llvm::FunctionAnalysisManager&)) : action_(action) {}

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) {
    action_(module, analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager());
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

 private:
  std::function<void(llvm::Module&, llvm::FunctionAnalysisManager&)> action_;
};

void strip_line_tables(llvm::Module& module) { llvm::StripDebugInfo(module); }

void add_first_steps(llvm::ModulePassManager& passes, llvm::OptimizationLevel /*level*/) {
  if (pass_options().side == Side::host) {
    passes.addPass(Step(lower_stubs));
    passes.addPass(Step(mark_host_sites));
    passes.addPass(Step(lower_cpu_debug));
    return;
  }
  if (pass_options().side == Side::aicpu) return passes.addPass(Step(lower_aicpu_kernels));
  passes.addPass(Step(mark_simt_functions));
  passes.addPass(Step(bracket_vector_functions));
  passes.addPass(Step(lower_kernels));
  passes.addPass(llvm::GlobalDCEPass());
  passes.addPass(Step(mark_narrowings));
  passes.addPass(Step(inline_api));
  passes.addPass(llvm::AlwaysInlinerPass());
  passes.addPass(Step(count_loop_trips));
  passes.addPass(Step(announce_vector_loops));
  passes.addPass(Step(trace_pointers));
  passes.addPass(Step(check_restrictions));
  passes.addPass(Step(watch_narrowings));
  passes.addPass(Step(gather_threads));
  passes.addPass(llvm::GlobalDCEPass());
  passes.addPass(Step(give_builtins));
  passes.addPass(Step(name_device_symbols));
  passes.addPass(Step(show_builtins));
  passes.addPass(Step(lower_dialect));
  passes.addPass(Step(take_turns));
}

void add_last_steps(llvm::ModulePassManager& passes, llvm::OptimizationLevel /*level*/,
                    llvm::ThinOrFullLTOPhase /*phase*/) {
  if (pass_options().side == Side::aicpu) {
    passes.addPass(Step(watch_aicpu_code));
  } else if (pass_options().side != Side::host) {
    passes.addPass(Step(split_quick_loops));
    passes.addPass(Step(guard_optimised_code));
    passes.addPass(Step(sink_thread_numbers));
    passes.addPass(Step(attach_variables));
  }
  if (!pass_options().keep_debug_info) passes.addPass(Step(strip_line_tables));
}

}  // namespace
}  // namespace ascsim::compiler

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ascsim", "1", [](llvm::PassBuilder& builder) {
            builder.registerPipelineStartEPCallback(ascsim::compiler::add_first_steps);
            builder.registerOptimizerLastEPCallback(ascsim::compiler::add_last_steps);
          }};
}
