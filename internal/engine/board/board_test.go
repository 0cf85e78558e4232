package board

import (
	"testing"

	"mechanic/internal/task"
)

func TestAWatcherThatDoesNotReadHoldsNothingUpAndThenCatchesUp(t *testing.T) {
	b := New()
	updates := b.Watch(t.Context())
	b.Put([]task.Task{{ID: 1, State: task.Applied}, {ID: 2, Parent: 1, State: task.Waiting}})
	for id := int64(3); id < 1000; id++ {
		b.Put([]task.Task{{ID: id, State: task.Failed}})
	}
	if first := <-updates; !first.Snapshot || len(first.Tasks) != 0 {
		t.Fatalf("%+v", first)
	}
	if next := <-updates; len(next.Tasks) != lately+2 || next.Tasks[0].ID != 1 || next.Tasks[1].ID != 2 {
		t.Fatalf("%d tasks, from %d", len(next.Tasks), next.Tasks[0].ID)
	}
	b.Close()
	if _, open := <-updates; open {
		t.Fatal("the watch outlived the board")
	}
}
