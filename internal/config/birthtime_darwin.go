package config

import "golang.org/x/sys/unix"

// inodeAndBirthTime returns a folder's inode and the time that it was made, in nanoseconds. Either is 0 if unknown.
func inodeAndBirthTime(path string) (inode uint64, born int64) {
	var stat unix.Stat_t
	_ = unix.Stat(path, &stat)
	return stat.Ino, stat.Btim.Nano()
}
