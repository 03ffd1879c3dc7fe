// `uninitialized`: follows undefined bytes through one core, and reports those that steer it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "check/block.h"
#include "check/global_shadow.h"

namespace ascsim::check {

// Undefined data is silent while it is carried along. Where the flow of an instruction is not known exactly, the
// result counts as defined: that can hide a bug, and cannot raise a false alarm.
class Definedness final : public events::Observer {
 public:
  Definedness(Block& block, Allocations& allocations) : block_(block), allocations_(allocations) {}

  // This vector core's block has a cube core, and the two may reach each other's memories.
  void share_with_cube(Definedness& cube);

  using Observer::on_execute;
  using Observer::on_issue;
  void on_begin() override;
  void on_issue(const events::Instruction& instruction) override {
    if (argument_.step.site == instruction.site) operand_ = {instruction, argument_.tag};
    argument_ = {};
  }
  void on_execute(const events::Instruction& instruction) override;
  void on_scalar(const events::Scalar& scalar) override;
  void limit(const events::Scalar& scalar, events::Leeway& leeway) override;
  void on_undefined(const events::Step& step, abi::Steered what, abi::Taint taint) override;
  void on_register_access(events::RegisterAccess& event) override;
  void on_mark(events::MarkRequest& request) override;
  void on_threads(const events::ThreadRun& /*run*/) override { thread_lines_.clear(); }
  void on_thread_access(events::ThreadAccess& event) override;
  abi::Taint on_missing_lane(const events::Step& step) override;

 private:
  // The tags of an access's packed bytes.
  using Image = std::vector<Tag>;
  static constexpr Tag absent = 1;  // in an image: a lane that is off

  struct Place {
    Shadow* shadow;  // null: always defined
    uint64_t begin;
  };
  struct OnChip {
    std::unique_ptr<Shadow> shadow;
    uint64_t touched = 0;  // the bytes from here on are as a block finds them
  };
  struct Undefined {
    events::Step step;
    Tag tag = defined_tag;
  };

  OnChip& on_chip(abi::Space space) {
    const auto index = static_cast<size_t>(space);
    return borrowed_[index] != nullptr ? *borrowed_[index] : own_[index];
  }
  Place place_of(const events::Access& access);
  Shadow* shadow_behind(const events::Access& access);
  bool is_defined(const events::Access& access);
  void assign(const events::Access& access, Tag tag);
  void load(const events::Access& access, Image& image, const abi::Site* reader);
  void store(const events::Access& access, const Image& image);

  // Origins are made once for each block.
  Tag first_read(const abi::Site* site, const events::Access& access, uint64_t begin, uint64_t end);
  Tag left_undefined(const abi::Site* site, const events::Access& access);
  Tag tag_of_story(const abi::Site* site, const char* what);
  Tag tag_of_load(const events::Access& access, const abi::Site* site);
  abi::Taint taint_of(Tag tag);
  Tag mixed(Tag tag, const abi::Site* site);
  Tag tag_of_taint(abi::Taint taint, const abi::Site* site);
  void report_steering(const abi::Site* site, std::string_view what, Tag tag);

  // In undefined_flow.cpp.
  class Blend;
  void trace(const events::Instruction& instruction, Tag scalar);
  void trace_lanes(const events::Instruction& instruction, const events::Access& written, Tag scalar, Image& result);
  void trace_groups(const events::Instruction& instruction, const events::Access& written, Image& result);
  bool trace_moves(const events::Instruction& instruction, std::vector<Image>& results);
  void trace_choices(const events::Instruction& instruction, const events::Access& written, Image& result);

  // In undefined_product.cpp.
  class ProductTrace;
  void trace_product(const events::Instruction& instruction, Tag scalar);

  // In undefined_registers.cpp.
  uint8_t mark_of(Tag tag);
  [[nodiscard]] Tag tag_of_mark(uint8_t mark) const;

  Block& block_;
  Allocations& allocations_;
  std::array<OnChip, abi::space_count> own_;
  std::array<OnChip*, abi::space_count> borrowed_{};
  std::map<std::tuple<const abi::Site*, const char*, const abi::Site*>, Tag> read_tags_;
  std::map<std::pair<Tag, const abi::Site*>, Tag> mixed_tags_;
  std::vector<Tag> taints_;  // what each bit of an abi::Taint above the lowest stands for
  std::vector<Tag> marked_;  // and each mark of a register
  Undefined argument_;       // of the API call that is being made
  Undefined operand_;        // of the instructions of that call
  std::vector<Shadow*> thread_lines_;
  std::vector<Image> images_;
  std::array<std::vector<std::byte>, abi::space_count> stand_ins_;
};

}  // namespace ascsim::check
