// Moves chunks of ops to the spool and back.
#include "timing/tape.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace ascsim::timing {
namespace {

constexpr size_t chunk_bytes = 32 << 10;

}  // namespace

uint64_t Spool::append(std::span<const std::byte> bytes) {
  const std::scoped_lock lock(mutex_);
  if (memory_.size() + bytes.size() <= room_) {
    if (memory_.size() > chunk_bytes) memory_.reserve(room_);
    memory_.insert(memory_.end(), bytes.begin(), bytes.end());
    return memory_.size() - bytes.size();
  }
  if (error_ != 0) return room_;
  filed_ += bytes.size();
  errno = filed_ > file_room_ ? EFBIG : ENOSPC;  // what a short write means
  if (file_ == nullptr) file_.reset(std::tmpfile());
  if (file_ == nullptr || filed_ > file_room_ ||
      write(fileno(file_.get()), bytes.data(), bytes.size()) != std::ssize(bytes)) {
    error_ = errno;
    file_.reset();  // the kernel may run on for long, and the space is of no more use
  }
  return room_ + filed_ - bytes.size();
}

void Spool::read(uint64_t place, std::span<std::byte> bytes) const {
  const std::scoped_lock lock(mutex_);
  if (place < room_) {
    std::memcpy(bytes.data(), &memory_[place], bytes.size());
  } else if (error_ != 0 || pread(fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(place - room_)) !=
                                std::ssize(bytes)) {
    throw std::system_error(
        error_ != 0 ? error_ : errno, std::generic_category(),
        fmt::format("its instructions do not fit in a temporary file, which may have {} MB", file_room_ >> 20));
  }
}

void Tape::seal() {
  if (used_ != 0) chunks_.push_back({spool_->append(std::span(tail_).first(used_)), used_});
  used_ = 0;
}

void Tape::make_room() { tail_.size() < chunk_bytes ? tail_.resize(std::max<size_t>(512, 4 * tail_.size())) : seal(); }

void Tape::close() {
  seal();
  tail_ = std::vector<std::byte>();
}

bool Tape::Reader::refill() {
  const std::vector<Chunk>& chunks = tape_->chunks_;
  for (; chunk_ < chunks.size() && read_ == chunks[chunk_].bytes; ++chunk_) read_ = 0;
  const bool sealed = chunk_ < chunks.size();
  const size_t bytes = (sealed ? chunks[chunk_].bytes : tape_->used_) - read_;
  if (bytes == 0) return false;
  buffer_.resize(bytes + sizeof(Op));
  if (sealed) {
    tape_->spool_->read(chunks[chunk_].place + read_, std::span(buffer_).first(bytes));
  } else {
    std::memcpy(buffer_.data(), &tape_->tail_[read_], bytes);
  }
  read_ += bytes;
  at_ = 0;
  end_ = bytes;
  return true;
}

}  // namespace ascsim::timing
