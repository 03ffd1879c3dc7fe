"""The toolkit's helper headers that operators include: what ascsim has works, and what it lacks ends with status 69."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest

HOST = """
    #include "op_host/tiling_base_class.h"
    #include "op_host/tiling_base_util.h"
    #include "op_host/util/const_util.h"
    #include "op_host/util/math_util.h"
    #include "infershape_reduce_util.h"
    #include "register/op_def_registry.h"
    using namespace Ops::Base;

    class Plan : public TilingBaseClass {
      using TilingBaseClass::TilingBaseClass;
      ge::graphStatus step(int number) {
        order = order * 10 + number;
        return ge::GRAPH_SUCCESS;
      }
      ge::graphStatus GetShapeAttrsInfo() override {
        return GetConstIntToShape(context_, 1, axes) && GetConstInt(context_, 1, axis) ? step(1) : ge::GRAPH_FAILED;
      }
      ge::graphStatus GetPlatformInfo() override {
        OP_LOGD("only a subject");
        const std::set<std::string> names{ge::GetFormatName(context_->GetInputDesc(0)->GetStorageFormat())};
        return likely(names.count("NCL")) ? step(std::ceil(1.5)) : ge::GRAPH_FAILED;
      }
      bool IsCapable() override {
        OP_CHECK_IF(axes.GetDimNum() > 2, OP_LOGE_WITH_INVALID_INPUT_SHAPE(context_, 1, ToString(axes), "fewer"),
                    return false);
        return true;
      }
      ge::graphStatus DoOpTiling() override { return step(3); }
      ge::graphStatus DoLibApiTiling() override { return step(4); }
      ge::graphStatus GetWorkspaceSize() override { return step(5); }
      ge::graphStatus PostTiling() override {
        *context_->GetTilingData<std::array<int32_t, 5>>() = {
            order, axis, int32_t(EnsureNotScalar(gert::Shape()).GetDim(0)), IsRegbaseSocVersion(context_),
            IsFloatEqual(0.1F + 0.2F, 0.3F) && !IsFloatEqual(1.0, 1.001)};
        return context_->SetBlockDim(1);
      }
      uint64_t GetTilingKey() const override { return 7; }

      gert::Shape axes;
      int32_t axis = 0, order = 0;
    };

    namespace ops {
    struct Helped : OpDef {
      explicit Helped(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Input("axes").DataType({ge::DT_INT64}).Format({ge::FORMAT_ND}).ValueDepend(REQUIRED);
        Output("y").Follow("x", FollowType::DTYPE);
        Attr("keep_dims").AttrType(OPTIONAL).Bool(false);
        SetInferShape(InferShape4Reduce);
        AICore().SetTiling([](gert::TilingContext* context) { return Plan(context).DoTiling(); });
        AICore().AddConfig("ascend910b");
      }
    };
    OP_ADD(Helped);
    }
"""
KERNEL = """
    #include "graph/c_types.h"
    #include "op_kernel/math_util.h"
    #include "op_kernel/platform_util.h"
    using namespace Ops::Base;
    static_assert(sizeof(AscendC::float16_t) == 2 && sizeof(AscendC::float32_t) == 4);

    extern "C" __global__ __aicore__ void helped(GM_ADDR, GM_ADDR, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
      if (TILING_KEY_IS(7)) {
        auto* out = reinterpret_cast<__gm__ int32_t*>(y);
        for (int i = 0; i < 5; ++i) out[i] = reinterpret_cast<__gm__ int32_t*>(tiling)[i];
        out[5] = CeilAlign(33U, GetUbBlockSize());
        out[6] = FloorAlign(600U, GetVRegSize());
      }
    }

    void helped_do(void* stream, GM_ADDR p) {
      helped<<<1, nullptr, stream>>>(p, p, p, p, p);
      declared_nowhere(stream);
    }
"""


def test_a_tiling_class_runs_its_steps_with_the_helpers(ascsim: Any) -> None:
    ascsim.write("op_host/helped.cpp", HOST)
    ascsim.write("op_kernel/helped.cpp", KERNEL)
    np.save(ascsim.folder / "x.npy", np.zeros((2, 7, 3), np.int32))
    command = ["op", ".", "--input", "x=x.npy:NCL", "--input", "axes=axes.npy", "--output", "y=y.npy"]

    np.save(ascsim.folder / "axes.npy", np.array([-1, 0]))
    for keep, shape in [("false", (7,)), ("true", (1, 7, 1))]:
        ascsim(*command, "--attr", f"keep_dims={keep}")
        y = np.load(ascsim.folder / "y.npy")
        assert y.shape == shape
        assert y.ravel().tolist() == [12345, -1, 1, 0, 1, 64, 512]

    np.save(ascsim.folder / "axes.npy", np.array([0, 1, 2]))
    assert "input 1 has the shape [0, 1, 2], and must have fewer" in ascsim(*command, status=66).stderr


def test_every_name_of_a_host_header_compiles_as_cxx11(ascsim: Any, root: Path) -> None:
    folders = ["op_host", "op_common/op_host", "platform", "runtime", "util"]
    headers = sorted(header for folder in folders for header in (root / "include" / folder).rglob("*.h"))
    ascsim.write("all.cpp", "".join(f'#include "{header}"\n' for header in headers))
    assert ascsim.cc("-std=c++11", "-c", "all.cpp").stderr == ""


def test_the_header_of_one_library_function_declares_it(ascsim: Any) -> None:
    headers = ["adv_api/math/sin.h", "lib/math/bitwise_and.h", "adv_api/reduce/reduce.h", "lib/matrix/matmul/matmul.h"]
    use = "__aicore__ void f(AscendC::LocalTensor<float> y, AscendC::LocalTensor<float> x) { AscendC::Sin(y, x); }\n"
    ascsim.write("k.asc", "".join(f'#include "{header}"\n' for header in headers) + use)
    ascsim.write("host.cpp", '#include "lib/math/cos_tiling.h"\nusing AscendC::GetCosMaxMinTmpSize;\n')
    assert ascsim.cc("-c", "k.asc", "host.cpp").stderr == ""


LACKING = [
    ("k.asc", "adv_api/math/sine.h", '#include "adv_api/math/sine.h"'),
    ("k.asc", "atvoss/util/dag.h", '#include "atvoss/util/dag.h"'),
    ("host.cpp", "atvoss/elewise/elewise_tiling.h", '#include "atvoss/elewise/elewise_tiling.h"'),
    ("host.cpp", "graph/operator.h", '#include "graph/operator.h"'),
    ("host.cpp", "tiling/context/context_builder.h", '#include "tiling/context/context_builder.h"'),
    ("host.cpp", "gert::OpTilingContextBuilder", "namespace gert {}\ngert::OpTilingContextBuilder builder;"),
    ("host.cpp", "Ops::Base::LastPow2", "namespace Ops::Base {}\nint n = Ops::Base::LastPow2(5);"),
    ("host.cpp", "MurmurHash", "int n = MurmurHash(nullptr, 0, 0);"),
    ("host.cpp", "fe::PlatFormInfos", '#include "platform/platform_info.h"\nvoid f(fe::PlatFormInfos* p) { p->F(); }'),
]


@pytest.mark.parametrize(("file", "name", "source"), LACKING, ids=[name for _, name, _ in LACKING])
def test_what_is_lacking_ends_with_status_69(ascsim: Any, file: str, name: str, source: str) -> None:
    ascsim.write(file, source + "\n")
    assert f"ascsim does not support '{name}'" in ascsim.cc("-c", file, status=69).stderr


@pytest.mark.parametrize(
    "source", ['#include "op_host/own_tiling.h"', "namespace own {}\nown::Operator op;", "namespace ge {}\nge::Typo t;"]
)
def test_the_users_own_mistakes_stay_compile_errors(ascsim: Any, source: str) -> None:
    ascsim.write("host.cpp", source + "\n")
    assert "does not support" not in ascsim.cc("-c", "host.cpp", status=1).stderr
