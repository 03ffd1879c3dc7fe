// Tells the loops that end soon from those that must poll for the time limit.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

#include "compiler/passes/threads.h"

namespace ascsim::compiler {

// On a loop that was found to be short before it was rearranged.
inline constexpr llvm::StringLiteral short_loop_option = "ascsim.short";

// An innermost loop with a 32-bit trip count cannot run for long.
inline bool is_short(const llvm::Loop& loop, llvm::FunctionAnalysisManager& analyses) {
  for (const llvm::StringRef option : {turn_loop_option, short_loop_option}) {
    if (llvm::findOptionMDForLoop(&loop, option) != nullptr) return true;
  }
  if (!loop.isInnermost()) return false;
  auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(*loop.getHeader()->getParent());
  const llvm::SCEV* trips = evolution.getSymbolicMaxBackedgeTakenCount(&loop);
  return !llvm::isa<llvm::SCEVCouldNotCompute>(trips) &&
         evolution.getUnsignedRangeMax(evolution.applyLoopGuards(trips, &loop)).getActiveBits() <= 32;
}

}  // namespace ascsim::compiler
