package config

import "golang.org/x/sys/unix"

// inodeAndBirthTime returns a folder's inode and the time that it was made, in nanoseconds. Either is 0 if unknown.
func inodeAndBirthTime(path string) (inode uint64, born int64) {
	var stat unix.Statx_t
	_ = unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &stat)
	return stat.Ino, stat.Btime.Sec*1e9 + int64(stat.Btime.Nsec)
}
