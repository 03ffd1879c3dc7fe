// The parser of ASCSIM_OPTIONS.
#include "runtime/options.h"

#include <gtest/gtest.h>
#include <sched.h>

#include <string>
#include <utility>

namespace ascsim::runtime {
namespace {

std::pair<int, std::string> refusal(const std::string& text) {
  try {
    parse_options(text);
  } catch (const Refusal& error) {
    return {error.status(), error.what()};
  }
  return {0, "accepted"};
}

TEST(Options, HaveDefaults) {
  const Options options = parse_options("");
  EXPECT_TRUE(options.check);
  EXPECT_EQ(options.timeout.count(), 60);
  EXPECT_GE(options.threads, 1U);
}

TEST(Options, DefaultThreadsFollowTheAffinityMask) {
  cpu_set_t before;
  ASSERT_EQ(sched_getaffinity(0, sizeof before, &before), 0);
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  EXPECT_EQ(parse_options("").threads, 1U);
  sched_setaffinity(0, sizeof before, &before);
}

TEST(Options, TakeEachKey) {
  const Options options = parse_options("check=0:threads=7:timeout=0.25");
  EXPECT_FALSE(options.check);
  EXPECT_EQ(options.threads, 7U);
  EXPECT_EQ(options.timeout.count(), 0.25);
  EXPECT_EQ(parse_options("timeout=0").timeout.count(), 0);
}

TEST(Options, MayBeAppendedTo) { EXPECT_EQ(parse_options(":threads=2::threads=3:").threads, 3U); }

TEST(Options, NameTheNearestKey) {
  for (const auto& [wrong, right] : {std::pair{"thread", "threads"},
                                     {"timout", "timeout"},
                                     {"Check", "check"},
                                     {"supress", "suppress"},
                                     {"reports", "report"}}) {
    EXPECT_EQ(refusal(std::string(wrong) + "=1"),
              std::pair(2, std::string("unknown option '") + wrong + "'; did you mean '" + right + "'?"));
  }
}

TEST(Options, RefuseBadValuesByKey) {
  for (const std::string text :
       {"check=2", "check=yes", "check", "check=", "threads=0", "threads=-1", "threads=2x", "threads=99999999999",
        "threads=2,check=0", "timeout=-1", "timeout=nan", "timeout=inf", "timeout=5s", "report="}) {
    const auto [status, message] = refusal(text);
    EXPECT_EQ(status, 2) << text;
    EXPECT_TRUE(message.starts_with("option '" + text.substr(0, text.find('=')) + "'")) << message;
  }
}

TEST(Options, MakePathsAbsolute) {
  const Options options = parse_options("report=out/a=b.json:suppress=/known.txt");
  EXPECT_EQ(options.report, std::filesystem::current_path() / "out/a=b.json");
  EXPECT_EQ(options.suppress, "/known.txt");
}

TEST(Options, TakeAnyPathInQuotationMarks) {
  EXPECT_EQ(parse_options("report='/a:b':check=0").report, "/a:b");
  EXPECT_EQ(parse_options(R"(report="/it's:""x""")").report, R"(/it's:"x")");
  EXPECT_EQ(parse_options("report=/it's").report, "/it's");
  for (const std::string path : {"/plain", "/12:30.json", "/'", "/a':check=0", "/'':\"", "/a:"}) {
    const Options options = parse_options("report=" + quote_value(path) + ":threads=3");
    EXPECT_EQ(options.report, path);
    EXPECT_EQ(options.threads, 3U);
  }
}

TEST(Options, ExplainQuotationMarks) {
  EXPECT_TRUE(refusal("report=12:30.json").second.ends_with("needs quotation marks: report='a:b'"));
  for (const std::string text : {"report='a", "report='a'b", "report='a''", "report='"})
    EXPECT_EQ(refusal(text), std::pair(2, std::string("option 'report' opens with ' and does not end with it")))
        << text;
}

TEST(Options, ListEveryKeyWithHelp) {
  std::string names;
  for (const OptionKey& key : option_keys()) {
    names += std::string(key.name) + " ";
    EXPECT_FALSE(key.help.empty() || key.placeholder.empty()) << key.name;
  }
  EXPECT_EQ(names, "check threads timeout report suppress soc profile ");
}

}  // namespace
}  // namespace ascsim::runtime
