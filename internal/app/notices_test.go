package app

import (
	"context"
	"fmt"
	"testing"
)

func TestCancelledWorkRaisesNoNotice(t *testing.T) {
	a := &App{options: Options{Warn: func(text string) { t.Errorf("warned %q", text) }}}
	a.noticeError("types", fmt.Errorf("list the files: %w", context.Canceled))
}
