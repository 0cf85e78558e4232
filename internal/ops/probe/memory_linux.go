package probe

import "github.com/shirou/gopsutil/v4/mem"

func availableMemory(usage *mem.VirtualMemoryStat) (uint64, error) { return usage.Available, nil }
