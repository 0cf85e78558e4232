package logs

import (
	"bytes"
	"encoding/base64"
	"io"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A log that is trimmed, as by "tail -n 1000", loses its head and keeps lines that have been
// read. Hashes of its last lines find the place again, and hold none of its secrets.
const (
	endingLines = 256
	endingSize  = 64 << 10
	hashSize    = 2
)

// hashLines returns hashSize bytes for each whole line, and where each line ends.
func hashLines(text []byte) (hashes []byte, ends []int64) {
	var end int64
	for line := range bytes.Lines(text[:bytes.LastIndexByte(text, '\n')+1]) {
		sum := xxhash.Sum64(line)
		end += int64(len(line))
		hashes, ends = append(hashes, byte(sum), byte(sum>>8)), append(ends, end)
	}
	return hashes, ends
}

// endingAt hashes the lines before an offset. A short log's hashes start with a zero,
// so that they cannot match a log with more lines above them.
func endingAt(file *os.File, end int64) (string, error) {
	text, err := readRange(file, max(0, end-endingSize), end)
	hashes, _ := hashLines(text)
	if end <= endingSize {
		hashes = append(make([]byte, hashSize), hashes...)
	} else {
		hashes = hashes[min(len(hashes), hashSize):] // It is the end of a line.
	}
	return base64.StdEncoding.EncodeToString(hashes[max(0, len(hashes)-endingLines*hashSize):]), err
}

// afterTrim returns p as it lies in a log that has been replaced: moved up if the
// log starts with lines that were read, and otherwise at the start.
func (p Position) afterTrim(path string) (Position, error) {
	fresh := Position{Seen: p.Seen}
	ending, _ := base64.StdEncoding.DecodeString(p.Ending) // Without it, all is new.
	if len(ending) == 0 {
		return fresh, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return p, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, min(p.Size, backlogSize)))
	if err != nil {
		return p, err
	}
	hashes, ends := hashLines(text)
	for lines := len(ends); lines > 1; lines-- {
		above := hashes[hashSize : lines*hashSize] // A trim by bytes cuts the first line short.
		if !bytes.HasSuffix(ending, above) && !bytes.HasSuffix(above, ending) {
			continue
		}
		kept := ends[lines-1]
		if isOneCrash(text[:kept]) {
			break
		}
		lost := p.Size - kept
		p.Resume, p.Done = max(0, p.Resume-lost), max(0, p.Done-lost)
		return p, nil
	}
	return fresh, nil
}

// isOneCrash reports whether text is exactly one crash. That is more likely a repeat, written to an emptied log, than what a trim kept.
func isOneCrash(text []byte) bool {
	const epilogue = 3 // such as Node's version, or "exit status 2"
	if len(text) > oneRunSize {
		return false
	}
	lines := slices.DeleteFunc(splitLines(string(text), 0), func(l line) bool { return l.text == "" })
	traces := findTraces(lines)
	return len(traces) == 1 && traces[0].start == lines[0].start && len(lines)-len(traces[0].lines) <= epilogue
}
