// What the steps that compile SIMT code share.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>

#include "ascsim/abi/threads.h"
#include "compiler/passes/passes.h"

namespace ascsim::compiler {

// On a function that holds all of a thread's code. Its entry block runs once for the whole block of threads.
inline constexpr llvm::StringLiteral thread_function_attribute = "ascsim.threads";
// On one of those whose variables stay in memory, for a debugger.
inline constexpr llvm::StringLiteral debugged_attribute = "ascsim.debugged";
// On a SIMT kernel or a __simt_vf__ function: the most threads that it takes.
inline constexpr llvm::StringLiteral bound_attribute = "ascsim.most_threads";

// On the loop over the threads of a turn, which cannot run for long.
inline constexpr llvm::StringLiteral turn_loop_option = "ascsim.turn";

inline constexpr llvm::StringLiteral meet_hook = "ascsim_meet";
inline constexpr llvm::StringLiteral update_hook = "ascsim_update";
inline constexpr llvm::StringLiteral code_marker = "ascsim.thread_code";

// The arguments of abi::meet() and abi::update(), and the members of abi::ThreadCode.
enum MeetArgument : uint8_t { meet_value, meet_operand, meet_kind, meet_type, meet_span, meet_site };
enum UpdateArgument : uint8_t { update_address = 0, update_result_used = 6, update_bounds, update_allocated };
enum CodeMember : uint8_t { code_meetings = 2, code_frame_bytes = 5, code_fetches = 8 };

inline bool is_thread_function(const llvm::Function& function) {
  return function.hasFnAttribute(thread_function_attribute);
}

// Where each thread starts.
inline llvm::BasicBlock& thread_start(llvm::Function& function) {
  return *function.getEntryBlock().getSingleSuccessor();
}

// Whether the test holds for the value, or for an instruction that it is computed from.
bool derives_from(const llvm::Value* value, llvm::function_ref<bool(const llvm::Instruction&)> test);

// In thread_builtins.cpp.
bool is_thread_builtin(const llvm::Value& value);
bool is_varying_builtin(const llvm::Instruction& instruction);
bool is_uniform_builtin(const llvm::Instruction& instruction);
// Answers abi::in_thread(), and drops the code for the other answer.
void settle_side(llvm::Function& function);
void copy_builtins(llvm::Function& function);
// Without a `rank`, the machine says which thread runs.
void lower_builtins(llvm::Function& function, Sites& sites, llvm::Value* rank);
// Gives each use of a thread's number or index a call of its own, so that no frame has to keep them.
void repeat_builtins(llvm::Function& function);

// In thread_meetings.cpp.
void add_meeting(abi::Meeting::Kind kind, llvm::Instruction& before, llvm::Constant* site);
void add_meetings(llvm::Function& function, Sites& sites);
llvm::SmallVector<llvm::CallInst*> meetings_in_order(llvm::Function& function);

// In thread_pacing.cpp.
void pace_threads(const llvm::LoopInfo& loops, llvm::Function& function, Sites& sites);

// In thread_rules.cpp.
void refuse_simd_calls(const llvm::Function& function);
uint32_t least_stack_bytes(const llvm::Function& function, uint32_t most_threads);

// The meetings at which threads leave a function's code, and the blocks at which they come back.
struct Cut {
  llvm::BasicBlock* before;
  llvm::BasicBlock* after;
  bool whole_block;  // its meeting is a barrier of all threads
};

// In thread_frames.cpp. Call the first before the cuts are made, and the second once no edge crosses them.
class Frames {
 public:
  // The values of the `shared` blocks belong to no one thread.
  Frames(llvm::Function& function, llvm::ArrayRef<llvm::BasicBlock*> shared, llvm::ArrayRef<Cut> cuts);

  // Saves each thread's variables at `frame` as it leaves, and restores them. Returns the size of a frame.
  // `turn` runs before each loop over threads.
  uint32_t keep_across(llvm::ArrayRef<Cut> cuts, llvm::ArrayRef<llvm::BasicBlock*> blocks, llvm::Value* frame,
                       llvm::BasicBlock& turn);

 private:
  struct Effect {
    unsigned variable;
    bool reads;
    bool writes;
  };

  void follow(llvm::AllocaInst& variable, bool debugged);

  llvm::SmallVector<llvm::AllocaInst*> variables_;
  llvm::SmallVector<unsigned> escaped_;
  llvm::SmallPtrSet<const llvm::AllocaInst*, 8> uniform_;  // equal in all threads at a barrier
  llvm::DenseMap<const llvm::Instruction*, llvm::SmallVector<Effect, 1>> effects_;
};

}  // namespace ascsim::compiler
