package schema

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"mechanic/internal/text/lazy"
)

var (
	// The files that undo a migration: golang-migrate and sqlx, Diesel, Postgrator, yoyo, Flyway, Sqitch.
	downFile = lazy.Regexp(`(?i:(^|[/.])(down|rollback)\.sql$|\.undo\.)|(^|/)U\d[\d._]*__[^/]*$|(^|/)revert/[^/]*$`)
	// The lines that open a section: goose, sql-migrate, dbmate, node-pg-migrate, tern, MyBatis.
	sectionLine = lazy.Regexp(`(?i)^\s*--\s*(?:(?:\+goose\s+|\+migrate\s+|migrate:)(up|down)\b|(up|down) migration\s*$|-- create above / drop below|//\s*@undo)`)
	digitsOrNot = lazy.Regexp(`\d+|\D+`)
)

// IsDownMigration reports whether a file only takes another back.
func IsDownMigration(name string) bool {
	return strings.EqualFold(path.Ext(name), ".sql") && downFile().MatchString(name)
}

// withoutDownSections empties the lines that take a migration back.
func withoutDownSections(src []byte) (kept []byte) {
	down := false
	for line := range bytes.Lines(src) {
		if bytes.Contains(line, []byte("--")) {
			if found := sectionLine().FindSubmatch(line); found != nil {
				down = !strings.EqualFold(string(found[1])+string(found[2]), "up")
			}
		}
		if down {
			line = []byte("\n")
		}
		kept = append(kept, line...)
	}
	return kept
}

// InOrder sorts files as migrations are run: by name, with 2 before 10.
func InOrder(names []string) {
	keys := make(map[string][]string, len(names))
	for _, name := range names {
		folder, file := path.Split(name)
		version, _, _ := strings.Cut(file, "__") // Flyway's V1 is before V1.1, and its repeatable R is last
		if version == "R" {
			version = "~"
		}
		keys[name] = digitsOrNot().FindAllString(folder+version, -1)
	}
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(slices.CompareFunc(keys[a], keys[b], compareRuns), cmp.Compare(a, b))
	})
}

// compareRuns compares two runs of digits as numbers of any size, and others as text.
func compareRuns(a, b string) int {
	if strings.Trim(a+b, "0123456789") != "" {
		return cmp.Compare(a, b)
	}
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
