// Cuts a thread function at its meetings, and puts it inside a loop over the threads whose turn it is:
//
//   for (Turn turn; (turn = next_turn()).meeting != returned;)
//     for (thread = turn.first; thread < turn.end; ++thread) go on from turn.meeting, until the next meeting
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/pass_options.h"
#include "compiler/passes/hooks.h"
#include "compiler/passes/threads.h"

namespace ascsim::compiler {
namespace {

using abi::ThreadTable;
using llvm::BasicBlock;
using llvm::Instruction;
using llvm::IRBuilder;
using llvm::Value;

class Turns {
 public:
  Turns(llvm::Function& function, Sites& sites) : function_(function), sites_(sites), hooks_(function, sites) {}

  void build() {
    BasicBlock& start = thread_start(function_);
    start_variables_afresh(start);
    repeat_builtins(function_);
    const llvm::SmallVector<llvm::CallInst*> meetings = meetings_in_order(function_);
    if (meetings.size() >= ThreadTable::returned)
      return refuse(*meetings.back(),
                    llvm::Twine("ascsim does not support so many warp functions in one kernel ") + unsupported_tag);
    // Each call ends up alone at the start of the block after its cut.
    llvm::SmallVector<BasicBlock*> resumptions;
    for (llvm::CallInst* call : meetings) {
      resumptions.push_back(call->getParent()->splitBasicBlock(call));
    }
    build_loop(start);
    llvm::SmallVector<llvm::Constant*> descriptions{describe(nullptr)};
    llvm::SmallVector<Cut> cuts;
    for (const auto [call, after] : llvm::zip(meetings, resumptions)) {
      cuts.push_back({after->getSinglePredecessor(), after,
                      llvm::cast<llvm::ConstantInt>(call->getArgOperand(meet_span))->equalsInt(abi::block_threads)});
      descriptions.push_back(describe(call));
      exchange(*call, cuts.back());
    }
    std::optional<Frames> frames;
    if (!cuts.empty()) frames.emplace(function_, own_, cuts);

    llvm::SmallVector<BasicBlock*> blocks;
    for (BasicBlock& block : llvm::drop_begin(function_)) {
      if (llvm::is_contained(own_, &block)) continue;
      blocks.push_back(&block);
      if (llvm::isa<llvm::ReturnInst>(block.getTerminator())) leave(block, ThreadTable::returned);
    }
    for (const auto [index, cut] : llvm::enumerate(cuts)) {
      leave(*cut.before, index + 1);
      dispatch_->addCase(IRBuilder<>(dispatch_).getInt16(index + 1), cut.after);
    }
    const uint32_t frame_bytes = frames ? frames->keep_across(cuts, blocks, frame_, *own_[0]) : 0;
    frame_offset_->setOperand(1, llvm::ConstantInt::get(frame_offset_->getType(), frame_bytes));
    // A variable's life may now span a cut, which these marks cannot say.
    for (Instruction& each : llvm::make_early_inc_range(llvm::instructions(function_))) {
      if (!cuts.empty() && each.isLifetimeStartOrEnd()) each.eraseFromParent();
    }
    lower_builtins(function_, sites_, rank_);
    if (!function_.hasOptNone()) copy_loop_for_each_meeting();
    complete_code(descriptions, frame_bytes);
  }

 private:
  // Earlier steps give their variables first values in the entry block, which now runs only once.
  void start_variables_afresh(BasicBlock& start) {
    for (Instruction& each : llvm::make_early_inc_range(function_.getEntryBlock())) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(&each);
      if (store != nullptr && !is_window(*store->getPointerOperand())) each.moveBefore(start.begin());
    }
  }

  void build_loop(BasicBlock& start) {
    for (BasicBlock*& block : own_) block = BasicBlock::Create(function_.getContext(), "", &function_);
    const auto [ask, head, tail, done] = own_;
    function_.getEntryBlock().getTerminator()->setSuccessor(0, ask);

    IRBuilder<> builder(ask);
    Value* turn = call_hook(builder, "ascsim_next_turn", builder.getInt64Ty(), {});
    Value* meeting = builder.CreateTrunc(turn, builder.getInt16Ty());
    Value* first = builder.CreateAnd(builder.CreateLShr(turn, 8 * offsetof(abi::Turn, first)), UINT16_MAX);
    Value* end = builder.CreateLShr(turn, 8 * offsetof(abi::Turn, end));
    choice_ = builder.CreateSwitch(meeting, head);
    choice_->addCase(builder.getInt16(ThreadTable::returned), done);

    builder.SetInsertPoint(head);
    llvm::PHINode* thread = builder.CreatePHI(builder.getInt64Ty(), 2);
    thread_ = thread;
    rank_ = builder.CreateTrunc(thread, builder.getInt32Ty(), "", true, true);
    // Volatile, as the hooks that read it are declared not to.
    builder.CreateStore(rank_, hooks_.view_member(offsetof(abi::CoreView, thread)), true);
    frame_offset_ = builder.Insert(llvm::BinaryOperator::CreateMul(thread, builder.getInt64(0)));
    frame_ = builder.CreatePtrAdd(function_.getArg(2), frame_offset_);
    dispatch_ = builder.CreateSwitch(meeting, &start);

    builder.SetInsertPoint(tail);
    Value* next = builder.CreateNUWAdd(thread, builder.getInt64(1));
    mark_loop(*builder.CreateCondBr(builder.CreateICmpULT(next, end), head, ask,
                                    llvm::MDBuilder(function_.getContext()).createBranchWeights(abi::warp_threads, 1)));
    thread->addIncoming(first, ask);
    thread->addIncoming(next, tail);
    IRBuilder<>(done).CreateRetVoid();
  }

  static void mark_loop(Instruction& latch) {
    llvm::LLVMContext& context = latch.getContext();
    const auto option = [&](llvm::StringRef name) {
      return llvm::MDNode::get(context, llvm::MDString::get(context, name));
    };
    latch.setMetadata(llvm::LLVMContext::MD_loop,
                      llvm::makePostTransformationMetadata(context, nullptr, {}, {option(turn_loop_option)}));
  }

  // A loop of its own spares each thread the dispatch. Meetings may share much code, so the copies have a budget.
  void copy_loop_for_each_meeting() {
    const auto [ask, head, tail, done] = own_;
    int64_t budget = 2 * static_cast<int64_t>(function_.getInstructionCount());
    for (auto each = dispatch_->case_begin(); each != dispatch_->case_end();) {
      llvm::SmallSetVector<BasicBlock*, 16> region;
      region.insert(head);
      region.insert(tail);
      region.insert(each->getCaseSuccessor());
      for (size_t i = 2; i < region.size(); ++i) {
        region.insert_range(llvm::successors(region[i]));
        budget -= static_cast<int64_t>(region[i]->size());
      }
      if (budget < 0) return;
      llvm::ValueToValueMapTy copies;
      llvm::SmallVector<BasicBlock*> blocks;
      for (const BasicBlock* block : region)
        copies[block] = blocks.emplace_back(llvm::CloneBasicBlock(block, copies, "", &function_));
      llvm::ReplaceInstWithInst(blocks[0]->getTerminator(), llvm::BranchInst::Create(blocks[2]));
      llvm::remapInstructionsInBlocks(blocks, copies);
      mark_loop(*blocks[1]->getTerminator());
      choice_->addCase(each->getCaseValue(), blocks[0]);
      each = dispatch_->removeCase(each);
    }
  }

  // The thread's element of one of the table's arrays.
  Value* element(IRBuilder<>& builder, llvm::Type* type, size_t array) {
    return builder.CreateGEP(type, builder.CreatePtrAdd(function_.getArg(1), builder.getInt64(array)), thread_);
  }

  void leave(BasicBlock& block, uint16_t meeting) {
    IRBuilder<> builder(block.getTerminator());
    builder.CreateStore(builder.getInt16(meeting), element(builder, builder.getInt16Ty(), offsetof(ThreadTable, next)));
    builder.CreateBr(own_[2]);
    block.getTerminator()->eraseFromParent();
  }

  // Replaces the call with what the thread brings to the meeting, and what it takes away.
  void exchange(llvm::CallInst& call, const Cut& cut) {
    using Kind = abi::Meeting::Kind;
    const auto kind = static_cast<Kind>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(meet_kind))->getZExtValue());
    IRBuilder<> before(cut.before->getTerminator());
    IRBuilder<> after(&call);
    const auto bring = [&](Value* value, size_t array) {
      before.CreateStore(value, element(before, value->getType(), array));
    };
    const auto take = [&](llvm::Type* type, size_t array) {
      return after.CreateLoad(type, element(after, type, array));
    };
    if (kind == Kind::shuffle ||
        (kind == Kind::sync && llvm::cast<llvm::Constant>(call.getArgOperand(meet_span))->isNullValue()))
      bring(call.getArgOperand(meet_operand), offsetof(ThreadTable, operands));
    if (kind > Kind::sync) {
      Value* passed = hooks_.view_member(offsetof(abi::CoreView, passed));
      bring(call.getArgOperand(meet_value), offsetof(ThreadTable, values));
      bring(before.CreateLoad(before.getInt32Ty(), passed), offsetof(ThreadTable, taints));
      after.CreateStore(take(after.getInt32Ty(), offsetof(ThreadTable, taints)), passed);
    }
    call.replaceAllUsesWith(take(call.getType(), offsetof(ThreadTable, values)));
    call.eraseFromParent();
  }

  // An abi::Meeting. Without a call, the one at which all threads start.
  llvm::Constant* describe(const llvm::CallInst* call) {
    IRBuilder<> builder(function_.getContext());
    if (call == nullptr)
      return llvm::ConstantStruct::getAnon(
          {sites_.of(function_), builder.getInt32(0), builder.getInt8(0), builder.getInt8(0)});
    const auto constant = [&](MeetArgument argument) {
      return llvm::cast<llvm::Constant>(call->getArgOperand(argument));
    };
    return llvm::ConstantStruct::getAnon(
        {constant(meet_site), constant(meet_span), constant(meet_kind), constant(meet_type)});
  }

  void complete_code(llvm::ArrayRef<llvm::Constant*> meetings, uint32_t frame_bytes) {
    auto* old = llvm::cast<llvm::ConstantStruct>(function_.user_back());
    llvm::SmallVector<llvm::Constant*> members;
    for (const llvm::Use& member : old->operands()) members.push_back(llvm::cast<llvm::Constant>(member));
    members[code_meetings] = private_constant(
        *function_.getParent(),
        llvm::ConstantArray::get(llvm::ArrayType::get(meetings.front()->getType(), meetings.size()), meetings));
    members[code_frame_bytes] = llvm::ConstantInt::get(members[code_frame_bytes]->getType(), frame_bytes);
    const bool fetches = llvm::any_of(meetings, [](const llvm::Constant* meeting) {
      return meeting->getAggregateElement(2)->getUniqueInteger() == static_cast<uint64_t>(abi::Meeting::Kind::fetch);
    });
    members[code_fetches] = llvm::ConstantInt::get(members[code_fetches]->getType(), fetches ? 1 : 0);
    llvm::cast<llvm::GlobalVariable>(old->user_back())->setInitializer(llvm::ConstantStruct::getAnon(members));
  }

  llvm::Function& function_;
  Sites& sites_;
  Hooks hooks_;
  std::array<BasicBlock*, 4> own_{};  // the loop's blocks
  Value* thread_ = nullptr;
  Value* rank_ = nullptr;
  Value* frame_ = nullptr;
  llvm::BinaryOperator* frame_offset_ = nullptr;
  llvm::SwitchInst* choice_ = nullptr;    // of a loop
  llvm::SwitchInst* dispatch_ = nullptr;  // within the loop that all meetings may share
};

bool stores_thread_number(const llvm::StoreInst& store) {
  int64_t offset = 0;
  return store.isVolatile() &&
         calls(*llvm::GetPointerBaseWithConstantOffset(store.getPointerOperand(), offset, store.getDataLayout()),
               "ascsim_view") &&
         offset == offsetof(abi::CoreView, thread);
}

}  // namespace

// Only calls read the number in the view, and most are on cold paths. So it is stored before each, and not for each
// turn.
void sink_thread_numbers(llvm::Module& module) {
  Sites sites(module);
  for (llvm::Function& function : module) {
    if (!is_thread_function(function) || function.hasOptNone()) continue;
    Value* member = Hooks(function, sites).view_member(offsetof(abi::CoreView, thread));
    IRBuilder<> builder(&function.getEntryBlock().front());
    llvm::AllocaInst* number = builder.CreateAlloca(builder.getInt32Ty());
    builder.CreateStore(builder.getInt32(0), number);
    for (Instruction& each : llvm::instructions(function)) {
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&each); store != nullptr && stores_thread_number(*store)) {
        store->setOperand(1, number);
        store->setVolatile(false);
      } else if (llvm::isa<llvm::CallInst>(each) && !llvm::isa<llvm::IntrinsicInst>(each) &&
                 each.mayReadOrWriteMemory()) {
        builder.SetInsertPoint(&each);
        builder.CreateStore(builder.CreateLoad(builder.getInt32Ty(), number), member);
      }
    }
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg(number, dominators);
  }
}

void take_turns(llvm::Module& module) {
  Sites sites(module);
  for (llvm::Function& function : module) {
    if (is_thread_function(function)) {
      Turns(function, sites).build();
    } else if (!function.isDeclaration()) {
      lower_builtins(function, sites, nullptr);
    }
  }
}

}  // namespace ascsim::compiler
