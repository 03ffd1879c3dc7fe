// The attributes behind __global__, __aicore__ and the other qualifiers of functions. CUDA's own cannot stand together.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

#include "ascsim/abi/launch.h"
#include "compiler/frontend/errors.h"
#include "compiler/pass_options.h"

namespace ascsim::compiler {
namespace {

using clang::FunctionDecl;
using clang::ParsedAttr;
using clang::Sema;

void annotate(FunctionDecl& function, const llvm::Twine& text) {
  function.addAttr(clang::AnnotateAttr::CreateImplicit(function.getASTContext(), text.str(), nullptr, 0));
}

void make_device(FunctionDecl& function, const ParsedAttr& attribute) {
  if (function.hasAttr<clang::CUDAGlobalAttr>()) {
    annotate(function, aicore_annotation);
    return;
  }
  clang::ASTContext& context = function.getASTContext();
  function.addAttr(clang::CUDADeviceAttr::Create(context, attribute.getRange()));
  if (function.isConstexpr()) function.addAttr(clang::CUDAHostAttr::Create(context, attribute.getRange()));
}

std::optional<int64_t> constant(Sema& sema, const ParsedAttr& attribute, unsigned index) {
  const clang::Expr* argument = attribute.isArgExpr(index) ? attribute.getArgAsExpr(index) : nullptr;
  if (argument != nullptr && !argument->isValueDependent()) {
    if (const auto value = argument->getIntegerConstantExpr(sema.Context)) return value->getExtValue();
  }
  return std::nullopt;
}

void apply_global(Sema& sema, FunctionDecl& function, const ParsedAttr& attribute) {
  const clang::QualType result = function.getReturnType();
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (!result->isVoidType() && !result->isDependentType()) {
    refuse(sema.Diags, function.getLocation(), "kernel '" + function.getNameAsString() + "' must return void");
    function.setInvalidDecl();  // or each launch would repeat the error
  } else if (method != nullptr) {
    refuse(sema.Diags, function.getLocation(), "a __global__ function cannot be a member of a class");
  }
  if (function.hasAttr<clang::CUDADeviceAttr>()) annotate(function, aicore_annotation);
  function.dropAttr<clang::CUDADeviceAttr>();
  function.addAttr(clang::CUDAGlobalAttr::Create(sema.Context, attribute.getRange()));
  annotate(function, kernel_annotation);
}

void apply_aicore(Sema& /*sema*/, FunctionDecl& function, const ParsedAttr& attribute) {
  make_device(function, attribute);
}

// In an Ascend C source, aicpu.cpp has made the function void, and added the size of its argument.
void apply_aicpu(Sema& sema, FunctionDecl& function, const ParsedAttr& /*attribute*/) {
  annotate(function, aicpu_annotation);
  const bool own_source = pass_options().side == Side::aicpu;
  const auto takes_one_pointer = [&] {
    return function.getNumParams() == (own_source ? 1 : 2) && function.getParamDecl(0)->getType()->isPointerType();
  };
  if (own_source && function.getReturnType()->isVoidType()) {
    refuse(sema.Diags, function.getLocation(),
           "an __aicpu__ kernel returns a status, such as a uint32_t, and not void");
  } else if (llvm::isa<clang::CXXMethodDecl>(function) || function.isInAnonymousNamespace()) {
    refuse(sema.Diags, function.getLocation(), "an __aicpu__ kernel cannot be in a class or in an unnamed namespace");
  } else if (!pass_options().aicpu_interface && !takes_one_pointer()) {
    refuse(sema.Diags, function.getLocation(),
           "an __aicpu__ kernel takes one pointer; other parameters need --cce-aicpu-launch-with-interface");
  }
}

void mark_3510_function(Sema& sema, FunctionDecl& function, const ParsedAttr& attribute, const char* annotation,
                        const char* keyword, const char* feature) {
  make_device(function, attribute);
  annotate(function, annotation);
  const clang::QualType result = function.getReturnType();
  // The host pass has no __NPU_ARCH__, so it also reads what is meant for the other chip.
  if (pass_options().arch == 2201 && pass_options().side != Side::host) {
    refuse(sema.Diags, attribute.getLoc(),
           llvm::Twine("dav-2201 has no ") + feature + "; " + keyword + " needs dav-3510");
  } else if (annotation != simt_callee_annotation && !result->isVoidType() && !result->isDependentType()) {
    refuse(sema.Diags, function.getLocation(), llvm::Twine("a ") + keyword + " function must return void");
  }
}

void apply_vector_function(Sema& sema, FunctionDecl& function, const ParsedAttr& attribute) {
  mark_3510_function(sema, function, attribute, vector_function_annotation, "__simd_vf__", "vector functions");
}

void apply_simt_function(Sema& sema, FunctionDecl& function, const ParsedAttr& attribute) {
  mark_3510_function(sema, function, attribute, simt_function_annotation, "__simt_vf__", "SIMT");
}

void apply_simt_callee(Sema& sema, FunctionDecl& function, const ParsedAttr& attribute) {
  mark_3510_function(sema, function, attribute, simt_callee_annotation, "__simt_callee__", "SIMT");
}

template <bool only>
void apply_cores(Sema& sema, FunctionDecl& function, const ParsedAttr& attribute) {
  make_device(function, attribute);
  const int64_t cube = constant(sema, attribute, 0).value_or(-1);
  const int64_t vector = constant(sema, attribute, 1).value_or(-1);
  const std::string cores =
      (cores_annotation + llvm::Twine(cube) + llvm::Twine(vector) + (only ? only_suffix : "")).str();
  const auto contradicts = [&](const clang::AnnotateAttr* earlier) {
    return earlier->getAnnotation().starts_with(cores_annotation) && earlier->getAnnotation() != cores;
  };
  if (cube != 0 && (pass_options().kernel_flags & abi::simt) != 0) {
    refuse(sema.Diags, attribute.getLoc(), "with --enable-simt every kernel runs as threads, on vector cores alone");
  } else if (llvm::any_of(function.specific_attrs<clang::AnnotateAttr>(), contradicts)) {
    refuse(sema.Diags, attribute.getLoc(), "a function takes only one of __vector__, __cube__ and __mix__");
  } else if ((cube == 0 && vector == 1) || (cube == 1 && vector >= 0 && vector <= 2)) {
    annotate(function, cores);
  } else {
    refuse(sema.Diags, attribute.getLoc(), "__mix__ takes the constants (1, 0), (0, 1), (1, 1) or (1, 2)");
  }
}

// Every launch gets the whole chip to itself, which is what mode 1 asks for and mode 0 allows.
void apply_schedmode(Sema& sema, FunctionDecl& /*function*/, const ParsedAttr& attribute) {
  const int64_t mode = constant(sema, attribute, 0).value_or(-1);
  if (mode != 0 && mode != 1) refuse(sema.Diags, attribute.getLoc(), "__schedmode__ takes 0 or 1");
}

struct Keyword {
  const char* attribute;
  unsigned arguments;
  void (*apply)(Sema&, FunctionDecl&, const ParsedAttr&);
};

template <const Keyword& keyword>
class Attribute : public clang::ParsedAttrInfo {
 public:
  Attribute() {
    static constexpr Spelling spelling{ParsedAttr::AS_GNU, keyword.attribute};
    Spellings = spelling;
    NumArgs = keyword.arguments;
  }

  [[nodiscard]] bool isParamExpr(size_t /*index*/) const override { return true; }

  AttrHandling handleDeclAttribute(Sema& sema, clang::Decl* declaration, const ParsedAttr& attribute) const override {
    auto* function = llvm::dyn_cast<FunctionDecl>(declaration);
    if (function == nullptr) {
      refuse(sema.Diags, attribute.getLoc(), "only a function can take this qualifier");
      return AttributeNotApplied;
    }
    keyword.apply(sema, *function, attribute);
    return AttributeApplied;
  }
};

constexpr Keyword global{"ascsim_global", 0, apply_global};
constexpr Keyword aicore{"ascsim_aicore", 0, apply_aicore};
constexpr Keyword aicpu{"ascsim_aicpu", 0, apply_aicpu};
constexpr Keyword vector_function{"ascsim_vector_function", 0, apply_vector_function};
constexpr Keyword simt_function{"ascsim_simt_function", 0, apply_simt_function};
constexpr Keyword simt_callee{"ascsim_simt_callee", 0, apply_simt_callee};
constexpr Keyword cores{"ascsim_cores", 2, apply_cores<false>};
constexpr Keyword only{"ascsim_only", 2, apply_cores<true>};
constexpr Keyword schedmode{"ascsim_schedmode", 1, apply_schedmode};

template <const Keyword& keyword>
using Registration = clang::ParsedAttrInfoRegistry::Add<Attribute<keyword>>;
const Registration<global> global_registration(global.attribute, "");
const Registration<aicore> aicore_registration(aicore.attribute, "");
const Registration<aicpu> aicpu_registration(aicpu.attribute, "");
const Registration<vector_function> vector_function_registration(vector_function.attribute, "");
const Registration<simt_function> simt_function_registration(simt_function.attribute, "");
const Registration<simt_callee> simt_callee_registration(simt_callee.attribute, "");
const Registration<cores> cores_registration(cores.attribute, "");
const Registration<only> only_registration(only.attribute, "");
const Registration<schedmode> schedmode_registration(schedmode.attribute, "");

}  // namespace
}  // namespace ascsim::compiler
