// AddBias gives y = x * factor + bias, where bias is as long as a row. Its attribute `bug` plants one.
#include "../op_kernel/add_bias_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus plan(gert::TilingContext* context) {
  const auto bug = static_cast<Bug>(*context->GetAttrs()->GetInt(1));
  const uint32_t columns = context->GetInputShape(1)->GetStorageShape().GetShapeSize();
  if (bug == Bug::needs_blocks && columns % 8 != 0) return ge::GRAPH_FAILED;
  const uint32_t tiles = (columns + tile - 1) / tile;
  const uint32_t pieces = context->GetInputShape(0)->GetStorageShape().GetShapeSize() / columns * tiles;
  const uint32_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
  const uint32_t share = (pieces + cores - 1) / cores;
  *context->GetTilingData<AddBiasTiling>() = {columns, tiles, pieces, share, *context->GetAttrs()->GetFloat(0), bug};
  return context->SetBlockDim(bug == Bug::core_tail ? pieces / share : (pieces + share - 1) / share);
}

}  // namespace

namespace ops {

class AddBias : public OpDef {
 public:
  explicit AddBias(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT16});
    Input("bias").DataType({ge::DT_FLOAT, ge::DT_FLOAT16});
    Output("y").Follow("x");
    Attr("factor").AttrType(OPTIONAL).Float(1);
    Attr("bug").AttrType(OPTIONAL).Int(0);
    AICore().SetTiling(plan).AddConfig("ascend910b");
  }
};

OP_ADD(AddBias);

}  // namespace ops
