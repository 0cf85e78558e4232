package logs

import (
	"bytes"
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-sourcemap/sourcemap"
)

const largestMap = 64 << 20

// sourceMap is a map and the folder that its sources are relative to.
type sourceMap struct {
	*sourcemap.Consumer
	dir string
}

// original follows a frame in a built file back to its source.
func (p *project) original(built string, f Frame) (source string, mapped Frame, ok bool) {
	defer func() { _ = recover() }() // The library indexes by what a damaged map says; then the frame stays as it is.
	if _, known := p.maps[built]; !known {
		p.maps[built] = sourceMap{} // What stays if loading panics.
		p.maps[built] = loadMap(built)
	}
	m := p.maps[built]
	if m.Consumer == nil {
		return "", f, false
	}
	source, _, f.Line, f.Column, _ = m.Source(f.Line, max(0, f.Column-1))
	f.Column++
	if rest, bundled := strings.CutPrefix(source, "webpack://"); bundled {
		_, source, _ = strings.Cut(rest, "/")
	} else if source != "" && !strings.HasPrefix(source, "file:") && !filepath.IsAbs(source) {
		source = filepath.Join(m.dir, source)
	}
	if isDependency(strings.TrimPrefix(source, p.root)) { // Bundled, and perhaps not installed here.
		return source, f, true
	}
	source = p.find(source)
	return source, f, source != ""
}

// loadMap returns the zero value for a file that has no usable map.
func loadMap(built string) sourceMap {
	if !slices.Contains([]string{".js", ".mjs", ".cjs"}, filepath.Ext(built)) {
		return sourceMap{}
	}
	path, link := built+".map", mapLink(readBounded(built))
	var text []byte
	if _, encoded, inline := strings.Cut(link, ";base64,"); inline {
		text, _ = base64.StdEncoding.DecodeString(encoded)
	} else {
		if name, err := url.PathUnescape(link); err == nil && link != "" && !strings.Contains(link, "://") {
			path = filepath.Join(filepath.Dir(built), name)
		}
		text = readBounded(path)
	}
	consumer, _ := sourcemap.Parse("", text)
	return sourceMap{consumer, filepath.Dir(path)}
}

func mapLink(code []byte) string {
	const marker = "//# sourceMappingURL="
	at := bytes.LastIndex(code, []byte(marker))
	if at < 0 {
		return ""
	}
	link, _, _ := bytes.Cut(code[at+len(marker):], []byte("\n"))
	return string(bytes.TrimSpace(link))
}

func readBounded(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestMap {
		return nil
	}
	text, _ := os.ReadFile(path)
	return text
}
