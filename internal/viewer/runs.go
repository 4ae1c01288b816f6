package viewer

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/scrim/scrim/internal/lab"
	"github.com/scrim/scrim/internal/store"
	"github.com/scrim/scrim/internal/web"
)

// mostFollowed is how many runs are held in memory, so that their pages need read only what is new.
const mostFollowed = 3

// runs is the viewer's window on a data folder.
type runs struct {
	dir string

	mutex sync.Mutex
	store *store.Store // nil until the folder has a run

	following sync.Mutex
	followed  []followed // the last used last
}

type followed struct {
	*lab.Follower
	run int
}

// list returns all runs, oldest first. A folder without any is left as it is.
func (r *runs) list(ctx context.Context) (all []store.Run, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.store == nil {
		if _, missing := os.Stat(filepath.Join(r.dir, "runs")); missing != nil {
			return nil, nil
		}
		if r.store, err = store.Open(ctx, r.dir); err != nil {
			return nil, err
		}
	}
	return r.store.Runs()
}

func (r *runs) find(request *http.Request) (store.Run, error) {
	all, err := r.list(request.Context())
	for _, run := range all {
		if strconv.Itoa(run.ID) == request.PathValue("run") {
			return run, nil
		}
	}
	if err == nil {
		err = missing("There is no such run.")
	}
	return store.Run{}, err
}

// follow gives use a follower that has caught up with a run.
func (r *runs) follow(run store.Run, use func(*lab.Follower)) (err error) {
	r.following.Lock()
	defer r.following.Unlock()
	next := followed{run: run.ID}
	if i := slices.IndexFunc(r.followed, func(f followed) bool { return f.run == run.ID }); i >= 0 {
		next = r.followed[i]
		r.followed = slices.Delete(r.followed, i, i+1)
	} else if next.Follower, err = lab.Follow(r.store, run); err != nil {
		return err
	}
	if err := next.CatchUp(run.Blocks); err != nil {
		return err
	}
	if r.followed = append(r.followed, next); len(r.followed) > mostFollowed {
		r.followed = slices.Delete(r.followed, 0, 1)
	}
	use(next.Follower)
	return nil
}

func (r *runs) close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.store != nil {
		_ = r.store.Close() // nothing was written
	}
}

// shownRun is a run with whether it is going on.
type shownRun struct {
	store.Run
	Playing bool
}

func (s *Server) runsPage(w http.ResponseWriter, r *http.Request) error {
	all, err := s.runs.list(r.Context())
	if err != nil {
		return err
	}
	shown := make([]shownRun, len(all))
	var probes sync.WaitGroup
	for i, run := range all {
		probes.Go(func() { shown[len(all)-1-i] = shownRun{Run: run, Playing: s.runs.store.Playing(run)} })
	}
	probes.Wait()
	render(w, http.StatusOK, "runs.html", "Runs", map[string]any{"Runs": shown, "Dir": s.runs.dir})
	return nil
}

func (s *Server) runPage(w http.ResponseWriter, r *http.Request) error {
	run, err := s.runs.find(r)
	if err != nil {
		return err
	}
	shown := shownRun{Run: run, Playing: s.runs.store.Playing(run)}
	return s.runs.follow(run, func(follower *lab.Follower) {
		course := follower.Course()
		render(w, http.StatusOK, "run.html", fmt.Sprintf("Run %d: %s %s", run.ID, run.Kind, run.Title),
			runView{shownRun: shown, Course: course, List: newMatchList(follower, course.Spec, r.URL.Query())})
	})
}

func matchPath(run, block, number int) string {
	return fmt.Sprintf("/runs/%d/matches/%d-%d", run, block, number)
}

func (s *Server) matchPage(w http.ResponseWriter, r *http.Request) error {
	run, err := s.runs.find(r)
	if err != nil {
		return err
	}
	var block, number int
	if _, err := fmt.Sscanf(r.PathValue("match"), "%d-%d", &block, &number); err != nil || block < 0 || block >= run.Blocks {
		return missing("The run has no such match.")
	}
	path := matchPath(run.ID, block, number)
	if r.PathValue("part") == "" {
		name := fmt.Sprint("Run ", run.ID)
		showMatch(w, name+": "+run.Title, path, web.Link{Text: name, URL: fmt.Sprint("/runs/", run.ID)})
		return nil
	}
	s.shelf.Get(path, func(ctx context.Context, reel *Reel) error {
		return lab.Show(ctx, s.runs.store, run, block, number, reel, reel.Note)
	}).ServeHTTP(w, r)
	return nil
}
