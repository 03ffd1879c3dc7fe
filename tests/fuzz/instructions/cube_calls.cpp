// Draws the cube core's loads, its products and its copies out of L0C.
#include "draw.h"
#include "isa/fixpipe.h"
#include "isa/image_load.h"
#include "isa/load.h"
#include "isa/mmad.h"

namespace ascsim::fuzz {
namespace {

using abi::Space;
using enum abi::Type;

uint32_t element_bits(Draw& in) { return in.one_of({4U, 8U, 16U, 32U}); }

abi::LoadEnds ends(Draw& in) {
  return {in.at({Space::l0a, Space::l0b, Space::l1}), in.at({Space::l1, Space::gm}), element_bits(in)};
}

abi::FractalGrid grid(Draw& in) { return {in, in, in, in, in, in}; }

template <class Load>
void issue_load(const Load& load, WatchedCore& core) {
  isa::lower(load, core, {core.sink(), core.sink()});
}

void line_load(Draw& in, WatchedCore& core) {
  issue_load(abi::LineLoad{ends(in), in.up_to(abi::LineLoad::Form::squares_by_part), in, in, in, in, in, in, in}, core);
}

void grid_load(Draw& in, WatchedCore& core) { issue_load(abi::GridLoad{ends(in), grid(in), in}, core); }

void scale_load(Draw& in, WatchedCore& core) {
  issue_load(abi::ScaleLoad{in.at({Space::l0a, Space::l0b}), in.at(Space::l1), grid(in)}, core);
}

void sparse_load(Draw& in, WatchedCore& core) {
  issue_load(abi::SparseLoad{in.at(Space::l0b), in.at(Space::l1), in.at(Space::l1), in, in}, core);
}

void fill(Draw& in, WatchedCore& core) {
  const isa::CubeFill call({in.at({Space::l1, Space::l0a, Space::l0b}), in.element_bytes(2, 4), in, in, in, in}, core);
  if (!call.empty()) core.issue(call);
}

void set_image_registers(Draw& in, WatchedCore& core) {
  const abi::ImageRepeat repeat{in, in, in, in};
  if (in.rarely()) {
    core.registers().image.right_repeat = repeat;
  } else {
    isa::set_image_repeat(core, repeat);
  }
  if (in.for_chip(true, false)) isa::set_image_boundary(core, in);
}

void image_load(Draw& in, WatchedCore& core) {
  using Load = abi::ImageLoad;
  const auto window = [&] {
    return Load::Window{in.usually<uint16_t>(1, 5), in.usually<uint8_t>(1, 3), in.usually<uint8_t>(1, 2)};
  };
  const auto part = [&](uint32_t unit) {
    return Load::Part{in.usually<uint16_t>(0, 1, unit), in.usually<uint16_t>(1, 3, unit)};
  };
  const auto axis = [&] {
    return abi::ImageAxis{in.usually<uint16_t>(1, 24), in.usually<uint8_t>(0, 3), in.usually<uint8_t>(0, 3)};
  };
  const uint32_t bits = in.for_chip(element_bits(in), 8 * in.element_bytes(1, 4)), block = 8 * abi::block_bytes / bits;
  const Load load{in.at({Space::l0a, Space::l0b}),
                  in.at(Space::l1),
                  bits,
                  in.usually<uint16_t>(1, 8, in.one_of({4U, block})),
                  window(),
                  window(),
                  part(16),
                  part(block),
                  in,
                  in.rarely(),
                  in};
  isa::ImageRegisters& registers = core.registers().image;
  if (!in.rarely()) registers.shapes[load.right_shape ? 1 : 0] = {axis(), axis()};
  if (!in.rarely()) {
    isa::set_image_repeat(core, {in.usually<uint16_t>(0, 2), in.usually<uint8_t>(1, 2), in.usually<uint8_t>(0, 1),
                                 in.usually<uint16_t>(1, 16)});
  }
  if (!isa::ImageLoad::is_empty(load, registers)) core.issue(isa::ImageLoad(load, core));
}

void mmad(Draw& in, WatchedCore& core) {
  using Form = abi::Mmad::Form;
  constexpr Types both = s8 | f16 | bf16 | f32;
  const Form form = in.up_to(Form::sparse);
  const abi::Type a = form == Form::plain    ? in.type(both | s4, both | e4m3 | e5m2 | hif8)
                      : form == Form::scaled ? in.type({}, e4m3 | e5m2 | e2m1 | e1m2)
                                             : in.type(s8, {});
  const abi::Type b = a == e4m3 || a == e5m2   ? in.one_of({e4m3, e5m2})
                      : a == e2m1 || a == e1m2 ? in.one_of({e2m1, e1m2})
                                               : a;
  core.registers().mmad = {in, in};
  const abi::Mmad call{in.at(Space::l0c),
                       in.at(Space::l0a),
                       in.at(Space::l0b),
                       in.at(Space::bias),
                       a,
                       b,
                       form,
                       in.up_to(abi::Mmad::Start::bias),
                       in,
                       in,
                       in,
                       in,
                       in,
                       in};
  if (isa::Mmad::is_empty(call)) return;
  const isa::Mmad product(call, core);
  events::Declaration declaration;
  product.declare(declaration);
  // The columns that pad the result take what lies behind the bias. That is declared by no one, so that a bias of
  // exactly n elements is in bounds.
  for (events::Access& access : declaration.accesses) {
    if (access.space == Space::bias) access.footprint.run_bytes = (access.footprint.run_bytes + 63) / 64 * 64;
  }
  core.run(declaration, [&] { product.execute(core); });
}

void set_fixpipe_registers(Draw& in, WatchedCore& core) {
  core.registers().fixpipe.scalar = uint64_t{in};
  isa::set_fixpipe_table(core, in.at(Space::fixpipe));
  isa::set_fixpipe_batch(core, {in, in, in});
}

void fixpipe(Draw& in, WatchedCore& core) {
  using Form = abi::Fixpipe::Form;
  using Layout = abi::Fixpipe::Layout;
  const Form form = in.one_of({Form::v220, in.for_chip(Form::v220, Form::arch3510), Form::data_copy, Form::pointers});
  const bool newer = in.for_chip(false, form == Form::arch3510 || form == Form::pointers);
  const Space to = in.one_of({Space::gm, Space::l1, newer ? Space::ub : Space::gm});
  const auto mode = in.usually<uint32_t>(0, std::size(abi::quant_modes) - 1);
  abi::Fixpipe call{form,
                    in.up_to(newer ? Layout::dn : Layout::nd),
                    to,
                    in.rarely() ? in.one_of({f32, s32, f16, bf16, s8, u8, e4m3, hif8}) : none,
                    in.one_of({f32, s32}),
                    in.at(to),
                    in.at(Space::l0c),
                    uint16_t{in},
                    in.usually<uint16_t>(1, 8, in.one_of({1, 8, 16})),
                    in,
                    in.usually<uint32_t>(1, 64, 32),
                    mode,
                    in.usually<uint8_t>(0, 1),
                    in.one_of<uint8_t>({0, 0, 2, 3}),
                    in,
                    in.usually<uint64_t>(0, 1, std::bit_cast<uint32_t>(1.0F)),
                    {in.usually<uint16_t>(1, 3), in, in}};
  if (newer && call.layout == Layout::dn) call.src_row_stride = in.usually<uint32_t>(1, 2);
  if (newer) call.dual_dst = in.usually<uint8_t>(0, 2), call.sub_block = in.usually<uint8_t>(0, 1);
  call.has_table = in;
  call.table = in.at(Space::l1);
  isa::lower(call, core, {core.sink(), core.sink(), core.sink()});
}

}  // namespace

void cube_call(Draw& in, WatchedCore& core) {
  in.one_of<Call>({line_load, grid_load, scale_load, sparse_load, fill, set_image_registers, image_load, mmad,
                   set_fixpipe_registers, fixpipe})(in, core);
}

}  // namespace ascsim::fuzz
