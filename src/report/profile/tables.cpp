// The CSV files: works out what the model knows of a core, under the vendor profiler's names.
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <ostream>
#include <sstream>

#include "report/profile/format.h"
#include "report/profile/table_columns.h"
#include "report/profile/views.h"
#include "report/spelling.h"

namespace ascsim::report {
namespace {

constexpr std::string_view basic_file = "OpBasicInfo.csv";
constexpr std::string_view unknown = "N/A";

// The vendor's samples show that its units are binary.
constexpr double kilobyte = 1 << 10;
constexpr double gigabyte = 1 << 30;

// A spreadsheet takes a cell that starts with an apostrophe as text.
std::string text_cell(std::string_view raw) {
  std::string text = printable(raw);
  if (text.find_first_of("=+-@") == text.find_first_not_of(' ')) text.insert(0, "'");
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

class Cells {
 public:
  Cells(const CoreProfile& core, double clock_mhz) : core_(core), prefix_(core.name.cube ? "aic_" : "aiv_") {
    set("time(us)", core.time_us);
    count("total_cycles", std::llround(core.time_us * clock_mhz));
    count(core.name.cube ? "cube_fops" : "vec_fops", core.operations);
    count("cube_total_instr_number", use(Pipe::cube).instructions);
    set("scalar_wait_time(us)", stalled(Pipe::scalar, {Stall::flag, Stall::barrier, Stall::result}));
    set_ratio("vec_total_cflt_ratio", stalled(Pipe::vector, {Stall::bank_conflict}), core.time_us);
    for (size_t pipe = 0; pipe < pipe_count; ++pipe) add_pipe(static_cast<Pipe>(pipe));
    add_global_memory();
    core.name.cube ? add_cube_paths() : add_vector_paths();
    add_hit_rate("read", core.l2.read_hits, core.l2.read_misses);
    add_hit_rate("write", core.l2.write_hits, core.l2.write_misses);
    add_hit_rate("total", core.l2.read_hits + core.l2.write_hits, core.l2.read_misses + core.l2.write_misses);
  }

  std::string_view operator[](const std::string& column) const {
    const auto found = cells_.find(column);
    return found == cells_.end() ? unknown : found->second;
  }

 private:
  struct Bytes {
    double read = 0;
    double written = 0;
  };

  [[nodiscard]] const PipeUse& use(Pipe pipe) const { return core_.pipes[static_cast<size_t>(pipe)]; }

  [[nodiscard]] double stalled(Pipe pipe, std::initializer_list<Stall> stalls) const {
    double time = 0;
    for (const Stall stall : stalls) time += use(pipe).stall_us[static_cast<size_t>(stall)];
    return time;
  }

  // An empty name stands for all memories.
  [[nodiscard]] Bytes moved(std::string_view memory, std::optional<Pipe> pipe = {}) const {
    Bytes bytes;
    for (const Traffic& traffic : core_.traffic) {
      if ((!memory.empty() && traffic.memory != memory) || (pipe && traffic.pipe != pipe)) continue;
      bytes.read += static_cast<double>(traffic.read_bytes);
      bytes.written += static_cast<double>(traffic.written_bytes);
    }
    return bytes;
  }

  void set(const std::string& column, double value) { cells_[prefix_ + column] = fmt::format("{:.6f}", value); }
  void count(const std::string& column, uint64_t value) { cells_[prefix_ + column] = std::to_string(value); }
  void set_ratio(const std::string& column, double part, double whole) { set(column, whole > 0 ? part / whole : 0); }
  void set_rate(const std::string& column, double bytes) {
    set_ratio(column + "(GB/s)", bytes / gigabyte, core_.time_us / 1e6);
  }
  void set_amount(const std::string& column, double bytes) { cells_[column] = fmt::format("{:.6f}", bytes / kilobyte); }

  void add_pipe(Pipe pipe) {
    const std::string unit(pipe == Pipe::vector ? "vec" : name(pipe));
    set(unit + "_time(us)", use(pipe).busy_us);
    count(unit + "_instructions", use(pipe).instructions);
    set_ratio(unit + "_ratio", use(pipe).busy_us, core_.time_us);
    set_ratio(unit + "_wait_ratio", stalled(pipe, {Stall::flag, Stall::unit_flag, Stall::other_core}), core_.time_us);
    set_ratio(unit + "_active_bw(GB/s)", moved("", pipe).written / gigabyte, use(pipe).busy_us / 1e6);
  }

  void add_rates(std::string_view memory, std::string_view unit) {
    set_rate(fmt::format("{}_read_bw", unit), moved(memory).read);
    set_rate(fmt::format("{}_write_bw", unit), moved(memory).written);
  }

  void add_global_memory() {
    const Bytes bytes = moved("GM");
    if (bytes.read + bytes.written == 0) return;  // the core may use it in ways that are not counted
    add_rates("GM", "main_mem");
    set_amount("read_main_memory_datas(KB)", bytes.read);
    set_amount("write_main_memory_datas(KB)", bytes.written);
  }

  void add_cube_paths() {
    add_rates("L1", "l1");
    add_rates("L0A", "l0a");
    add_rates("L0B", "l0b");
    set_rate("l0c_read_bw_cube", moved("L0C", Pipe::cube).read);
    set_rate("l0c_write_bw_cube", moved("L0C", Pipe::cube).written);
    set_amount("GM_to_L1_datas(KB)", moved("L1", Pipe::mte2).written);
    set_amount("L1_to_GM_datas(KB)(estimate)", moved("GM", Pipe::mte3).written);
    set_amount("L0C_to_L1_datas(KB)", moved("L1", Pipe::fixpipe).written);
    set_amount("L0C_to_GM_datas(KB)", moved("GM", Pipe::fixpipe).written);
  }

  void add_vector_paths() {
    const double loaded = moved("UB", Pipe::mte2).written;
    const double stored = moved("GM", Pipe::mte3).written;
    for (const char* column : {"gm_to_ub_bw", "ub_write_bw_gm"}) set_rate(column, loaded);
    for (const char* column : {"ub_to_gm_bw", "ub_read_bw_gm"}) set_rate(column, stored);
    set_amount("GM_to_UB_datas(KB)", loaded);
    set_amount("UB_to_GM_datas(KB)", stored);
    const Bytes computed = moved("UB", Pipe::vector);
    if (computed.read + computed.written == 0 && use(Pipe::vector).busy_us > 0) return;  // its bytes are not counted
    set_rate("ub_read_bw_vector", computed.read);
    set_rate("ub_write_bw_vector", computed.written);
  }

  void add_hit_rate(const std::string& kind, uint64_t hits, uint64_t misses) {
    if (hits + misses != 0)
      set_ratio(kind + "_hit_rate(%)", 100 * static_cast<double>(hits), static_cast<double>(hits + misses));
  }

  const CoreProfile& core_;
  std::string prefix_;
  std::map<std::string, std::string> cells_;
};

std::vector<std::string> columns_of(std::string_view file, int architecture) {
  const TableColumns& table = *std::ranges::find_if(table_columns, [&](const TableColumns& each) {
    return each.file == file && (each.architecture == architecture || each.architecture == 0);
  });
  std::vector<std::string> columns;
  const auto add = [&](const char* prefix, const std::string& names) {
    std::istringstream words(names);
    for (std::string word; words >> word;) columns.push_back(prefix + word);
  };
  add("aic_", fmt::format("time(us) total_cycles {}", table.cube));
  add("aiv_", fmt::format("time(us) total_cycles {}", table.vector));
  add("", std::string(table.either));
  return columns;
}

// The vector cores of a block that also has a cube core; otherwise 0.
int64_t vectors_per_cube(const Record& record) {
  return record.groups.size() == 2 ? record.groups[1].cores / record.groups[0].cores : 0;
}

void write_cores(std::ostream& out, const std::vector<std::string>& columns, const Record& record) {
  const int64_t vectors = std::max<int64_t>(vectors_per_cube(record), 1);
  std::multimap<int64_t, std::string> rows;  // by block, each with its cube core first
  for (const CoreProfile& core : record.profile.cores) {
    const Cells cells(core, record.profile.clock_mhz);
    std::string row = core.name.cube ? "cube0" : fmt::format("vector{}", core.name.index % vectors);
    for (const std::string& column : columns) (row += ',') += cells[column];
    rows.emplace(core.name.cube ? core.name.index : core.name.index / vectors, std::move(row));
  }
  for (const auto& [block, row] : rows) out << fmt::format("{},{},{}\n", block, row, record.number);
}

void write_basics(std::ostream& out, const Launches& launches) {
  out << "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,Rated Freq,launch\n";
  for (const Launch& launch : launches.listed()) {
    if (!launch.record) continue;
    const KernelProfile& profile = launch.record->profile;
    const int64_t vectors = vectors_per_cube(*launch.record) * profile.blocks;
    out << fmt::format("{0},{1},{2:.6f},{3},{4},0,{5},{6:.0f},{6:.0f},{7}\n", text_cell(profile.name),
                       vectors != 0 ? "mix" : launch.record->groups.front().kind, profile.duration_us, profile.blocks,
                       vectors != 0 ? std::to_string(vectors) : std::string(unknown), getpid(), profile.clock_mhz,
                       launch.number);
  }
}

}  // namespace

std::vector<std::string_view> table_names() {
  std::vector<std::string_view> names{basic_file};
  for (const TableColumns& table : table_columns) {
    if (table.architecture == 0) names.push_back(table.file);
  }
  return names;
}

void write_table(std::ostream& out, std::string_view file, const Launches& launches) {
  if (file == basic_file) return write_basics(out, launches);
  const std::vector<std::string> columns = columns_of(file, launches.detailed().front()->profile.architecture);
  out << "block_id,sub_block_id,";
  for (const std::string& column : columns) out << column << ',';
  out << "launch\n";
  for (const Record* record : launches.detailed()) write_cores(out, columns, *record);
}

}  // namespace ascsim::report
