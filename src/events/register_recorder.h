// What the machine tells the timing model about the inside of a vector function.
#pragma once

#include "ascsim/abi/registers.h"

namespace ascsim::events {

class RegisterRecorder {
 public:
  RegisterRecorder() = default;
  RegisterRecorder(const RegisterRecorder&) = delete;
  RegisterRecorder& operator=(const RegisterRecorder&) = delete;
  virtual ~RegisterRecorder() = default;

  // Within a task, which then is a vector function.
  virtual void on_begin(const abi::Site* site) = 0;

  // A loop starts. If the chip's compiler unrolls it, `interleaved` instructions of later trips go among each one's.
  virtual void on_loop(uint32_t interleaved) = 0;

  // Each is a set of abi::Traffic.
  virtual void on_barrier(uint8_t before, uint8_t after) = 0;

  // Before it runs, so it may yet prove faulty.
  virtual void on_issue(const abi::RegisterArithmetic& arithmetic, const abi::Site* site) = 0;
  virtual void on_issue(const abi::RegisterLogic& logic, const abi::Site* site) = 0;
  virtual void on_issue(const abi::RegisterWideArithmetic& arithmetic, const abi::Site* site) = 0;
  virtual void on_issue(const abi::RegisterCompare& compare, const abi::Site* site) = 0;
  virtual void on_issue(const abi::RegisterCast& cast, const abi::Site* site) = 0;
  virtual void on_issue(const abi::RegisterReduce& reduce, const abi::Site* site) = 0;
  virtual void on_issue(const abi::RegisterHistogram& histogram, const abi::Site* site) = 0;
  virtual void on_issue(const abi::RegisterShuffle& shuffle, const abi::Site* site) = 0;
  virtual void on_issue(const abi::RegisterFill& fill, const abi::Site* site) = 0;
  virtual void on_issue(const abi::RegisterLoad& load, const abi::Site* site) = 0;
  virtual void on_issue(const abi::RegisterStore& store, const abi::Site* site) = 0;
  virtual void on_issue(const abi::UnalignedLoad& load, const abi::Site* site) = 0;
  virtual void on_issue(const abi::UnalignedStore& store, const abi::Site* site) = 0;
};

}  // namespace ascsim::events
