package tree

import (
	"bytes"
	"encoding/binary"
	"testing"

	"mechanic/internal/text/diff"

	"golang.org/x/sys/unix"
)

// sharedWith is an ACL that lets one more user write, and keeps the file's group out.
func sharedWith(user uint32) []byte {
	const anyone = ^uint32(0)
	acl := binary.LittleEndian.AppendUint32(nil, 2)
	for _, entry := range [][3]uint32{{0x1, 6, anyone}, {0x2, 6, user}, {0x4, 0, anyone}, {0x10, 6, anyone}, {0x20, 0, anyone}} {
		acl = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(acl, entry[0]|entry[1]<<16), entry[2])
	}
	return acl
}

func TestAWriteKeepsAttributesAndAddsNone(t *testing.T) {
	d := scratch(t, map[string]string{"shared": "old", "plain": "old"})
	for _, set := range []struct {
		path, name string
		value      []byte
	}{{"shared", accessList, sharedWith(4321)}, {"shared", "user.tag", []byte("red")}, {".", "system.posix_acl_default", sharedWith(99)}} {
		if err := unix.Setxattr(d.Abs(set.path), set.name, set.value, 0); err != nil {
			t.Fatal(err)
		}
	}
	attribute := func(path, name string) []byte {
		value := make([]byte, 100)
		n, _ := unix.Getxattr(d.Abs(path), name, value)
		return value[:max(n, 0)]
	}
	for _, path := range []string{"shared", "plain"} {
		if err := d.Swap(diff.File{Path: path, Before: []byte("old"), After: []byte("new")}); err != nil {
			t.Fatal(err)
		}
	}
	acl, tag, gained := attribute("shared", accessList), attribute("shared", "user.tag"), attribute("plain", accessList)
	if !bytes.Equal(acl, sharedWith(4321)) || string(tag) != "red" || len(gained) > 0 {
		t.Fatalf("the ACL is %x and the tag %q; a file with none has the ACL %x", acl, tag, gained)
	}
}
