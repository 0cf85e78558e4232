package probe

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"mechanic/internal/config"
	"mechanic/internal/task"
)

// result is what a check found, before it is masked.
type result struct {
	state         task.Health
	short, detail string
	address       string
}

func ok(short, format string, args ...any) result {
	return result{state: task.OK, short: short, detail: fmt.Sprintf(format, args...)}
}

func degraded(short, format string, args ...any) result {
	return result{state: task.Degraded, short: short, detail: fmt.Sprintf(format, args...)}
}

func down(short, format string, args ...any) result {
	return result{state: task.Down, short: short, detail: fmt.Sprintf(format, args...)}
}

func off(format string, args ...any) result {
	return result{state: task.Off, short: "off", detail: fmt.Sprintf(format, args...)}
}

func (r result) at(address string) result {
	r.address = address
	return r
}

// unconfigured is the result of a probe whose key is empty: it names the variable or the key to set.
func (c *checkRun) unconfigured(value config.Expanded, key string) result {
	if value.Unset != "" {
		return unset(value)
	}
	return off(`nothing to look at: set %s for %q in "probes"`, key, c.Name)
}

func unset(value config.Expanded) result {
	if value.Withheld() {
		return off("its address is not trusted; %s", config.TrustHint)
	}
	return off("%s is not set: export it, or add it to .env", value.Unset)
}

// unreachable gives only the cause, since the errors around it repeat the URL.
func unreachable(address string, err error) result {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		err = call.Err
	} else if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		err = errors.New(lookup.Err)
	}
	return down("down", "cannot reach %s: %v", address, err).at(address)
}

// addressOf is the host:port of an HTTP URL, or empty.
func addressOf(link string) string {
	u, err := url.Parse(link)
	if err != nil || u.Host == "" {
		return ""
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]))
}

// duration writes a length of time in at most two units: "12ms", "1m30s", "3d".
func duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d >= 2*day:
		return fmt.Sprintf("%dd", d/day)
	case d >= 10*time.Minute:
		d = d.Truncate(time.Minute)
	case d >= 10*time.Second:
		d = d.Truncate(time.Second)
	default:
		d = max(d.Round(time.Millisecond), time.Millisecond)
	}
	text, _ := config.Duration{Duration: d}.MarshalText()
	return string(text)
}

// roughAge writes an age in one unit, for the strip.
func roughAge(d time.Duration) string {
	for _, unit := range []time.Duration{time.Hour, time.Minute, time.Second} {
		if d >= unit {
			return duration(d.Truncate(unit))
		}
	}
	return "0s"
}

func count(n int) string { return humanize.Comma(int64(n)) }

func percent(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) + "%" }

// okIf is ok if wanted is true, and otherwise degraded, with the same text.
func okIf(wanted bool, short, format string, args ...any) result {
	if wanted {
		return ok(short, format, args...)
	}
	return degraded(short, format, args...)
}
