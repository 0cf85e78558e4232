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

func checkDisk(ctx context.Context, c *checkRun) result {
	if c.Path.Unset != "" {
		return unset(c.Path)
	}
	path := pathname.Abs(c.config.Root, cmp.Or(c.Path.Value, "."))
	usage, err := disk.UsageWithContext(ctx, path)
	if err != nil {
		return down("unreadable", "cannot measure %s: %v", path, err)
	}
	if usage.InodesUsedPercent > max(usage.UsedPercent, c.maxPercent()) {
		return c.usageResult(usage.InodesUsedPercent, "of inodes used", humanize.Comma(int64(usage.InodesFree)))
	}
	return c.usageResult(usage.UsedPercent, "used", humanize.IBytes(usage.Free))
}

func (c *checkRun) maxPercent() float64 { return cmp.Or(c.MaxPercent, 90) }

// usageResult rounds up, as df does, so that a figure over the limit never reads as the limit.
func (c *checkRun) usageResult(used float64, what, free string) result {
	short := percent(math.Ceil(used))
	return okIf(used <= c.maxPercent(), short, "%s %s, want at most %s; %s free", short, what, percent(c.maxPercent()), free)
}

// checkMemory counts caches as free, since the system gives them up when asked.
func checkMemory(ctx context.Context, c *checkRun) result {
	usage, err := mem.VirtualMemoryWithContext(ctx)
	if err == nil {
		usage.Available, err = availableMemory(usage)
	}
	if err != nil {
		return down("unreadable", "cannot measure memory: %v", err)
	}
	return c.usageResult(100-100*float64(usage.Available)/float64(usage.Total), "used", humanize.IBytes(usage.Available))
}
