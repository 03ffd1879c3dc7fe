// The Matmul object. Each call checks its types, and hands plain data to the engine.
#pragma once

#include "ascsim/api/pipe.h"
#include "ascsim/matmul/engine/driver.h"
#include "ascsim/matmul/engine/server.h"

namespace ascsim::matmul {

// The compiler takes a kernel that calls this for one that runs on cube cores.
__aicore__ inline void needs_cube_core() {}

template <class A, class B, class C, class Bias, const auto& config, class UserCopies, Policy policy, bool cube_only>
class Object {
  static constexpr Description kind_ = describe<A, B, C, Bias>(config_of(config), policy, cube_only);
  static constexpr bool constant_tiling_ = std::is_same_v<std::decay_t<decltype(config)>, MatmulApiStaticTiling>;
  static_assert(refusal(kind_).size() == 0, refusal(kind_));
  ASCSIM_UNSUPPORTED_IF(kind_.config.isCO1Shared, "isCO1Shared in a MatmulConfig");

  template <class T>
  using Global = AscendC::GlobalTensor<T>;
  template <class T>
  using Local = AscendC::LocalTensor<T>;

 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;
  using SrcT = typename A::T;
  using SrcAT = typename A::T;
  using SrcBT = typename B::T;
  using DstT = typename C::T;
  using BiasT = typename Bias::T;
  using ScaleT = fp8_e8m0_t;

  __aicore__ Object() : driver_(description(), callbacks()) {}
  __aicore__ ~Object() {
    if constexpr (!cube_only && g_coreType == AscendC::AIV) driver().link().release();
  }

  __aicore__ void Init(const TCubeTiling* cubeTiling, AscendC::TPipe* /*tpipe*/ = nullptr) {
    if constexpr (cube_only) needs_cube_core();
    Driver& own = driver();
    if constexpr (constant_tiling_) {
      constexpr MatmulApiStaticTiling constants = config;
      own.init(complete(constants, cubeTiling));
    } else {
      require(cubeTiling != nullptr, "is given a null tiling, which only a config from GetMatmulApiTiling allows");
      own.init(*cubeTiling);
    }
  }
  template <class Tiling, std::enable_if_t<std::is_same_v<Tiling, TCubeTiling>, int> = 0>
  __aicore__ void Init(const __gm__ Tiling* gmCubeTiling, AscendC::TPipe* tpipe = nullptr) {
    TCubeTiling tiling;
#define ASCSIM_FIELD(type, name) tiling.name = gmCubeTiling->name;
    ASCSIM_CUBE_TILING_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
    Init(&tiling, tpipe);
  }

  // Shapes
  __aicore__ void SetOrgShape(int orgM, int orgN, int orgK) { SetOrgShape(orgM, orgN, orgK, orgK); }
  __aicore__ void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0) {
    Settings& settings = driver().change();
    require(kind_.config.enableSetOrgShape, "is called, and the config has enableSetOrgShape = false");
    settings.whole_m = orgM;
    settings.whole_n = orgN;
    settings.whole_ka = orgKa;
    settings.whole_kb = orgKb;
    settings.whole_c = orgKc;
  }
  __aicore__ void SetSingleShape(int singleM, int singleN, int singleK) { set_shape(singleM, singleN, singleK); }
  __aicore__ void SetTail(int tailM = -1, int tailN = -1, int tailK = -1) {
    set_shape(tailM, tailN, tailK);
    require(kind_.config.enableSetTail, "is called, and the config has enableSetTail = false");
  }

  // Operands
  __aicore__ void SetTensorA(const Global<SrcAT>& gm, bool isTransposeA = false) {
    driver().set_factor(true, api::operand(gm), 0, isTransposeA);
  }
  __aicore__ void SetTensorA(const Local<SrcAT>& leftMatrix, bool isTransposeA = false) {
    driver().set_factor(true, api::operand(leftMatrix), leftMatrix.GetLength(), isTransposeA);
  }
  __aicore__ void SetTensorA(SrcAT aScalar) { driver().restart().a = constant(aScalar); }
  __aicore__ void SetTensorB(const Global<SrcBT>& gm, bool isTransposeB = false) {
    driver().set_factor(false, api::operand(gm), 0, isTransposeB);
  }
  __aicore__ void SetTensorB(const Local<SrcBT>& rightMatrix, bool isTransposeB = false) {
    driver().set_factor(false, api::operand(rightMatrix), rightMatrix.GetLength(), isTransposeB);
  }
  __aicore__ void SetTensorB(SrcBT bScalar) { driver().restart().b = constant(bScalar); }

  template <template <class> class Tensor>
  __aicore__ void SetTensorScaleA(const Tensor<ScaleT>& scales, bool isTransposeScaleA = false) {
    static_assert(has_scale<A>, "SetTensorScaleA needs A to be a MatmulTypeWithScale");
    driver().change().scale_a = source(scales, isTransposeScaleA);
  }
  template <template <class> class Tensor>
  __aicore__ void SetTensorScaleB(const Tensor<ScaleT>& scales, bool isTransposeScaleB = true) {
    static_assert(has_scale<B>, "SetTensorScaleB needs B to be a MatmulTypeWithScale");
    driver().change().scale_b = source(scales, isTransposeScaleB);
  }
  __aicore__ void SetSparseIndex(const Global<uint8_t>& indexGlobal) {
    static_assert(is_sparse<B>, "SetSparseIndex needs B to be a SparseMatmulType");
    driver().change().indices = source(indexGlobal, false);
  }

  __aicore__ void SetBias(const Global<BiasT>& biasGlobal) { set_bias(api::operand(biasGlobal), 0); }
  __aicore__ void SetBias(const Local<BiasT>& inputBias) { set_bias(api::operand(inputBias), inputBias.GetLength()); }
  __aicore__ void DisableBias() { driver().change().bias = {}; }
  __aicore__ void ClearBias() { DisableBias(); }

  __aicore__ void SetQuantScalar(uint64_t quantScalar) { quantise(Quantisation::scalar).scalar = quantScalar; }
  template <template <class> class Tensor>
  __aicore__ void SetQuantVector(const Tensor<uint64_t>& quantTensor) {
    quantise(Quantisation::vector).table = source(quantTensor, false);
  }
  template <class... Arguments>
  __aicore__ void SetAntiQuantScalar(Arguments... /*arguments*/) {
    static_assert(api::never<Arguments...>, "this chip has no SetAntiQuantScalar");
  }
  template <class... Arguments>
  __aicore__ void SetAntiQuantVector(Arguments... /*arguments*/) {
    static_assert(api::never<Arguments...>, "this chip has no SetAntiQuantVector");
  }

  // Other settings
  __aicore__ void SetHF32(bool enableHF32 = false, int32_t transMode = 0) {
    static_assert(cube_only, "SetHF32 needs ASCENDC_CUBE_ONLY");
    if (!driver().link().computes()) return;
    require(transMode == 0 || transMode == 1, "is given transMode = {}, and takes 0 or 1", transMode);
    abi::set_mmad_switch(abi::MmadSwitch::hf32, enableHF32);
    abi::set_mmad_switch(abi::MmadSwitch::hf32_ties_away, transMode == 1);
  }
  __aicore__ void SetUserDefInfo(uint64_t tilingPtr) { messaged().change().user_info = tilingPtr; }
  template <class T>
  __aicore__ void SetSelfDefineData(T dataPtr) {
    ASCSIM_UNSUPPORTED_IF(std::is_class_v<T>, "SetSelfDefineData with a structure");
    messaged().change().user_data = (uint64_t)dataPtr;
    require(kind_.config.enableSetDefineData, "is called, and the config has enableSetDefineData = false");
  }
  template <class T>
  __aicore__ void SetWorkspace(const Global<T>& addr) {
    messaged().set_workspace(api::operand(addr));
  }
  template <class T>
  __aicore__ void SetWorkspace(__gm__ const T* addr, int /*size*/) {
    messaged().set_workspace(api::operand(addr));
  }
  // ascsim changes layouts on the way into L1, so it needs no scratch space.
  __aicore__ void SetLocalWorkspace(const Local<uint8_t>& /*tmpBuffer*/) { messaged(); }
  __aicore__ void SetSubBlockIdx(uint8_t subBlockIdx) { sub_block_ = subBlockIdx; }
  __aicore__ uint8_t GetSubBlockIdx() const { return sub_block_; }

  // Tile by tile
  template <bool sync = true>
  __aicore__ bool Iterate(bool enPartialSum = false) {
    static_assert(C::pos != AscendC::TPosition::CO1, "with C at TPosition::CO1, Iterate takes the tensor for it");
    ASCSIM_UNSUPPORTED_IF(kind_.config.scheduleType == ScheduleType::OUTER_PRODUCT,
                          "Iterate under ScheduleType::OUTER_PRODUCT");
    Driver& own = in_mode<ITERATE_MODE_NORMAL>(messaged());
    return sync ? own.iterate(enPartialSum, {}) : own.iterate_ahead(enPartialSum);
  }
  template <bool sync = true, class T>
  __aicore__ bool Iterate(bool enPartialSum, const Local<T>& localCmatrix) {
    static_assert(C::pos == AscendC::TPosition::CO1 && std::is_same_v<T, DstT>,
                  "Iterate takes a tensor only of C's type, and with C at TPosition::CO1");
    ASCSIM_UNSUPPORTED_IF(!cube_only, "C at TPosition::CO1 without ASCENDC_CUBE_ONLY");
    return in_mode<ITERATE_MODE_NORMAL>(messaged()).iterate(enPartialSum, api::operand(localCmatrix));
  }

  template <bool sync = true, bool doPad = false>
  __aicore__ void GetTensorC(const Local<DstT>& co2Local, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                             uint32_t /*height*/ = 0, uint32_t /*width*/ = 0, uint32_t /*srcGap*/ = 0,
                             uint32_t /*dstGap*/ = 0) {
    ASCSIM_UNSUPPORTED_IF(doPad, "GetTensorC with doPad");
    messaged().get_result({}, local(co2Local), enAtomic, enSequentialWrite, sync);
  }
  template <bool sync = true>
  __aicore__ void GetTensorC(const Global<DstT>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false) {
    messaged().get_result(api::operand(gm), {}, enAtomic, enSequentialWrite, sync);
  }
  template <bool sync = true>
  __aicore__ void GetTensorC(const Global<DstT>& gm, const Local<DstT>& co2Local, uint8_t enAtomic = 0,
                             bool enSequentialWrite = false) {
    static_assert(!cube_only, "under ASCENDC_CUBE_ONLY, GetTensorC takes only one tensor");
    messaged().get_result(api::operand(gm), local(co2Local), enAtomic, enSequentialWrite, sync);
  }
  template <bool sync = true>
  __aicore__ Global<DstT> GetTensorC(uint8_t enAtomic = 0, bool /*enSequentialWrite*/ = false) {
    int64_t bytes = 0;
    const Operand result = messaged().next_in_workspace(bytes);
    require(enAtomic == 0, "is given enAtomic = {}, and has nothing to update", enAtomic);
    Global<DstT> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ DstT*>(result.address), bytes / sizeof(DstT));
    return tensor;
  }
  __aicore__ void AsyncGetTensorC(const Local<DstT>& c) { GetTensorC<false>(c); }
  __aicore__ void WaitGetTensorC() {
    if (messaged().link().is_client()) order(Pipe::mte2, Pipe::v);
  }

  // All at once
  template <bool sync = true>
  __aicore__ void IterateAll(const Global<DstT>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                             bool waitIterateAll = false, bool fakeMsg = false) {
    whole().iterate_all(api::operand(gm), enAtomic, enSequentialWrite, answer(sync, waitIterateAll), fakeMsg);
  }
  template <bool sync = true>
  __aicore__ void IterateAll(const Local<DstT>& ubCmatrix, uint8_t enAtomic = 0) {
    ASCSIM_UNSUPPORTED_IF(kind_.dual_master(), "IterateAll into a LocalTensor under enableMixDualMaster");
    whole().iterate_all(local(ubCmatrix), enAtomic, false, answer(sync, false), false);
  }
  __aicore__ void WaitIterateAll() {
    driver().link().wait_for_pending("waits for ever: no IterateAll<false> with waitIterateAll = true is under way");
  }

  // Batches. Under ASCENDC_CUBE_ONLY the three arguments after the tensor are enPartialSum, enAtomic and
  // enSequentialWrite, and otherwise batchA, batchB and enSequentialWrite.
  __aicore__ void SetBatchNum(int32_t batchA, int32_t batchB) {
    static_assert(cube_only, "SetBatchNum needs ASCENDC_CUBE_ONLY; without it, IterateBatch takes the two numbers");
    batch_a_ = batchA;
    batch_b_ = batchB;
  }
  template <bool sync = true, bool waitIterateBatch = false, template <class> class Tensor>
  __aicore__ void IterateBatch(const Tensor<DstT>& c, uint32_t first, uint32_t second, bool enSequentialWrite,
                               uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0,
                               bool enPartialSum = false, uint8_t enAtomic = 0) {
    static_assert(sync || std::is_same_v<Tensor<DstT>, Global<DstT>>, "IterateBatch<false> takes only a GlobalTensor");
    Batch batch{first, second, matrixStrideA, matrixStrideB, enSequentialWrite, enPartialSum, enAtomic};
    if constexpr (cube_only) {
      batch = {batch_a_,
               batch_b_,
               matrixStrideA,
               matrixStrideB,
               enSequentialWrite,
               first != 0,
               static_cast<uint8_t>(second)};
    }
    batched<ITERATE_MODE_BATCH>().iterate_batches(api::operand(c), batch, 1, answer(sync, waitIterateBatch));
  }
  template <bool sync = true, bool waitIterateBatch = false>
  __aicore__ void IterateNBatch(uint32_t batchLoop, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                                uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0,
                                uint32_t /*matrixStrideC*/ = 0) {
    Driver& own = batched<ITERATE_MODE_N_BATCH>();
    require(kind_.config.isNBatch, "needs a config with isNBatch = true");
    own.iterate_rounds({batchA, batchB, matrixStrideA, matrixStrideB, enSequentialWrite, false, 0}, batchLoop,
                       sync || waitIterateBatch ? answer(sync, true) : Answer::each_tile);
  }
  __aicore__ void WaitIterateBatch() {
    messaged().link().wait_for_pending("waits for ever: no batch with waitIterateBatch = true is under way");
  }
  template <bool sync = true>
  __aicore__ Global<DstT> GetBatchTensorC(uint32_t batchA, uint32_t batchB, bool /*enSequentialWrite*/ = false) {
    Global<DstT> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ DstT*>(messaged().next_round({}, batchA, batchB).address));
    return tensor;
  }
  template <bool sync = true>
  __aicore__ void GetBatchTensorC(const Local<DstT>& c, uint32_t batchA, uint32_t batchB,
                                  bool /*enSequentialWrite*/ = false) {
    messaged().next_round(local(c), batchA, batchB);
    if (sync) WaitGetTensorC();
  }
  template <bool sync = true, class... Arguments>
  __aicore__ auto GetBatchC(const Arguments&... arguments) {
    return GetBatchTensorC<sync>(arguments...);
  }

  __aicore__ void End() { driver().end(); }

  // For CreateCubeResGroup, whose callbacks compute on the cube core.
  __aicore__ void work_alone() { driver_.link().work_alone(); }

  // The rest is for REGIST_MATMUL_OBJ.
  static constexpr bool is_served = !cube_only && !kind_.dual_master();

  __aicore__ void enrol(int32_t index, uint64_t workspace) {
    if constexpr (cube_only) needs_cube_core();
    if constexpr (!cube_only && g_coreType == AscendC::AIV) abi::join_matmul(workspace);
    sub_block_ = static_cast<uint8_t>(abi::view()->sub_block_index);
    driver().link().enrol(index);
    if constexpr (constant_tiling_) {
      if constexpr (config.singleCoreM > 0) Init(nullptr);
    }
  }

  // The vector cores have no use for these, and may be unable to compile them.
  __aicore__ static Callbacks callbacks() {
    if constexpr (g_coreType == AscendC::AIC) return UserCopies::functions();
    return {};
  }

 private:
  __aicore__ static Description description() {
    constexpr Description copy = kind_;
    return copy;
  }

  // Findings inside the engine name the line that last came through here.
  __aicore__ Driver& driver() {
    abi::enter_engine();
    return driver_;
  }
  __aicore__ Driver& messaged() {
    static_assert(!kind_.dual_master(), "enableMixDualMaster rules this call out; it leaves only IterateAll");
    return driver();
  }
  template <IterateMode mode>
  __aicore__ static Driver& in_mode(Driver& own) {
    require((kind_.config.iterateMode & mode) != 0, "is called, and the iterateMode of the config leaves it out");
    return own;
  }
  __aicore__ Driver& whole() {
    static_assert(C::pos != AscendC::TPosition::CO1, "with C at TPosition::CO1, only Iterate computes");
    return in_mode<ITERATE_MODE_ALL>(driver());
  }
  template <IterateMode mode>
  __aicore__ Driver& batched() {
    static_assert(kind_.config.doNorm, "batches need the Norm template");
    static_assert(bits(kind_.a.type) != 4 && kind_.form == Form::plain, "batches take no int4b_t, scales or sparse B");
    return in_mode<mode>(messaged());
  }

  __aicore__ static Answer answer(bool sync, bool later) {
    return sync ? Answer::now : later ? Answer::later : Answer::never;
  }

  __aicore__ void set_shape(int m, int n, int k) {
    Shape& single = driver().restart().single;
    single = {m == -1 ? single.m : m, n == -1 ? single.n : n, k == -1 ? single.k : k};
  }

  __aicore__ void set_bias(const Operand& at, uint32_t bytes) {
    static_assert((partners_of(kind_.a.type, kind_.form).bias & api::set_of(kind_.bias.type)) != 0,
                  "Matmul takes a bias of int32_t with integers, and otherwise of float, half or, on dav-3510, "
                  "bfloat16_t");
    driver().set_bias(at, bytes);
  }

  __aicore__ Settings& quantise(Quantisation quantisation) {
    Settings& settings = driver().change();
    require(kind_.config.enableQuantVector, "is called, and the config has enableQuantVector = false");
    settings.quantisation = quantisation;
    return settings;
  }

  template <class T>
  __aicore__ Source source(const Global<T>& tensor, bool transposed) {
    return driver().source(api::operand(tensor), 0, transposed);
  }
  template <class T>
  __aicore__ Source source(const Local<T>& tensor, bool transposed) {
    return driver().source(api::operand(tensor), tensor.GetLength(), transposed);
  }

  template <class T>
  __aicore__ static Source constant(T value) {
    ASCSIM_REQUIRE_TYPE("Matmul with a scalar for a matrix", T, f16 | f32, f16 | f32);
    return {{api::scalar_bits(value)}, false, true};
  }

  __aicore__ Operand local(const Local<DstT>& tensor) {
    const Operand at = api::operand(tensor);
    require(at.space != Space::none || driver().link().is_idle(), "is given a LocalTensor that has no memory");
    return at;
  }

  Driver driver_;
  uint32_t batch_a_ = 1, batch_b_ = 1;
  uint8_t sub_block_ = 0;
};

template <class T>
inline constexpr bool is_tiling = std::is_pointer_v<std::decay_t<T>> || std::is_null_pointer_v<std::decay_t<T>> ||
                                  std::is_same_v<std::decay_t<T>, TCubeTiling>;

// Takes each object with the tiling that follows it, if one does.
template <int32_t index, class Object, class... Rest>
__aicore__ inline void enrol(Callbacks* callbacks, uint64_t workspace, Object& object, Rest&&... rest);

template <int32_t index, class Object, class Tiling, class... Rest>
__aicore__ inline void init_and_enrol(Callbacks* callbacks, uint64_t workspace, Object& object, Tiling&& tiling,
                                      Rest&&... rest) {
  static_assert(is_tiling<Tiling>, "REGIST_MATMUL_OBJ takes several objects only with a tiling after each");
  if constexpr (std::is_class_v<std::decay_t<Tiling>>) {
    object.Init(&tiling);
  } else {
    object.Init(tiling);
  }
  if constexpr (sizeof...(Rest) != 0) enrol<index + 1>(callbacks, workspace, rest...);
}

template <int32_t index, class Object, class... Rest>
__aicore__ inline void enrol(Callbacks* callbacks, uint64_t workspace, Object& object, Rest&&... rest) {
  static_assert(index < Engine::most_objects, "REGIST_MATMUL_OBJ takes at most four objects");
  callbacks[index] = Object::callbacks();
  object.enrol(index, workspace);
  if constexpr (sizeof...(Rest) != 0) init_and_enrol<index>(callbacks, workspace, object, rest...);
}

// Findings name the function that the user's line calls, so this has the macro's name. True if the kernel must return.
template <class Workspace, class First, class... Rest>
__aicore__ inline bool REGIST_MATMUL_OBJ(AscendC::TPipe* /*tpipe*/, Workspace workspace, First& first, Rest&&... rest) {
  Callbacks callbacks[Engine::most_objects];
  enrol<0>(callbacks, (uint64_t)workspace, first, rest...);
  if constexpr (g_coreType == AscendC::AIC && First::is_served) {
    Server(callbacks).serve();
    return true;
  }
  return false;
}

}  // namespace ascsim::matmul

namespace AscendC {

template <class T>
struct GetMmDstType {
  using Type =
      std::conditional_t<ascsim::matmul::sum_type(ascsim::api::type_of<T>) == ascsim::abi::Type::s32, int32_t, float>;
};

namespace Impl {
inline constexpr int32_t QUEUE_DEPTH = 1;
inline constexpr int32_t L1_SIZE = ASC_L1_SIZE;
}  // namespace Impl

// Computes on the cube core that it is called on, whatever the kernel's other cores do.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM,
          class MM_CB = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
using MatmulImpl =
    ascsim::matmul::Object<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, MATMUL_POLICY<MM_CFG>::policy, true>;

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM,
          class MM_CB = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
using Matmul = ascsim::matmul::Object<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, MATMUL_POLICY<MM_CFG>::policy,
#ifdef ASCENDC_CUBE_ONLY
                                      true>;
#else
                                      false>;
#endif

}  // namespace AscendC

// The older name of the namespace.
namespace matmul {
using namespace AscendC;
}  // namespace matmul

#define REGIST_MATMUL_OBJ(tpipe, workspace, ...)                                    \
  do {                                                                              \
    if (::ascsim::matmul::REGIST_MATMUL_OBJ(tpipe, workspace, __VA_ARGS__)) return; \
  } while (false)
