package sandbox

import "os"

func environOf(pid string) ([]byte, error) { return os.ReadFile("/proc/" + pid + "/environ") }
