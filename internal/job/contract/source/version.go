package source

import (
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/task"
)

// Version is a contract at one time.
type Version struct {
	// Content is all of it, to store. For a lone file it is that file. It is nil if the contract cannot be read.
	Content []byte
	Hash    task.Hash
	// Consumed and Referred are its files. A referred file may be missing.
	Consumed, Referred []string

	reader   *Reader
	name     string
	contents map[string][]byte
	hashes   map[string]task.Hash
	problem  *shape.Problem
}

type parsed struct {
	contract *shape.Contract
	problem  *shape.Problem
}

// HashOf returns the hash of one of its files, or "".
func (v *Version) HashOf(name string) task.Hash { return v.hashes[name] }

func (v *Version) file(name string) *shape.File {
	if v.contents[name] == nil {
		return nil
	}
	return v.reader.files.get(name, v.hashes[name], func() *shape.File { return shape.ParseFile(name, v.contents[name]) })
}

// Parse returns the contract, or why it cannot be followed.
func (v *Version) Parse() (*shape.Contract, *shape.Problem) {
	if v.problem != nil {
		return nil, v.problem
	}
	p := v.reader.contracts.get(v.name, v.Hash, func() (p parsed) {
		consumed, referred := []*shape.File{}, map[string]*shape.File{}
		for _, name := range v.Consumed {
			consumed = append(consumed, v.file(name))
		}
		for _, name := range v.Referred {
			referred[name] = v.file(name)
		}
		p.contract, p.problem = shape.Join(consumed, referred)
		return p
	})
	return p.contract, p.problem
}

// Valid returns the contract, or nil if there is no version or it cannot be followed.
func (v *Version) Valid() *shape.Contract {
	if v == nil {
		return nil
	}
	contract, _ := v.Parse()
	return contract
}
