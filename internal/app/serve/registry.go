package serve

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"mechanic/internal/api"
	"mechanic/internal/config"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
)

// registered is a repository that `serve` looks after.
type registered struct {
	Root   string `json:"root"`
	Paused bool   `json:"paused,omitempty"`
}

func registryFile() string { return filepath.Join(config.StateRoot(), "repos.json") }

func readRegistry() (repos []registered, err error) {
	content, err := os.ReadFile(registryFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil {
		err = json.Unmarshal(content, &repos)
	}
	if err != nil {
		return nil, fmt.Errorf("read the list of repositories in %s: %w", registryFile(), err)
	}
	return repos, nil
}

// Repos changes the list of repositories as op says, and returns it. A running
// `serve` follows the list, so nothing needs to be told.
func Repos(op api.Op, name string) ([]api.Repo, error) {
	if op != api.ListRepos {
		if err := ChangeRepos(op, name); err != nil {
			return nil, err
		}
	}
	all, err := readRegistry()
	repos := make([]api.Repo, len(all))
	for i, r := range all {
		repos[i] = api.Repo{Root: r.Root, Name: filepath.Base(r.Root), Paused: r.Paused}
		addActivity(&repos[i])
	}
	return repos, err
}

// ChangeRepos adds, removes, pauses or resumes the repository in a folder. Adding one trusts it.
func ChangeRepos(op api.Op, name string) error {
	return config.UpdatePrivate(registryFile(), func() ([]byte, error) {
		repos, err := readRegistry()
		if err == nil {
			repos, err = changed(repos, op, name)
		}
		return task.Encode(repos), err
	})
}

func changed(repos []registered, op api.Op, name string) ([]registered, error) {
	i, root, err := locate(repos, name)
	switch {
	case op == api.AddRepo:
		if err == nil {
			_, err = Trust(root)
		}
		if i < 0 {
			return append(repos, registered{Root: root}), err
		}
		repos[i].Paused = false
		return repos, err
	case i < 0:
		return nil, api.Errorf(api.BadUsage, "%s is not a served repository; `mechanic repo list` shows them", name)
	case op == api.RemoveRepo:
		return slices.Delete(repos, i, i+1), nil
	}
	repos[i].Paused = op == api.PauseRepo
	return repos, nil
}

// locate finds a repository by its folder, which may have gone, or by its name if no other has it.
func locate(repos []registered, name string) (index int, root string, err error) {
	if root, err = config.FindRoot(pathname.Abs(".", name)); err != nil {
		root, _ = filepath.Abs(name)
	}
	index = slices.IndexFunc(repos, func(r registered) bool { return r.Root == root })
	named := func(r registered) bool { return filepath.Base(r.Root) == name }
	if i := slices.IndexFunc(repos, named); index < 0 && err != nil && i >= 0 && !slices.ContainsFunc(repos[i+1:], named) {
		index = i
	}
	return index, root, err
}

// addActivity fills in a repository's last run and its waiting decisions.
func addActivity(repo *api.Repo) {
	if !store.Exists(config.StateDir(repo.Root)) {
		return
	}
	s, err := store.Open(config.StateDir(repo.Root))
	if err != nil {
		repo.Last = err.Error()
		return
	}
	defer s.Close()
	// An unreadable history is reported when the repository is opened.
	if last, _ := s.History(1); len(last) > 0 {
		repo.LastRun, repo.Last = last[0].Updated, fmt.Sprintf("%s %s", last[0].Kind, last[0].State)
	}
	repo.Waiting, _ = undecided(s)
}

// undecided counts the tasks that wait for a person.
func undecided(s *store.Store) (n int, err error) {
	tasks, err := s.InView()
	for _, t := range tasks {
		if t.State == task.Waiting || t.State == task.Quarantined {
			n++
		}
	}
	return n, err
}
