// The vendor profiler's files that have a row for each core, and their columns, from its documentation.
#pragma once

#include <array>
#include <string_view>

namespace ascsim::report {

// Each row starts with block_id and sub_block_id. Then come the cube core's columns and the vector core's, which start
// with time(us) and total_cycles and have the prefix aic_ or aiv_, and then those of either core.
struct TableColumns {
  std::string_view file;
  int architecture;  // 0: any other
  std::string_view cube;
  std::string_view vector;
  std::string_view either{};
};

inline constexpr std::string_view cube_memory_columns =
    "l1_read_bw(GB/s) l1_write_bw(GB/s) main_mem_read_bw(GB/s) main_mem_write_bw(GB/s) mte1_instructions mte1_ratio "
    "mte2_instructions mte2_ratio mte3_instructions mte3_ratio";
inline constexpr std::string_view vector_memory_columns =
    "ub_to_gm_bw(GB/s) gm_to_ub_bw(GB/s) main_mem_read_bw(GB/s) main_mem_write_bw(GB/s) mte2_instructions mte2_ratio "
    "mte3_instructions mte3_ratio";
inline constexpr std::string_view l2_columns_2201 =
    "write_cache_hit write_cache_miss_allocate r0_read_cache_hit r0_read_cache_miss_allocate r1_read_cache_hit "
    "r1_read_cache_miss_allocate write_hit_rate(%) read_hit_rate(%) total_hit_rate(%)";
inline constexpr std::string_view l2_columns_3510 =
    "read_close_hit read_close_miss read_close_victim read_far_hit read_far_miss read_far_victim read_hit_rate(%) "
    "write_close_hit write_close_miss write_close_victim write_far_hit write_far_miss write_far_victim "
    "write_hit_rate(%)";
inline constexpr std::string_view cube_wait_columns = "cube_wait_ratio mte1_wait_ratio mte2_wait_ratio mte3_wait_ratio";

inline constexpr std::array table_columns{
    TableColumns{
        "PipeUtilization.csv", 2201,
        "cube_time(us) cube_ratio mte1_time(us) mte1_ratio mte2_time(us) mte2_ratio mte3_time(us) mte3_ratio "
        "mte3_active_bw(GB/s) fixpipe_time(us) fixpipe_ratio fixpipe_active_bw(GB/s) icache_miss_rate scalar_time(us) "
        "scalar_ratio scalar_single_time(us) scalar_dual_time(us) scalar_mte1_stall_time(us) "
        "scalar_mte2_stall_time(us) scalar_mte3_stall_time(us) scalar_cube_stall_time(us) scalar_wait_ib_time(us) "
        "scalar_wait_time(us) mte1_active_bw(GB/s) mte2_active_bw(GB/s)",
        "vec_time(us) vec_ratio mte2_time(us) mte2_ratio mte2_active_bw(GB/s) mte3_time(us) mte3_ratio "
        "mte3_active_bw(GB/s) icache_miss_rate scalar_time(us) scalar_ratio scalar_single_time(us) "
        "scalar_dual_time(us) scalar_mte2_stall_time(us) scalar_mte3_stall_time(us) scalar_stall_by_ub_time(us) "
        "scalar_vector_stall_time(us) scalar_wait_ib_time(us) scalar_wait_time(us)"},
    TableColumns{"PipeUtilization.csv", 0,
                 "cube_time(us) cube_ratio scalar_time(us) scalar_ratio mte1_time(us) mte1_ratio mte1_active_bw(GB/s) "
                 "mte2_time(us) mte2_ratio mte2_active_bw(GB/s) mte3_time(us) mte3_ratio mte3_active_bw(GB/s) "
                 "fixpipe_time(us) fixpipe_ratio fixpipe_active_bw(GB/s) icache_miss_rate",
                 "vec_time(us) vec_ratio scalar_time(us) scalar_ratio mte2_time(us) mte2_ratio mte2_active_bw(GB/s) "
                 "mte3_time(us) mte3_ratio mte3_active_bw(GB/s) icache_miss_rate"},
    TableColumns{"ArithmeticUtilization.csv", 2201,
                 "cube_ratio cube_fp16_ratio cube_int8_ratio cube_fops cube_total_instr_number cube_fp_instr_number "
                 "cube_int_instr_number",
                 "vec_ratio vec_fp32_ratio vec_fp16_ratio vec_int32_ratio vec_int16_ratio vec_misc_ratio vec_fops"},
    TableColumns{"ArithmeticUtilization.csv", 0,
                 "cube_ratio cube_fp_ratio cube_int_ratio cube_total_instr_number cube_fp_instr_number "
                 "cube_int_instr_number",
                 "vec_ratio vec_vf_ratio vec_sfu_ratio vec_simt_vf_ratio"},
    TableColumns{"Memory.csv", 2201, cube_memory_columns, vector_memory_columns,
                 "read_main_memory_datas(KB) write_main_memory_datas(KB) GM_to_L1_datas(KB) GM_to_L1_bw_usage_rate(%) "
                 "L1_to_GM_datas(KB)(estimate) L1_to_GM_bw_usage_rate(%)(estimate) L0C_to_L1_datas(KB) "
                 "L0C_to_L1_bw_usage_rate(%) L0C_to_GM_datas(KB) L0C_to_GM_bw_usage_rate(%) GM_to_UB_datas(KB) "
                 "GM_to_UB_bw_usage_rate(%) UB_to_GM_datas(KB) UB_to_GM_bw_usage_rate(%)"},
    TableColumns{"Memory.csv", 0, cube_memory_columns, vector_memory_columns,
                 "read_main_memory_datas(KB) write_main_memory_datas(KB) GM_to_L1_datas(KB) GM_to_L1_bw_usage_rate(%) "
                 "L0C_to_L1_datas(KB) L0C_to_L1_bw_usage_rate(%) L0C_to_GM_datas(KB) L0C_to_GM_bw_usage_rate(%) "
                 "GM_to_UB_datas(KB) GM_to_UB_bw_usage_rate(%)"},
    TableColumns{"MemoryL0.csv", 0,
                 "l0a_read_bw(GB/s) l0a_write_bw(GB/s) l0b_read_bw(GB/s) l0b_write_bw(GB/s) l0c_read_bw_cube(GB/s) "
                 "l0c_write_bw_cube(GB/s)",
                 ""},
    TableColumns{"MemoryUB.csv", 2201, "",
                 "ub_read_bw_vector(GB/s) ub_write_bw_vector(GB/s) ub_read_bw_scalar(GB/s) ub_write_bw_scalar(GB/s)"},
    TableColumns{"MemoryUB.csv", 0, "",
                 "ub_read_bw_vector(GB/s) ub_write_bw_vector(GB/s) ub_write_bw_gm(GB/s) ub_read_bw_gm(GB/s)"},
    TableColumns{"L2Cache.csv", 2201, l2_columns_2201, l2_columns_2201},
    TableColumns{"L2Cache.csv", 0, l2_columns_3510, l2_columns_3510},
    TableColumns{"ResourceConflictRatio.csv", 2201, cube_wait_columns,
                 "vec_total_cflt_ratio vec_bankgroup_cflt_ratio vec_bank_cflt_ratio vec_resc_cflt_ratio "
                 "vec_mte_cflt_ratio vec_wait_ratio mte2_wait_ratio mte3_wait_ratio"},
    TableColumns{"ResourceConflictRatio.csv", 0, cube_wait_columns,
                 "vec_stu_cflt_ratio vec_ldu_cflt_ratio vec_sfu_cflt_ratio vec_wait_ratio mte2_wait_ratio "
                 "mte3_wait_ratio"},
};

}  // namespace ascsim::report
