"""Sources as Windows and Chinese editors save them, in folders with awkward names."""

import pytest

FOLDER = "我的 算子 (v2)"
SOURCE = """\
// 加法算子：功能、表示
#include "acl/acl.h"
#include "my header.h"
#define STORE(p) \\
  (p)[0] = 1
__global__ __vector__ void kernel(__gm__ int* p) {  /* 核函数 */
  AscendC::printf("%d\\n", ANSWER);
  STORE(p);  // 越界写入
}
int main() {
  aclrtSetDevice(0);
  kernel<<<1, 0, nullptr>>>(nullptr);
  aclrtSynchronizeDevice();
}
"""
HEADER = '#pragma once\n#include "kernel_operator.h"  // 头文件\n#define ANSWER 42\n'

SAVED_AS = pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("gbk", "\r\n"), ("gbk", "\n")]
)


def save(ascsim, source, encoding, newline):
    ascsim.write(f"{FOLDER}/my header.h", HEADER.replace("\n", newline).encode(encoding))
    ascsim.write(f"{FOLDER}/加 法.asc", source.replace("\n", newline).encode(encoding))
    return f"{FOLDER}/加 法.asc"


@SAVED_AS
def test_a_finding_names_the_file_and_quotes_the_line_in_utf8(ascsim, encoding, newline):
    source = save(ascsim, SOURCE, encoding, newline)
    result = ascsim("run", source, "-Wall", "-Werror", status=66)
    assert result.stdout.endswith(" 42\n")
    assert result.stderr.startswith(f"{source}:8:3: error: ")
    assert result.stderr.splitlines()[1] == "    8 |   STORE(p);  // 越界写入"


@SAVED_AS
def test_a_compile_error_names_the_file_and_the_line(ascsim, encoding, newline):
    source = save(ascsim, SOURCE.replace("  STORE(p);", "  p[1] = p[0] * 0.5;"), encoding, newline)
    errors = ascsim.cc("-c", source, status=1).stderr
    assert errors.startswith(f"{source}:8:") and "double" in errors
    errors.encode()  # fails on bytes that are not UTF-8


def test_a_quoted_first_line_has_no_byte_order_mark(ascsim):
    kernel = "__global__ __vector__ void kernel(__gm__ int* p) { *p = 1; }"
    ascsim.write("k.asc", f"{kernel}\r\nint main() {{ kernel<<<1, 0>>>(nullptr); }}\r\n".encode("utf-8-sig"))
    assert f"    1 | {kernel}\n" in ascsim("run", "k.asc", status=66).stderr
