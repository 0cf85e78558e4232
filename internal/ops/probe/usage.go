package probe

import (
	"cmp"
	"context"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"

	"mechanic/internal/text/pathname"
)

func checkDisk(ctx context.Context, v *visit) result {
	if v.Path.Unset != "" {
		return unset(v.Path)
	}
	path := pathname.Abs(v.config.Root, cmp.Or(v.Path.Value, "."))
	usage, err := disk.UsageWithContext(ctx, path)
	if err != nil {
		return down("unreadable", "cannot measure %s: %v", path, err)
	}
	if usage.InodesUsedPercent > max(usage.UsedPercent, v.maxPercent()) {
		return v.judgeUse(usage.InodesUsedPercent, "of inodes used", humanize.Comma(int64(usage.InodesFree)))
	}
	return v.judgeUse(usage.UsedPercent, "used", humanize.IBytes(usage.Free))
}

func (v *visit) maxPercent() float64 { return cmp.Or(v.MaxPercent, 90) }

// judgeUse rounds up, as df does, so that a figure over the limit never reads as the limit.
func (v *visit) judgeUse(used float64, what, free string) result {
	short := percent(math.Ceil(used))
	return judge(used <= v.maxPercent(), short, "%s %s, want at most %s; %s free", short, what, percent(v.maxPercent()), free)
}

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
