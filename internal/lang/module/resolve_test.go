package module

import (
	"os"
	"path/filepath"
	"testing"

	"mechanic/internal/text/bom"
)

func TestPackageWithAByteOrderMarkCanImportItself(t *testing.T) {
	p := Project{Root: t.TempDir()}
	manifest := bom.Mark + `{"name": "shop", "dependencies": {"zod": "1"}}`
	if err := os.WriteFile(filepath.Join(p.Root, "package.json"), []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"shop/cart": true, "zod": true, "left-pad": false} {
		if got := NodeHas(p, "a.js", name); got != want {
			t.Errorf("NodeHas(%q) = %v, want %v", name, got, want)
		}
	}
}
