package probe

import (
	"context"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/mem"
)

// checkMemory counts caches as free, since the system gives them up when asked.
func checkMemory(ctx context.Context, v *visit) result {
	usage, err := mem.VirtualMemoryWithContext(ctx)
	if err == nil {
		usage.Available, err = availableMemory(usage)
	}
	if err != nil {
		return down("unreadable", "cannot measure memory: %v", err)
	}
	return v.judgeUse(100-100*float64(usage.Available)/float64(usage.Total), "used", humanize.IBytes(usage.Available))
}
