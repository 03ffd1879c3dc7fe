// The plugin's way into LLVM's pass pipeline.
#include <llvm/IR/DebugInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/IPO/AlwaysInliner.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "compiler/pass_options.h"
#include "compiler/passes/passes.h"

namespace ascsim::compiler {
namespace {

class Step : public llvm::PassInfoMixin<Step> {
 public:
  explicit Step(void (*action)(llvm::Module&)) : action_(action) {}

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*analyses*/) {
    action_(module);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

 private:
  void (*action_)(llvm::Module&);
};

struct Finish : llvm::PassInfoMixin<Finish> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) {
    guard_optimised_code(module, analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager());
    attach_variables(module);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

void strip_line_tables(llvm::Module& module) { llvm::StripDebugInfo(module); }

void add_first_steps(llvm::ModulePassManager& passes, llvm::OptimizationLevel /*level*/) {
  if (pass_options().side == Side::host) {
    passes.addPass(Step(lower_stubs));
    passes.addPass(Step(mark_host_sites));
    return;
  }
  passes.addPass(Step(bracket_vector_functions));
  passes.addPass(Step(lower_kernels));
  passes.addPass(llvm::GlobalDCEPass());
  passes.addPass(Step(mark_narrowings));
  passes.addPass(Step(inline_api));
  passes.addPass(llvm::AlwaysInlinerPass());
  passes.addPass(Step(count_loop_trips));
  passes.addPass(Step(trace_pointers));
  passes.addPass(Step(check_restrictions));
  passes.addPass(Step(watch_narrowings));
  passes.addPass(Step(name_device_symbols));
  passes.addPass(Step(show_builtins));
  passes.addPass(Step(lower_dialect));
}

void add_last_steps(llvm::ModulePassManager& passes, llvm::OptimizationLevel /*level*/,
                    llvm::ThinOrFullLTOPhase /*phase*/) {
  if (pass_options().side != Side::host) passes.addPass(Finish());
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
