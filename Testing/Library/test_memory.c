/* The limits of control groups, in folders that are laid out as the kernel's are. */
#include <math.h>

#include "base/memory.h"
#include "support.h"

TEST(version_2_takes_the_lowest_limit_above_the_task)
{
    run_once("rm -rf two && mkdir -p two/proc/self two/sys/fs/cgroup/job/step/task && cd two && "
             "echo 0::/job/step/task >proc/self/cgroup && cd sys/fs/cgroup/job && "
             "echo 8589934592 >memory.max && echo 17179869184 >step/memory.max && "
             "echo max >step/task/memory.max");
    assert_true(cgroup_memory_limit("two") == 0x1p33);
}

TEST(version_1_in_a_container_has_the_limit_at_its_root)
{
    run_once("rm -rf one && mkdir -p one/proc/self one/sys/fs/cgroup/memory && cd one && "
             "printf '5:cpu,cpuacct:/a\\n4:memory:/docker/1f\\n0::/\\n' >proc/self/cgroup && "
             "echo 1073741824 >sys/fs/cgroup/memory/memory.limit_in_bytes");
    assert_true(cgroup_memory_limit("one") == 0x1p30);
}

TEST(without_groups_there_is_no_limit)
{
    assert_true(isinf(cgroup_memory_limit("absent")));
}

RUN_TESTS(cmocka_unit_test(version_2_takes_the_lowest_limit_above_the_task),
          cmocka_unit_test(version_1_in_a_container_has_the_limit_at_its_root),
          cmocka_unit_test(without_groups_there_is_no_limit))
