// CountAbove lists the elements of a list of tensors that exceed a limit, and adds their number to a preset total.
#include "../op_kernel/count_above_key.h"
#include "../op_kernel/plain_tilings.h"
#include "register/op_def_registry.h"

namespace {

ge::graphStatus plan(gert::TilingContext* context) {
  context->GetTilingData<CountAboveTiling>()->tensors = context->GetIrInputInstanceInfo(0)->GetInstanceNum();
  ASCENDC_TPL_SEL_PARAM(context, context->GetDynamicInputDesc(0, 0)->GetDataType(), *context->GetAttrs()->GetInt(0),
                        true);
  context->SetNeedAtomic(true);
  return context->SetSimdNumBlocks(1);
}

ge::graphStatus infer_shape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = {-1};
  *context->GetOutputShape(1) = {2};
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus infer_range(gert::InferShapeRangeContext* context) {
  int64_t most = 0;
  for (size_t i = 0; i < context->GetComputeNodeInputNum(); ++i)
    most += context->GetInputShapeRange(i)->GetMax()->GetShapeSize();
  *context->GetOutputShapeRange(0)->GetMax() = {most};
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus infer_type(gert::InferDataTypeContext* context) { return context->SetOutputDataType(1, ge::DT_INT16); }

}  // namespace

namespace ops {

class CountAbove : public OpDef {
 public:
  explicit CountAbove(const char* name) : OpDef(name) {
    Input("xs").ParamType(DYNAMIC).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Output("found").Follow("xs", FollowType::DTYPE).OutputShapeDependOnCompute();
    Output("total")
        .DataTypeList({ge::DT_INT64, ge::DT_INT16})
        .InitValue({{ScalarType::INT64, 7}, {ScalarType::INT16, 1000}});
    Attr("limit").Int();
    SetInferShape(infer_shape).SetInferShapeRange(infer_range).SetInferDataType(infer_type);
    AICore().SetTiling(plan).AddConfig("ascend910b");
  }
};
OP_ADD(CountAbove);

// Spread copies each scalar of a list to another list, and to `last` if that is there. Its InferShape is a stub.
class Spread : public OpDef {
 public:
  explicit Spread(const char* name) : OpDef(name) {
    Input("xs").ParamType(DYNAMIC).DataType({ge::DT_INT32});
    Output("ys").ParamType(DYNAMIC).DataType({ge::DT_INT32});
    Output("last").ParamType(OPTIONAL).DataType({ge::DT_INT32});
    Attr("key").AttrType(OPTIONAL).Int(1);
    SetInferShape([](gert::InferShapeContext* /*context*/) { return ge::GRAPH_SUCCESS; });
    AICore().SetTiling([](gert::TilingContext* context) {
      context->SetTilingKey(*context->GetAttrs()->GetInt(0));
      if (context->GetTilingKey() == 2) *context->GetTilingData<ShiftedSpreadTiling>() = {10, 7};
      return context->SetBlockDim(1);
    });
  }
};
OP_ADD(Spread);

// Bump adds 1 to the first element of its input, and declares no output.
class Bump : public OpDef {
 public:
  explicit Bump(const char* name) : OpDef(name) {
    Input("var").DataType({ge::DT_INT32});
    AICore().SetTiling([](gert::TilingContext* context) {
      context->GetTilingData<BumpTiling>()->step = 1;
      return context->SetBlockDim(1);
    });
  }
};
OP_ADD(Bump);

// Definitions that cannot run.
class Uneven : public OpDef {
 public:
  explicit Uneven(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).Format({ge::FORMAT_ND});  // UNEVEN
    AICore().SetTiling(plan);
  }
};
OP_ADD(Uneven);

class Older : public OpDef {
 public:
  explicit Older(const char* name) : OpDef(name) { AICore().SetTiling(plan).AddConfig("ascend310b"); }
};
OP_ADD(Older);

}  // namespace ops
