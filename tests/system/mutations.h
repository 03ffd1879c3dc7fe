// What the rewritten programs of test_mutations.py call in place of their own synchronisation.
#pragma once

#include "kernel_operator.h"

// Whether this run leaves out a statement. It is host code, so the checks see nothing of it. Its prefix lets a kernel
// call it.
extern "C" __aicore__ bool ascsim_test_skips(int statement);

// A queue that hands a tensor over even when EnQue or DeQue is left out, as the kernel's own variable would.
template <class Queue>
class Skippable : public Queue {
 public:
  __aicore__ Skippable& at(int statement) {
    statement_ = statement;
    return *this;
  }

  // The number after an EnQue's own stands for it together with its DeQue.
  template <class T>
  __aicore__ void EnQue(const AscendC::LocalTensor<T>& tensor) {
    const bool both = ascsim_test_skips(statement_ + 1);
    entries_[tail_++ % capacity] = {tensor.template ReinterpretCast<uint8_t>(), both};
    if (!ascsim_test_skips(statement_) && !both) Queue::EnQue(tensor);
  }

  template <class T>
  __aicore__ AscendC::LocalTensor<T> DeQue() {
    const Entry& entry = entries_[head_++ % capacity];
    if (ascsim_test_skips(statement_) || entry.bypasses) return entry.tensor.template ReinterpretCast<T>();
    return Queue::template DeQue<T>();
  }

 private:
  struct Entry {
    AscendC::LocalTensor<uint8_t> tensor;
    bool bypasses = false;
  };
  static constexpr uint32_t capacity = 8;  // a position has no more event IDs

  Entry entries_[capacity];
  uint32_t head_ = 0;
  uint32_t tail_ = 0;
  int statement_ = 0;
};

namespace AscendC {

template <TPosition position, int32_t depth>
using SkippableTQue = Skippable<TQue<position, depth>>;

template <TPosition from, TPosition to, int32_t depth>
using SkippableTQueBind = Skippable<TQueBind<from, to, depth>>;

}  // namespace AscendC
