package app

// addBranchJobs adds the jobs that work on a git copy.
func (a *App) addBranchJobs() {}
