package logs

// A formatMemo remembers what a pattern found at the start of a line. Patterns are slow and treat all
// digits alike, and a log has few formats, so each is matched once, with its digits as zeros.
type formatMemo[T any] struct {
	find   func(format string) T
	known  map[string]T
	format []byte
}

func memoOf[T any](find func(format string) T) *formatMemo[T] {
	return &formatMemo[T]{find: find, known: map[string]T{}}
}

func (m *formatMemo[T]) in(text string) T {
	m.format = append(m.format[:0], text...)
	for i, c := range m.format {
		if isDigit(c) {
			m.format[i] = '0'
		}
	}
	found, known := m.known[string(m.format)]
	if !known {
		found = m.find(string(m.format))
		m.known[string(m.format)] = found
	}
	return found
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
