// Turns what the operators' core throws into codes, findings and the exit status.
#include "aclnn/failure.h"

#include "operators/host_code.h"
#include "runtime/process.h"
#include "status/refusal.h"

namespace ascsim::aclnn {
namespace {

[[noreturn]] void fail(aclError code, report::Finding finding, const abi::Site& site) {
  const std::string problem = finding.message;
  finding.severity = report::Severity::warning;
  finding.message = fmt::format("{} fails with error {}: {}", site.call, code, problem);
  if (finding.location.file.empty()) finding.location = {site.file, site.line, site.column};
  runtime::publish(finding);
  throw Error(code, "{}", problem);
}

[[noreturn]] void fail(aclError code, const std::string& problem, const abi::Site& site) {
  fail(code, report::Finding{.kind = report::Kind::bad_parameter, .message = problem}, site);
}

[[noreturn]] void fail(const Codes& codes, const Refusal& refusal, const abi::Site& site) {
  const std::string_view text = refusal.what();
  const bool compilers = text.find("error: ") != std::string_view::npos;
  if (refusal.status() == exit_status::usage && !compilers) fail(codes.parameter, refusal.what(), site);
  if (compilers) fmt::print(stderr, "{}{}", text, text.ends_with('\n') ? "" : "\n");
  const std::string problem = compilers ? "the operator does not compile" : refusal.what();
  if (refusal.status() != exit_status::unsupported) {
    runtime::raise_verdict(refusal.status() == exit_status::usage ? exit_status::usage : exit_status::failed);
    fail(codes.kernel, problem, site);
  }
  runtime::publish(
      {.kind = report::Kind::unsupported, .location = {site.file, site.line, site.column}, .message = problem});
  throw Error(codes.kernel, "{}", problem);
}

}  // namespace

aclError guarded(const Codes& codes, const std::function<void()>& body, const char* call) {
  return runtime::acl_call(
      [&] {
        const abi::Site& site = *runtime::call_site();  // the body may make calls of its own
        try {
          body();
        } catch (const operators::HostFault& fault) {
          fail(codes.host_code, fault.finding, site);
        } catch (const Refusal& refusal) {
          fail(codes, refusal, site);
        } catch (const Error& error) {
          fail(error.code(), error.what(), site);
        }
      },
      call);
}

}  // namespace ascsim::aclnn
