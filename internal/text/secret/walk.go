package secret

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A folder is what one holds that matters here, kept so that the next walk needs only a stat.
type folder struct {
	modified time.Time // zero if a later change might not alter it
	envFiles []string
	subs     map[string]*folder
}

// Refresh reads every .env file of the project again, however deep, hidden or ignored.
func (m *Masker) Refresh() {
	m.walking.Lock()
	defer m.walking.Unlock()
	for _, entry := range m.env {
		name, value, _ := strings.Cut(entry, "=")
		m.LearnVariable(name, value)
	}
	m.env = nil
	m.walk(&m.top, m.root)
	m.walked.Store(true)
}

func (m *Masker) walk(f *folder, dir string) {
	info, err := os.Stat(dir)
	if err != nil {
		return // What cannot be read cannot leak through mechanic.
	}
	if !info.ModTime().Equal(f.modified) {
		f.list(dir, info.ModTime())
	}
	for _, name := range f.envFiles {
		m.learnFile(filepath.Join(dir, name))
	}
	for name, sub := range f.subs {
		m.walk(sub, filepath.Join(dir, name))
	}
}

func (f *folder) list(dir string, modified time.Time) {
	const coarsestTick = 2 * time.Second
	settled := time.Since(modified) > coarsestTick
	entries, err := os.ReadDir(dir)
	known := f.subs
	if *f = (folder{subs: map[string]*folder{}}); settled && err == nil {
		f.modified = modified
	}
	isCache := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "CACHEDIR.TAG" })
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !entry.IsDir():
			if isEnvFile(dir, name) {
				f.envFiles = append(f.envFiles, name)
			}
		case isCache, name == ".git", name == "node_modules", name == "site-packages":
		case known[name] != nil:
			f.subs[name] = known[name]
		default:
			f.subs[name] = &folder{}
		}
	}
}

// isEnvFile knows Compose's app.env, Wrangler's .dev.vars and the .envs/.production/.django of Django projects too.
func isEnvFile(dir, name string) bool {
	return strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") || strings.HasPrefix(name, ".dev.vars") ||
		name == ".flaskenv" || strings.Contains(dir+"/", "/.envs/")
}
