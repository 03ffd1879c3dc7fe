"""What the compiler refuses: one short error, at the user's line, in Ascend C's words.

Refusals that belong to one API function are programs under tests/programs/rejects.
"""

import re

import pytest

LAUNCHABLE = "__global__ __vector__ void k(__gm__ float* p, int n) {}\n"


def kernel(body):
    return f"__global__ __vector__ void k(__gm__ float* p, int n) {{\n{body}\n}}\n"


def host(body):
    return f"void on_host() {{\n{body}\n}}\n"


# Each source marks the line to blame with a $ at its start.
C_API = '#include "c_api/asc_simd.h"\n'

WRONG = {
    "helper_without_qualifier": (
        "int f(int x) { return x; }\n" + kernel("$p[0] = f(n);"),
        "'f'.*not marked __aicore__",
    ),
    "method_without_qualifier": ("struct S { void Init() {} };\n" + kernel("$S().Init();"), "'Init'.*__aicore__"),
    "constructor_without_qualifier": ("struct S { S() {} };\n" + kernel("$S s;"), "'S'.*__aicore__"),
    "host_call_in_a_template": (
        "int f(int);\ntemplate <class T> __aicore__ T g(T x) {\n$return f(x);\n}\n" + kernel("p[0] = g(n);"),
        "device code cannot call 'f'",
    ),
    "device_function_without_qualifier": (
        "void f(AscendC::LocalTensor<float>& t) {\n$AscendC::Abs(t, t, 8);\nAscendC::Exp(t, t, 8);\n}\n"
        + kernel("AscendC::LocalTensor<float> t;\nf(t);"),
        "(?s)'Abs'.*'f' is host code, since it is not marked __aicore__",
    ),
    "kernel_without_any_qualifier": (
        "void k() {\n$AscendC::TPipe pipe;\nAscendC::GlobalTensor<float> x;\n}\n" + host("k<<<1, 0>>>();"),
        "'k' is host code",
    ),
    "device_call_on_the_host": ("__aicore__ void f() {}\n" + host("$f();"), "host code cannot call 'f'"),
    "block_idx_on_the_host": ("$int f() { return block_idx; }\n", "host code cannot use 'block_idx'"),
    "host_variable": ("int count;\n" + kernel("$p[0] = count;"), "host variable 'count'"),
    "malloc": ("#include <cstdlib>\n" + kernel("$p[0] = *(float*)malloc(4);"), "cannot call 'malloc'"),
    "new": (kernel("$p[0] = *new float(1);"), "cannot use new"),
    "acl_call": (
        '#include "acl/acl.h"\n' + kernel("$aclrtSynchronizeDevice();"),
        "cannot call 'aclrtSynchronizeDevice'",
    ),
    "container": ("#include <vector>\n" + kernel("$std::vector<int> v(n);"), "cannot call 'std::vector<int>'"),
    "expf": ("#include <math.h>\n" + kernel("$p[0] = expf(p[1]);"), "cannot call 'expf'"),
    "std_exp": ("#include <cmath>\n" + kernel("$p[0] = std::exp(p[1]);"), "no scalar 'exp'"),
    "throw": (kernel("$throw 1;"), "'throw' in a kernel"),
    "undefined_device_function": ("__aicore__ int f(int);\n" + kernel("$p[0] = f(n);"), r"'f\(int\)'.*-dc"),
    "undefined_device_variable": ("extern __gm__ int table[4];\n" + kernel("$p[0] = table[1];"), "'table'.*-dc"),
    "variable_length_array": (kernel("float a[n];\n$p[0] = a[0];"), "variable length"),
    "huge_array": (kernel("$float a[100000]; a[n] = 1; p[0] = a[0];"), "do not fit a core's stack"),
    "coupled_kernel_type": (kernel("$KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AICORE);"), "lacks that kernel type"),
    "workspace_by_value": ("$__global__ __vector__ void k(__kfc_workspace__ int n) {}\n", "must be a pointer"),
    "non_void_kernel": (
        "$__global__ __vector__ int k() { return 1; }\n" + host("k<<<1, 0>>>();"),
        "'k' must return void",
    ),
    "non_void_template_kernel": (
        "template <class T> __global__ __vector__ T k(T x) { return x; }\n" + host("$k<<<1, 0>>>(1);"),
        "void return type",
    ),
    "member_kernel": ("$struct S { __global__ __vector__ void k() {} };\n", "member of a class"),
    "host_kernel": ("$__global__ __host__ __vector__ void k() {}\n", "both __global__ and __host__"),
    "two_core_types": ("$__global__ __vector__ __cube__ void k() {}\n", "only one of"),
    "reference_parameter": ("$__global__ __vector__ void k(int& n) {}\n", "passed by value"),
    "on_chip_parameter": ("$__global__ __vector__ void k(__ca__ int* p) {}\n", "only to Global Memory"),
    "misspelled_template_kernel": (
        "template <class T> __global__ __vector__ void kernel(T) {}\n" + host("$kernle<int><<<1, 0>>>(1);"),
        "'kernle'",
    ),
    "launch_of_a_device_function": (
        "__aicore__ void f() {}\n" + host("$f<<<1, 0>>>();"),
        "needs a __global__ function",
    ),
    "launch_from_a_kernel": (
        LAUNCHABLE + "__global__ __vector__ void outer() {\n$k<<<1, 0>>>(nullptr, 1);\n}\n",
        "only host code can launch",
    ),
    "launch_with_four_values": (LAUNCHABLE + host("$k<<<1, 0, nullptr, 3>>>(nullptr, 1);"), "too many values in <<<"),
    "launch_with_fractional_bytes": (LAUNCHABLE + host("$k<<<1, 1.5>>>(nullptr, 1);"), "a number of bytes"),
    "launch_with_the_wrong_pointer": (LAUNCHABLE + host("int n;\n$k<<<1, 0>>>(&n, 1);"), r"'__gm__ float \*'"),
    "address_spaces": (kernel("$__ubuf__ float* u = p;"), r"'__ubuf__ float \*'.*'__gm__ float \*'"),
    "mixed_element_types": (
        kernel("AscendC::LocalTensor<float> a;\nAscendC::LocalTensor<half> b;\n$AscendC::Add(a, a, b, 8);"),
        "'float' vs. 'half'",
    ),
    "type_missing_inside_a_template": (
        "template <class T> __aicore__ void f(AscendC::LocalTensor<T> t) {\n$AscendC::Exp(t, t, 8);\n}\n"
        + kernel("f(AscendC::LocalTensor<int32_t>());"),
        "Exp.*int32_t",
    ),
    "store_through_a_const_tensor": (
        kernel("const AscendC::GlobalTensor<float> t;\n$t.SetValue(0, 1);"),
        "'SetValue'.*not marked const",
    ),
    "dynamic_array_in_l1": (kernel("$extern __cbuf__ float values[];"), r"extern __ubuf__ T name\[\]"),
    "on_chip_array_on_the_host": (host("$__ubuf__ float values[8];"), "host code cannot declare on-chip memory"),
    # ascsim has these, so they are the user's mistakes.
    "missing_namespace": (kernel("$TPipe pipe;"), "did you mean 'AscendC::TPipe'"),
    "missing_include": (host("$aclrtSynchronizeDevice();"), "undeclared identifier 'aclrtSynchronizeDevice'"),
    "missing_header": ('$#include "nonesuch.h"\n', "'nonesuch.h' file not found"),
}

ONLY_ON_2201 = {
    "mutex": (kernel("$AscendC::Mutex::Lock<PIPE_V>(0);"), "no Mutex; it needs dav-3510"),
    "c_lock": (C_API + kernel("$asc_lock(PIPE_V, 0);"), "no asc_lock; it needs dav-3510"),
    "c_atomic": (C_API + kernel("$asc_atomic_add(p, 1);"), "no asc_atomic_add; it needs dav-3510"),
    "c_copy_with_strides": (
        C_API + kernel("__ubuf__ float v[8];\n$asc_copy_ub2gm_align(p, v, 1, 32, 0, 0, 0);"),
        "with strides; it needs dav-3510",
    ),
    "double_variable": (kernel("$volatile double d = p[0];"), "double"),
    "double_literal": (kernel("$p[1] = p[0] * 0.5;"), "suffix f"),
    "double_arithmetic": (kernel("auto d = (__gm__ double*)p;\n$d[0] += d[1];"), "compute in double"),
    "float_to_unsigned": (kernel("$p[static_cast<uint32_t>(p[0])] = 0;"), "unsigned"),
    "unsigned_to_float": (kernel("const uint32_t u = n;\n$p[0] = static_cast<float>(u);"), "unsigned"),
    "unsigned_product_to_float": (kernel("const uint64_t u = n;\n$p[0] /= (float)(\nu * u);"), "unsigned"),
    "unsigned_cast_in_a_macro": ("#define REAL(x) float(x)\n" + kernel("$p[0] = REAL(n + 1U);"), "unsigned"),
    "unsigned_cast_in_a_template": (
        "template <class T> __aicore__ T as(uint32_t u) {\n$return T(u);\n}\n"
        + kernel("p[as<int>(n)] = as<float>(n);"),
        "unsigned",
    ),
    "half_to_unsigned": (kernel("const half h = p[0];\n$const auto u = uint16_t(h);\np[u] = 0;"), "unsigned"),
}

LACKING = {
    "Gemm": "using namespace AscendC;\n" + kernel("LocalTensor<float> a;\n$Gemm(a, a, a, {});\nmore_trouble();"),
    "matmul": "$using namespace matmul;\n",
    "GET_TILING_DATA": kernel("$GET_TILING_DATA(tiling, p);"),
    "lib/hccl/hccl.h": '$#include "lib/hccl/hccl.h"\n',
    "aclrtMemPoolTrimTo": '#include "acl/acl.h"\n' + host("$aclrtMemPoolTrimTo(nullptr, 0);"),
    "initial values": kernel("__ubuf__ float values[8] = {1};\n$p[0] = values[n];"),
    "local __gm__ variables": kernel("using Local = __ubuf__ float;\n$Local values[8];"),
    "inline assembly": kernel('$asm volatile("nop");'),
}

# The documented functions that ascsim lacks, each with a chip that has it and a call's arguments.
IMAGE = "(__cbuf__ half*)0, 1, 1, 0, 0, 1, 0, 0, 0, 0"
GAPS = {
    "asc_load_image_to_cbuf": ("dav-2201", IMAGE),
    "asc_load_image_to_cbuf_sync": ("dav-2201", IMAGE),
    "asc_get_smmu_tag_version": ("dav-2201", ""),
    "asc_get_status": ("dav-3510", ""),
    "asc_get_sys_virtual_base": ("dav-2201", ""),
    "GetSsbufBaseAddr": ("dav-3510", ""),
}


def write(ascsim, source):
    """Returns the number of the marked line."""
    text = '#include "kernel_operator.h"\n' + source
    ascsim.write("k.asc", text.replace("$", ""))
    return text[: text.index("$")].count("\n") + 1


def assert_refused(ascsim, source, pattern, status=1, arch="dav-2201"):
    line = write(ascsim, source)
    errors = ascsim.cc("-c", "k.asc", "-w", f"--npu-arch={arch}", status=status).stderr
    messages = re.sub(r"(?m)^ *\d* \|.*\n", "", errors)
    assert re.findall(r"(?m)^(.*?):(\d+):\d+: (?:fatal )?error: ", messages) == [("k.asc", str(line))], errors
    assert re.search(pattern, messages), errors
    assert len(messages.splitlines()) <= 4, errors
    assert not re.search(r"(?i)cuda|gpu|__device__|__host__ (function|variable)|address_space|ascsim::", messages), (
        errors
    )
    assert not (ascsim.folder / "k.o").exists()


@pytest.mark.parametrize("name", WRONG)
def test_wrong_code(ascsim, name):
    assert_refused(ascsim, *WRONG[name])


@pytest.mark.parametrize("name", ONLY_ON_2201)
def test_what_only_dav_2201_lacks(ascsim, name):
    assert_refused(ascsim, *ONLY_ON_2201[name])
    ascsim.cc("-c", "k.asc", "--npu-arch=dav-3510")


@pytest.mark.parametrize("name", LACKING)
def test_what_ascsim_lacks(ascsim, name):
    assert_refused(ascsim, LACKING[name], f"ascsim does not support '?{name}", status=69)


def test_every_gap_in_the_coverage_has_a_case(root):
    gaps = (root / "docs/api-coverage.md").read_text().split("## Not supported")[1].split("##")[0]
    assert set(re.findall("`(.*?)`", gaps)) == set(GAPS)


@pytest.mark.parametrize("name", GAPS)
def test_a_gap_ends_with_status_69_and_its_name(ascsim, name):
    arch, arguments = GAPS[name]
    source = C_API + "using namespace AscendC;\n" + kernel(f"${name}({arguments});")
    assert_refused(ascsim, source, f"ascsim does not support '?{name.removesuffix('_sync')}", 69, arch)


def test_constants_host_code_and_unused_code_may_use_double_on_dav_2201(ascsim):
    source = (
        "$double on_host(double x) { return unsigned(x) * 0.5; }\n"
        "template <class T> __aicore__ T unused(T x) { return x * 0.5; }\n"
        + kernel("constexpr double third = 1.0 / 3;\np[0] = third;\np[1] = 0.5;\np[2] = 7U;\np[3] = n > 0;")
    )
    write(ascsim, source)
    assert ascsim.cc("-c", "k.asc").stderr == ""


def test_implicit_unsigned_conversions_pass_on_dav_2201(ascsim):
    body = "const uint32_t u = n;\np[0] /= u;\np[1] = float(n) / u + float(8U);\nconst uint32_t i = p[2];\np[i] = u;"
    write(ascsim, "$float on_host(unsigned u) { return float(u); }\n" + kernel(body))
    assert ascsim.cc("-c", "k.asc").stderr == ""


def test_a_loop_that_cannot_be_unrolled_here_is_no_warning(ascsim):
    write(ascsim, kernel("$#pragma unroll\nfor (int i = 0; p[i] < n; ++i) p[i + n] = 1;"))
    assert ascsim.cc("-c", "k.asc", "-O2", "-Werror").stderr == ""


def test_a_warning_is_printed_once(ascsim):
    write(ascsim, "$__global__ __mix__(1, 1) void k() { int n = 1.5; }\nint m = 2.5;\n")
    assert ascsim.cc("-c", "k.asc").stderr.count("[-Wliteral-conversion]") == 2
