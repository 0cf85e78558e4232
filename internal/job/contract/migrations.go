package contract

import (
	"slices"

	"mechanic/internal/job/contract/shape/schema"
	"mechanic/internal/text/lazy"
)

var migration = lazy.Regexp(`(^|/)(migrations?|migrate|alembic/versions)/(.*/)?[vV]?[\da-f]*\d[^/]*(/migration\.sql)?$`)

// isMigration reports whether a file is a numbered step of a database's history. Such a file is followed by a new one, not edited.
func isMigration(path string) bool { return migration().MatchString(path) }

// lastMigration returns the one among some files that a new one follows, or "".
func lastMigration(paths []string) string {
	migrations := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isMigration(path) })
	if len(migrations) == 0 {
		return ""
	}
	schema.InOrder(migrations)
	return migrations[len(migrations)-1]
}
