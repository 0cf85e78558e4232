package schema

import (
	"slices"
	"strings"
	"testing"
)

func TestMigrationsAreInTheOrderThatTheyRun(t *testing.T) {
	for _, names := range []string{
		"1_a.sql 02_b.sql 10_c.sql 20240101000000000000001_d.sql",
		"V1__z.sql V1.1__b.sql V1.10__a.sql V2__a.sql R__views.sql",
		"9_z/up.sql 10_a/up.sql",
	} {
		got := strings.Fields(names)
		slices.Reverse(got)
		if InOrder(got); strings.Join(got, " ") != names {
			t.Errorf("got %q, want %s", got, names)
		}
	}
}

func TestDownMigrationsAreKnownByName(t *testing.T) {
	for name, want := range map[string]bool{
		"1_a.down.sql": true, "1_a/down.sql": true, "db/U1.2__a.sql": true, "1.undo.a.sql": true,
		"1_a.up.sql": false, "2_scale_down.sql": false, "Users__1.sql": false, "a.undo.json": false,
	} {
		if IsDownMigration(name) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}
