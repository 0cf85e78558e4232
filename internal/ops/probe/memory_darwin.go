package probe

import (
	"github.com/shirou/gopsutil/v4/mem"
	"golang.org/x/sys/unix"
)

// availableMemory goes by the percentage that memory_pressure shows. gopsutil counts
// only free and inactive pages, of which a healthy Mac keeps few.
func availableMemory(usage *mem.VirtualMemoryStat) (uint64, error) {
	percent, err := unix.SysctlUint32("kern.memorystatus_level")
	return usage.Total * uint64(percent) / 100, err
}
